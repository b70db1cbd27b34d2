//! Saves and migrations of generated machines, under generated inputs.

use std::collections::HashSet;

use ethogram::AdjustmentKind::{StatementRepeated, StatementSkipped};
use ethogram::{Adjustment, Machines, Status, World};

use super::{through_bytes, unforeseen};
use crate::generate::seeds;
use crate::generate::{self, Edit, Script};
use crate::rig::Trace;

const FRAMES: u32 = 40;

pub fn observed() -> World<Trace> {
    let mut world = World::new(u64::MAX);
    generate::observe(&mut world);
    world
}

pub fn populated(seed: u64, machines: &Machines<Trace>) -> World<Trace> {
    let mut world = World::new(seed);
    generate::observe(&mut world);
    generate::populate(&mut world, machines, 4, &mut Trace::new());
    world
}

#[track_caller]
pub fn assert_legal(world: &World<Trace>, script: &Script) {
    let outlines = script.outlines();
    for agent in world.agents().filter(|agent| agent.status() != Status::Starting) {
        let outline = outlines.iter().find(|it| it.name(0) == agent.machine()).unwrap();
        assert!(outline.is_legal(&Vec::from_iter(agent.active())), "{script:?} {agent:?}");
        let stack = Vec::from_iter(agent.stack());
        assert_eq!(HashSet::<&&str>::from_iter(&stack).len(), stack.len(), "{script:?} {agent:?}");
        assert!(agent.state().is_some() || stack.is_empty(), "{script:?} {agent:?}");
    }
}

/// Plays each frame in two worlds. `interrupt` is done to one of them before and after the inputs.
fn leaves_the_run_unchanged(
    count: u64,
    interrupt: impl Fn(&mut World<Trace>, &Machines<Trace>, &mut Trace),
) {
    for seed in seeds(count) {
        let script = Script::new(seed);
        let (machines, twins) = (script.link(), script.link());
        let (mut unbroken, mut broken) = (populated(seed, &machines), populated(seed, &twins));
        for frame in 0..FRAMES {
            let (mut expected, mut trace) = (Trace::new(), Trace::new());
            generate::give_inputs(!seed, frame, &mut unbroken, &machines, &mut expected);
            generate::play(seed, frame, &mut unbroken, &machines, &mut expected);
            interrupt(&mut broken, &twins, &mut trace);
            generate::give_inputs(!seed, frame, &mut broken, &twins, &mut trace);
            interrupt(&mut broken, &twins, &mut trace);
            generate::play(seed, frame, &mut broken, &twins, &mut trace);
            assert_eq!(trace, expected, "seed {seed}, frame {frame}");
            assert_eq!(
                generate::summary(&broken),
                generate::summary(&unbroken),
                "seed {seed}, frame {frame}"
            );
            assert_eq!(broken.checksum(), unbroken.checksum(), "seed {seed}, frame {frame}");
        }
        assert!(
            broken.save().unwrap().to_bytes() == unbroken.save().unwrap().to_bytes(),
            "seed {seed}"
        );
    }
}

#[test]
fn to_save_at_any_tick_and_load_in_a_fresh_world_changes_nothing() {
    leaves_the_run_unchanged(12, |world, machines, trace| {
        let save = through_bytes(world.save().unwrap());
        *world = observed();
        assert_eq!(world.load(&save, machines, trace).unwrap().to_string(), "");
    });
}

#[test]
fn to_reload_at_any_tick_changes_nothing() {
    leaves_the_run_unchanged(4, |world, machines, trace| {
        assert_eq!(world.reload(machines, trace).unwrap().to_string(), "");
    });
}

#[test]
fn every_migration_leaves_legal_states_and_ends_each_action_once() {
    let mut kinds = HashSet::new();
    for seed in seeds(10) {
        let first = Script::new(seed);
        let mut machines = first.link();
        let (mut world, mut trace) = (World::new(seed), Trace::new());
        generate::observe(&mut world);
        generate::populate(&mut world, &machines, 5, &mut trace);
        // Scripts from other seeds have states of the same names, in other trees.
        let edits = Edit::ALL.map(|edit| first.edited(edit));
        for (round, script) in
            (0..).zip(edits.into_iter().chain([1, 2, 3].map(|it| Script::new(seed + 1000 * it))))
        {
            (0..6).for_each(|frame| {
                generate::play(seed, round * 6 + frame, &mut world, &machines, &mut trace)
            });
            let old = std::mem::replace(&mut machines, script.link());
            let paused = world.agents().filter(|it| it.stack().count() > 1);
            let paused = Vec::from_iter(paused.map(|it| it.agent()));
            let migration = world.reload(&machines, &mut trace).unwrap();
            let forecast = old.diff(&machines);
            // The last patch can have left a paused label between two statements, where no wait is.
            let is_between = |it: &Adjustment| {
                let is_paused = |&agent| paused.contains(&agent);
                round > 0 && it.to_string().contains("` may ") && it.agents().iter().all(is_paused)
            };
            let missed = unforeseen(&migration, &forecast).find(|it| !is_between(it));
            assert!(missed.is_none(), "{missed:?} in {script:?}\n{forecast}");
            kinds.extend(migration.adjustments().iter().map(|it| it.kind()));
            // The first edit changes only numbers. Two calls that swap theirs have swapped places.
            let is_swap =
                |it: &Adjustment| matches!(it.kind(), StatementRepeated | StatementSkipped);
            assert!(
                round > 0 || migration.adjustments().iter().all(is_swap),
                "{script:?}\n{migration}"
            );
            assert_legal(&world, &script);
            assert!(world.reload(&machines, &mut trace).unwrap().is_empty(), "{script:?}");

            let count = |kind: &str| {
                trace.iter().filter(|line| line.split(' ').nth(2) == Some(kind)).count()
            };
            let pending: usize = world.agents().map(|agent| agent.actions().count()).sum();
            assert_eq!(
                count("action_start"),
                count("action_finish") + count("action_cancel") + pending,
                "{script:?}"
            );
        }
    }
    assert!(kinds.len() >= 10, "the edits are too tame: {kinds:?}");
}
