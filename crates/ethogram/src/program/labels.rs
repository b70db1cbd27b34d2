//! What the engine knows about the places where a label can wait.
//!
//! A label is one **thread**, and one more for each branch of an `all` or a `race`. Since no wait
//! recurses, the compiler can number them all. A thread that is not running is at a **site**, and
//! everything else about it (what it waits for, whether it holds, which locals are live) is a
//! static fact about that site.

use std::ops::Range;
use std::sync::Arc;

use super::{Address, Register, Registers};
use crate::source::Span;
use crate::typed::StateIndex;
use crate::value::{Symbol, Type};

#[derive(Debug)]
pub(crate) struct Site {
    pub kind: SiteKind,
    pub span: Span,
    pub state: StateIndex,
    /// Which of the state's labels.
    pub label: u32,
    /// Its index among all of an agent's threads.
    pub thread: u32,
    /// Where the thread goes on once the wait is over or cancelled.
    pub resume: Address,
    /// Whether it lies inside a `hold`.
    pub held: bool,
    /// The last of the live locals, from which `Local::previous` leads to the others.
    pub live: Option<u32>,
}

#[derive(Debug)]
pub(crate) enum SiteKind {
    /// Before a label's first statement.
    Start,
    /// Before a branch's first statement.
    Branch,
    /// After a `push`.
    Pushed,
    Sleep,
    /// The code at `test` returns whether the condition holds.
    Until {
        test: Address,
    },
    EveryTick {
        body: Address,
    },
    /// The code at `test` binds the payload, and returns whether the guard holds.
    Event {
        event: Symbol,
        test: Address,
    },
    /// `result` holds the type's zero until the action ends. `memo` is the action's own state.
    Action {
        index: u32,
        arguments: Registers,
        result: Register,
        memo: Register,
    },
    /// `branches` are their first sites, and `threads` all that they use, nested ones included.
    All {
        branches: Vec<u32>,
        threads: Range<u32>,
    },
    Race {
        branches: Vec<u32>,
        threads: Range<u32>,
    },
}

/// The name of the local that holds an action's own state.
pub(crate) const MEMO: &str = "#memo";

/// A register that holds something across a wait.
#[derive(Debug)]
pub(crate) struct Local {
    /// As written, or for a value that the compiler keeps, what it is for after a `#`.
    pub name: Arc<str>,
    pub register: Register,
    /// `Nothing` for an action's memo, whose type only the host knows.
    pub ty: Type,
    pub previous: Option<u32>,
}

#[derive(Debug)]
pub(crate) struct Choose {
    pub arms: Vec<ChooseArm>,
    pub otherwise: Option<Address>,
    pub end: Address,
    /// The first of the agent's counters for it, one for each arm, if any arm has a limit.
    pub counters: Option<u32>,
}

#[derive(Debug)]
pub(crate) struct ChooseArm {
    pub streak: Option<u32>,
    pub drought: Option<u32>,
    pub body: Address,
}
