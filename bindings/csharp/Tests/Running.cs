using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using static Ethogram.Tests.Check;
using static Ethogram.Tests.Pawn;

namespace Ethogram.Tests
{
    [Suite]
    internal static class Running
    {
        public static void TheStudioSetsAVar()
        {
            using var world = new World();
            Agent agent = world.Spawn(Define().Var("n", 1).Build(), new Pawn());
            string[] address = world.Listen().Split(':', '/');
            using var studio = new System.Net.Sockets.TcpClient(address[0], int.Parse(address[1]));
            // The first agent of a world has slot 0 and generation 1.
            string lines = $"{{'ethogram':1,'token':'{address[2]}'}}\n" +
                $"{{'ask':'set','agent':'{1UL << 32}','variable':'n','value':'2'}}\n";
            studio.GetStream().Write(System.Text.Encoding.UTF8.GetBytes(lines.Replace('\'', '"')));
            bool IsSet() => !world.AnswerStudio() && agent.Get("n").ToString() == "Int 2";
            Equal(System.Threading.SpinWait.SpinUntil(IsSet, TimeSpan.FromSeconds(30)), true);
        }

        public static void EveryTypeGoesBothWays()
        {
            var all = new Value[]
            {
                true, long.MinValue, 0.1f, TimeSpan.FromSeconds(-1), new Vector2(1, 2), new Vector3(1, 2, 3), "狐\0🦊", default(Agent),
            };
            var builder = Machine.Define<Pawn>("M");
            Array.ForEach(all, value => builder.Var($"my {value.Kind}", value).Shared($"{value.Kind}", value));
            using var world = new World();
            Agent agent = world.Spawn(builder.Build(), new Pawn());
            foreach (Value value in all)
            {
                Equal(agent.Get($"my {value.Kind}").ToString(), value.ToString());
                Equal(world.Shared($"{value.Kind}").ToString(), value.ToString());
            }
            agent.Set("my Agent", agent);
            Equal(agent.Get("my Agent").AsAgent, agent);
        }

        public static void LimitsCanBeSetAndWarningsRead()
        {
            const string text = "event hurt; event breed; machine M { on hurt { }; on breed { spawn M() } }";
            using var world = new World();
            Agent agent = world.Spawn(new Library().AddText("m.fsm", text).Link()["M"]);
            world.SetLimit(Limit.Agents, 1);
            agent.Send("hrut");
            agent.Send("breed");
            Equal((world.Tick(Second).Count, world.Agents.Count), (1, 1));
            Equal(world.Warnings.Single().ToString(), "no machine in the world has the event `hrut`; did you mean `hurt`?");

            world.SetLimit(Limit.Agents, 2);
            agent.Reset();
            agent.Send("breed");
            Equal((world.Tick(Second).Count, world.Agents.Count, world.Warnings.Count), (0, 2, 0));
        }

        public static void CollectionsGoBothWays()
        {
            const string text = @"record Job { worth: float, crew: [agent] = [] }; event give(job: Job)
                machine M { var stock: [text: int]; var jobs: [Job]; on give(job) { jobs.add(job); stock[""b""] += 2 } }";
            using var world = new World();
            Agent agent = world.Spawn(new Library().AddText("m.fsm", text).Link()["M"]);
            agent.Set("stock", Value.Map(new[] { "c", "b" }, name => (name, 1)));
            agent.Dispatch("give", Value.Record(("worth", 3), ("crew", Value.List(agent))));
            Equal(string.Join(" ", agent.Get("stock").AsMap.Select(it => it.Key.AsText + it.Value.AsInt)), "c1 b3");
            var job = agent.Get("jobs").AsList.Single().AsRecord;
            Equal((job["worth"].AsFloat, job["crew"].AsList.Single().AsAgent), (3f, agent));
        }

        public static void GroupsAndRatesSayWhoUpdates()
        {
            using var world = new World();
            Pawn fast = new Pawn(), slow = new Pawn();
            world.Spawn(Define().Build(), fast, new SpawnOptions { Group = "Fast" });
            world.Spawn(Define().Group("Slow").Rate(3).Build(), slow);
            world.Tick(Second, "Fast");
            Equal((fast.Notes, slow.Notes), ("+A A ", "+A "));
            for (int tick = 0; tick < 6; tick++)
            {
                world.Tick(Second, "Slow");
            }
            Equal((fast.Notes, slow.Notes), ("+A A ", "+A A A "));
        }

