//! What the rules remember while they run one agent, and forget once that agent has settled.
//!
//! One of these serves a whole world, so its buffers are soon large enough for good.

use std::collections::VecDeque;
use std::sync::OnceLock;

use super::change::Changing;
use super::decision::Decision;
use super::requests::Request;
use crate::error::Error;
use crate::source::Span;
use crate::storage::{Cold, Empty};
use crate::trace::{Fault, Refusal, Why};
use crate::typed::StateIndex;
use crate::value::{Symbol, Word};
use crate::world::data::{Alarm, Deadline};
use crate::world::vm::Vm;

#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub vm: Vm,
    pub decision: Decision,
    pub change: Changing,
    pub todo: Todo,

    /// The time that new timers count from: the deadline of the timer that led to this step, or now.
    pub base: i64,
    /// How many tickets had been given out when the turn began.
    pub tickets_before_the_turn: u64,
    /// The event that is being delivered. The interpreter has its payload.
    pub event: Option<Symbol>,
    /// The payload of an event that is being raised or sent.
    pub letter: Cold<Vec<Word>>,

    pub deadlines: Cold<Vec<(Deadline, Alarm)>>,
    /// Whether code has done more than read and write variables. Only a command, a fault, a
    /// closure's request and an action's new answer set it. Until then the agent has no need to settle,
    /// or to be woken at another time.
    pub has_acted: bool,
    /// The first read of a closure that failed. Reads take `&Cx`, so that they can be arguments of the
    /// calls that write, and so cannot fault the agent themselves. A write that fails is noted here
    /// too, for `Cx::check`.
    pub misread: OnceLock<Error>,
    /// Whether the code that runs has faulted.
    pub failed: bool,
    /// Whether the code that runs is leaving, pausing or cancelling something.
    pub leaving: bool,
}

/// The work that is waiting for the present step to end.
#[derive(Debug, Default)]
pub(crate) struct Todo {
    pub asked: Cold<Asked>,
    pub raised: Cold<VecDeque<Raised>>,
    pub raised_words: Cold<VecDeque<Word>>,
    pub offers: Option<Offers>,
    pub afterwards: Cold<VecDeque<Afterwards>>,
    /// Whether a closure has changed a label or queued a push since the agent last settled. Unlike a
    /// script it can do so in a guard, where no transition need follow.
    pub labels_changed: bool,
    /// Whether a closure has jumped to a label since this was last cleared.
    pub jumped: bool,
    /// The active leaves in the last steps of a long run, to name a cycle by.
    pub trail: Cold<Vec<Vec<StateIndex>>>,
}

/// What code or the host has asked for, and was accepted.
#[derive(Debug, Default)]
pub(crate) struct Asked {
    pub request: Option<Request>,
    pub despawn: Option<Why>,
}

impl Empty for Asked {
    const EMPTY: &'static Self = &Self { request: None, despawn: None };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Raised {
    /// With the length of its payload.
    Event(Symbol, usize),
    Finished(StateIndex),
}

/// How far the offering of deferred events and kept `FINISHED`s has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Offers {
    /// The numbers of the deferred events that are still to be offered. Those deferred since have just
    /// had their chance. `from` is 0 until the offers have begun.
    pub from: u64,
    pub last: u64,
    pub entry: usize,
}

/// What needs the host, and was asked for by code that had no way to it: a closure of the host's
/// own. It is done as soon as that code returns.
#[derive(Debug)]
pub(crate) enum Afterwards {
    Log(String, StateIndex, Span),
    Refused(Refusal),
    Faulted(Fault),
    Undeliverable(Symbol),
    Jump(StateIndex, u32),
    CancelWaits,
    StopLabels,
}
