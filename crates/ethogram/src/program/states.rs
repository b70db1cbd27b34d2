//! The tables of states and transitions.

use std::ops::Range;
use std::sync::Arc;

use super::{Address, Change, Op, Poll, Tracks};
use crate::chart::{StateKind, TimeUnit};
use crate::kernel::Obstacle;
use crate::source::Span;
use crate::typed::{ROOT, StateIndex};
use crate::value::Symbol;

#[derive(Debug)]
pub(crate) struct State {
    pub name: Arc<str>,
    pub symbol: Symbol,
    pub kind: StateKind,
    pub parent: StateIndex,
    /// The top-level state that holds it, and so stands for it on the stack.
    pub top: StateIndex,
    /// One past its last descendant.
    pub end: u32,
    pub children: Vec<StateIndex>,
    pub initial: Vec<StateIndex>,
    /// Its history children.
    pub histories: Vec<StateIndex>,
    /// For a history, where an agent keeps the tracks that it remembers.
    pub memory: Range<usize>,

    /// The track that names it while it is active. The machine and the histories have none.
    pub track: u32,
    /// The tracks of its descendants.
    pub inner: Tracks,
    pub timers: Range<usize>,
    pub threads: Range<usize>,
    pub locals: Range<usize>,

    pub enter: Option<Address>,
    pub update: Option<Address>,
    pub exit: Option<Address>,
    pub pause: Option<Address>,
    pub resume: Option<Address>,
    pub labels: Vec<Label>,
    pub default_label: Option<u32>,

    /// Its `on` transitions and the event of each, sorted by event and then in source order.
    pub on: Vec<u32>,
    pub on_events: Vec<Symbol>,
    pub when: Vec<u32>,
    pub always: Vec<u32>,
    pub after: Vec<u32>,
    pub observers: Vec<Observer>,
    pub defers: Vec<Defer>,

    /// The rows of the `allow` table that name it as a target.
    pub allowed_by: Vec<u32>,
    /// Whether it has any `blocks`.
    pub blocks: bool,
    /// Its own `keep_time`, or an ancestor's.
    pub keep_time: bool,
    /// Whether it has work in every tick.
    pub polls: bool,
    /// Whether that work can be done in bulk: by kernels, or by a chain of closures.
    pub runs_in_bulk: bool,
    pub poll: Option<Poll>,
    /// Its `exit`, if that is all it takes to leave it in a [`PlainChange`].
    pub plain_exit: Option<Box<[Op]>>,
    /// Its kernels, and what they leave to an ordinary turn.
    pub kernels: Vec<u32>,
    pub obstacles: Vec<Obstacle>,
    /// Whether anything in it listens for `FINISHED`.
    pub awaits_finish: bool,
}

impl State {
    /// Where an agent keeps what it knows of this entry. The machine's own comes first.
    #[inline]
    pub fn entry(&self, index: StateIndex) -> usize {
        if index == ROOT { 0 } else { self.track as usize + 1 }
    }

    /// Whether it gets `FINISHED` on entry.
    pub fn has_nothing_to_do(&self) -> bool {
        self.children.is_empty() && self.labels.is_empty() && self.update.is_none()
    }

    /// Its transitions on `event`, in source order.
    #[inline(always)]
    pub fn handlers(&self, event: Symbol) -> &[u32] {
        let events = &self.on_events[..];
        let first = match events.len() {
            ..8 => events.iter().take_while(|&&it| it < event).count(),
            _ => events.partition_point(|&it| it < event),
        };
        &self.on[first..][..events[first..].iter().take_while(|&&it| it == event).count()]
    }
}

#[derive(Debug)]
pub(crate) struct Label {
    pub name: Arc<str>,
    /// Its place among the machine's labels and transitions, in source order from 1.
    pub rank: u32,
    /// The first is its start.
    pub sites: Range<u32>,
    pub steps: Range<u32>,
}

#[derive(Debug)]
pub(crate) struct Observer {
    pub events: Vec<Symbol>,
    pub code: Address,
}

#[derive(Debug)]
pub(crate) struct Defer {
    pub event: Symbol,
    pub time: Option<Delay>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Delay {
    pub code: Address,
    pub unit: TimeUnit,
}

#[derive(Debug)]
pub(crate) struct Transition {
    pub source: StateIndex,
    pub span: Span,
    /// As for a label.
    pub rank: u32,
    pub urgent: bool,
    pub trigger: Trigger,
    pub guard: Option<Address>,
    /// Where the guard is written, or else the transition.
    pub guard_span: Span,
    pub change: Option<Change>,
    pub action: Option<Address>,
    pub plain: Option<Box<PlainChange>>,
    /// An ancestor's `when`, which is skipped while its targets are active.
    pub idles_at_target: bool,
}

/// A change between states that have no labels or timers, and whose hooks only do sums on variables.
/// Nothing can fault, ask for a change or call the host on the way through those.
#[derive(Debug)]
pub(crate) struct PlainChange {
    pub tracks: Range<usize>,
    /// In how many of those, from the first, it is known which state is left.
    pub known_exits: usize,
    /// What they hold afterwards.
    pub states: Box<[StateIndex]>,
    /// The known `exit` hooks, the action, and the `enter` hooks.
    pub code: Box<[Op]>,
}

impl Transition {
    /// Whether it is a `when` with no target.
    #[inline]
    pub fn is_watcher(&self) -> bool {
        matches!(self.trigger, Trigger::Watch { .. }) && self.change.is_none()
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Trigger {
    Event,
    /// A `when` that only looks at the present.
    When,
    /// A `when` that remembers its earlier checks in a timer: it has a `for`, or no target.
    Watch {
        timer: usize,
        time: Option<Delay>,
    },
    After {
        timer: usize,
        time: Delay,
    },
    Always,
}
