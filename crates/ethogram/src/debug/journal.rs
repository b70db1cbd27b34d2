//! The timeline: the latest records of a world, as plain data.
//!
//! It hears each record beside the host's observer, and takes no place of that. Its size is fixed,
//! whoever reads it and however seldom.

use std::any::Any;
use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::Serialize;

use super::breaks::Break;
use super::catalogue::version;
use super::memory::Memory;
use super::pause::Pause;
use super::protocol::{Line, brief, id};
use crate::host::Lent;
use crate::runtime::World;
use crate::source::SourceFile;
use crate::trace::{Record, RecordKind, Tap};
use crate::value::Agent;
use crate::world::AgentView;

/// The entries that are kept.
const KEPT: usize = 10_000;
/// With more agents than this, to write down all that they do would slow the game, and would leave
/// room for only a tick or two. So only faults and the inspected agent are written down.
pub const CROWD: usize = 100;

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
    /// That of the text which the place is in.
    version: Option<u32>,
    /// Whether a replay of its tick would not make it again.
    #[serde(skip)]
    is_between_ticks: bool,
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
    /// It is set while no tick runs, by an owner that can replay its ticks.
    pub is_between_ticks: bool,
    /// Whether a fault is noted in `stop`, as a break is.
    pub stops_at_faults: bool,
    /// The first break since this was last taken.
    pub stop: Option<Arc<Entry>>,
    pub(super) breaks: Vec<Break>,
    /// The breaks on a value, by their index, and the agents that passed them when last checked.
    pub(super) passing: HashSet<(usize, Agent)>,
    pub(super) pause: Pause,
    pub(super) memory: Memory,
    /// By its name, the last source that an entry was in, and its version.
    versions: HashMap<String, (Arc<SourceFile>, u32)>,
    /// While the ticks of the inspected agent are played again, its entries.
    recalled: Option<Vec<Arc<Entry>>>,
}

impl Journal {
    fn note(&mut self, record: &Record<'_>, agents: usize) {
        let is_inspected = self.inspected == Some(record.agent());
        if self.recalled.is_some() && is_inspected {
            let entry = self.entry(record);
            self.recalled.get_or_insert_default().push(entry);
        }
        if self.is_muted {
            return;
        }
        let is_fault = record.kind() == RecordKind::Fault;
        let stops = self.stop.is_none()
            && (is_fault && self.stops_at_faults
                || self.breaks.iter().any(|it| it.is_met_by(record)));
        if stops || is_fault || is_inspected || agents <= CROWD {
            let entry = self.entry(record);
            self.add(entry.clone());
            stops.then(|| self.stop_at(entry));
        }
    }

    fn entry(&mut self, record: &Record<'_>) -> Arc<Entry> {
        let place = record.place();
        Arc::new(Entry {
            state: record.state().map(brief),
            text: brief(record),
            cause: record.cause().map(|cause| brief(format_args!("{cause:#}"))),
            place: place.map(Line::from),
            version: place.and_then(|it| self.version(record, it.file())),
            ..self.blank(record.agent(), &record.name(), record.tick(), record.kind().as_str())
        })
    }

    fn blank(&mut self, agent: Agent, name: &str, tick: u64, kind: &'static str) -> Entry {
        self.written += 1;
        Entry {
            number: self.written,
            tick: self.tick.unwrap_or(tick),
            handle: agent,
            agent: id(agent),
            name: brief(name),
            kind,
            state: None,
            text: String::new(),
            cause: None,
            place: None,
            version: None,
            is_between_ticks: self.is_between_ticks,
        }
    }

    fn version(&mut self, record: &Record<'_>, file: &str) -> Option<u32> {
        let mut sources = record.definition.unit.module.sources.files.iter();
        let (source, text) = sources.find_map(|source| match &**source {
            SourceFile::Text { name, text, .. } if name == file => Some((source, text)),
            _ => None,
        })?;
        if !self.versions.get(file).is_some_and(|it| Arc::ptr_eq(&it.0, source)) {
            self.versions.insert(file.into(), (source.clone(), version(text)));
        }
        Some(self.versions[file].1)
    }

    fn add(&mut self, entry: Arc<Entry>) {
        if self.entries.len() == KEPT {
            self.entries.pop_front();
        }
        self.entries.push_back(entry);
    }

    fn stop_at(&mut self, entry: Arc<Entry>) {
        self.stop = Some(entry);
        if !matches!(self.pause, Pause::Step(_)) {
            self.pause = Pause::Held;
        }
    }

    pub(super) fn stop_at_value(
        &mut self,
        agent: &AgentView<'_>,
        tick: u64,
        text: &str,
        why: &str,
    ) {
        if !self.is_muted && self.stop.is_none() {
            let blank = self.blank(agent.agent(), &agent.name(), tick, "value");
            let (text, cause) = (brief(text), Some(brief(why)));
            let entry = Arc::new(Entry { text, cause, is_between_ticks: true, ..blank });
            self.add(entry.clone());
            self.stop_at(entry);
        }
    }

    /// Gathers the records of the inspected agent from now on, even while it is muted.
    pub fn begin_recall(&mut self) {
        self.recalled = Some(Vec::new());
    }

    /// Puts what it has gathered, from a replay of these ticks, in place of what it had of them.
    pub fn end_recall(&mut self, ticks: RangeInclusive<u64>) {
        self.entries.retain(|it| {
            Some(it.handle) != self.inspected || it.is_between_ticks || !ticks.contains(&it.tick)
        });
        self.entries.extend(self.recalled.take().into_iter().flatten());
        self.entries.make_contiguous().sort_by_key(|it| (it.tick, it.is_between_ticks));
        self.entries.drain(..self.entries.len().saturating_sub(KEPT));
    }

    /// Forgets the ticks after one, when time has been turned back.
    pub fn forget_after(&mut self, tick: u64) {
        self.entries.retain(|entry| entry.tick <= tick);
        self.memory.forget_after(tick);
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
