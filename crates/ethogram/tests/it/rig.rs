//! Runs a script, and keeps its trace in a short notation.
//!
//! `+A` is an entry, `-A` an exit, `|A` a pause and `>A` a resume. A log is its text in quotes.
//! Events that are delivered, and spawns, are left out; all else is there in brackets.

use std::time::Duration;

use ethogram::{Agent, Library, Machines, Message, Record, RecordKind, Step, World};

/// The host's data in a test: the trace so far, to which closures may add.
pub type Trace = Vec<String>;

pub fn note(record: &Record<'_>) -> Option<String> {
    let state = record.state().unwrap_or_default();
    Some(match record.kind() {
        RecordKind::Enter => format!("+{state}"),
        RecordKind::Exit => format!("-{state}"),
        RecordKind::Pause => format!("|{state}"),
        RecordKind::Resume => format!(">{state}"),
        RecordKind::Log => format!("'{}'", record.text().unwrap()),
        RecordKind::Spawn | RecordKind::Event => return None,
        _ => format!("[{record}]"),
    })
}

/// A world whose trace names each agent but the first.
pub fn observed_world(seed: u64) -> World<Trace> {
    let mut world = World::<Trace>::new(seed);
    let mut first = None;
    world.observe(move |trace, record| {
        let is_first = *first.get_or_insert(record.agent()) == record.agent();
        let owner = if is_first { String::new() } else { format!("{}:", record.name()) };
        trace.extend(note(record).map(|note| owner + &note));
    });
    world
}

pub fn library(source: &str) -> Library<Trace> {
    Library::parse("test.fsm", source).unwrap()
}

pub struct Rig {
    pub world: World<Trace>,
    pub machines: Machines<Trace>,
    /// An agent of the first machine.
    pub agent: Agent,
    pub trace: Trace,
}

impl Rig {
    pub fn new(source: &str) -> Self {
        Self::linked(library(source))
    }

    pub fn linked(library: Library<Trace>) -> Self {
        let (machines, mut world, mut trace) =
            (library.link().unwrap(), observed_world(0), Vec::new());
        let agent = world.spawn(machines.iter().next().unwrap(), &mut trace).unwrap();
        Self { world, machines, agent, trace }
    }

    /// All that has happened since this was last asked.
    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.trace).join(" ")
    }

    pub fn dispatch(&mut self, message: impl Message) -> String {
        self.world.dispatch(self.agent, message, &mut self.trace).unwrap();
        self.take()
    }

    pub fn tick(&mut self, step: impl Into<Step>) -> String {
        self.world.tick(step, &mut self.trace);
        self.take()
    }

    /// Each tick in which anything happened is marked `@n`, from 1.
    pub fn ticks(&mut self, count: u32, milliseconds: u64) -> String {
        let ticks = (1..=count).map(|tick| (tick, self.tick(Duration::from_millis(milliseconds))));
        let busy = ticks.filter(|(_, trace)| !trace.is_empty());
        Vec::from_iter(busy.map(|(tick, trace)| format!("@{tick} {trace}"))).join(" ")
    }
}
