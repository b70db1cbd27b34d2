#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Ethogram.Interop;

namespace Ethogram
{
    /// <summary>What a new agent is given, apart from its context.</summary>
    public sealed class SpawnOptions
    {
        /// <summary>Its name in traces and faults.</summary>
        public string? Name { get; set; }

        /// <summary>A group other than its machine's.</summary>
        public string? Group { get; set; }

        /// <summary>A number that ties it to the game's own object.</summary>
        public ulong Key { get; set; }

        /// <summary>Whether it keeps its last 100 changes.</summary>
        public bool KeepHistory { get; set; }

        /// <summary>Values for its parameters, and for variables in place of their initial ones.</summary>
        public IDictionary<string, Value> Vars { get; } = new Dictionary<string, Value>();
    }

    // Adding agents.
    public sealed unsafe partial class World
    {
        /// <summary>Adds an agent with no context, and enters its first states.</summary>
        public Agent Spawn(Machine machine, SpawnOptions? options = null) => Spawn(machine, null, options);

        /// <summary>
        /// Adds an agent and enters its first states. If it faults as it starts, it is spawned all the same, and the
        /// next tick reports the fault.
        /// </summary>
        public Agent Spawn<T>(Machine<T> machine, T context, SpawnOptions? options = null) where T : class =>
            Spawn((Machine)machine, (object)context, options);

        private Agent Spawn(Machine machine, object? context, SpawnOptions? given)
        {
            using var scope = new Scope(this);
            var options = new EthoSpawnOptions
            {
                size = (nuint)sizeof(EthoSpawnOptions),
                name = Scope.Name(given?.Name ?? (context as IContext)?.Name),
                group = Scope.Name(given?.Group),
                vars = given == null ? default : Scope.Vars(given.Vars.Select(it => (it.Key, it.Value)).ToArray()),
                key = given?.Key ?? 0,
                keep_history = Convert.ToByte(given?.KeepHistory == true),
            };
            var outer = Attachments.Newcomer;
            try
            {
                ulong agent;
                handle.Keeper.Include(machine.Machines);
                Attachments.Newcomer = (true, context);
                uint status = Native.etho_world_spawn(Raw, machine.Machines.Raw, Scope.Name(machine.Name), &options, &agent);
                if (status == Native.ETHO_OK)
                {
                    Attachments.SetContext(agent, context);
                }
                Check(status);
                return new Agent(this, agent);
            }
            finally
            {
                Attachments.Newcomer = outer;
                GC.KeepAlive(machine);
            }
        }
    }
}
