//! A shortcut changes nothing but speed. Each test here runs generated machines with all of them and
//! with none. They are built as unit tests of the library, since no other build has that switch.

mod closures;
#[rustfmt::skip]
#[path = "../it/batches/crowd.rs"]
mod crowd;
#[path = "../it/generate/mod.rs"]
mod generate;
mod tree;

use std::time::Duration;

use self::generate::{Dice, Script, Trace, seeds};
use crate::compile::WITHOUT_SHORTCUTS;
use crate::{Library, World};

/// `run` compiles its machines, and is given a world, which has an observer if the seed is odd.
#[track_caller]
fn compare(seed: u64, run: impl Fn(&mut World<Trace>, &mut Trace)) {
    let [quick, reference] = [false, true].map(|without| {
        WITHOUT_SHORTCUTS.set(without);
        let (mut world, mut trace) = (World::new(seed), Trace::new());
        if seed % 2 == 1 {
            generate::observe(&mut world);
        }
        run(&mut world, &mut trace);
        trace
    });
    WITHOUT_SHORTCUTS.set(false);
    let at = quick.iter().zip(&reference).take_while(|(one, other)| one == other).count();
    assert_eq!(quick.get(at), reference.get(at), "seed {seed}, line {at}");
}

fn tick(world: &mut World<Trace>, trace: &mut Trace, milliseconds: u64) {
    let report = world.tick(Duration::from_millis(milliseconds), trace);
    trace.extend(report.faults().iter().map(ToString::to_string));
    trace.push(format!("checksum {}", world.checksum()));
}

#[test]
fn the_switch_leaves_no_shortcut() {
    let source =
        "machine M { var x = 0.0; state A { update { x += dt }; when x > 1 -> B }; state B { } }";
    let shortcuts = [false, true].map(|without| {
        WITHOUT_SHORTCUTS.set(without);
        let machine =
            Library::<()>::parse("m.fsm", source).unwrap().link().unwrap().get("M").unwrap();
        let program = machine.definition.program();
        [
            program.code.iter().any(|op| matches!(op, crate::program::Op::Advance { .. })),
            program.states.iter().any(|state| state.poll.is_some()),
            program.transitions[0].plain.is_some(),
            !program.batch.kernels.is_empty(),
        ]
    });
    WITHOUT_SHORTCUTS.set(false);
    assert_eq!(shortcuts, [[true; 4], [false; 4]]);
}

#[test]
fn machines_with_labels_stacks_and_mail_run_the_same() {
    for seed in seeds(24) {
        compare(seed, |world, trace| {
            let machines = Script::new(seed).link();
            generate::populate(world, &machines, 8, trace);
            for frame in 0..30 {
                generate::play(seed, frame, world, &machines, trace);
                trace.push(format!("checksum {}", world.checksum()));
            }
        });
    }
}

/// They are too few for a batch, and so go through the typed instructions.
#[test]
fn every_operator_and_statement_gives_the_same() {
    for seed in seeds(40) {
        compare(seed, |world, trace| {
            let library = Library::<Trace>::parse("crowd.fsm", &crowd::script(seed)).unwrap();
            let asked = library.function("ask", |trace, cx, n: i64| {
                trace.push(format!("{} asks {n}", cx.name()));
                n % 2 == 0
            });
            let (machine, mut dice) =
                (asked.link().unwrap().get("Crowd").unwrap(), Dice::new(seed, "host"));
            let agents = world.spawn_all([&machine; 5], trace).unwrap();
            for _ in 0..16 {
                _ = world.send(dice.pick(&agents), "poke");
                tick(world, trace, dice.pick(&[16, 16, 33, 0]));
            }
        });
    }
}
