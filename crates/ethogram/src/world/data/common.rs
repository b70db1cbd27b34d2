//! What all agents of a world share, and any of them may touch in its turn.

use std::borrow::Cow;
use std::sync::Arc;

use super::board::Board;
use super::budget::Budget;
use super::directory::{Directory, Location};
use super::outbox::Outbox;
use super::texts::Texts;
use crate::storage::Cold;
use crate::trace::{Names, Notes, unknown_name};
use crate::value::{Agent, Symbol, Value, Word};

#[derive(Debug, Default)]
pub(crate) struct Common {
    pub seed: u64,
    pub directory: Directory,
    pub texts: Texts,
    /// How many tickets have been given out.
    pub tickets: u64,
    /// Tells tickets with the same number apart, if the count is ever wound back.
    pub epoch: u32,
    /// The name of each table's machine.
    pub machines: Vec<Arc<str>>,
    pub observed: bool,
    pub budget: Cold<Budget>,
    /// The studio's timeline, which hears what the observer does.
    #[cfg(feature = "debug")]
    pub tap: Option<Box<dyn crate::trace::Tap>>,

    /// The rest is empty, or of no consequence, between calls from the host.
    pub outbox: Cold<Outbox>,
    /// Words that the engine holds for one agent while it runs another, which a sweep must spare.
    pub in_hand: Cold<Vec<Word>>,
    pub board: Cold<Board>,
    pub notes: Cold<Notes>,
    /// Only a tick has a report for refusals to go to.
    pub ticking: bool,
}

impl Common {
    /// The groups that the machines of the world's libraries name.
    pub fn declared_groups(&self) -> impl Iterator<Item = &str> {
        self.texts.units.iter().flat_map(|unit| unit.declared_groups())
    }

    /// Warns of an event that has reached an agent, if no library in the world declares it.
    #[cold]
    pub fn check_event_name(&mut self, event: Symbol, agent: Agent) {
        let Self { texts, notes, .. } = self;
        if texts.units.iter().all(|unit| unit.event(event).is_none()) {
            let known = texts.units.iter().flat_map(|unit| &unit.module.events).map(|it| &*it.name);
            notes.warn(("event", event), Some(agent), || {
                unknown_name("event", texts.get(event), known)
            });
        }
    }
}

impl Names for Common {
    /// Most of a crowd is never asked for its name, so one that was not given is made up here.
    fn agent_name(&self, agent: Agent) -> Option<Cow<'_, str>> {
        let slot = self.directory.get(agent)?;
        if let Some(Some(name)) = self.directory.names.get(agent.slot as usize) {
            return Some(Cow::Borrowed(name));
        }
        let machine = match slot.location {
            Location::AWAITED => self.outbox.birth(slot.serial)?.definition.program().name(),
            location => &self.machines[location.table as usize],
        };
        Some(format!("{machine}#{}", slot.serial).into())
    }

    fn text(&self, symbol: Symbol) -> &str {
        self.texts.get(symbol)
    }

    fn value(&self, word: Word) -> Value {
        self.texts.value(word)
    }
}