        public static void AnInvalidContextIsExitedAndRemoved()
        {
            using var world = new World();
            var pawn = new Pawn { Name = "ada" };
            Agent agent = world.Spawn(Define().Build(), pawn);
            Equal(agent.Name, "ada");
            pawn.IsValid = false;
            world.Tick(Second);
            Equal((pawn.Notes, agent.Status, world.Agents.Count), ("+A -A ", AgentStatus.Despawned, 0));
        }

        public static void AMachineIsEditedWhileItRuns()
        {
            using var world = new World();
            var pawn = new Pawn();
            Machine<Pawn> machine = Define().Transition("A", "B", _ => true).Build();
            Agent agent = world.Spawn(machine, pawn);
            machine = machine.Edit()
                .RemoveTransition("A", "B")
                .State("C", s => s.Enter(it => it.Notes += "+C "))
                .Transition("A", "C", _ => true)
                .Build();
            Equal(world.Reload(machine).AdjustmentCount, 0);
            world.Tick(Second);
            Contains(world.Reload(machine.Edit().RemoveState("C").Build()).ToString(), "`C`");
            agent.Force("B");
            pawn.IsValid = false;
            world.Tick(Second);
            Equal(pawn.Notes, "+A A -A +C +A -A +B -B ");
        }

        public static void EventsTheStackAndLabels()
        {
            using var world = new World();
            var trace = new List<string>();
            Machine<Pawn> machine = Machine.Define<Pawn>("M")
                .Event("hit", ValueKind.Float)
                .State("A", s => s.On("hit", Target.Push("B"), guard: (_, call) => call[0].AsFloat > 1))
                .State("B", s => s
                    .Run(l => l
                        .Then((_, call) => call.Log(string.Join(" ", call.State, call.Name)))
                        .Race(r => r.Wait(2).Action("limp", (_, _) => Progress.Running, (_, call) => call.Log("halt"))))
                    .On("FINISHED", Target.Pop))
                .Build();
            Agent agent = world.Spawn(machine, new Pawn(), new SpawnOptions { KeepHistory = true });
            Equal(agent.Dispatch("hit", 0.5f), Delivery.Dropped);
            world.SetObserver(record => trace.Add(record.ToString()));
            Equal(agent.Dispatch("hit", 2), Delivery.Taken);
            Equal((string.Concat(agent.Stack), agent.Push("A")), ("BA", false));
            world.TickHz(60);
            world.TickHz(60);
            Equal(string.Join("; ", trace), "event hit(2); pause A; enter B; log B pawn; action_start limp; "
                + "refused push A: A is already on the stack; action_cancel limp; log halt; event FINISHED; "
                + "exit B; resume A");
            Equal(string.Join(" ", agent.History.Select(it => it.Cause?.Operation)), "start push push pop pop");
        }

        public static void ATicketFinishesAnAction()
        {
            Ticket ticket = default;
            using var library = new Library()
                .AddText("m", "import asks\nmachine M { var n = 0; run { n = await ask() } }", import =>
                    import.Name == "asks" && import.IsModule ? "extern action ask() -> int" : null)
                .Action("ask", call =>
                {
                    ticket = call.Ticket;
                    return Progress.Waiting;
                });
            using var world = new World();
            Agent agent = world.Spawn(library.Link()["M"]);
            Equal(agent.Actions.Single().Name, "ask");
            Equal((world.Finish(ticket, 42), world.Finish(ticket, 43)), (true, false));
            world.Tick(Second);
            Equal(agent.Get("n").AsInt, 42);
        }

