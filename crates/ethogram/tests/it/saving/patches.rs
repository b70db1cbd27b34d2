//! Random patches of generated machines, at random ticks.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use ethogram::{AdjustmentKind, Machines, Migration, Save, Status, World};

use super::generated::{observed, populated};
use super::{in_machine, machines, through_bytes, unforeseen};
use crate::generate::{self, Change, Deed, Dice, Errand, Rewording, Script, seeds};
use crate::rig::{Trace, observed_world};

#[test]
fn edits_with_no_effect_leave_the_rest_of_the_trace_unchanged() {
    let (mut compared, mut added) = (0, 0);
    for seed in seeds(5) {
        let (script, dice) = (Script::new(seed), &mut Dice::new(seed, "patches"));
        let (rewording, old) = (Rewording(Some(seed)), script.link());
        let new = script.reworded(rewording).link();
        assert_eq!(old.diff(&new).to_string(), "", "seed {seed}");

        let (mut unbroken, mut patched) = (populated(seed, &old), observed());
        for frame in 0..12 {
            let (mut expected, mut trace) = (Trace::new(), Trace::new());
            generate::give_inputs(!seed, frame, &mut unbroken, &old, &mut Trace::new());
            let save = through_bytes(unbroken.save().unwrap());
            let (load, is_reload) =
                (|it: &mut World<Trace>, to| it.load(&save, to, &mut vec![]), dice.percent(50));
            let mut report = load(&mut patched, if is_reload { &old } else { &new }).unwrap();
            if is_reload {
                report = patched.reload(&new, &mut trace).unwrap();
            }
            assert_eq!(report.to_string(), "", "seed {seed}, frame {frame}");

            for lap in 0..dice.within(1..=8) as u32 {
                generate::play(seed, frame * 8 + lap, &mut unbroken, &old, &mut expected);
                generate::play_as(rewording, seed, frame * 8 + lap, &mut patched, &new, &mut trace);
            }
            let seen = |trace: &Trace, world| {
                let summary = generate::summary(world);
                Rewording::undone(trace.iter().map(|it| &**it).chain(summary.lines()))
            };
            let (wanted, got) = (seen(&expected, &unbroken), seen(&trace, &patched));
            assert_eq!(got, wanted, "seed {seed}, frame {frame}");
            compared += expected.iter().filter(|it| it.contains(" label ")).count();
            added += trace.len() - expected.len();
        }
    }
    assert!(compared > 100 && added > 100, "{compared} steps of labels, {added} new logs");
}

/// How often each deed is done in a trace.
fn done(trace: &[String]) -> BTreeMap<usize, usize> {
    let mut counts = BTreeMap::new();
    let ids = trace.iter().filter_map(|it| it.trim_matches(['\'', '?']).parse().ok());
    ids.for_each(|id| *counts.entry(id).or_default() += 1);
    counts
}

/// Runs the one agent of a world to its end, and calls `between` before each tick.
fn finish(
    world: &mut World<Trace>,
    trace: &mut Trace,
    mut between: impl FnMut(&mut World<Trace>, &Trace),
) {
    for tick in 0..2000 {
        let view = world.agents().next().unwrap();
        let agent = view.agent();
        if view.status() == Status::Ended {
            return;
        } else if view.state() == Some("Away") {
            world.pop(agent, trace).unwrap();
            continue;
        }
        between(world, trace);
        if tick % 2 == 1 {
            world.send(agent, "go").unwrap();
        }
        world.tick(Duration::from_secs(1), trace);
    }
    panic!("the label never ends: {trace:?}");
}

/// One text of an errand, and what a whole run of it does.
struct Version {
    text: String,
    deeds: BTreeMap<usize, Deed>,
    machines: Machines<Trace>,
    whole: BTreeMap<usize, usize>,
}

impl Version {
    fn new(errand: &Errand, between: impl FnMut(&mut World<Trace>, &Trace)) -> Self {
        let ((text, deeds), mut world, mut trace) = (errand.text(), observed_world(0), Vec::new());
        let machines = machines(&in_machine(&text));
        world.spawn(machines.get("M").unwrap(), &mut trace).unwrap();
        finish(&mut world, &mut trace, between);
        Self { text, deeds, machines, whole: done(&trace) }
    }
}

