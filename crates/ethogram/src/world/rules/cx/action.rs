//! What the closure of a host action can see and keep.

use super::Cx;
use crate::error::{Error, ErrorKind};
use crate::trace::Names;
use crate::value::{FromValue, IntoValue, Word};
use crate::world::data::Ticket;

/// Why an action's closure is being called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// A label has just begun to await it.
    Start,
    /// It answered [`Progress::Running`](crate::Progress::Running) in an earlier tick.
    Poll,
    /// It was pending in a save that has just been loaded. No time has passed: take it up again,
    /// and answer as before unless it cannot go on.
    Restored,
    /// Nothing waits for it any more.
    Cancel,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ActionCall {
    pub ticket: Ticket,
    pub phase: Phase,
    pub memo: Word,
}

impl Cx<'_> {
    /// In an action, why it is being called.
    pub fn phase(&self) -> Option<Phase> {
        Some(self.actor.call.action.as_ref()?.phase)
    }

    /// The ticket by which the host can finish this action. It is a mistake anywhere else.
    pub fn ticket(&self) -> Ticket {
        self.actor.call.action.as_ref().map(|action| action.ticket).unwrap_or_else(|| {
            self.misread(Error::new(ErrorKind::Fault, "`ticket` is only for an action"));
            // Tickets are numbered from 1.
            Ticket { agent: self.agent(), number: 0, epoch: 0 }
        })
    }

    /// In an action, what it last gave to [`set_memo`](Self::set_memo).
    pub fn memo<T: FromValue>(&self) -> Option<T> {
        T::from_value(self.actor.common.value(self.actor.call.action.as_ref()?.memo))
    }

    /// In an action, keeps a value until its next call. The value is part of the agent, and so is
    /// saved and rolled back with it.
    pub fn set_memo(&mut self, value: impl IntoValue) {
        let word = self.word(value.into_value());
        match &mut self.actor.call.action {
            Some(action) => action.memo = word,
            None => self.fault("`set_memo` is only for an action"),
        }
    }
}