        public static void AnAgentFromAScriptGetsItsOwnContext()
        {
            using var library = new Library()
                .AddText("m", "extern fn note(); machine Parent { enter { spawn Child(); note() } }\n"
                    + "machine Child { enter { note() } }")
                .Procedure("note", call => call.ContextAs<Pawn>().Notes += call.Machine);
            Pawn parent = new Pawn(), child = new Pawn();
            using var world = new World { FindContext = it => it.Machine == "Child" ? child : null };
            world.Spawn(library.Link().Get<Pawn>("Parent"), parent);
            Equal((parent.Notes, child.Notes), ("Parent", "Child"));
        }

        public static void ASnapshotBringsBackAnAgentWithItsContext()
        {
            using var world = new World();
            var pawn = new Pawn();
            Agent agent = world.Spawn(Define().Build(), pawn);
            using Snapshot snapshot = world.Snapshot();
            ulong checksum = world.Checksum();
            agent.Despawn();
            world.Restore(snapshot);
            Equal(world.Checksum(), checksum);
            world.Tick(Second);
            Equal(pawn.Notes, "+A -A A ");
        }

        public static void ALoadFindsContextsAndOneThatFailsKeepsThem()
        {
            Machine<Pawn> machine = Define().Build();
            Pawn first = new Pawn(), second = new Pawn();
            using var world = new World { FindContext = it => it.Key == 9 ? second : null };
            Agent agent = world.Spawn(machine, first, new SpawnOptions { Key = 9 });
            byte[] save = world.Save();
            Fails(ErrorKind.BadSave, () => world.Load(save[..^1], machine));
            Equal(agent.Context, first);
            world.Load(save, machine);
            world.Tick(Second);
            Equal((first.Notes, second.Notes), ("+A ", "A "));
        }

        public static void ALoadGivesNoAgentAnothersContextAndDropsOnlyOnPurpose()
        {
            Machine<Pawn> orc = Machine.Define<Pawn>("Orc").Build(), chest = Machine.Define<Pawn>("Chest").Build();
            using World saved = new World(), world = new World();
            saved.Spawn(orc, new Pawn());
            saved.Spawn(chest, new Pawn());
            Agent sameHandle = world.Spawn(chest, new Pawn());
            Fails(ErrorKind.UnknownName, () => world.Load(saved.Save(), orc));
            world.DropIfRemoved("Chest");
            Equal(
                world.Load(saved.Save(), orc).ToString(),
                "Chest: machine `Chest` is gone, and its agents are dropped (1 agent)");
            Equal((sameHandle.Machine, sameHandle.Context), ("Orc", null));
        }

        public static void AStepInSecondsKeepsTime()
        {
            Machine<Pawn> machine = Machine.Define<Pawn>("M").State("A", s => s.After(Value.Seconds(60), "B")).State("B").Build();
            foreach (int rate in new[] { 60, 120, 400 })
            {
                using var world = new World();
                Agent agent = world.Spawn(machine, new Pawn());
                float deltaTime = 1f / rate;
                int ticks = 0;
                for (; agent.IsIn("A"); ticks++)
                {
                    world.Tick(deltaTime);
                }
                Equal((ticks, agent.Now), (60 * rate, TimeSpan.FromMinutes(1)));
            }
            Equal((Value.Seconds(0.7f).AsSeconds, Value.Seconds(0.0125).AsDuration.Ticks), (0.7, 125_000));
            Fails(ErrorKind.Invalid, () => new World().Tick(float.NaN));
        }

        public static void ChosenAgentsMoveToAnotherWorld()
        {
            Machine<Pawn> machine = Define().Build();
            var arrived = new Pawn();
            using World town = new World(), cave = new World { FindContext = it => it.Key == 9 ? arrived : null };
            town.Spawn(machine, new Pawn());
            Agent native = cave.Spawn(machine, new Pawn()), traveller = town.Spawn(machine, new Pawn(), new SpawnOptions { Key = 9 });
            traveller.Goto("B");
            Agent moved = cave.LoadAgents(town.SaveAgents(traveller), machine).Agents.Single();
            cave.Tick(Second);
            Equal((cave.Agents.SequenceEqual(new[] { native, moved }), arrived.Notes), (true, "B "));
            Fails(ErrorKind.Invalid, () => town.SaveAgents(native));
            Fails(ErrorKind.Stale, () => town.SaveAgents(default(Agent)));
        }
    }
}
