//! Handles and tickets in the host's own types, and their translation when agents move.
//!
//! The translation is lent to the thread, since no deserializer sees what a tagged enum holds.

use std::cell::RefCell;
use std::collections::HashMap;
use std::num::NonZeroU32;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::value::Agent;
use crate::world::Ticket;

/// No world has this many slots, so a handle with this one never means an agent.
const NO_SLOT: u32 = u32::MAX;

thread_local! {
    static LENT: RefCell<Option<Newcomers>> = const { RefCell::new(None) };
}

/// What the handles and tickets of a save become in the world that its agents join.
#[derive(Default)]
pub(in crate::save) struct Newcomers {
    handles: HashMap<Agent, Agent>,
    /// By the saved number and epoch.
    tickets: HashMap<(u64, u32), Ticket>,
    /// The handles of agents that did not come along. They stay distinct, since they may be keys.
    absent: HashMap<Agent, Agent>,
    has_lost_handle: bool,
}

impl Newcomers {
    pub fn new(handles: HashMap<Agent, Agent>, tickets: HashMap<(u64, u32), Ticket>) -> Self {
        Self { handles, tickets, ..Self::default() }
    }

    /// Translates all that `read` deserializes. Also returns whether a handle was lost.
    pub fn translate<T>(&mut self, read: impl FnOnce() -> T) -> (T, bool) {
        /// Ends the loan even if the host's code panics.
        struct Loan<'a>(&'a mut Newcomers, Option<Newcomers>);
        impl Drop for Loan<'_> {
            fn drop(&mut self) {
                *self.0 = LENT.replace(self.1.take()).unwrap_or_default();
            }
        }
        let outer = LENT.replace(Some(std::mem::take(self)));
        let loan = Loan(self, outer);
        let result = read();
        drop(loan);
        (result, std::mem::take(&mut self.has_lost_handle))
    }

    fn agent(&mut self, saved: Agent) -> Agent {
        self.handles.get(&saved).copied().unwrap_or_else(|| {
            self.has_lost_handle |= saved.slot != NO_SLOT;
            let generation = NonZeroU32::MIN.saturating_add(self.absent.len() as u32);
            *self.absent.entry(saved).or_insert(Agent { slot: NO_SLOT, generation })
        })
    }

    /// Its agent has been translated already. One that is over gets an epoch that no world reaches.
    fn ticket(&self, saved: Ticket) -> Ticket {
        let pending = self.tickets.get(&(saved.number, saved.epoch));
        let over = Ticket { epoch: u32::MAX, ..saved };
        pending.map_or(over, |&new| Ticket { agent: saved.agent, ..new })
    }
}

/// As the number that [`Agent::to_bits`] gives.
impl Serialize for Agent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_bits().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Agent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = Self::from_bits(u64::deserialize(deserializer)?)
            .ok_or_else(|| D::Error::custom("this is no agent's handle"))?;
        Ok(LENT.with_borrow_mut(|lent| lent.as_mut().map_or(saved, |it| it.agent(saved))))
    }
}

/// As a tuple of three numbers.
impl Serialize for Ticket {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.agent, self.number, self.epoch).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Ticket {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (agent, number, epoch) = Deserialize::deserialize(deserializer)?;
        let saved = Self { agent, number, epoch };
        Ok(LENT.with_borrow(|lent| lent.as_ref().map_or(saved, |it| it.ticket(saved))))
    }
}
