//! Enemies that close in on a player, who now and then throws some of them back.

use ethogram::{Agent, Library, TimeStep, World};

use crate::race::{Course, Runner, race};
use crate::report::row;

const ENEMIES: usize = 10_000;
const RATE: u32 = 64;

/// The game, which both sides call. It has how far each enemy is from the player.
struct Field(Vec<f32>);

impl Field {
    fn new() -> Self {
        Self((0..ENEMIES).map(|enemy| distance_of(enemy as u64)).collect())
    }

    fn sees_player(&self, enemy: usize) -> bool {
        self.0[enemy] < 8.0
    }

    fn approach(&mut self, enemy: usize, length: f32) {
        self.0[enemy] -= length;
    }

    fn throw_back(&mut self, step: u32) {
        for throw in (0..ENEMIES as u64 / 400).map(|it| u64::from(step) << 32 | it) {
            self.0[hash(throw) as usize % ENEMIES] = distance_of(!throw);
        }
    }

    fn tally(&self, blows: i64, stamina: f32) -> String {
        format!("{blows} blows, {stamina} stamina, {} away", self.0.iter().sum::<f32>())
    }
}

fn hash(number: u64) -> u64 {
    xxhash_rust::xxh3::xxh3_64(&number.to_le_bytes())
}

fn distance_of(seed: u64) -> f32 {
    4.0 + (hash(seed) % 1024) as f32 / 64.0
}

fn speed_of(enemy: usize) -> f32 {
    1.0 + (enemy % 16) as f32 / 16.0
}

struct Scripted {
    world: World<Field>,
    field: Field,
    enemies: Vec<Agent>,
}

impl Scripted {
    fn new() -> Self {
        let machine = Library::<Field>::parse("enemy.fsm", include_str!("../machines/enemy.fsm"))
            .unwrap()
            .function("sees_player", |field, cx, ()| field.sees_player(cx.key() as usize))
            .function("distance", |field, cx, ()| field.0[cx.key() as usize])
            .function("approach", |field, cx, length| field.approach(cx.key() as usize, length))
            .link()
            .and_then(|machines| machines.get("Enemy"))
            .unwrap();
        let (mut world, mut field) = (World::new(0), Field::new());
        let spawn = |enemy| machine.agent().key(enemy as u64).set("speed", speed_of(enemy));
        let enemies = world.spawn_all((0..ENEMIES).map(spawn), &mut field).unwrap();
        Self { world, field, enemies }
    }
}

impl Runner for Scripted {
    fn step(&mut self, step: u32) {
        self.field.throw_back(step);
        self.world.tick(TimeStep::hz(RATE), &mut self.field);
    }

    fn result(&mut self) -> String {
        let enemies = || self.enemies.iter().copied();
        self.field.tally(
            self.world.get_each::<i64>("blows", enemies()).map(Result::unwrap).sum(),
            self.world.get_each::<f32>("stamina", enemies()).map(Result::unwrap).sum(),
        )
    }
}

#[derive(Clone, Copy)]
enum State {
    Patrol,
    Rest,
    Chase,
    Attack,
}

struct Enemy {
    state: State,
    ticks_left: u32,
    speed: f32,
    stamina: f32,
    blows: i64,
}

impl Enemy {
    fn enter(&mut self, state: State) {
        self.state = state;
        self.ticks_left = match state {
            State::Patrol => 3 * RATE,
            State::Rest => RATE,
            State::Chase => 2 * RATE,
            State::Attack => {
                self.blows += 1;
                RATE / 2
            }
        };
    }

    fn tick(&mut self, index: usize, field: &mut Field, dt: f32) {
        self.ticks_left -= 1;
        if self.ticks_left == 0 {
            self.enter(match self.state {
                State::Patrol | State::Chase => State::Rest,
                State::Rest => State::Patrol,
                State::Attack => State::Attack,
            });
        }
        match self.state {
            State::Patrol => {
                field.approach(index, self.speed * dt);
                if field.sees_player(index) {
                    self.enter(State::Chase);
                }
            }
            State::Rest => {
                self.stamina += dt;
                if field.sees_player(index) {
                    self.enter(State::Chase);
                }
            }
            State::Chase => {
                field.approach(index, 3.0 * self.speed * dt);
                self.stamina -= dt;
                if field.0[index] < 1.0 {
                    self.enter(State::Attack);
                }
            }
            State::Attack => {
                if field.0[index] > 4.0 {
                    self.enter(State::Patrol);
                }
            }
        }
    }
}

struct Matched(Vec<Enemy>, Field);

impl Matched {
    fn new() -> Self {
        let enemy = |index| Enemy {
            state: State::Patrol,
            ticks_left: 3 * RATE,
            speed: speed_of(index),
            stamina: 0.0,
            blows: 0,
        };
        Self((0..ENEMIES).map(enemy).collect(), Field::new())
    }
}

impl Runner for Matched {
    fn step(&mut self, step: u32) {
        let (Self(enemies, field), dt) = (self, std::hint::black_box(1.0 / RATE as f32));
        field.throw_back(step);
        enemies.iter_mut().enumerate().for_each(|(index, enemy)| enemy.tick(index, field, dt));
    }

    fn result(&mut self) -> String {
        let enemies = || self.0.iter();
        self.1.tally(enemies().map(|it| it.blows).sum(), enemies().map(|it| it.stamina).sum())
    }
}

pub fn run() {
    let course = Course { warm_up: 4 * RATE, laps: 16, steps_in_a_lap: RATE / 2 };
    let (times, _) = race(course, [&|| Box::new(Scripted::new()), &|| Box::new(Matched::new())]);
    let [ours, matched] = times.map(|time| time / ENEMIES as f64);
    row("10,000 enemies that call the game, per agent-tick", ours, "a `match`", matched);
}
