//! What holds for every machine and every input, tried on generated ones.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use ethogram::{Machines, Record, RecordKind, Status, World};

use crate::generate::{self, Edit, Script, seeds};
use crate::rig::Trace;

const FRAMES: u32 = 50;

/// What one agent's records say of it. It fails on a record that cannot follow the earlier ones.
#[derive(Debug, Default)]
struct Ledger {
    active: BTreeSet<String>,
    paused: BTreeSet<String>,
    /// The states whose `enter` hook has run, and whose `exit` hook has not.
    entered: BTreeSet<String>,
    /// The state of each pending action.
    actions: Vec<String>,
    /// The last change, which only that state's hook may follow.
    last_change: Option<(RecordKind, String)>,
    /// The host has set the state, with no record of what that left and entered.
    unknown: bool,
}

impl Ledger {
    fn follow(&mut self, record: &Record<'_>) -> bool {
        let (kind, state) = (record.kind(), record.state().unwrap_or_default().to_owned());
        let is_active = self.active.contains(&state) || state.is_empty();
        if matches!(
            kind,
            RecordKind::Enter | RecordKind::Exit | RecordKind::Pause | RecordKind::Resume
        ) {
            self.last_change = Some((kind, state.clone()));
        }
        match kind {
            RecordKind::Set => self.unknown = true,
            RecordKind::ActionStart => self.actions.push(state.clone()),
            RecordKind::ActionFinish | RecordKind::ActionCancel => {
                let pending = self.actions.iter().position(|owner| *owner == state);
                return pending.map(|at| self.actions.remove(at)).is_some();
            }
            _ => {}
        }
        self.unknown
            || match kind {
                RecordKind::Enter => {
                    let is_fresh = !self.paused.contains(&state) && !self.actions.contains(&state);
                    is_fresh && !self.entered.contains(&state) && self.active.insert(state)
                }
                RecordKind::Exit => self.active.remove(&state) || self.paused.remove(&state),
                RecordKind::Pause => self.active.remove(&state) && self.paused.insert(state),
                RecordKind::Resume => self.paused.remove(&state) && self.active.insert(state),
                RecordKind::ActionStart => is_active,
                RecordKind::Despawn => {
                    [&self.active, &self.paused, &self.entered].iter().all(|it| it.is_empty())
                        && self.actions.is_empty()
                }
                RecordKind::Log if !state.is_empty() => {
                    self.may_log(&record.text().unwrap(), state, is_active)
                }
                _ => true,
            }
    }

    fn may_log(&mut self, text: &str, state: String, is_active: bool) -> bool {
        let follows = |kind| self.last_change == Some((kind, state.clone()));
        match Vec::from_iter(text.split(' '))[..] {
            ["enter"] => follows(RecordKind::Enter) && self.entered.insert(state),
            ["exit"] => follows(RecordKind::Exit) && self.entered.remove(&state),
            ["pause"] => follows(RecordKind::Pause),
            ["resume"] => follows(RecordKind::Resume),
            ["label", later_entries, ..] => is_active && later_entries == "0",
            // It comes between the exits and the entries of its own transition.
            ["action"] => {
                is_active
                    || matches!(self.last_change, Some((RecordKind::Exit | RecordKind::Pause, _)))
            }
            _ => is_active,
        }
    }
}

#[test]
fn states_are_legal_changes_pair_up_and_nothing_runs_after_its_exit() {
    let mut kinds = BTreeSet::new();
    for seed in seeds(40) {
        let script = Script::new(seed);
        let (machines, outlines) = (script.link(), script.outlines());
        let (mut world, mut trace) = (World::<Trace>::new(seed), Vec::new());
        let ledgers = Arc::new(Mutex::new(BTreeMap::<String, Ledger>::new()));
        let (followed, text) = (ledgers.clone(), script.text());
        world.set_observer(move |trace, record| {
            let mut ledgers = followed.lock().unwrap();
            let ledger = ledgers.entry(record.name().into()).or_default();
            trace.push(format!("{record:?}"));
            assert!(
                ledger.follow(record),
                "seed {seed}\n{text}\n{:#?}\n{ledger:?}",
                trace.iter().rev().take(30).rev()
            );
        });
        generate::populate(&mut world, &machines, 3, &mut trace);
        for frame in 0..FRAMES {
            generate::play(seed, frame, &mut world, &machines, &mut trace);
            let mut ledgers = ledgers.lock().unwrap();
            for agent in world.agents().filter(|agent| agent.status() != Status::Starting) {
                let place = format!("seed {seed}, frame {frame}, {agent:?}");
                let outline = outlines.iter().find(|it| it.name(0) == agent.machine()).unwrap();
                assert!(outline.is_legal(&Vec::from_iter(agent.active())), "{place}");
                let ledger = ledgers.get_mut(&*agent.name()).unwrap();
                assert_eq!(ledger.actions.len(), agent.actions().count(), "{place}");
                if !ledger.unknown {
                    assert_eq!(
                        ledger.active,
                        agent.active().map(String::from).collect(),
                        "{place}"
                    );
                    assert!(
                        agent.stack().skip(1).all(|top| ledger.paused.contains(top)),
                        "{place}"
                    );
                    assert_eq!(ledger.paused.is_empty(), agent.stack().count() < 2, "{place}");
                }
            }
        }
        for agent in Vec::from_iter(world.agents().map(|agent| agent.agent())) {
            // An exit hook may fault, or may have had this agent despawn already.
            _ = world.despawn(agent, &mut trace);
        }
        kinds.extend(
            trace
                .iter()
                .filter_map(|line| Some(line.split(": ").nth(2)?.split(' ').next()?.to_owned())),
        );
    }
    assert_eq!(kinds.len(), 17, "the generated runs lack some kind of record: {kinds:?}");
}

/// All that a run shows without an observer, and with `observed` its records too.
fn run(machines: &Machines<Trace>, seed: u64, observed: bool) -> (Trace, Trace) {
    let (mut world, mut trace) = (World::new(seed), Vec::new());
    if observed {
        generate::observe(&mut world);
    }
    generate::populate(&mut world, machines, 4, &mut trace);
    for frame in 0..FRAMES {
        generate::play(seed, frame, &mut world, machines, &mut trace);
        trace.push(generate::summary(&world));
    }
    trace.into_iter().partition(|line| !line.starts_with(|first: char| first.is_ascii_digit()))
}

#[test]
fn a_run_is_the_same_each_time_and_with_or_without_an_observer() {
    for seed in seeds(12) {
        let machines = Script::new(seed).link();
        let observed = run(&machines, seed, true);
        assert!(run(&machines, seed, true) == observed, "seed {seed}");
        assert!(run(&machines, seed, false).0 == observed.0, "seed {seed}");
    }
}

#[test]
fn each_edit_gives_another_valid_script() {
    for edit in Edit::ALL {
        let changed = seeds(4).map(Script::new).filter(|script| {
            let twin = script.edited(edit);
            twin.link();
            twin.text() != script.text()
        });
        assert!(changed.count() > 0, "{edit:?}");
    }
}
