using System;
using System.IO;
using System.Linq;
using static Ethogram.Tests.Check;
using static Ethogram.Tests.Pawn;

namespace Ethogram.Tests
{
    [Suite]
    internal static class Failing
    {
        public static void AnExceptionFaultsOnlyItsAgentAndIsKept()
        {
            var thrown = new FormatException("out of\0arrows");
            Machine<Pawn> machine = Define().Update(it => it.Notes += it.Name == "bad" ? throw thrown : "").Build();
            using var world = new World();
            Pawn bad = new Pawn { Name = "bad" }, good = new Pawn();
            Agent agent = world.Spawn(machine, bad);
            world.Spawn(machine, good);
            Fault fault = world.Tick(Second).Single();
            Equal((fault.Agent, fault.Exception, agent.Fault?.Exception), (agent, thrown, thrown));
            Equal(fault.Message, "FormatException: out of\uFFFDarrows");
            Equal((bad.Notes, good.Notes), ("+A ", "+A A "));

            bad.Name = "better";
            agent.Reset();
            Equal((world.Tick(Second).Count, agent.Fault), (0, null));
        }

        public static void AnAgentOfAnotherWorldIsRefused()
        {
            using World here = new World(), there = new World();
            Agent stranger = there.Spawn(Define().Build(), new Pawn());
            Agent agent = here.Spawn(Define().Var("friend", default(Agent)).Build(), new Pawn());
            Fails(ErrorKind.Invalid, () => agent.Set("friend", stranger));
        }

        public static void AWholeNumberIsNeverRounded()
        {
            Value[] all = { (byte)1, (short)-2, (ushort)3, 4, -5, 6u, 7L, 16_777_217UL };
            Equal(string.Join(" ", all.Select(it => it.AsInt)), "1 -2 3 4 -5 6 7 16777217");
            Throws<OverflowException>(() => all[0] = ulong.MaxValue);
        }

        public static void ADirectCallThrowsWithTheCauseInside()
        {
            var thrown = new FormatException();
            using var world = new World();
            Agent agent = world.Spawn(Define().EditState("A", s => s.Exit(_ => throw thrown)).Build(), new Pawn());
            var error = Throws<EthogramException>(agent.Despawn);
            Equal((error.Kind, error.InnerException, agent.Status), (ErrorKind.Fault, thrown, AgentStatus.Despawned));
        }

        public static void AWorldCannotBeTickedFromItsOwnCallback()
        {
            using var world = new World();
            world.Spawn(Define().Update(_ => world.Tick(Second)).Build(), new Pawn());
            Equal((world.Tick(Second).Single().Exception as EthogramException)?.Kind, ErrorKind.Busy);
        }

        public static void AWorldCanBeDisposedFromItsOwnCallback()
        {
            var (world, pawn) = (new World(), new Pawn());
            world.Spawn(Define().Update(_ => world.Dispose()).Build(), pawn);
            world.Tick(Second);
            Equal(pawn.Notes, "+A A ");
            Throws<ObjectDisposedException>(() => world.Tick(Second));
        }

        public static void WhatAnObserverOrAResolverThrowsReachesTheCaller()
        {
            using var world = new World();
            world.SetObserver(_ => throw new FormatException());
            Throws<FormatException>(() => world.Spawn(Define().Build(), new Pawn()));
            Equal(world.Agents.Single().State, "A");

            using var library = new Library();
            Throws<IOException>(() => library.AddText("m", "import tools", _ => throw new IOException()));
        }

        public static void MistakesHaveKinds()
        {
            using var world = new World();
            Agent agent = world.Spawn(Define().Var("count", 0).Build(), new Pawn());
            Fails(ErrorKind.UnknownName, () => agent.Goto("Z"));
            Fails(ErrorKind.WrongType, () => agent.Set("count", "one"));
            Fails(ErrorKind.WrongType, () => _ = agent.Get("count").AsText);
            Fails(ErrorKind.Null, () => agent.Send(null!));
            Throws<ArgumentException>(() => agent.Goto("A\0B"));
            Fails(ErrorKind.File, () => new Library().AddFile("missing.fsm"));
            agent.Despawn();
            Fails(ErrorKind.Stale, () => agent.Send("hit"));
            Fails(ErrorKind.Stale, () => default(Agent).Pop());
        }

        public static void ABadDefinitionHasItsPlaceInCSharp()
        {
            var error = Throws<EthogramException>(() => Define().Transition("A", "Z", _ => true, "Door.cs", 7).Build());
            Contains(error.Message, "Door.cs:7");
            Contains(Throws<EthogramException>(() => Define().RemoveState("Z").Build()).Message, "Failing.cs:");
        }

        public static void AMissingContextIsAFault()
        {
            using var world = new World();
            world.Spawn(Define().Build());
            Contains(world.Tick(Second).Single().Message, "has no context of the type Pawn");
        }
    }
}
