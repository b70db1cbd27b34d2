//! The timeline: the latest records of a world, as plain data.
//!
//! It hears each record beside the host's observer, and takes no place of that. Its size is fixed,
//! whoever reads it and however seldom.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::Serialize;

use super::protocol::{Line, brief, id};
use crate::host::Lent;
use crate::runtime::World;
use crate::trace::{Record, RecordKind, Tap};
use crate::value::Agent;

/// The entries that are kept.
const KEPT: usize = 10_000;
/// With more agents than this, to write down all that they do would slow the game, and would leave
/// room for only a tick or two. So only faults and the inspected agent are written down.
pub(super) const CROWD: usize = 100;

/// One record.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Entry {
    number: u64,
    tick: u64,
    #[serde(skip)]
    handle: Agent,
    agent: String,
    name: String,
    kind: &'static str,
    state: Option<String>,
    text: String,
    cause: Option<String>,
    place: Option<Line>,
}

/// The latest entries, and what decides which are made.
#[derive(Debug, Default)]
pub struct Journal {
    entries: VecDeque<Arc<Entry>>,
    written: u64,
    /// The agent of the last look.
    pub inspected: Option<Agent>,
    /// The tick that entries are given, for an owner with its own count. Else it is their group's.
    pub tick: Option<u64>,
    /// While it is set, nothing is written down and no break is met.
    pub is_muted: bool,
    /// States, each after its machine, whose entry is noted in `stop`.
    pub breaks: Vec<(String, String)>,
    /// The first break or fault since this was last taken.
    pub stop: Option<Arc<Entry>>,
}

impl Journal {
    fn note(&mut self, record: &Record<'_>, agents: usize) {
        if self.is_muted {
            return;
        }
        let is_break = |(machine, state): &(String, String)| {
            record.state() == Some(state) && record.machine() == machine
        };
        let is_fault = record.kind() == RecordKind::Fault;
        let is_entry = matches!(record.kind(), RecordKind::Enter | RecordKind::Set);
        let stops =
            self.stop.is_none() && (is_fault || is_entry && self.breaks.iter().any(is_break));
        if !(stops || is_fault || agents <= CROWD || self.inspected == Some(record.agent())) {
            return;
        }
        self.written += 1;
        let entry = Arc::new(Entry {
            number: self.written,
            tick: self.tick.unwrap_or(record.tick()),
            handle: record.agent(),
            agent: id(record.agent()),
            name: brief(record.name()),
            kind: record.kind().as_str(),
            state: record.state().map(brief),
            text: brief(record),
            cause: record.cause().map(|cause| brief(format_args!("{cause:#}"))),
            place: record.place().map(Line::from),
        });
        if stops {
            self.stop = Some(entry.clone());
        }
        if self.entries.len() == KEPT {
            self.entries.pop_front();
        }
        self.entries.push_back(entry);
    }

    /// Forgets the ticks after one, when time has been turned back.
    pub fn forget_after(&mut self, tick: u64) {
        self.entries.retain(|entry| entry.tick <= tick);
    }

    /// The last `count` entries up to a tick, of one agent or of all, oldest first.
    pub(super) fn last(&self, count: usize, until: u64, of: Option<Agent>) -> Vec<Arc<Entry>> {
        let is_wanted = |it: &&Arc<Entry>| it.tick <= until && of.is_none_or(|of| it.handle == of);
        let mut found: Vec<_> =
            self.entries.iter().rev().filter(is_wanted).take(count).cloned().collect();
        found.reverse();
        found
    }
}

/// An engine's journal. Records are made while the engine is only borrowed, hence the lock.
#[derive(Debug, Default)]
struct Locked(Mutex<Journal>);

impl Tap for Locked {
    fn note(&self, record: &Record<'_>, agents: usize) {
        self.lock().note(record, agents);
    }
}

impl Locked {
    fn lock(&self) -> MutexGuard<'_, Journal> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Has a world keep a journal from now on.
pub fn keep_journal<H: Lent + ?Sized>(world: &mut World<H>) {
    world.engine.common.observed = true;
    world.engine.common.tap.get_or_insert_with(|| Box::new(Locked::default()));
}

/// Lends a world's journal. One that keeps none lends an empty one.
pub fn with_journal<H: Lent + ?Sized, R>(
    world: &World<H>,
    work: impl FnOnce(&mut Journal) -> R,
) -> R {
    let tap = world.engine.common.tap.as_deref();
    match tap.and_then(|tap| (tap as &dyn Any).downcast_ref::<Locked>()) {
        Some(tap) => work(&mut tap.lock()),
        None => work(&mut Journal::default()),
    }
}
