//! Hunters that do their own vector arithmetic, around a prey that jumps about.

use ethogram::{Library, TimeStep, World};

use crate::race::{Course, Runner, race};
use crate::report::row;

const HUNTERS: usize = 10_000;
const RATE: u32 = 64;

/// Where the game has been told that each hunter is.
type Places = Vec<[f32; 2]>;

fn prey_at(step: u32) -> [f32; 2] {
    [(step / RATE * 7 % 5) as f32 + 0.5, (step / RATE * 3 % 7) as f32 + 2.0]
}

fn speed_of(hunter: usize) -> f32 {
    1.0 + (hunter * 37 % 64) as f32 / 8.0
}

fn tally(places: &Places) -> String {
    places.iter().map(|[x, y]| x + y).sum::<f32>().to_string()
}

struct Scripted(World<Places>, Places);

impl Scripted {
    fn new() -> Self {
        let machine =
            Library::<Places>::parse("hunter.fsm", include_str!("../machines/hunter.fsm"))
                .unwrap()
                .function("place", |places, cx, at: [f32; 2]| places[cx.key() as usize] = at)
                .link()
                .and_then(|machines| machines.get("Hunter"))
                .unwrap();
        let (mut world, mut places) = (World::new(0), vec![[0.0; 2]; HUNTERS]);
        let spawn = |hunter| machine.agent().key(hunter as u64).set("speed", speed_of(hunter));
        world.spawn_all((0..HUNTERS).map(spawn), &mut places).unwrap();
        Self(world, places)
    }
}

impl Runner for Scripted {
    fn step(&mut self, step: u32) {
        self.0.set_shared("prey", prey_at(step)).unwrap();
        self.0.tick(TimeStep::hz(RATE), &mut self.1);
    }

    fn result(&mut self) -> String {
        tally(&self.1)
    }
}

struct Hunter {
    is_circling: bool,
    speed: f32,
    at: [f32; 2],
    breath: f32,
}

impl Hunter {
    fn gap_to(&self, prey: [f32; 2]) -> ([f32; 2], f32) {
        let [x, y] = [prey[0] - self.at[0], prey[1] - self.at[1]];
        ([x, y], (x * x + y * y).sqrt())
    }

    fn tick(&mut self, prey: [f32; 2], dt: f32) -> [f32; 2] {
        let (gap, length) = self.gap_to(prey);
        let [x, y] = if length == 0.0 { [0.0; 2] } else { gap.map(|it| it / length) };
        let heading;
        (heading, self.breath) = match self.is_circling {
            false => ([x, y], (self.breath + dt).min(5.0)),
            true => ([y, -x], (self.breath - dt).max(0.0)),
        };
        self.at = [0, 1].map(|axis| self.at[axis] + heading[axis] * self.speed * dt);
        let (_, length) = self.gap_to(prey);
        self.is_circling = if self.is_circling { length <= 3.0 } else { length < 1.0 };
        self.at
    }
}

struct Matched(Vec<Hunter>, Places);

impl Matched {
    fn new() -> Self {
        let hunter = |index| Hunter {
            is_circling: false,
            speed: speed_of(index),
            at: [0.0; 2],
            breath: 0.0,
        };
        Self((0..HUNTERS).map(hunter).collect(), vec![[0.0; 2]; HUNTERS])
    }
}

impl Runner for Matched {
    fn step(&mut self, step: u32) {
        let (prey, dt) = (prey_at(step), std::hint::black_box(1.0 / RATE as f32));
        for (hunter, place) in self.0.iter_mut().zip(&mut self.1) {
            *place = hunter.tick(prey, dt);
        }
    }

    fn result(&mut self) -> String {
        tally(&self.1)
    }
}

pub fn run() {
    let course = Course { warm_up: RATE, laps: 8, steps_in_a_lap: RATE / 2 };
    let (times, _) = race(course, [&|| Box::new(Scripted::new()), &|| Box::new(Matched::new())]);
    let [ours, matched] = times.map(|time| time / HUNTERS as f64);
    row("10,000 hunters that steer by vectors, per agent-tick", ours, "a `match`", matched);
}
