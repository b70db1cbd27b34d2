// A frozen client: later releases must compile it unedited, and it must print expected.txt.
#nullable enable
using System;
using System.Linq;
using System.Numerics;
using Ethogram;

internal static class Client
{
    private static readonly TimeSpan Step = TimeSpan.FromMilliseconds(100);

    private static void Main(string[] arguments)
    {
        FromText(arguments.FirstOrDefault() ?? "keeper.fsm");
        FromLambdas();
    }

    private static void Say(params object?[] words) => Console.WriteLine(string.Join(" ", words.Where(it => it != null)));

    private static void Attempt(string what, Action work)
    {
        try
        {
            work();
            Say(what, "works");
        }
        catch (EthogramException error)
        {
            Say(what, error.Kind);
        }
    }

    private static void Trace(Record it) => Say(
        it.Tick, it.Name, it.Kind, it.Event ?? it.Action ?? it.State, it.Kind == "log" ? it.Text : null,
        it.Cause?.Operation, it.Cause?.From, it.Cause?.To);

    private static void Tick(World world, int times)
    {
        for (int time = 0; time < times; time++)
        {
            foreach (Fault fault in world.Tick(Step))
            {
                Say(fault.Agent.Name, "stopped", fault.State, fault.Exception?.Message);
            }
        }
    }

    private static Machines ReadKeeper(string path)
    {
        using var library = new Library();
        Attempt("bad text", () => library.AddText("bad", "machine"));
        library.AddFile(path).AddText("more", "import sizes\nshared size = SIZE", it => it.IsModule ? "const SIZE = 3" : null);
        Attempt("unbound", () => library.Link());
        return library
            .Function("toll", call => call.ContextAs<Gate>().PerWheel * call[0].AsInt + call[1].AsFloat)
            .Action("crank", Crank, cancel: call => call.Log("dropped the crank"))
            .Action("ask", _ => Progress.Waiting)
            .OnDespawn(call => call.Log("farewell"))
            .Link();
    }

    private static Progress Crank(Call call)
    {
        long turns = (call.Memo.Kind == ValueKind.Int ? call.Memo.AsInt : 0) + (call.Phase == Phase.Poll ? 1 : 0);
        call.SetMemo(turns);
        Say("crank", call.Phase, turns);
        return turns < call[0].AsInt ? Progress.Running : Progress.Done(turns);
    }

    private static void FromText(string path)
    {
        using Machines machines = ReadKeeper(path);
        Machine<Gate> keeper = machines.Get<Gate>("Keeper");
        using var world = new World(seed: 7);
        world.SetObserver(Trace);
        var options = new SpawnOptions { Name = "ada", Key = 9, Group = "gates", Vars = { ["post"] = new Vector2(1, 2) } };
        Agent ada = world.Spawn(keeper, new Gate { PerWheel = 2 }, options);
        world.SetShared("tariff", 1.5f);
        ada.Send("cart", 4, 0.5f);
        Tick(world, 1);
        Say(ada.Dispatch("cart", 2, 1f), ada.Dispatch("calm"), ada.Goto("Asleep"));
        Attempt("misspelt", () => ada.Goto("Aslep"));
        Attempt("mistyped", () => ada.Set("carts", "two"));

        using Snapshot snapshot = world.Snapshot();
        ulong checksum = world.Checksum();
        world.Broadcast("alarm");
        world.TickHz(10, group: "gates");
        Say(string.Join(" ", ada.Stack), ada.IsIn("Opening"));
        world.Restore(snapshot);
        Say("restored", world.Checksum() == checksum);

        using var later = new World { FindContext = it => it.Key == 9 ? new Gate { PerWheel = 3 } : null };
        Attempt("no save", () => later.Load(new byte[] { 1, 2, 3 }, machines));
        Say(later.Load(world.Save(), machines).AdjustmentCount, "adjustments");
        later.SetObserver(Trace);
        ada = later.Agents.Single();
        Tick(later, 2);
        PendingAction action = ada.Actions.Single();
        Say(action.Name, later.Finish(action.Ticket, true), later.Finish(action.Ticket, true));
        Tick(later, 3);
        Say(ada.Get("takings").AsFloat, ada.Get("carts").AsInt, ada.Get("post").AsVec2.Y, later.Shared("tariff").AsFloat);
        Say(ada.Machine, ada.Group, ada.Key, ada.Now.TotalSeconds, ada.Status);

        ada.Force("Hiding");
        Say(later.Reload(keeper.Edit().RemoveState("Hiding").Build()).AdjustmentCount > 0, ada.State);
        ada.Send("share", 0);
        Tick(later, 1);
        ada.Reset();
        ada.Despawn();
        Attempt("despawned", () => ada.Pop());
    }

    private static void FromLambdas()
    {
        Machine<Dog> machine = Machine.Define<Dog>("Dog")
            .Event("noise", ValueKind.Float)
            .Var("barks", 2)
            .State("Dozing", s => s
                .Pause(it => Say(it.Name, "wakes"))
                .Resume((_, call) => call.SendAfter(1, call.Agent, "kick"))
                .Observe("kick", (_, _) => throw new InvalidOperationException("yelp"))
                .On("noise", Target.Push("Barking").Urgent(), guard: (_, call) => call[0].AsFloat > 1)
                .After(50, "Gone"))
            .State("Barking", s => s
                .On("FINISHED", Target.Pop)
                .Run(l => l.While((_, call) => call.Get("barks").AsInt > 0, lap => lap
                    .Race(arms => arms.Wait(2 * Step).WaitFor("hush"))
                    .Then((_, call) =>
                    {
                        call.Set("barks", call.Get("barks").AsInt - 1);
                        Say("rolls", call.RandomInt(1, 1000), call.State, call.Elapsed.TotalSeconds);
                    }))))
            .State("Gone", kind: StateKind.Final)
            .Build();
        using var world = new World();
        var dog = new Dog();
        Agent rex = world.Spawn(machine, dog, new SpawnOptions { KeepHistory = true });
        Say(rex.Dispatch("noise", 0.5f), rex.Dispatch("noise", 2f));
        Tick(world, 2);
        rex.Dispatch("hush");
        Tick(world, 1);
        rex.Reset();
        rex.History.ToList().ForEach(Trace);
        dog.IsValid = false;
        Tick(world, 1);
        Say(rex.Status);
    }

    private sealed class Gate
    {
        public float PerWheel { get; set; }
    }

    private sealed class Dog : IContext
    {
        public string Name => "rex";

        public bool IsValid { get; set; } = true;
    }
}
