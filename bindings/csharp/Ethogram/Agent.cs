#nullable enable
using System;
using System.Collections.Generic;
using Ethogram.Interop;

namespace Ethogram
{
    /// <summary>Where an agent is in its life.</summary>
    public enum AgentStatus : uint
    {
        /// <summary>It is gone, and its handle is stale.</summary>
        Despawned = Native.ETHO_AGENT_DESPAWNED,
        /// <summary>An agent of another group has spawned it, and it starts in its own group's next tick.</summary>
        Starting = Native.ETHO_AGENT_STARTING,
        /// <summary>It takes its turns.</summary>
        Running = Native.ETHO_AGENT_RUNNING,
        /// <summary>It entered a top-level final state.</summary>
        Ended = Native.ETHO_AGENT_ENDED,
        /// <summary>A fault stopped it. It does nothing until it is reset or despawned.</summary>
        Faulted = Native.ETHO_AGENT_FAULTED,
    }

    /// <summary>A handle to an agent in a world. It goes stale when the agent despawns. The default is none.</summary>
    public readonly unsafe partial struct Agent : IEquatable<Agent>
    {
        internal Agent(World? world, ulong id) => (Home, Id) = (id == 0 ? null : world, id);

        internal World? Home { get; }

        internal ulong Id { get; }

        /// <summary>The world that it is in.</summary>
        public World World => Home ?? throw new EthogramException(ErrorKind.Stale, "the agent is none");

        /// <summary>Where it is in its life. This alone takes a stale handle.</summary>
        public AgentStatus Status
        {
            get
            {
                uint status = Native.ETHO_AGENT_DESPAWNED;
                Home?.Check(Native.etho_agent_status(World.Raw, Id, &status));
                return (AgentStatus)status;
            }
        }

        /// <summary>
        /// Its innermost active state; with parallel regions, that of the first; with an empty stack, null.
        /// </summary>
        public string? State
        {
            get
            {
                byte* state;
                World.Check(Native.etho_agent_state(World.Raw, Id, &state), Id);
                return Scope.Read(state);
            }
        }

        /// <summary>The object that its callbacks are given.</summary>
        public object? Context => World.Attachments.ContextOf(this);

        /// <summary>The number that ties it to the game's own object. Unlike its context, it is saved.</summary>
        public ulong Key
        {
            get => Info->key;
            set => World.Check(Native.etho_agent_set_key(World.Raw, Id, value), Id);
        }

        /// <summary>Its name.</summary>
        public string Name => Scope.Read(Info->name)!;

        /// <summary>The name of its machine.</summary>
        public string Machine => Scope.Read(Info->machine)!;

        /// <summary>The name of its group.</summary>
        public string Group => Scope.Read(Info->group)!;

        /// <summary>The time on its clock.</summary>
        public TimeSpan Now => Value.Span(Info->now);

        /// <summary>All its active states, in source order.</summary>
        public IReadOnlyList<string> Active => Read(Info->active);

        /// <summary>The top-level states on its stack, from the top down.</summary>
        public IReadOnlyList<string> Stack => Read(Info->stack);

        /// <summary>What stopped it, if it has faulted.</summary>
        public Fault? Fault
        {
            get
            {
                EthoFault* fault = Info->fault;
                return fault == null ? null : new Fault(World, fault);
            }
        }

        /// <summary>The host actions that it awaits.</summary>
        public IReadOnlyList<PendingAction> Actions
        {
            get
            {
                EthoActions actions = Info->actions;
                var all = new PendingAction[actions.count];
                for (int index = 0; index < all.Length; index++)
                {
                    all[index] = new PendingAction(actions.items[index]);
                }
                return all;
            }
        }

        /// <summary>Its last 100 changes, oldest first, if it was spawned to keep them.</summary>
        public IReadOnlyList<Record> History => World.HistoryOf(Id);

        private EthoAgentInfo* Info
        {
            get
            {
                EthoAgentInfo* info;
                World.Check(Native.etho_agent_info(World.Raw, Id, &info), Id);
                return info;
            }
        }

        /// <summary>Whether they are the same agent of the same world.</summary>
        public static bool operator ==(Agent left, Agent right) => left.Equals(right);

        /// <summary>Whether they are not.</summary>
        public static bool operator !=(Agent left, Agent right) => !left.Equals(right);

        /// <summary>Whether a state is active. A paused state is not.</summary>
        public bool IsIn(string state)
        {
            using var scope = new Scope(World);
            bool active;
            World.Check(Native.etho_agent_is_in(World.Raw, Id, Scope.Name(state), &active), Id);
            return active;
        }

        /// <summary>Reads a variable or a parameter. A state's data is named like Patrol.laps.</summary>
        public Value Get(string variable)
        {
            using var scope = new Scope(World);
            EthoValue value;
            World.Check(Native.etho_agent_get(World.Raw, Id, Scope.Name(variable), &value), Id);
            return Value.From(value);
        }

        /// <summary>Writes a variable. Nothing runs: guards see it in the next turn.</summary>
        public void Set(string variable, Value value)
        {
            using var scope = new Scope(World);
            World.Check(Native.etho_agent_set(World.Raw, Id, Scope.Name(variable), value.ToNative()), Id);
        }

        /// <summary>Whether it is the same agent of the same world.</summary>
        public bool Equals(Agent other) => Home == other.Home && Id == other.Id;

        /// <summary>The same, for any object.</summary>
        public override bool Equals(object? obj) => obj is Agent other && Equals(other);

        /// <summary>A hash of its handle.</summary>
        public override int GetHashCode() => Id.GetHashCode();

        private static string[] Read(EthoNames names)
        {
            var all = new string[names.count];
            for (int index = 0; index < all.Length; index++)
            {
                all[index] = Scope.Read(names.items[index])!;
            }
            return all;
        }
    }
}
