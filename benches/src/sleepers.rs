//! A million agents, of which about one in a thousand wakes in a tick.

use ethogram::{Agent, TimeStep, World};

use crate::race::{Course, Runner, race};
use crate::report::row;
use crate::stream::Stream;

const AGENTS: usize = 1_000_000;
const RATE: u32 = 64;
const SECOND: i64 = 1_000_000_000;

const SLEEPER: &str = "
machine Sleeper {
    var naps = 0
    state Asleep {
        run { loop { wait random(8s, 24s); naps += 1 } }
    }
}";

struct Sleepers(World, Vec<Agent>);

impl Runner for Sleepers {
    fn step(&mut self, _: u32) {
        self.0.tick(TimeStep::hz(RATE), &mut ());
    }

    fn result(&mut self) -> String {
        self.0
            .get_each::<i64>("naps", self.1.iter().copied())
            .map(Result::unwrap)
            .sum::<i64>()
            .to_string()
    }
}

/// The times are in a column of their own, so the loop reads nothing else until one runs out.
struct Countdown {
    left: Vec<i64>,
    sleepers: Vec<(Stream, i64)>,
}

fn nap(stream: &mut Stream) -> i64 {
    stream.between(8 * SECOND, 24 * SECOND)
}

impl Runner for Countdown {
    fn step(&mut self, _: u32) {
        let dt = std::hint::black_box(SECOND / i64::from(RATE));
        for (left, (stream, naps)) in self.left.iter_mut().zip(&mut self.sleepers) {
            *left -= dt;
            if *left <= 0 {
                *left += nap(stream);
                *naps += 1;
            }
        }
    }

    fn result(&mut self) -> String {
        self.sleepers.iter().map(|(_, naps)| naps).sum::<i64>().to_string()
    }
}

pub fn asleep() {
    let sleepers = || -> Box<dyn Runner> {
        let (machine, mut world) = (crate::machine(SLEEPER), World::new(0));
        let agents = world.spawn_all((0..AGENTS).map(|_| &machine), &mut ()).unwrap();
        Box::new(Sleepers(world, agents))
    };
    let countdown = || -> Box<dyn Runner> {
        let mut sleepers: Vec<_> = (0..AGENTS).map(|agent| (Stream::of(agent), 0)).collect();
        let left = sleepers.iter_mut().map(|(stream, _)| nap(stream)).collect();
        Box::new(Countdown { left, sleepers })
    };
    // No one wakes in the first eight seconds, so those are not timed.
    let course = Course { warm_up: 8 * RATE, laps: 16, steps_in_a_lap: RATE };
    let ([ours, theirs], _) = race(course, [&sleepers, &countdown]);
    row("1,000,000 sleepers, per tick", ours, "a countdown loop", theirs);
}
