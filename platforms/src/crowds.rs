//! Generated crowds that use every operator and function, in batches and one agent at a time.

#[rustfmt::skip]
#[path = "../../crates/ethogram/tests/it/batches/crowd.rs"]
mod crowd;
#[allow(dead_code, reason = "the library's other generators use the rest")]
#[path = "../../crates/ethogram/tests/it/generate/dice.rs"]
mod dice;

use dice::Dice;
use ethogram::{Batching, Library, TimeStep, World};

use crate::{note, report};

pub fn run() {
    for seed in 0..24 {
        let library = Library::<String>::parse("crowd.fsm", &crowd::script(seed)).unwrap();
        let machines = library.function("ask", |_, _, n: i64| n % 2 == 0).link().unwrap();
        let machine = machines.get("Crowd").unwrap();
        for batching in [Batching::On, Batching::Off] {
            let (mut world, mut trace) = (World::new(seed), String::new());
            world.set_batching(batching);
            world.set_observer(note);
            world.spawn_all([&machine; 45], &mut trace).unwrap();
            (0..12).for_each(|_| _ = world.tick(TimeStep::hz(60), &mut trace));
            report(&format!("crowd {seed}, batching {batching:?}"), &world, &trace);
        }
    }
}
