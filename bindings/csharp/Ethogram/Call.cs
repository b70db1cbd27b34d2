#nullable enable
using System;
using Ethogram.Interop;

namespace Ethogram
{
    /// <summary>
    /// The agent whose callback is running. It cannot outlive that. A mistake in a call, such as an unknown name,
    /// throws and faults the agent.
    /// </summary>
    public readonly unsafe ref partial struct Call
    {
        private readonly EthoCall* raw;

        internal Call(EthoCall* raw) => this.raw = raw;

        internal EthoCall* Raw => raw != null ? raw : throw new InvalidOperationException("This Call is of no callback.");

        /// <summary>Its handle. Its world is busy, so here that serves only as an address.</summary>
        public Agent Agent => new Agent(Scope.World, Raw->agent);

        /// <summary>The object that it was spawned with.</summary>
        public object? Context => Scope.World.Attachments.ContextOf(this);

        /// <summary>The number that ties it to the game's own object.</summary>
        public ulong Key => Raw->key;

        /// <summary>The length of the tick in seconds, or with a rate, the time since the last update.</summary>
        public float DeltaTime => Raw->dt;

        /// <summary>Its name.</summary>
        public string Name => Scope.Read(Info->name)!;

        /// <summary>The name of its machine.</summary>
        public string Machine => Scope.Read(Info->machine)!;

        /// <summary>The state whose code this is, or null if it is the machine's own.</summary>
        public string? State => Scope.Read(Info->state);

        /// <summary>The event that is being delivered.</summary>
        public string? Event => Scope.Read(Info->@event);

        /// <summary>Why the states are changing.</summary>
        public Cause? Cause => Cause.Read(Info->cause);

        /// <summary>How many ticks its group has begun.</summary>
        public ulong Tick => Info->tick;

        /// <summary>The time on its clock.</summary>
        public TimeSpan Now => Value.Span(Info->now);

        /// <summary>How long this code's state has run.</summary>
        public TimeSpan Elapsed => Value.Span(Info->elapsed);

        /// <summary>Whether the tick is played again after a restore.</summary>
        public bool IsReplay => Info->is_replay != 0;

        /// <summary>In an action, why it is being called.</summary>
        public Phase Phase => (Phase)Raw->phase;

        /// <summary>In an action, what <see cref="World.Finish"/> takes.</summary>
        public Ticket Ticket => new Ticket(Raw->ticket);

        /// <summary>In an action, what an earlier call gave to <see cref="SetMemo"/>.</summary>
        public Value Memo => Value.From(Raw->memo);

        /// <summary>How many arguments an extern has, or how many fields the event that is being delivered.</summary>
        public int Count => (int)Raw->arguments.count;

        /// <summary>One of those.</summary>
        public Value this[int index] => Value.From(new ReadOnlySpan<EthoValue>(Raw->arguments.items, Count)[index]);

        private EthoCallInfo* Info
        {
            get
            {
                EthoCallInfo* info;
                Scope.Check(Native.etho_call_info(Raw, &info));
                return info;
            }
        }

        /// <summary>The context, which must be a T.</summary>
        public T ContextAs<T>() where T : class =>
            Context as T ?? throw new InvalidOperationException($"{Name} has no context of the type {typeof(T).Name}.");

        /// <summary>Keeps a value until an action's next call. It is saved and rolled back with the agent.</summary>
        public void SetMemo(Value memo)
        {
            using var scope = new Scope(null);
            Scope.Check(Native.etho_call_set_memo(Raw, memo.ToNative()));
        }

        /// <summary>Whether a state is active.</summary>
        public bool IsIn(string state)
        {
            using var scope = new Scope(null);
            bool active;
            Scope.Check(Native.etho_call_is_in(Raw, Scope.Name(state), &active));
            return active;
        }

        /// <summary>Reads a variable. A state's data is named like Patrol.laps.</summary>
        public Value Get(string variable)
        {
            using var scope = new Scope(null);
            EthoValue value;
            Scope.Check(Native.etho_call_get(Raw, Scope.Name(variable), &value));
            return Value.From(value);
        }

        /// <summary>Writes a variable.</summary>
        public void Set(string variable, Value value)
        {
            using var scope = new Scope(null);
            Scope.Check(Native.etho_call_set(Raw, Scope.Name(variable), value.ToNative()));
        }

        /// <summary>Reads a shared value.</summary>
        public Value Shared(string name)
        {
            using var scope = new Scope(null);
            EthoValue value;
            Scope.Check(Native.etho_call_shared(Raw, Scope.Name(name), &value));
            return Value.From(value);
        }

        /// <summary>The next number of the agent's own stream, in a range that excludes its end.</summary>
        public float Random(float low, float high)
        {
            float number;
            Scope.Check(Native.etho_call_random(Raw, low, high, &number));
            return number;
        }

        /// <summary>The same for whole numbers, with both ends included.</summary>
        public long RandomInt(long low, long high)
        {
            long number;
            Scope.Check(Native.etho_call_random_int(Raw, low, high, &number));
            return number;
        }

        /// <summary>Adds a line to the trace.</summary>
        public void Log(string text)
        {
            using var scope = new Scope(null);
            Scope.Check(Native.etho_call_log(Raw, Scope.Line(text)));
        }

        internal void Return(Value result)
        {
            using var scope = new Scope(null);
            Scope.Check(Native.etho_call_return(Raw, result.ToNative()));
        }
    }
}
