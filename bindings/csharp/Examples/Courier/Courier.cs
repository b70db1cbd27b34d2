// The scenario that every binding plays. examples/courier/README.md gives its steps.
using System;
using System.IO;
using System.Linq;
using Ethogram;

if (args.Length != 1 && !(args.Length == 3 && args[1] is "--save" or "--load"))
{
    Console.Error.WriteLine("usage: Courier courier.fsm [--save FILE | --load FILE]");
    return 2;
}

using var library = new Library()
    .AddFile(args[0])
    .Function("fare", call => call[0].AsInt * 2 + call[1].AsFloat)
    .Action("walk", call =>
    {
        long steps = call.Phase == Phase.Start ? 0 : call.Memo.AsInt + (call.Phase == Phase.Poll ? 1 : 0);
        call.SetMemo(steps);
        return steps < call[0].AsInt * 2 ? Progress.Running : Progress.Done(steps);
    });
using Machines machines = library.Link();

string? option = args.ElementAtOrDefault(1);
byte[] save = option == "--load" ? File.ReadAllBytes(args[2]) : FirstHalf(machines);
if (option == "--save")
{
    File.WriteAllBytes(args[2], save);
}
SecondHalf(machines, save);
return 0;

static byte[] FirstHalf(Machines machines)
{
    using var world = new World(seed: 7);
    world.SetObserver(Print);
    Agent ada = world.Spawn(machines["Courier"], new SpawnOptions { Name = "ada", Vars = { ["tip"] = 0.5f } });
    Agent bo = world.Spawn(machines["Courier"], new SpawnOptions { Name = "bo" });
    ada.Send("order", "tea", 3, 1.5f);
    bo.Send("order", "ink", 1, 0.25f);
    Tick(world, 2);
    ada.Send("bark", Value.Seconds(0.3f));
    Tick(world, 2);
    return world.Save();
}

static void SecondHalf(Machines machines, byte[] save)
{
    Console.WriteLine("loaded");
    using var world = new World();
    world.Load(save, machines);
    world.SetObserver(Print);
    world.Agents.Single(agent => agent.Name == "ada").Set("tip", 2);
    Tick(world, 8);
    foreach (Agent agent in world.Agents)
    {
        Console.WriteLine($"{agent.Name} is {agent.State} and earned {agent.Get("earned").AsFloat:F2}");
    }
    Console.WriteLine($"checksum {world.Checksum():x16}");
}

static void Tick(World world, int times)
{
    for (int time = 0; time < times; time++)
    {
        foreach (Fault fault in world.Tick(0.1f))
        {
            throw new InvalidOperationException(fault.ToString(), fault.Exception);
        }
    }
}

static void Print(Record record) => Console.WriteLine($"{record.Tick} {record.Name} {record}");
