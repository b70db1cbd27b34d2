//! What it costs to call the host: each agent's update calls one extern, with a number in and a
//! number out. The time includes the rest of the agent's turn.

pub mod c;
#[cfg(feature = "lua54")]
pub mod lua;

use ethogram::{Library, TimeStep, World};

use crate::race::{Course, Entrant, Runner, race};
use crate::report::row;

const AGENTS: u32 = 1_000;

const COUNTER: &str = "
extern fn next(count: int) -> int
machine Counter {
    var count = 0
    state Counting { update { count = next(count) } }
}";

struct InRust(World);

impl Runner for InRust {
    fn step(&mut self, _: u32) {
        self.0.tick(TimeStep::hz(60), &mut ()).check().unwrap();
    }

    fn result(&mut self) -> String {
        format!("{:016x}", self.0.checksum())
    }
}

/// Gives how much longer a turn takes than with a Rust closure.
fn beside_rust(workload: &str, entrant: Entrant<'_>) -> f64 {
    let in_rust = || -> Box<dyn Runner> {
        let library = Library::<()>::parse("counter.fsm", COUNTER).unwrap();
        let machines = library.function("next", |_, _, count: i64| count + 1).link().unwrap();
        let (counter, mut world) = (machines.get("Counter").unwrap(), World::new(0));
        world.spawn_all((0..AGENTS).map(|_| &counter), &mut ()).unwrap();
        Box::new(InRust(world))
    };
    let (times, _) = race(Course { warm_up: 2, laps: 40, steps_in_a_lap: 10 }, [entrant, &in_rust]);
    let [ours, rust] = times.map(|time| time / f64::from(AGENTS));
    row(workload, ours, "a Rust closure", rust);
    ours - rust
}
