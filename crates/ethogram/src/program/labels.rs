//! What the engine knows about the places where a label can wait.
//!
//! A label is one **thread**, and one more for each branch of an `all` or a `race`. Since no wait
//! recurses, the compiler can number them all. A thread that is not running is at a **site**, and
//! everything else about it (what it waits for, whether it holds, which locals are live) is a
//! static fact about that site.
//!
//! A label also lists its **steps**, the tree of its statements with each waiting function expanded.
//! The engine never reads them. They are how a save says where a thread stands, so that the place
//! can be found again in edited code.

use std::ops::Range;
use std::sync::Arc;

use super::{Address, Register, Registers};
use crate::source::Span;
use crate::typed::{NodeId, StateIndex};
use crate::value::{Symbol, Type, Word};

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
    /// The step that it is in, at or after.
    pub step: u32,
}

/// A block, a statement, an `await` or a call that is expanded.
#[derive(Debug)]
pub(crate) struct Step {
    /// The label's own block has none.
    pub parent: Option<u32>,
    /// A block has none.
    pub node: Option<NodeId>,
}

#[derive(Debug)]
pub(crate) enum SiteKind {
    /// Before a label's first statement.
    Start,
    /// Before a branch's first statement.
    Branch,
    /// Before the first statement of any other block, and after any statement. A thread gets to
    /// these two only by a migration that has taken its wait away.
    Inside,
    After,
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
    All(Fork),
    Race(Fork),
}

impl SiteKind {
    pub fn fork(&self) -> Option<&Fork> {
        match self {
            Self::All(fork) | Self::Race(fork) => Some(fork),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Fork {
    /// The sites of each branch. The first is its start.
    pub branches: Box<[Range<u32>]>,
    /// All that the branches use, nested ones included.
    pub threads: Range<u32>,
}

/// The name of the local that holds an action's own state.
pub(crate) const MEMO: &str = "#memo";
/// The name of the local that counts the laps which a `repeat` or a `for` has begun.
pub(crate) const LAPS: &str = "#laps";

/// That of the collection which a loop walks. It is just before the count of its laps.
pub(crate) const ITEMS: &str = "#items";

/// A register that holds something across a wait.
#[derive(Debug)]
pub(crate) struct Local {
    /// As written, or for a value that the compiler keeps, what it is for after a `#`.
    pub name: Arc<str>,
    pub register: Register,
    /// `Nothing` for an action's memo, whose type only the host knows.
    pub ty: Type,
    pub previous: Option<u32>,
    /// The step that gives it its value, and where that comes from.
    pub step: u32,
    pub source: Source,
    /// The code that computes that value again, if it can without waiting.
    pub initialiser: Option<Address>,
    /// The steps that use it, if it has a name in the source.
    pub users: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Source {
    Expression(NodeId),
    /// What a loop's own local holds in the first lap.
    FirstLap(Word),
    /// A field of the event that is awaited.
    Field {
        event: u32,
        field: u32,
    },
    /// An action, or the receiver of a `send`.
    Other,
}

#[derive(Debug)]
pub(crate) struct Choose {
    pub is_best: bool,
    pub node: NodeId,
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
