// Shared definitions in groups: the quick brown fox and the lazy sleeping dog, on a line.
//
// The application is a machine too. Its context owns the animals' world, and its update senses for
// them and ticks their group.
using System;
using System.Linq;
using Ethogram;

Machine<Animal> fox = Machine.Define<Animal>("Fox")
    .Group("Update")
    .State("Walking", s => s.Enter(it => it.Speed = 1).Update(it => it.Move()))
    .State("Jumping", s => s.Enter(it => it.Landing = it.Position + 2).Update(it => it.Move()))
    .State("Fleeing", s => s.Enter(it => it.Speed = 2).Update(it => it.Move()))
    .State("Mangled", s => s.Update((_, call) => call.Log("lies still")))
    .Transition("Walking", "Jumping", it => it.Sees - it.Position <= 2)
    .Transition("Walking", "Fleeing", it => it.Touches != null)
    .Transition("Jumping", "Walking", it => it.Position >= it.Landing)
    .Build();

Machine<Animal> dog = Machine.Define<Animal>("Dog")
    .Group("Update")
    .State("Sleeping", s => s.Update((_, call) => call.Log("snores")))
    .State("Awake", s => s.Update((_, call) => call.Log("looks up")))
    .State("Chasing", s => s.Enter(it => it.Speed = 3).Update(it => it.Move()))
    .State("Mangling", s => s.Enter((it, call) => call.Force(it.Touches!.Value, "Mangled")))
    .Transition("Sleeping", "Awake", it => it.Touches != null)
    .Transition("Awake", "Chasing", it => it.Sees != null)
    .Transition("Chasing", "Mangling", it => it.Touches != null)
    .Build();

Machine<Meadow> application = Machine.Define<Meadow>("Application")
    .Group("Main")
    .State("Executing", s => s.Update(it => it.Step()))
    .State("Shutdown", kind: StateKind.Final)
    .Transition("Executing", "Shutdown", _ => !Console.IsInputRedirected && Console.KeyAvailable)
    .Transition("Executing", "Shutdown", it => it.Fox.Position >= 10)
    .Transition("Executing", "Shutdown", it => it.World.Agents.Any(agent => agent.IsIn("Mangled")))
    .Build();

using World animals = new World(), main = new World();
var meadow = new Meadow(animals, new Animal("fox", 0), new Animal("dog", 3));
meadow.Fox.Agent = animals.Spawn(fox, meadow.Fox);
meadow.Dog.Agent = animals.Spawn(dog, meadow.Dog);

Console.WriteLine("tick  fox         dog");
Agent running = main.Spawn(application, meadow);
while (running.Status == AgentStatus.Running)
{
    Meadow.Tick(main, "Main");
}

internal sealed class Animal : IContext
{
    public Animal(string name, int position) => (Name, Position) = (name, position);

    public string Name { get; }
    public bool IsValid => true;
    public Agent Agent { get; set; }
    public int Position { get; private set; }
    public int Speed { get; set; }
    public int Landing { get; set; }

    // What it sensed of the other before anyone moved.
    public int? Sees { get; private set; }
    public Agent? Touches { get; private set; }

    public void Move() => Position += Speed;

    public void Sense(Animal other)
    {
        bool onTheGround = !Agent.IsIn("Jumping") && !other.Agent.IsIn("Jumping");
        Sees = Math.Abs(other.Position - Position) <= 3 ? other.Position : null;
        Touches = onTheGround && other.Position == Position ? other.Agent : null;
    }

    public override string ToString() => $"{Agent.State} {Position}";
}

internal sealed record Meadow(World World, Animal Fox, Animal Dog)
{
    private int ticks;

    public static void Tick(World world, string group)
    {
        foreach (Fault fault in world.TickHz(30, group))
        {
            throw new InvalidOperationException(fault.Message, fault.Exception);
        }
    }

    public void Step()
    {
        Fox.Sense(Dog);
        Dog.Sense(Fox);
        Tick(World, "Update");
        Console.WriteLine($"{++ticks,4}  {Fox,-10}  {Dog}");
    }
}
