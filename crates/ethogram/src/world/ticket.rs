//! Tickets, by which the host finishes an action or withdraws a queued push.

use super::actor::Actor;
use crate::value::Agent;

/// Names one host action or one queued push. Once that is over or cancelled, it matches nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ticket {
    pub(crate) agent: Agent,
    pub(crate) number: u64,
    pub(crate) epoch: u32,
}

impl Ticket {
    /// The agent that it is for.
    pub fn agent(self) -> Agent {
        self.agent
    }
}

impl Actor<'_> {
    pub fn new_ticket(&mut self) -> Ticket {
        self.common.tickets += 1;
        Ticket { agent: self.agent(), number: self.common.tickets, epoch: self.common.epoch }
    }
}
