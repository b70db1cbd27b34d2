//! What a driver can ask of the bench.

use std::sync::Arc;

use crate::typed::StateIndex;
use crate::value::{Symbol, Word};

/// Each says what its arguments are, if it has any. Numbers are indices into the module.
#[derive(Debug)]
pub(super) enum Probe {
    /// A value for each of `variables`. `name` is that of the `let` that the agent goes into.
    Spawn {
        machine: u32,
        variables: Vec<u32>,
        name: Option<Arc<str>>,
    },
    /// The payload, then the receiver.
    Send(u32),
    /// The payload.
    Broadcast(u32),
    /// The agent.
    Force {
        machine: Arc<str>,
        state: Arc<str>,
    },
    /// A duration, or a number of ticks.
    Advance,
    /// The values to match, then the answer.
    Given(Pattern),
    /// The values to match.
    Called(Pattern),
    /// The result, then the agent if the test names one.
    Finish(u32),
    /// The agent. The word is the zero.
    Public(Symbol, Word),
    /// The agent of a variable.
    Read(Slot),
    /// The agent of a variable, then the value.
    Write {
        slot: Slot,
        component: Option<u8>,
    },
    Now,
    /// The agent.
    Alive,
    /// The agent.
    IsIn {
        machine: u32,
        state: StateIndex,
    },
    /// An agent, or a collection that may hold some, to be written in a text.
    NameOf,
    /// The text.
    Log,
    /// A value that would explain a failure of the `expect` around it. It is handed back.
    Note {
        quoted: bool,
    },
    /// An agent whose states would explain such a failure. It is handed back.
    NoteStates,
    /// The condition.
    Expect,
}

/// Data of the world under test.
#[derive(Clone, Copy, Debug)]
pub(super) enum Slot {
    Shared(u32),
    Variable { machine: u32, variable: u32 },
    TimeScale,
}

/// As in [`Calls`](crate::typed::Calls).
#[derive(Debug)]
pub(super) struct Pattern {
    pub function: u32,
    pub positions: Vec<Option<usize>>,
}
