#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ethogram
{
    /// <summary>
    /// Keeps alive the delegates that one native object may call. The library itself holds them only weakly, since
    /// the collector cannot see through it: a delegate that leads back to its own world would keep that alive for
    /// ever, and its whole load context too.
    /// </summary>
    internal sealed class Keeper
    {
        // A snapshot may be restored on one thread while the world that it is of runs on another.
        private static readonly object Gate = new object();

        private readonly HashSet<Cell> cells = new HashSet<Cell>();
        private readonly ConditionalWeakTable<Machines, Keeper> known = new ConditionalWeakTable<Machines, Keeper>();

        public Keeper(Keeper? source = null)
        {
            if (source != null)
            {
                Include(source);
            }
        }

        public static object TargetOf(IntPtr data) => ((Cell)GCHandle.FromIntPtr(data).Target!).Target!;

        /// <summary>The library has no more use for it. This may be on any thread.</summary>
        public static void Release(IntPtr data)
        {
            var handle = GCHandle.FromIntPtr(data);
            if (handle.Target is Cell cell)
            {
                cell.Target = null;
            }
            handle.Free();
        }

        /// <summary>Gives the data by which the library knows the target.</summary>
        public IntPtr Keep(object target)
        {
            var cell = new Cell { Target = target };
            cells.Add(cell);
            return GCHandle.ToIntPtr(GCHandle.Alloc(cell, GCHandleType.WeakTrackResurrection));
        }

        public void Include(Keeper other)
        {
            if (other == this)
            {
                return;
            }
            lock (Gate)
            {
                cells.RemoveWhere(cell => cell.Target == null);
                cells.UnionWith(other.cells);
            }
        }

        /// <summary>Each spawn does this, so it is quick the second time.</summary>
        public void Include(Machines machines)
        {
            if (!known.TryGetValue(machines, out _))
            {
                Include(machines.Keeper);
                known.Add(machines, machines.Keeper);
            }
        }

        private sealed class Cell
        {
            public object? Target;
        }
    }
}
