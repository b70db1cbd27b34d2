//! Changes between the states of a deep tree, with hooks whose order shows.

use std::fmt::Write;

use super::generate::{Dice, Trace, seeds};
use super::{compare, tick};
use crate::Library;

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

fn state(name: &str, polls: bool, dice: &mut Dice, text: &mut String) {
    let [enter, exit, action] = [(); 3].map(|()| dice.pick(HOOKS));
    writeln!(text, "state {name} {{ enter {{ {enter} }}; exit {{ {exit} }}").unwrap();
    if dice.percent(70) {
        writeln!(text, "on poke -> {} {{ {action} }}", dice.pick(&STATES)).unwrap();
    }
    if polls && dice.percent(30) {
        writeln!(text, "when elapsed > 100ms -> {}", dice.pick(&STATES)).unwrap();
    }
    if dice.percent(25) {
        writeln!(text, "{}", dice.pick(WAITS)).unwrap();
    }
    let children = STATES.iter().filter(|it| it.len() == name.len() + 1 && it.starts_with(name));
    children.for_each(|child| state(child, polls, dice, text));
    text.push_str("}\n");
}

fn script(seed: u64) -> String {
    let mut text = String::from("event poke\nmachine M {\nvar n = 0; var m = 0; var x = 0.0\n");
    let mut dice = Dice::new(seed, "states");
    ["A", "B", "C"]
        .into_iter()
        .for_each(|name| state(name, seed.is_multiple_of(3), &mut dice, &mut text));
    text + "}"
}

#[test]
fn changes_end_in_the_same_states() {
    for seed in seeds(150) {
        compare(seed, |world, trace| {
            let machines = Library::<Trace>::parse("m.fsm", &script(seed)).and_then(Library::link);
            let (machine, mut dice) = (machines.unwrap().get("M").unwrap(), Dice::new(seed, "in"));
            let agents = world.spawn_all([&machine; 4], trace).unwrap();
            for _ in 0..40 {
                _ = world.dispatch(dice.pick(&agents), "poke", trace);
                if dice.percent(30) {
                    world.send(dice.pick(&agents), "poke").unwrap();
                }
                tick(world, trace, dice.pick(&[16, 16, 5, 120]));
            }
        });
    }
}
