//! Adding an agent that the host spawns.

use std::sync::Arc;

use super::Engine;
use crate::limits;
use crate::trace::Trigger;
use crate::value::{Agent, Word};
use crate::world::data::Location;
use crate::world::rules::Host;

/// An agent that the host is spawning, once all that could fail has been checked.
pub(crate) struct Newcomer {
    pub table: u32,
    pub name: Option<Arc<str>>,
    pub key: u64,
    pub history: bool,
}

impl Engine {
    pub fn admit(&mut self, newcomer: Newcomer) -> (Agent, Location) {
        let agent = self.common.directory.allocate();
        let location = self.give_row(agent, newcomer.table);
        if newcomer.name.is_some() {
            *self.common.directory.names.entry(agent.slot as usize) = newcomer.name;
        }
        if newcomer.key != 0 {
            *self.actor(location).rows.keys.entry(location.row as usize) = newcomer.key;
        }
        if newcomer.history {
            self.keep_history(agent);
        }
        (agent, location)
    }

    pub fn keep_history(&mut self, agent: Agent) {
        let history = self.common.directory.histories.entry(agent.slot as usize);
        history.get_or_insert_with(|| std::collections::VecDeque::with_capacity(limits::HISTORY));
    }

    /// `values` are pairs of a variable's index and its value.
    pub fn start(&mut self, host: &mut dyn Host, location: Location, values: &[Word]) {
        self.scratch.vm.payload.clear();
        self.scratch.vm.payload.extend_from_slice(values);
        self.visit(host, location, |actor, host| {
            actor.start(host, Trigger::Host);
            actor.settle(host);
        });
    }
}
