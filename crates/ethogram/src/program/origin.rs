//! Whose a piece of code is, and where it was written.

use crate::source::Span;
use crate::typed::StateIndex;

/// Whose code is running. It is kept small, since every call to the host is given one.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Owner {
    /// A hook, a guard or an action.
    State(StateIndex),
    /// The action of an `urgent` transition, whose requests pass holds as it does.
    Urgent(StateIndex),
    /// A label, with its thread.
    Label(StateIndex, u32),
}

impl Owner {
    #[inline]
    pub fn state(self) -> StateIndex {
        let (Self::State(state) | Self::Urgent(state) | Self::Label(state, _)) = self;
        state
    }

    #[inline]
    pub fn thread(self) -> Option<u32> {
        if let Self::Label(_, thread) = self { Some(thread) } else { None }
    }
}

/// A piece of running code: whose it is, and where it was written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin {
    pub owner: Owner,
    pub span: Span,
}
