//! What the engine remembers while it runs one agent, and forgets once that agent has settled.
//!
//! One of these serves a whole world, so its buffers are soon large enough for good.

use std::collections::VecDeque;

use super::requests::Request;
use crate::program::Address;
use crate::source::Span;
use crate::storage::{Cold, Node};
use crate::trace::{Fault, Refusal, Why};
use crate::typed::StateIndex;
use crate::value::{Symbol, Word};

#[derive(Debug, Default)]
pub(crate) struct Visit {
    /// The time that new timers count from: the deadline of the timer that led to this step, or now.
    pub base: i64,
    pub dt: f32,
    /// How many tickets had been given out when it began.
    pub tickets_before_the_turn: u64,
    /// Whether code has done more than read and write variables, so that the agent may have to
    /// settle, or to be woken at another time.
    pub stirred: bool,
    /// Whether a closure has changed a label or queued a push since the agent last settled. Unlike a
    /// script it can do so in a guard, where no transition need follow.
    pub meddled: bool,

    pub request: Option<Request>,
    pub despawn: Option<Why>,
    pub raised: Cold<VecDeque<Raised>>,
    pub raised_words: Cold<VecDeque<Word>>,
    pub offers: Option<Offers>,
    /// Whether the states have changed since this was last cleared.
    pub changed: bool,

    /// The event that is being delivered.
    pub event: Option<Symbol>,
    pub payload: Vec<Word>,
    /// The transitions that a decision has picked, and the targetless `when`s that it found true.
    pub selected: Cold<Vec<u32>>,
    pub watchers: Cold<Vec<u32>>,
    /// All the targetless `when`s that it has checked.
    pub watched: Cold<Vec<u32>>,
    /// For the machine and each lane, whether the decision is done with its state.
    pub decided: Cold<Vec<bool>>,
    /// If a batch or a routine began the decision: the transition that it had got to, and what its guard said.
    pub answered: Option<(u32, Option<bool>)>,
    /// Whether the decision passed over a transition because of a hold.
    pub held: bool,

    /// While states are changing: why, and the lanes as they will be.
    pub cause: Option<Why>,
    pub next: Vec<StateIndex>,
    /// While a paused state is swapped in, the paused frame that holds the real top.
    pub displaced: Option<u32>,
    /// Whether the code that runs is leaving, pausing or cancelling something.
    pub leaving: bool,

    pub registers: Vec<Word>,
    pub returns: Cold<Vec<Return>>,
    /// The arguments of a host call, or the payload of a letter that is being written.
    pub arguments: Vec<Word>,
    pub text: Cold<String>,
    /// Whether the code that runs has faulted.
    pub failed: bool,
    /// Whether a closure has jumped to a label since this was last cleared.
    pub jumped: bool,
    pub afterwards: Cold<VecDeque<Afterwards>>,
    /// Working space for the search of due alarms.
    pub nodes: Cold<Vec<u32>>,
    /// The active leaves in the last steps of a long run, to name a cycle by.
    pub trail: Cold<Vec<Vec<StateIndex>>>,
}

impl Visit {
    pub fn put_off(&mut self, work: Afterwards) {
        self.stirred = true;
        self.afterwards.push_back(work);
    }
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
    pub deferred: Option<Node>,
    /// How many are still to be offered. Those deferred since have just had their chance.
    pub left: usize,
    pub entry: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Return {
    pub address: Address,
    pub result: usize,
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
