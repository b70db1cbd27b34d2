//! Monsters that each keep a table of how much they hate eight attackers.

use ethogram::{Agent, TimeStep, World};

use crate::race::{Course, Runner, race};
use crate::report::row;
use crate::rollback::beside_a_copy;

const MONSTERS: i64 = 10_000;

struct Scripted(World, Vec<Agent>);

impl Scripted {
    fn new() -> Self {
        let (machine, mut world) =
            (crate::machine(include_str!("../machines/threat.fsm")), World::new(0));
        let monsters =
            world.spawn_all((0..MONSTERS).map(|luck| machine.agent().set("luck", luck)), &mut ());
        Self(world, monsters.unwrap())
    }
}

impl Runner for Scripted {
    fn step(&mut self, _: u32) {
        self.0.tick(TimeStep::hz(60), &mut ());
    }

    fn result(&mut self) -> String {
        self.0
            .get_each::<i64>("target", self.1.iter().copied())
            .map(Result::unwrap)
            .sum::<i64>()
            .to_string()
    }
}

struct Monster {
    luck: i64,
    turn: i64,
    target: i64,
    threat: Vec<(i64, f32)>,
}

impl Monster {
    fn tick(&mut self) {
        self.turn += 1;
        let attacker = (self.turn * self.luck) & 7;
        match self.threat.iter_mut().find(|(who, _)| *who == attacker) {
            Some((_, amount)) => *amount += 3.0,
            None => self.threat.push((attacker, 3.0)),
        }
        self.threat.iter_mut().for_each(|(_, amount)| *amount *= 0.875);
        let worst = self.threat.iter().reduce(|worst, it| if it.1 > worst.1 { it } else { worst });
        self.target = worst.map_or(0, |&(who, _)| who);
    }
}

struct ByHand(Vec<Monster>);

impl ByHand {
    fn new() -> Self {
        let monster = |luck| Monster {
            luck,
            turn: 0,
            target: 0,
            threat: (0..8).map(|who| (who, 0.0)).collect(),
        };
        Self((0..MONSTERS).map(monster).collect())
    }
}

impl Runner for ByHand {
    fn step(&mut self, _: u32) {
        self.0.iter_mut().for_each(Monster::tick);
    }

    fn result(&mut self) -> String {
        self.0.iter().map(|it| it.target).sum::<i64>().to_string()
    }
}

pub fn run() {
    let course = Course { warm_up: 16, laps: 16, steps_in_a_lap: 8 };
    let (times, _) = race(course, [&|| Box::new(Scripted::new()), &|| Box::new(ByHand::new())]);
    let [ours, by_hand] = times.map(|time| time / MONSTERS as f64);
    row("10,000 threat tables of 8 entries, per agent-tick", ours, "a `Vec` each", by_hand);

    beside_a_copy("10,000 threat tables", || {
        let mut monsters = Scripted::new();
        (0..100).for_each(|step| monsters.step(step));
        monsters.0
    });
}