/// A save in which the label is paused, unless a `hold` forbids that.
fn paused(world: &mut World<Trace>) -> Save {
    let (snapshot, agent) = (world.snapshot().unwrap(), world.agents().next().unwrap().agent());
    _ = world.push(agent, "Away", &mut Trace::new());
    let save = world.save().unwrap();
    world.restore(&snapshot);
    save
}

/// What has gone wrong with a deed that both versions have, going by the trace alone.
fn mishap(
    id: usize,
    [old, new]: [&Version; 2],
    traces: [&BTreeMap<usize, usize>; 2],
) -> Option<AdjustmentKind> {
    let counts = [&old.whole, &new.whole, traces[0], traces[1]];
    let [was, is, before, after] = counts.map(|it| it.get(&id).copied().unwrap_or(0));
    // In other loops than it was, a deed has no one right number of times.
    let is_exact = was == is && old.deeds[&id].loops == new.deeds[&id].loops;
    if was == 0 || is == 0 {
        None
    } else if (before >= was && after >= is) || (is_exact && before + after > is) {
        Some(AdjustmentKind::StatementRepeated)
    } else {
        (before + after < if is_exact { is } else { 1 }).then_some(AdjustmentKind::StatementSkipped)
    }
}

/// To take one wait away and write its like elsewhere is to move it.
fn can_reorder(changes: &[Change]) -> bool {
    use Change::*;
    let has = |kinds: &[Change]| changes.iter().any(|it| kinds.contains(it));
    has(&[Move, Unwrap])
        || has(&[Remove, DeleteWait, RemoveBranch, Retune]) && has(&[Add, AddBranch, Wrap])
}

fn says(report: &Migration, kind: AdjustmentKind, words: &str) -> bool {
    report.adjustments().iter().any(|it| it.kind() == kind && it.to_string().contains(words))
}

#[test]
fn no_statement_is_repeated_or_skipped_unless_the_report_and_the_forecast_name_it() {
    let (mut kinds, mut mishaps, mut kept) = (BTreeSet::new(), 0, 0);
    for seed in seeds(60) {
        let (dice, mut saves) = (&mut Dice::new(seed, "errand"), Vec::new());
        let mut errand = Errand::new(dice);
        let old = Version::new(&errand, |world, trace| match dice.below(6) {
            0 => saves.push((paused(world), done(trace))),
            1..3 => saves.push((world.save().unwrap(), done(trace))),
            _ => {}
        });
        let changes = Vec::from_iter((0..dice.within(1..=4)).map(|_| dice.pick(&Change::ALL)));
        changes.iter().for_each(|&change| errand.edit(dice, change));
        let new = Version::new(&errand, |_, _| ());
        let forecast = old.machines.diff(&new.machines);
        let keeps_order = !can_reorder(&changes);

        for (save, before) in saves {
            let (mut world, mut trace) = (observed_world(0), Trace::new());
            let report = world.load(&save, &new.machines, &mut trace).unwrap();
            let context = format!(
                "seed {seed}, {changes:?}, after {before:?}:\n{}\n\n{}\n\n{report}",
                old.text, new.text
            );
            let unforeseen = unforeseen(&report, &forecast).next();
            assert!(unforeseen.is_none(), "{unforeseen:?} in {context}\n\n{forecast}");
            finish(&mut world, &mut trace, |_, _| ());
            kinds.extend(report.adjustments().iter().map(|it| format!("{:?}", it.kind())));

            let after = done(&trace);
            for (&id, deed) in new.deeds.iter().filter(|it| old.deeds.contains_key(it.0)) {
                let Some(kind) = mishap(id, [&old, &new], [&before, &after]) else {
                    kept += 1;
                    continue;
                };
                let is_named = deed.calls.iter().any(|call| says(&report, kind, call))
                    || !deed.loops.is_empty() && says(&report, AdjustmentKind::LocalLost, "laps");
                assert!(is_named && !keeps_order, "{kind:?} {id} in {context}\n{trace:?}");
                mishaps += 1;
            }
        }
    }
    assert!(kinds.len() >= 5 && mishaps > 5 && kept > 1000, "{kinds:?}, {mishaps}, {kept}");
}
