using System;
using System.Linq;
using static Ethogram.Tests.Check;
using static Ethogram.Tests.Pawn;

namespace Ethogram.Tests
{
    [Suite]
    internal static class Memory
    {
        public static void RollbackAndMailMakeNoGarbage()
        {
            Machine<Pawn> machine = Machine.Define<Pawn>("M")
                .Event("hit", ValueKind.Float)
                .Event("order", ValueKind.Text, ValueKind.Int, ValueKind.Float, ValueKind.Agent)
                .Event("rest")
                .State("A", s => s.On("rest", Target.Stay, action: (_, call) =>
                {
                    call.Raise("hit", 1f);
                    call.Send(call.Agent, "hit", 1f);
                    call.SendAfter(1, call.Agent, "hit", 1f);
                    call.Broadcast("hit", 1f);
                }))
                .Build();
            using var world = new World();
            Agent agent = Enumerable.Range(0, 1000).Select(_ => world.Spawn(machine, new Pawn())).ToList()[0];
            using Snapshot snapshot = world.Snapshot();
            long Garbage()
            {
                long before = GC.GetAllocatedBytesForCurrentThread();
                world.SnapshotInto(snapshot);
                agent.Send("rest");
                agent.Send("order", "tea", 3, 1.5f, agent);
                agent.Dispatch("hit", 2);
                world.Broadcast("hit", 2f);
                world.Tick(1f / 60);
                _ = world.Warnings;
                world.Restore(snapshot);
                return GC.GetAllocatedBytesForCurrentThread() - before;
            }
            Garbage();
            Equal(Garbage(), 0);
            Equal(world.Tick(1f / 60).Count, 0);
        }

        public static void WhatIsDroppedIsCollected()
        {
            using var world = new World();
            WeakReference[] dropped = OnAnotherStack(() => Drop(world));
            Collect();
            Equal(string.Join(" ", dropped.Select(it => it.IsAlive)), "False False False");
        }

        public static void AWorldOrASnapshotAloneKeepsItsCallbacks()
        {
            var pawn = new Pawn();
            World[] worlds = { new World(), new World(), new World() };
            using Snapshot snapshot = OnAnotherStack(() =>
            {
                var elsewhere = new World { FindContext = _ => pawn };
                elsewhere.Spawn(Define().Build(), pawn);
                worlds[0].Spawn(Define().Build().Edit().Build(), pawn);
                worlds[1].FindContext = _ => pawn;
                worlds[1].Load(elsewhere.Save(), new Library().AddMachine(Define()).Link());
                return elsewhere.Snapshot();
            });
            Collect();
            worlds[2].Restore(snapshot);
            snapshot.Dispose();
            Collect();
            Equal((worlds.Sum(it => it.Tick(Second).Count), pawn.Notes), (0, "+A +A A A A "));
        }

        public static void AReloadLetsGoOfTheOldCallbacks()
        {
            using var world = new World();
            WeakReference held = OnAnotherStack(() =>
            {
                var pawn = new Pawn();
                world.Spawn(Define().Update(Noting(pawn)).Build(), new Pawn());
                return new WeakReference(pawn);
            });
            world.Reload(Define().Build());
            Collect();
            Equal(held.IsAlive, false);
        }

        // A despawned agent's context, a world that its own observer and callback hold, and what a callback holds.
        private static WeakReference[] Drop(World kept)
        {
            var (despawned, world, held) = (new Pawn(), new World(), new Pawn());
            kept.Spawn(Define().Build(), despawned).Despawn();
            world.SetObserver(_ => GC.KeepAlive(world));
            world.Spawn(Define().Update(Noting(held)).Exit(_ => GC.KeepAlive(world)).Build(), new Pawn());
            return new[] { new WeakReference(despawned), new WeakReference(world), new WeakReference(held) };
        }

        private static Action<Pawn> Noting(Pawn pawn) => _ => pawn.Notes += "!";

        // Mono takes any stale word on a stack for a reference.
        private static T OnAnotherStack<T>(Func<T> work)
        {
            T result = default!;
            var thread = new System.Threading.Thread(() => result = work());
            thread.Start();
            thread.Join();
            return result;
        }
    }
}
