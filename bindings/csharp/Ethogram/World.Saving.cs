#nullable enable
using System;
using System.Collections.Generic;
using Ethogram.Interop;

namespace Ethogram
{
    /// <summary>
    /// All that was in a world at one moment, for rollback. It holds which context each agent had, and not what was
    /// in those.
    /// </summary>
    public sealed class Snapshot : IDisposable
    {
        internal Snapshot(Handle<EthoSnapshot> handle) => Handle = handle;

        internal Handle<EthoSnapshot> Handle { get; }

        internal Attachments Attachments { get; } = new Attachments();

        /// <summary>That of the world which it is of.</summary>
        internal Keeper? Keeper { get; set; }

        /// <summary>Frees it.</summary>
        public void Dispose() => Handle.Dispose();
    }

    /// <summary>What did not carry over as it was, in a load or a reload.</summary>
    public sealed unsafe class Migration
    {
        private readonly string description;

        internal Migration(EthoMigration* raw)
        {
            (AdjustmentCount, description) = ((int)raw->adjustment_count, Scope.Read(raw->description)!);
            var agents = new Agent[raw->agents.count];
            for (int index = 0; index < agents.Length; index++)
            {
                agents[index] = new Agent(Scope.World, raw->agents.items[index]);
            }
            Agents = agents;
        }

        /// <summary>The agents that were loaded or reloaded, in spawn order.</summary>
        public IReadOnlyList<Agent> Agents { get; }

        /// <summary>How many things had to be adjusted.</summary>
        public int AdjustmentCount { get; }

        /// <summary>For people: a line for each.</summary>
        public override string ToString() => description;
    }

    // Snapshots, checksums, saves and reloads.
    public sealed unsafe partial class World
    {
        /// <summary>Copies everything in the world.</summary>
        public Snapshot Snapshot()
        {
            using var scope = new Scope(this);
            EthoSnapshot* raw;
            Check(Native.etho_world_snapshot(Raw, &raw));
            var snapshot = new Snapshot(new Handle<EthoSnapshot>(raw)) { Keeper = handle.Keeper };
            snapshot.Attachments.CopyFrom(Attachments);
            return snapshot;
        }

        /// <summary>The same, over an earlier snapshot, whose memory is used again.</summary>
        public void SnapshotInto(Snapshot snapshot)
        {
            using var scope = new Scope(this);
            Check(Native.etho_world_snapshot_into(Raw, snapshot.Handle.Raw));
            snapshot.Keeper = handle.Keeper;
            snapshot.Attachments.CopyFrom(Attachments);
            GC.KeepAlive(snapshot);
        }

        /// <summary>
        /// Goes back to a snapshot. No callback runs. The agents and tickets of that moment are valid again.
        /// </summary>
        public void Restore(Snapshot snapshot)
        {
            using var scope = new Scope(this);
            Check(Native.etho_world_restore(Raw, snapshot.Handle.Raw));
            handle.Keeper.Include(snapshot.Keeper!);
            Attachments.CopyFrom(snapshot.Attachments);
            GC.KeepAlive(snapshot);
        }

        /// <summary>
        /// A number that is the same for two worlds in the same state, from any language, within one release.
        /// </summary>
        public ulong Checksum()
        {
            using var scope = new Scope(this);
            ulong checksum;
            Check(Native.etho_world_checksum(Raw, &checksum));
            return checksum;
        }

        /// <summary>The world as bytes for a file, without its contexts. They outlive builds and edits.</summary>
        public byte[] Save()
        {
            using var scope = new Scope(this);
            EthoBytes save;
            Check(Native.etho_world_save(Raw, &save));
            return new ReadOnlySpan<byte>(save.data, checked((int)save.length)).ToArray();
        }

        /// <summary>
        /// Replaces all that is in the world with a save. Contexts come from <see cref="FindContext"/>. If it is
        /// refused, nothing has changed.
        /// </summary>
        public Migration Load(ReadOnlySpan<byte> save, params Machines[] machines)
        {
            using var scope = new Scope(this);
            EthoWorld* world = Raw;
            EthoMachinesList list = List(machines);
            // The save's handles may be those of agents that are here now, and its actions are called at once.
            var before = new Attachments();
            before.CopyFrom(Attachments);
            Attachments.CopyFrom(new Attachments());
            fixed (byte* data = save)
            {
                EthoMigration* migration;
                var bytes = new EthoBytes { data = data, length = (nuint)save.Length };
                uint status = Native.etho_world_load(world, bytes, list, &migration);
                GC.KeepAlive(machines);
                if (status != Native.ETHO_OK)
                {
                    Attachments.CopyFrom(before);
                }
                Check(status);
                return new Migration(migration);
            }
        }

        /// <summary>Some agents as bytes, for <see cref="LoadAgents"/>. They stay here until they are despawned.</summary>
        public byte[] SaveAgents(params Agent[] agents)
        {
            using var scope = new Scope(this);
            ulong* ids = Scope.Allocate<ulong>(agents.Length);
            for (int index = 0; index < agents.Length; index++)
            {
                ids[index] = Scope.Id(agents[index]);
            }
            EthoBytes save;
            Check(Native.etho_world_save_agents(Raw, new EthoAgents { items = ids, count = (nuint)agents.Length }, &save));
            return new ReadOnlySpan<byte>(save.data, checked((int)save.length)).ToArray();
        }

        /// <summary>Adds the agents of a save to those that are here. Contexts come from <see cref="FindContext"/>.</summary>
        public Migration LoadAgents(ReadOnlySpan<byte> save, params Machines[] machines)
        {
            using var scope = new Scope(this);
            fixed (byte* data = save)
            {
                EthoMigration* migration;
                var bytes = new EthoBytes { data = data, length = (nuint)save.Length };
                Check(Native.etho_world_load_agents(Raw, bytes, List(machines), &migration));
                GC.KeepAlive(machines);
                return new Migration(migration);
            }
        }

        /// <summary>Moves the running agents, with their contexts, to new versions of their machines.</summary>
        public Migration Reload(params Machines[] machines)
        {
            using var scope = new Scope(this);
            EthoMigration* migration;
            Check(Native.etho_world_reload(Raw, List(machines), &migration));
            GC.KeepAlive(machines);
            return new Migration(migration);
        }

        /// <summary>
        /// From now on, has loads and reloads drop and report the agents of this machine if it is gone, and not fail.
        /// </summary>
        public void DropIfRemoved(string machine)
        {
            using var scope = new Scope(this);
            Check(Native.etho_world_drop_if_removed(Raw, Scope.Name(machine)));
        }

        private EthoMachinesList List(Machines[] machines)
        {
            var items = (EthoMachines**)Scope.Allocate<IntPtr>(machines.Length);
            for (int index = 0; index < machines.Length; index++)
            {
                items[index] = machines[index].Raw;
                handle.Keeper.Include(machines[index]);
            }
            return new EthoMachinesList { items = items, count = (nuint)machines.Length };
        }
    }
}
