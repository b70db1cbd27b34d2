//! A herd in which every agent does a little in every tick, and the host frightens a few.

mod by_hand;
mod engine;
mod with_statig;

use ethogram::Batching;

use self::by_hand::Matched;
use self::engine::{Alone, Herd};
use self::with_statig::Statig;
use crate::race::{Course, Entrant, compare, race};
use crate::report::row;

/// It makes all the arithmetic exact.
const RATE: u32 = 64;
const DT: f32 = 1.0 / RATE as f32;

const STATES: [&str; 4] = ["Graze", "Wander", "Flee", "Rest"];
const COURSE: Course = Course { warm_up: 0, laps: 16, steps_in_a_lap: 32 };

/// A million take fewer laps, to save time.
fn course(agents: usize) -> Course {
    Course { laps: if agents < 1_000_000 { COURSE.laps } else { 4 }, ..COURSE }
}

#[derive(Clone, Copy)]
struct Body {
    x: f32,
    energy: f32,
    speed: f32,
    threat: f32,
}

impl Body {
    fn of(agent: usize) -> Self {
        let bits = hash(agent as u32);
        let (energy, speed) =
            ((bits & 1023) as f32 / 64.0, 1.0 + ((bits >> 10) & 15) as f32 / 16.0);
        Self { x: 0.0, energy, speed, threat: 0.0 }
    }

    fn graze(&mut self, dt: f32) {
        self.energy += 2.0 * dt;
    }

    fn wander(&mut self, dt: f32) {
        self.x += self.speed * dt;
        self.energy -= dt;
    }

    fn flee(&mut self, dt: f32) {
        self.x -= 3.0 * self.speed * dt;
        self.energy -= 3.0 * dt;
        self.threat -= 0.5 * dt;
    }

    fn rest(&mut self, dt: f32) {
        self.energy += dt;
        self.threat -= 0.5 * dt;
    }
}

fn hash(mut x: u32) -> u32 {
    x = (x ^ (x >> 16)).wrapping_mul(0x7feb_352d);
    x = (x ^ (x >> 15)).wrapping_mul(0x846c_a68b);
    x ^ (x >> 16)
}

/// Those whom the host frightens before a step.
fn frightened(step: u32, agents: usize) -> impl Iterator<Item = usize> {
    let first = step.wrapping_mul(1_000_003);
    (0..agents as u32 / 512).map(move |k| hash(first.wrapping_add(k)) as usize % agents)
}

/// How many are in each state, and the sum of their places.
fn tally(grazers: impl Iterator<Item = (usize, f32)>) -> String {
    let (mut counts, mut sum) = ([0; STATES.len()], 0.0);
    for (state, x) in grazers {
        counts[state] += 1;
        sum += f64::from(x);
    }
    format!("{counts:?} at {sum}")
}

fn per_agent<const N: usize>(
    agents: usize,
    course: Course,
    entrants: [Entrant<'_>; N],
) -> [f64; N] {
    race(course, entrants).0.map(|time| time / agents as f64)
}

pub fn crowds() {
    let mut herd = Herd::scripted(102_400, Batching::On);
    (0..512).for_each(|step| herd.step(step));
    assert!(herd.result().starts_with("[44756, 37063, 15777, 4804]"), "{}", herd.result());

    for (agents, name) in [(102_400, "102,400"), (1_024_000, "1,024,000")] {
        let [ours, matched, statig] = per_agent(
            agents,
            course(agents),
            [&|| Herd::scripted(agents, Batching::On), &|| Matched::herd(agents), &|| {
                Statig::herd(agents)
            }],
        );
        let workload = format!("{name} grazers, per agent-tick");
        row(&workload, ours, "a `match`", matched);
        row(&workload, ours, "statig", statig);
    }
}

pub fn unbatched() {
    let (agents, course) = (102_400, Course { laps: 8, ..COURSE });
    let herd = || Herd::scripted(agents, Batching::Off);
    let [ours, matched] = per_agent(agents, course, [&herd, &|| Matched::herd(agents)]);
    row("102,400 grazers with batching off, per agent-tick", ours, "a `match`", matched);
}

pub fn closures() {
    for (agents, name) in [(102_400, "102,400"), (1_024_000, "1,024,000")] {
        let [ours, matched] =
            per_agent(agents, course(agents), [&|| Herd::built(agents), &|| Matched::herd(agents)]);
        let workload = format!("{name} grazers from closures, per agent-tick");
        row(&workload, ours, "a `match`", matched);
    }
}

pub fn beside_idlers() {
    let course = Course { steps_in_a_lap: 512, ..COURSE };
    let ([others, together, spread, alone], _) = race(
        course,
        [
            &|| Herd::among_idlers(1_000, 1_000),
            &|| Herd::among_its_own(1_000, 1_000, 1_000_000),
            &|| Herd::among_its_own(1_000, 1, 1_000),
            &|| Herd::among_idlers(1_000, 0),
        ],
    );
    for (ours, place) in [
        (others, "spread among 1,000,000 idle of another machine"),
        (together, "beside 1,000,000 idle of their own"),
        (spread, "spread among 1,000,000 idle of their own"),
    ] {
        let workload = format!("1,000 grazers {place}, per tick");
        row(&workload, ours, "the 1,000 alone", alone);
    }
}

pub fn threads() {
    let agents = 1_024_000;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let herd = |batching| Herd::scripted_with_checksum(agents, batching);
    let [two, one] = pool.install(|| {
        per_agent(agents, course(agents), [&|| herd(Batching::Parallel), &|| herd(Batching::On)])
    });
    row("1,024,000 grazers on two threads, per agent-tick", two, "one thread", one);
}

pub fn few() {
    let course = Course { steps_in_a_lap: 4096, ..COURSE };
    let [batched, unbatched, matched] = per_agent(
        64,
        course,
        [&|| Herd::scripted(64, Batching::On), &|| Herd::scripted(64, Batching::Off), &|| {
            Matched::herd(64)
        }],
    );
    row("64 grazers, per agent-tick", batched, "a `match`", matched);
    row("64 grazers, per agent-tick", batched, "batching off", unbatched);
    let [batched, unbatched, matched] = per_agent(
        1,
        course,
        [&|| Alone::grazer(Batching::On), &|| Alone::grazer(Batching::Off), &|| Matched::herd(1)],
    );
    row("one `Instance`, per tick", batched, "a `match`", matched);
    row("one `Instance`, per tick", batched, "batching off", unbatched);
}

pub fn scale() {
    let herd = |agents| Herd::scripted(agents, Batching::On);
    let ([many, few], _) = compare(course(1_000_000), [&|| herd(1_000_000), &|| herd(10_000)]);
    row("1,000,000 grazers, per agent-tick", many / 1e6, "10,000", few / 1e4);
}
