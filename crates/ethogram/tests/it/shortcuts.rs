//! The cheap ways through a change of state and through a sleep end where the general ones do.

use std::fmt::Write;
use std::time::Duration;

use ethogram::{Library, World};

use crate::generate::{self, Dice, seeds};
use crate::rig::Trace;

const STATES: [&str; 9] = ["A", "A1", "A2", "A21", "A22", "B", "B1", "B2", "C"];

/// Most only store, in ways whose order shows.
const HOOKS: &[&str] =
    &["", "n += 1", "n = 7", "n += 2; x = 1.5", "x = 0.25; m = 3", "m += 5", "n = n * 3 % 101"];

const WAITS: &[&str] = &[
    "run { loop { wait random(10ms, 90ms); n += 1 } }",
    "run { wait 2 ticks; m += n; wait 40ms; raise poke; wait 1ms; x += 1 }",
    "run { wait 50ms; hold { wait 30ms; n = 0; wait 30ms }; m += 1; goto C }",
    "run { repeat 3 { wait 5ms; m += 1 }; wait until n > 9; n = 1 }; on FINISHED -> B",
    "run { send poke to self after 45ms; wait 45ms; n += 3; wait 0s; m = n }",
    "after 64ms -> A22",
];

fn state(name: &str, dice: &mut Dice, text: &mut String) {
    let [enter, exit, action] = [(); 3].map(|()| dice.pick(HOOKS));
    writeln!(text, "state {name} {{ enter {{ {enter} }}; exit {{ {exit} }}").unwrap();
    if dice.percent(70) {
        writeln!(text, "on poke -> {} {{ {action} }}", dice.pick(&STATES)).unwrap();
    }
    if dice.percent(30) {
        writeln!(text, "when elapsed > 100ms -> {}", dice.pick(&STATES)).unwrap();
    }
    if dice.percent(25) {
        writeln!(text, "{}", dice.pick(WAITS)).unwrap();
    }
    let children = STATES.iter().filter(|it| it.len() == name.len() + 1 && it.starts_with(name));
    children.for_each(|child| state(child, dice, text));
    text.push_str("}\n");
}

fn script(seed: u64, last_state: &str) -> String {
    let mut text = String::from("event poke\nmachine M {\nvar n = 0; var m = 0; var x = 0.0\n");
    let mut dice = Dice::new(seed, "states");
    ["A", "B", "C"].into_iter().for_each(|name| state(name, &mut dice, &mut text));
    text + last_state + "}"
}

fn run(seed: u64, script: &str, observed: bool, look: fn(&World<Trace>) -> String) -> Vec<String> {
    let machines = Library::<Trace>::parse("m.fsm", script).and_then(Library::link);
    let machine = machines.unwrap_or_else(|error| panic!("{script}\n{error}")).get("M").unwrap();
    let (mut world, mut trace, mut dice) = (World::new(seed), Trace::new(), Dice::new(seed, "in"));
    if observed {
        generate::observe(&mut world);
    }
    let agents = world.spawn_all([&machine; 4], &mut trace).unwrap();
    let frame = |_| {
        _ = world.dispatch(dice.pick(&agents), "poke", &mut trace);
        if dice.percent(30) {
            world.send(dice.pick(&agents), "poke").unwrap();
        }
        world.tick(Duration::from_millis(dice.pick(&[16, 16, 5, 120])), &mut trace);
        look(&world)
    };
    (0..40).map(frame).collect()
}

#[test]
fn a_change_that_no_one_watches_ends_as_one_that_is_traced() {
    for seed in seeds(60) {
        let script = script(seed, "");
        let look =
            |world: &World<Trace>| format!("{} {}", generate::summary(world), world.checksum());
        let [quiet, traced] = [false, true].map(|observed| run(seed, &script, observed, look));
        assert_eq!(quiet, traced, "{script}");
    }
}

/// A machine with an `always`, even one that is never reached, must settle after every step.
#[test]
fn a_lone_sleep_ends_as_it_would_in_a_whole_turn() {
    for seed in seeds(60) {
        let scripts = ["", "state Unreached { always -> A }"].map(|last| script(seed, last));
        let [lone, whole] = scripts.each_ref().map(|it| run(seed, it, false, generate::summary));
        assert_eq!(lone, whole, "{}", scripts[0]);
    }
}
