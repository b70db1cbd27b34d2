#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using Ethogram.Interop;

namespace Ethogram
{
    /// <summary>Any number of agents, of any number of machines. It is for one thread at a time.</summary>
    public sealed unsafe partial class World : IDisposable
    {
        private readonly Handle<EthoWorld> handle;
        private Action<Record>? observer;
        private ExceptionDispatchInfo? observerThrew;

        /// <summary>An empty world. The same seed, inputs and steps always give the same run.</summary>
        public World(ulong seed = 0)
        {
            var options = new EthoWorldOptions { size = (nuint)sizeof(EthoWorldOptions), seed = seed };
            EthoWorld* world;
            Scope.Check(Native.etho_world_new(&options, &world));
            handle = new Handle<EthoWorld>(world);
        }

        /// <summary>Is asked once for each agent whose context the world does not have.</summary>
        public Func<ContextRequest, object?>? FindContext
        {
            get => Attachments.Finder;
            set => Attachments.Finder = value;
        }

        /// <summary>Every agent, in spawn order.</summary>
        public IReadOnlyList<Agent> Agents
        {
            get
            {
                using var scope = new Scope(this);
                nuint count;
                Check(Native.etho_world_agents(Raw, null, 0, &count));
                var all = new Agent[count];
                ulong* ids = Scope.Allocate<ulong>(all.Length);
                Check(Native.etho_world_agents(Raw, ids, count, &count));
                for (int index = 0; index < all.Length; index++)
                {
                    all[index] = new Agent(this, ids[index]);
                }
                return all;
            }
        }

        /// <summary>What came to nothing in the last tick, and in the calls since the one before it.</summary>
        public IReadOnlyList<Warning> Warnings
        {
            get
            {
                using var scope = new Scope(this);
                EthoWarnings warnings;
                Check(Native.etho_world_warnings(Raw, &warnings));
                Warning[] all = warnings.count == 0 ? Array.Empty<Warning>() : new Warning[warnings.count];
                for (int index = 0; index < all.Length; index++)
                {
                    all[index] = new Warning(this, warnings.items[index]);
                }
                return all;
            }
        }

        internal EthoWorld* Raw => handle.Raw;

        internal Attachments Attachments { get; } = new Attachments();

        /// <summary>Frees the world. No hook runs.</summary>
        public void Dispose() => handle.Dispose();

        /// <summary>
        /// Ticks one group, or every group. An agent that faults stops no other, and is in the result.
        /// </summary>
        /// <remarks>A step of <c>1f / 60</c> keeps time exactly as <c>TickHz(60)</c> does.</remarks>
        public IReadOnlyList<Fault> Tick(double seconds, string? group = null)
        {
            using var scope = new Scope(this);
            return Ticked(Native.etho_world_tick_seconds(Raw, Scope.Name(group), seconds));
        }

        /// <summary>The same, by a TimeSpan. On Mono, <c>TimeSpan.FromSeconds</c> rounds to milliseconds.</summary>
        public IReadOnlyList<Fault> Tick(TimeSpan step, string? group = null)
        {
            using var scope = new Scope(this);
            return Ticked(Native.etho_world_tick(Raw, Scope.Name(group), Value.Nanoseconds(step)));
        }

        /// <summary>The same, by one tick of a rate in a second, exactly: at 60 Hz, 100 ms is always 6 ticks.</summary>
        public IReadOnlyList<Fault> TickHz(uint rate, string? group = null)
        {
            using var scope = new Scope(this);
            return Ticked(Native.etho_world_tick_hz(Raw, Scope.Name(group), rate));
        }

        /// <summary>Raises or lowers a limit. Peers must agree on them, and no save or snapshot holds them.</summary>
        public void SetLimit(Limit limit, ulong to) => Check(Native.etho_world_set_limit(Raw, (uint)limit, to));

        /// <summary>
        /// Lets the studio attach, and gives the address for it. It needs a library with the <c>debug</c> feature.
        /// </summary>
        public string Listen(ushort port = 0)
        {
            using var scope = new Scope(this);
            byte* address;
            Check(Native.etho_world_listen(Raw, port, &address));
            return Scope.Read(address)!;
        }

        /// <summary>
        /// Answers the studio without a tick. Returns whether it has reloaded any machine since the last call.
        /// </summary>
        public bool AnswerStudio()
        {
            using var scope = new Scope(this);
            bool hasReloaded;
            Check(Native.etho_world_answer_studio(Raw, &hasReloaded));
            return hasReloaded;
        }

