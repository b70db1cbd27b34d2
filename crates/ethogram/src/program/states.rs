//! The tables of states and transitions.

use std::ops::Range;
use std::sync::Arc;

use super::{Address, BareState, BareTransition, Change, Duty, Lanes};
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
    /// For a history, where an agent keeps the lanes that it remembers.
    pub memory: Range<usize>,

    /// The lane that names it while it is active. The machine and the histories have none.
    pub lane: u32,
    /// The lanes of its descendants.
    pub inner: Lanes,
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

    /// Sorted by event, then in source order.
    pub on: Vec<Triggered>,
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
    /// Whether that work can be done in bulk: by kernels, or by a routine of closures.
    pub is_steady: bool,
    /// For a leaf of a machine with no regions, the hooks and guards of a turn.
    pub routine: Option<Box<[Duty]>>,
    /// The lanes in which a change to it ends, if they depend on nothing else.
    pub arrival: Box<[StateIndex]>,
    pub bare: Option<BareState>,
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
        if index == ROOT { 0 } else { self.lane as usize + 1 }
    }

    /// Whether it gets `FINISHED` on entry.
    pub fn has_nothing_to_do(&self) -> bool {
        self.children.is_empty() && self.labels.is_empty() && self.update.is_none()
    }

    /// Its transitions on `event`, in source order.
    #[inline]
    pub fn handlers(&self, event: Symbol) -> impl Iterator<Item = u32> {
        let is_earlier = |handler: &Triggered| handler.event < event;
        let first = match self.on.len() {
            ..8 => self.on.iter().take_while(|it| is_earlier(it)).count(),
            _ => self.on.partition_point(is_earlier),
        };
        let handlers = self.on[first..].iter().take_while(move |handler| handler.event == event);
        handlers.map(|handler| handler.transition)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Triggered {
    pub event: Symbol,
    pub transition: u32,
}

#[derive(Debug)]
pub(crate) struct Label {
    pub name: Arc<str>,
    pub span: Span,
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
    pub urgent: bool,
    pub trigger: Trigger,
    pub guard: Option<Address>,
    pub change: Option<Change>,
    pub action: Option<Address>,
    /// An ancestor's `when`, which is skipped while its targets are active.
    pub idles_at_target: bool,
    pub bare: Option<BareTransition>,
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
