//! What a world allocates, by a counting allocator.

use allocation_counter::measure;
use ethogram::{Agent, Library, Machine, Progress, TimeStep, World};

const GRAZER: &str = "event push; machine Grazer {
    var x = 0.0; var energy = random(0.0, 12.0); var speed = 1.0; var threat = 0.0
    state Graze { update { energy += 2 * dt }; when threat > 0.75 -> Flee; when energy > 10 -> Wander }
    state Wander { update { x += speed * dt; energy -= 30 * dt }; when energy < 4 -> Graze }
    state Flee { update { threat -= dt }; when threat < 0.25 -> Wander }
}";

/// Uses labels, actions, timers, the stack, deferral, mail, spawning and despawning, over and over.
const BUSY: &str = "event ping(n: int); event nudge
extern action step() -> int
machine Busy {
    var total = 0
    on ping(n) { total += n }
    state Work {
        defer nudge
        run { all { total += await step(); wait 2 ticks }; raise nudge; spawn Spark(); push Rest; goto Tidy }
    }
    state Rest { enter { send ping(1) to self after 20ms }; after 3 ticks -> pop }
    state Tidy { on nudge -> Work }
}
machine Spark { run { wait 2 ticks; despawn } }";

/// Changes collections of every sort, within the sizes that they have had.
const HOARDER: &str = "record Job { worth: int, steps: [int] = [] }
event give(jobs: [Job])
machine Hoarder {
    public var threat: [int: float]; var jobs: [Job]; var n = 0
    update {
        n += 1; threat[n % 24] += 3
        for who, amount in threat { if amount > 1 { threat[who] -= 0.125 } else { threat.remove(who) } }
        jobs.add(Job(worth: threat.highest())); jobs[0].steps.add(len(self.threat))
        if len(jobs) > 4 { jobs = jobs.sorted(it => it.worth); send give(jobs); jobs.clear() }
    }
    on give(given) { n += len(given) }
}";

fn machine(source: &str) -> Machine {
    let library = Library::parse("memory.fsm", source).unwrap().action("step", |_, cx, ()| {
        if cx.tick() % 2 == 0 { Progress::Done(1) } else { Progress::Running }
    });
    library.link().unwrap().iter().next().unwrap()
}

fn crowd(source: &str, agents: usize) -> (World, Vec<Agent>) {
    let (machine, mut world) = (machine(source), World::new(0));
    let agents = world.spawn_all((0..agents).map(|_| &machine), &mut ()).unwrap();
    (world, agents)
}

fn ticks(world: &mut World, count: u32) {
    (0..count).for_each(|_| world.tick(TimeStep::hz(60), &mut ()).check().unwrap());
}

#[test]
fn a_steady_tick_allocates_nothing() {
    for source in [GRAZER, BUSY, HOARDER] {
        let (mut world, _) = crowd(source, 100);
        ticks(&mut world, 400);
        let before = world.checksum();
        assert_eq!(measure(|| ticks(&mut world, 200)).count_total, 0, "{source}");
        assert_ne!(world.checksum(), before);
    }
}

#[test]
fn a_warm_snapshot_and_restore_allocate_nothing() {
    let (mut world, agents) = crowd(BUSY, 100);
    world.set_name(agents[0], "first").unwrap();
    world.keep_history(agents[0]).unwrap();
    ticks(&mut world, 200);
    let mut snapshot = world.snapshot().unwrap();
    let mut frames = |count| {
        for _ in 0..count {
            world.snapshot_into(&mut snapshot).unwrap();
            ticks(&mut world, 3);
            world.restore(&snapshot);
            ticks(&mut world, 1);
        }
    };
    frames(100);
    assert_eq!(measure(|| frames(50)).count_total, 0);
}

#[test]
fn a_snapshot_knows_its_size() {
    let (mut world, _) = crowd(BUSY, 1000);
    ticks(&mut world, 20);
    let mut snapshot = None;
    let held = measure(|| snapshot = world.snapshot().ok()).bytes_current as f64;
    let size = snapshot.unwrap().size() as f64;
    assert!((size / held - 1.0).abs() < 0.05, "it says {size}, and holds {held}");
}

#[test]
fn a_grazer_costs_at_most_64_bytes_beyond_its_variables() {
    let grazer = machine(&GRAZER.replace("random(0.0, 12.0)", "0.0"));
    // One of these is just past any size at which a column could grow.
    for agents in [65_537, 70_000, 102_400] {
        let mut world = World::new(0);
        let held = measure(|| {
            (0..agents).for_each(|_| _ = world.spawn(&grazer, &mut ()).unwrap());
            ticks(&mut world, 1);
        });
        let each = held.bytes_current / agents - 4 * 4;
        assert!(each <= 64, "{agents} grazers cost {each} bytes each");
    }
}

#[test]
fn a_small_instance_costs_at_most_2_kib() {
    let door = "event push; machine Door { state Shut { on push -> Open }; state Open { after 1s -> Shut } }";
    for source in [GRAZER, door] {
        let (machine, mut instance) = (machine(source), None);
        let held = measure(|| {
            let instance = instance.insert(machine.start(&mut ()).unwrap());
            instance.dispatch("push", &mut ()).unwrap();
            (0..400).for_each(|_| instance.tick(TimeStep::hz(60), &mut ()).check().unwrap());
        });
        let bytes = held.bytes_current as usize + size_of_val(&instance);
        let for_the_studio = if cfg!(feature = "debug") { 32 } else { 0 };
        assert!(bytes <= 2048 + for_the_studio, "it costs {bytes} bytes: {source}");
    }
}

#[test]
fn a_server_that_churns_agents_groups_libraries_and_texts_holds_flat_memory() {
    let mut world = World::<()>::new(0);
    let keeper = machine(
        "event note(said: text); machine Keeper { var last = \"\"; on note(said) { last = said } }",
    );
    let keeper = world.spawn(&keeper, &mut ()).unwrap();
    let mut play = |matches: std::ops::Range<u32>| {
        for number in matches {
            let guest = machine(&format!(
                "event note(said: text); event late
                machine Guest(host: agent) {{ defer late for 1 tick
                    update {{ send note(\"{{self}} at {{now}}\") to host; send late; send late after 1s }}
                    exit {{ send note(\"bye from {number}\") to host }} }}"
            ));
            let room = format!("room {number}");
            let spawns = (0..8).map(|_| guest.agent().group(&*room).set("host", keeper));
            let guests = world.spawn_all(spawns, &mut ()).unwrap();
            (0..4).for_each(|_| world.tick(TimeStep::hz(60), &mut ()).check().unwrap());
            guests.into_iter().for_each(|guest| world.despawn(guest, &mut ()).unwrap());
            world.tick(TimeStep::hz(60), &mut ()).check().unwrap();
            assert_eq!(world.get::<String>(keeper, "last").unwrap(), format!("bye from {number}"));
        }
    };
    let first = measure(|| play(0..100)).bytes_max;
    let later = measure(|| play(100..600)).bytes_max;
    assert!(
        later <= first,
        "{first} bytes at most in 100 matches, and {later} more in the next 500"
    );
}