        /// <summary>Whether the studio holds the ticks back, so that the rest of the game can stand still too.</summary>
        public bool IsPausedByStudio
        {
            get
            {
                using var scope = new Scope(this);
                bool isPaused;
                Check(Native.etho_world_is_paused_by_studio(Raw, &isPaused));
                return isPaused;
            }
        }

        /// <summary>Queues an event for the next turn of every agent that is running.</summary>
        public void Broadcast(string name, params Value[] payload)
        {
            using var scope = new Scope(this);
            Check(Native.etho_world_broadcast(Raw, Scope.Name(name), Scope.Values(payload)));
        }

        /// <summary>The same, with no array to collect.</summary>
        public void Broadcast(
            string name, Value first, Value second = default, Value third = default, Value fourth = default)
        {
            using var scope = new Scope(this);
            EthoValues payload = Scope.Values(first, second, third, fourth);
            Check(Native.etho_world_broadcast(Raw, Scope.Name(name), payload));
        }

        /// <summary>Ends a host action with its result. Returns whether it was still pending.</summary>
        public bool Finish(Ticket ticket, Value result = default)
        {
            using var scope = new Scope(this);
            EthoTicket raw = ticket.Raw;
            bool wasPending;
            Check(Native.etho_world_finish(Raw, raw, result.ToNative(), &wasPending), raw.bits[0]);
            return wasPending;
        }

        /// <summary>Withdraws a queued push. Returns whether it was still queued.</summary>
        public bool CancelPush(Ticket ticket)
        {
            using var scope = new Scope(this);
            bool wasQueued;
            Check(Native.etho_world_cancel_push(Raw, ticket.Raw, &wasQueued));
            return wasQueued;
        }

        /// <summary>Reads a shared value.</summary>
        public Value Shared(string name)
        {
            using var scope = new Scope(this);
            EthoValue value;
            Check(Native.etho_world_shared(Raw, Scope.Name(name), &value));
            return Value.From(value);
        }

        /// <summary>Writes a shared value for every machine that declares it.</summary>
        public void SetShared(string name, Value value)
        {
            using var scope = new Scope(this);
            Check(Native.etho_world_set_shared(Raw, Scope.Name(name), value.ToNative()));
        }

        /// <summary>
        /// Has everything that happens reported, or with null, nothing. If the observer throws, the call that it was
        /// told of is completed, and then throws the same.
        /// </summary>
        public void SetObserver(Action<Record>? observer)
        {
            Check(Native.etho_world_set_observer(Raw, observer == null ? default : Callbacks.Observer));
            this.observer = observer;
        }

        internal List<Record> HistoryOf(ulong agent)
        {
            using var scope = new Scope(this);
            var (records, usual) = (new List<Record>(), observer);
            EthoWorld* world = Raw;
            observer = records.Add;
            uint status = Native.etho_agent_history(world, agent, Callbacks.Observer);
            observer = usual;
            Check(status);
            return records;
        }

        internal void Tell(EthoRecord* record)
        {
            try
            {
                observer?.Invoke(new Record(record));
            }
            catch (Exception exception)
            {
                observerThrew ??= ExceptionDispatchInfo.Capture(exception);
            }
        }

        /// <summary>Ends a native call. If the agent has faulted in it, what that threw is the cause.</summary>
        internal void Check(uint status, ulong agent = 0)
        {
            Exception? cause = status == Native.ETHO_ERROR_FAULT ? Attachments.ThrownBy(agent) : null;
            // A call that is turned away ran nothing, and the one that is under way has yet to end.
            if (status != Native.ETHO_ERROR_BUSY)
            {
                Attachments.ForgetTheDeparted();
                ExceptionDispatchInfo? thrown = observerThrew;
                observerThrew = null;
                thrown?.Throw();
            }
            Scope.Check(status, cause);
        }

        internal bool Accepted(uint status, ulong agent)
        {
            Check(status == Native.ETHO_ERROR_REFUSED ? Native.ETHO_OK : status, agent);
            return status == Native.ETHO_OK;
        }

        private Fault[] Ticked(uint status)
        {
            Fault[] all = Array.Empty<Fault>();
            if (status == Native.ETHO_ERROR_FAULT)
            {
                EthoFaults faults = default;
                status = Native.etho_world_faults(Raw, &faults);
                all = new Fault[faults.count];
                for (int index = 0; index < all.Length; index++)
                {
                    all[index] = new Fault(this, faults.items[index]);
                }
            }
            Check(status);
            return all;
        }
    }
}
