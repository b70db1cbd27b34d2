//! The behaviours in `examples/` are tidy, pass their own tests whatever the dice say, and run the
//! same however often they are saved or rolled back.

use ethogram::{Library, Machines, Progress, Save, TimeStep, Value, World};

use crate::generate;
use crate::rig::Trace;

fn read(name: &str) -> (String, String) {
    let path = format!("{}/../../examples/{name}/{name}.fsm", env!("CARGO_MANIFEST_DIR"));
    let source = std::fs::read_to_string(&path).unwrap();
    (path, source)
}

fn passes(name: &str) {
    let (path, source) = read(name);
    let library = Library::<()>::parse(&format!("{name}.fsm"), &source).unwrap();
    assert_eq!(Vec::from_iter(library.warnings().iter().map(|it| it.to_string())), [""; 0]);

    let tests = library.tests().unwrap();
    assert!(!tests.is_empty());
    let failure = |test: &ethogram::Test| {
        (0..4).find_map(|seed| test.run(seed).err().map(|why| format!("seed {seed}: {why}")))
    };
    let failures = Vec::from_iter(tests.iter().filter_map(failure));
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    assert!(ethogram::format(&path, &source).unwrap() == source, "{path} is not formatted");
}

#[test]
fn boss() {
    passes("boss");
}

#[test]
fn gunner() {
    passes("gunner");
}

#[test]
fn village() {
    passes("village");
}

#[test]
fn ghosts() {
    passes("ghosts");
}

#[test]
fn platformer() {
    passes("platformer");
}

/// Each example, the machines to spawn, the events that come in turn, and its pinned checksum, which
/// is the same in debug and release builds.
const RUNS: [(&str, &[&str], &[&str], u64); 4] = [
    (
        "boss",
        &["Boss", "Boss"],
        &["hit(90)", "touched_wall", "hit(5)", "touched_floor"],
        0x4443_3fd8_428b_3bcb,
    ),
    (
        "gunner",
        &["Gunner", "Gunner"],
        &["noise(none)", "damage(30, none)", "revive"],
        0x038e_d363_31b6_6889,
    ),
    (
        "ghosts",
        &["Director", "Ghost"],
        &["dot_eaten", "reached_door", "power_up", "touched_player", "reached_home"],
        0x3679_b415_e9a8_590c,
    ),
    (
        "platformer",
        &["Player"],
        &["jump_pressed", "jump_released", "dash_pressed"],
        0x5015_7042_fbb6_e0f9,
    ),
];

/// A function that gives a `bool` is true now and then, and an action ends on every 8th tick.
fn with_stand_ins(mut library: Library<Trace>) -> Machines<Trace> {
    let externs = library.externs().map(|it| (it.name().to_owned(), it.is_action(), it.zero()));
    for (name, is_action, zero) in Vec::from_iter(externs) {
        library = if is_action {
            library.action(&name, move |_, cx, ()| match cx.phase() {
                Some(ethogram::Phase::Poll) if cx.tick() % 8 == 0 => Progress::Done(zero.clone()),
                _ => Progress::Running,
            })
        } else {
            library.function(&name, move |_, cx, ()| match zero {
                Value::Bool(_) => Value::Bool(cx.tick() % 50 < 5),
                _ => zero.clone(),
            })
        };
    }
    library.link().unwrap()
}

#[test]
fn each_reaches_its_checksum_though_it_is_saved_or_restored_on_every_tick() {
    type Disturb = fn(&mut World<Trace>, &Machines<Trace>);
    let reload: Disturb = |world, machines| {
        let save = Save::from_bytes(&world.save().unwrap().to_bytes()).unwrap();
        *world = World::new(99);
        world.load(&save, machines, &mut Trace::new()).unwrap();
        generate::observe(world);
    };
    let roll_back: Disturb = |world, _| {
        let snapshot = world.snapshot().unwrap();
        world.tick(TimeStep::hz(2), &mut Trace::new());
        world.restore(&snapshot);
    };
    for (name, spawns, events, checksum) in RUNS {
        let library = Library::<Trace>::parse(name, &read(name).1).unwrap();
        let events = Vec::from_iter(events.iter().map(|it| library.parse_event(it).unwrap()));
        let machines = with_stand_ins(library);
        let run = |disturb: Disturb| {
            let (mut world, mut trace) = (World::new(1), Trace::new());
            generate::observe(&mut world);
            world.spawn_all(spawns.iter().map(|it| machines.get(it).unwrap()), &mut trace).unwrap();
            for tick in 0..400 {
                if tick % 23 == 0 {
                    world.broadcast(events[tick / 23 % events.len()].clone()).unwrap();
                }
                disturb(&mut world, &machines);
                world.tick(TimeStep::hz(60), &mut trace).check().unwrap();
            }
            (trace, world.checksum())
        };
        let unbroken = run(|_, _| ());
        assert!(run(reload) == unbroken && run(roll_back) == unbroken, "{name}");
        assert_eq!(unbroken.1, checksum, "{name}");
    }
}
