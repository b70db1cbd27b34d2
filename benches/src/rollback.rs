//! Snapshots and saves of bosses in the middle of their fights.

use std::hint::black_box;
use std::time::Duration;

use ethogram::{Lent, Save, Snapshot, World};

use crate::boss::{self, Fight};
use crate::growth::tenfold;
use crate::race::{Course, Runner, best_of, compare, timed};
use crate::report::row;

fn under_way(bosses: usize) -> Fight {
    let mut fight = Fight::new(bosses);
    (0..100).for_each(|step| fight.step(step));
    fight
}

struct RoundTrip<H: Lent>(World<H>, Snapshot<H>);

impl<H: Lent> Runner for RoundTrip<H> {
    fn step(&mut self, _: u32) {
        self.0.snapshot_into(&mut self.1).unwrap();
        self.0.restore(&self.1);
    }

    fn result(&mut self) -> String {
        self.0.checksum().to_string()
    }
}

struct Copies(Vec<u8>, Vec<u8>);

impl Runner for Copies {
    fn step(&mut self, _: u32) {
        black_box(&mut self.1).copy_from_slice(&self.0);
        black_box(&mut self.0).copy_from_slice(&self.1);
    }

    fn result(&mut self) -> String {
        String::new()
    }
}

/// Gives the time of a snapshot and a restore.
pub fn beside_a_copy<H: Lent + 'static>(what: &str, make: fn() -> World<H>) -> f64 {
    let world = make();
    let size = world.snapshot().unwrap().size();
    let round_trip = || -> Box<dyn Runner> {
        let world = make();
        let snapshot = world.snapshot().unwrap();
        Box::new(RoundTrip(world, snapshot))
    };
    let course = Course { warm_up: 4, laps: 16, steps_in_a_lap: 16 };
    let ([ours, copies], [checksum, _]) =
        compare(course, [&round_trip, &|| Box::new(Copies(vec![1; size], vec![2; size]))]);
    assert_eq!(checksum, world.checksum().to_string());
    let baseline = format!("copying {} kB twice", size / 1000);
    row(&format!("snapshot and restore of {what}"), ours, &baseline, copies);
    ours
}

pub fn snapshots() {
    let ours = beside_a_copy("10,000 bosses", || under_way(10_000).world);
    let Fight { world, .. } = under_way(10_000);
    let [checksum, save] =
        best_of([&|| timed(|| world.checksum()), &|| timed(|| world.save().unwrap().to_bytes())]);
    row("a checksum of 10,000 bosses", checksum, "a snapshot and restore", ours);
    row("a save of 10,000 bosses", save, "a snapshot and restore", ours);
}

fn save(bosses: usize) -> Duration {
    let fight = under_way(bosses);
    timed(|| fight.world.save().unwrap().to_bytes())
}

fn load(bosses: usize) -> Duration {
    let Fight { world: saved, mut arena, .. } = under_way(bosses);
    let (bytes, machine, mut world) =
        (saved.save().unwrap().to_bytes(), boss::machine(), World::new(0));
    let time =
        timed(|| world.load(&Save::from_bytes(&bytes).unwrap(), &machine, &mut arena).unwrap());
    assert_eq!(world.checksum(), saved.checksum());
    time
}

pub fn saves() {
    tenfold("saving", "agent", 10_000, save);
    tenfold("loading", "agent", 10_000, load);
}
