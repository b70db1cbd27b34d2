//! Tickets, by which the host finishes an action or withdraws a queued push.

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

    /// The ticket as numbers, for a host that cannot hold a Rust type. The first is its agent's.
    pub fn to_bits(self) -> [u64; 3] {
        [self.agent.to_bits(), self.number, self.epoch.into()]
    }

    /// The reverse of [`to_bits`](Self::to_bits).
    pub fn from_bits([agent, number, epoch]: [u64; 3]) -> Option<Self> {
        Some(Self { agent: Agent::from_bits(agent)?, number, epoch: epoch.try_into().ok()? })
    }
}
