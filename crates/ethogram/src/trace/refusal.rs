//! A change of state that was not made, and why.

use std::fmt;

use smallvec::SmallVec;

use super::{Cause, Why};
use crate::program::Definition;
use crate::typed::{ROOT, StateIndex};
use crate::value::Agent;

#[derive(Clone, Debug)]
pub(crate) enum Reason {
    /// With the states that were active.
    NotAllowed(SmallVec<[StateIndex; 8]>),
    BlockedBy(StateIndex),
    HeldBy(StateIndex),
    OnTheStack(StateIndex),
    PausedBelow(StateIndex),
    EmptyStack,
    NotFirst,
    Leaving,
    NotRunning,
    /// A `force` whose machine or state is not this agent's.
    Misaddressed(Box<str>),
}

/// A change of state that was refused. Its `Display` says why.
#[derive(Clone)]
pub struct Refusal {
    pub(crate) agent: Agent,
    pub(crate) definition: Definition,
    pub(crate) why: Why,
    pub(crate) reason: Reason,
}

impl Refusal {
    /// The agent that did not change.
    pub fn agent(&self) -> Agent {
        self.agent
    }

    /// What was asked, and by whom.
    pub fn cause(&self) -> Cause<'_> {
        Cause { why: self.why, definition: &self.definition }
    }

    fn name(&self, state: StateIndex) -> &str {
        &self.definition.program().state(state).name
    }

    fn write_allowed(&self, f: &mut fmt::Formatter<'_>, active: &[StateIndex]) -> fmt::Result {
        let leads_from_here = |from: &Vec<_>| from.iter().any(|state| active.contains(state));
        let rows = self.definition.typed().allow.iter();
        let rows = rows.filter(|row| row.from.as_ref().is_none_or(leads_from_here));
        let mut targets: Vec<_> = rows.flat_map(|row| row.to.iter().flatten().copied()).collect();
        targets.sort_unstable();
        targets.dedup();
        let list = |states: &[StateIndex], or_else: &str| match states {
            [] => or_else.to_owned(),
            _ => Vec::from_iter(states.iter().map(|&state| self.name(state))).join(", "),
        };
        let (here, targets) = (list(active, "an empty stack"), list(&targets, "nothing"));
        write!(f, "from {here} the `allow` table leads to {targets}")
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.why.operation)?;
        if self.why.to != ROOT {
            write!(f, " {}", self.name(self.why.to))?;
        }
        f.write_str(": ")?;
        match &self.reason {
            Reason::NotAllowed(active) => self.write_allowed(f, active),
            Reason::BlockedBy(state) => write!(f, "{} blocks it", self.name(*state)),
            Reason::HeldBy(state) => write!(f, "{} is in a hold", self.name(*state)),
            Reason::OnTheStack(state) => write!(f, "{} is already on the stack", self.name(*state)),
            Reason::PausedBelow(state) => write!(f, "{} is paused below", self.name(*state)),
            Reason::EmptyStack => f.write_str("the stack is empty"),
            Reason::NotFirst => f.write_str("another change was asked for first in this step"),
            Reason::Leaving => f.write_str("code that leaves, pauses or cancels may ask for none"),
            Reason::NotRunning => f.write_str("the agent is not running"),
            Reason::Misaddressed(problem) => f.write_str(problem),
        }
    }
}

impl fmt::Debug for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
