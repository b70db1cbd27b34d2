//! The states and transitions of a checked machine.

use std::sync::Arc;

use super::Body;
use crate::chart::{StateKind, TimeUnit};
use crate::source::Span;

pub(crate) type StateIndex = u16;

/// The machine itself, as its outermost state.
pub(crate) const ROOT: StateIndex = 0;

#[derive(Debug)]
pub(crate) struct State {
    pub name: Arc<str>,
    pub was: Vec<Arc<str>>,
    pub span: Span,
    /// A parallel state has children, and none is final. A final state has at most `enter` and
    /// `exit` hooks and variables. A history has nothing but `initial`, and its parent is a state
    /// with children, not the machine.
    pub kind: StateKind,
    /// The machine is its own parent.
    pub parent: StateIndex,
    /// One past its last descendant.
    pub end: u32,
    /// Without histories.
    pub children: Vec<StateIndex>,
    /// Descendants that can be active together. For a normal state with children: where it starts,
    /// by default its first child; empty for a machine with its own `on START -> X`. For a history:
    /// its default, which is never a history of the same parent, and is empty only if that parent
    /// is parallel.
    pub initial: Vec<StateIndex>,
    pub enter: Option<Body>,
    pub update: Option<Body>,
    pub exit: Option<Body>,
    pub pause: Option<Body>,
    pub resume: Option<Body>,
    pub labels: Vec<Label>,
    pub transitions: Vec<Transition>,
    pub observers: Vec<Observer>,
    pub defers: Vec<Defer>,
    pub blocks: Vec<Blocks>,
    pub keep_time: bool,
    /// Whether other agents may ask if one is in it.
    pub public: bool,
    /// The template that it is a use of. This and the next only tell tools how it was written.
    pub template: Option<Arc<str>>,
    pub inheritance: Inheritance,
}

/// What a state has to do with its machine's base.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Inheritance {
    /// The machine declares it, or the use of a template that it is in.
    Own,
    /// It is as the base has it.
    Inherited,
    /// The machine adds to it, with `extend`.
    Extended,
    /// The machine replaces it, with `override`.
    Overridden,
}

#[derive(Debug)]
pub(crate) struct Label {
    pub name: Arc<str>,
    pub was: Vec<Arc<str>>,
    pub span: Span,
    pub body: Body,
}

/// The guard and the action each read the event's payload through `ExprKind::Payload`.
#[derive(Debug)]
pub(crate) struct Transition {
    pub span: Span,
    pub urgent: bool,
    pub trigger: Trigger,
    /// Returns a `bool`. A `when` always has one. It neither waits nor asks for a change of state.
    pub guard: Option<Body>,
    pub target: Option<Target>,
    pub action: Option<Body>,
}

#[derive(Debug)]
pub(crate) enum Trigger {
    /// Indices of events.
    On(Vec<u32>),
    When(Option<Delay>),
    After(Delay),
    Always,
}

/// A time that a state declares, as code that returns it and neither waits nor asks for a change.
#[derive(Debug)]
pub(crate) struct Delay {
    pub amount: Body,
    pub unit: TimeUnit,
}

#[derive(Debug)]
pub(crate) enum Target {
    /// States that can be active together. With `restart`, the others are inside the first.
    /// `label` is one of the last state's.
    States {
        states: Vec<StateIndex>,
        restart: bool,
        label: Option<u32>,
    },
    Push(Destination),
    Pop,
}

/// A state other than the machine, and perhaps one of its labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Destination {
    pub state: StateIndex,
    pub label: Option<u32>,
}

#[derive(Debug)]
pub(crate) struct Observer {
    pub events: Vec<u32>,
    pub body: Body,
}

#[derive(Debug)]
pub(crate) struct Defer {
    pub event: u32,
    pub time: Option<Delay>,
}

#[derive(Debug)]
pub(crate) enum Blocks {
    Only(Vec<StateIndex>),
    AllExcept(Vec<StateIndex>),
}
