//! Whose a piece of code is, and where it was written.

use crate::source::Span;
use crate::typed::StateIndex;

/// Whose code is running.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Owner {
    pub state: StateIndex,
    /// In a label, the thread.
    pub thread: Option<u32>,
    /// In the action of an `urgent` transition, whose requests pass holds as it does.
    pub urgent: bool,
}

impl Owner {
    #[inline]
    pub fn state(state: StateIndex) -> Self {
        Self { state, thread: None, urgent: false }
    }
}

/// A piece of running code: whose it is, and where it was written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin {
    pub owner: Owner,
    pub span: Span,
}
