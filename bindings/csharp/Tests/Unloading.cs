using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;
using static Ethogram.Tests.Check;
using static Ethogram.Tests.Pawn;

namespace Ethogram.Tests
{
    /// <summary>An editor that reloads a game's code, as Godot's does, must be able to let go of the old.</summary>
    [Suite]
    internal static class Unloading
    {
        private static World? forgotten;

        public static void ALoadContextIsCollectedThoughNothingWasDisposed()
        {
            foreach (bool holdsTheWrapperToo in new[] { false, true })
            {
                WeakReference context = PlayAndUnload(holdsTheWrapperToo);
                for (int round = 0; round < 20 && context.IsAlive; round++)
                {
                    Collect();
                }
                Equal((holdsTheWrapperToo, context.IsAlive), (holdsTheWrapperToo, false));
            }
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private static WeakReference PlayAndUnload(bool holdsTheWrapperToo)
        {
            var context = new AssemblyLoadContext("game", isCollectible: true);
            if (holdsTheWrapperToo)
            {
                context.LoadFromAssemblyPath(typeof(World).Assembly.Location);
            }
            Type copy = context.LoadFromAssemblyPath(typeof(Unloading).Assembly.Location).GetType(typeof(Unloading).FullName!)!;
            Equal(copy.GetMethod(nameof(Play), BindingFlags.NonPublic | BindingFlags.Static)!.Invoke(null, null), "+A A ");
            context.Unload();
            return new WeakReference(context, trackResurrection: true);
        }

        private static string Play()
        {
            var pawn = new Pawn();
            forgotten = new World();
            forgotten.Spawn(Define().Build(), pawn);
            forgotten.Tick(Second);
            return pawn.Notes;
        }
    }
}
