//! States and transitions.

use super::{Block, Expr, Modifier, Name, Time, Use, Variable};
use crate::source::Span;

#[derive(Clone, Debug)]
pub(crate) struct State {
    pub name: Name,
    /// Earlier names, from `was "Old"`.
    pub was: Vec<Name>,
    pub kind: StateKind,
    /// Whether other agents may ask if it is active.
    pub public: bool,
    pub modifier: Option<Modifier>,
    /// The template that gives it members beside its own.
    pub uses: Option<Box<Use>>,
    pub variables: Vec<Variable>,
    /// From `initial X[, Y]`. For a history, its default.
    pub initial: Vec<Name>,
    pub hooks: Vec<Hook>,
    pub labels: Vec<Label>,
    pub transitions: Vec<Transition>,
    pub observers: Vec<Observer>,
    pub defers: Vec<Defer>,
    pub blocks: Vec<Blocks>,
    pub keep_time: bool,
    pub children: Vec<State>,
}

impl State {
    pub fn new(name: Name, kind: StateKind) -> Self {
        Self {
            name,
            kind,
            was: Vec::new(),
            public: false,
            modifier: None,
            uses: None,
            variables: Vec::new(),
            initial: Vec::new(),
            hooks: Vec::new(),
            labels: Vec::new(),
            transitions: Vec::new(),
            observers: Vec::new(),
            defers: Vec::new(),
            blocks: Vec::new(),
            keep_time: false,
            children: Vec::new(),
        }
    }

    /// Whether it has an `on START -> X`.
    pub fn starts_by_event(&self) -> bool {
        self.transitions.iter().any(|transition| {
            matches!(transition.target, Some(Target::States { .. } | Target::Push(_)))
                && matches!(&transition.trigger, Trigger::On(patterns)
                    if patterns.iter().any(|pattern| &*pattern.event.text == "START"))
        })
    }
}

/// What sort of state something is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StateKind {
    /// One of its children is active, if it has any.
    Normal,
    /// All of its children are active.
    Parallel,
    /// Entering it finishes its parent.
    Final,
    /// Stands for the child that was active when its parent was last left.
    ShallowHistory,
    /// Stands for all that was active inside its parent when that was last left.
    DeepHistory,
}

impl StateKind {
    pub(crate) fn is_history(self) -> bool {
        matches!(self, Self::ShallowHistory | Self::DeepHistory)
    }
}

/// A state may have several of one kind. They run in source order, as one hook.
#[derive(Clone, Debug)]
pub(crate) struct Hook {
    pub kind: HookKind,
    pub body: Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HookKind {
    Enter,
    Update,
    Exit,
    Pause,
    Resume,
}

/// The name of the label that starts when its state is entered.
pub(crate) const DEFAULT_LABEL: &str = "run";

#[derive(Clone, Debug)]
pub(crate) struct Label {
    /// [`DEFAULT_LABEL`] for `run { }`.
    pub name: Name,
    pub was: Vec<Name>,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub(crate) struct Transition {
    /// From `urgent` or the trigger to the end of the target, without the action.
    pub span: Span,
    pub urgent: bool,
    pub trigger: Trigger,
    /// The `if` of an `on`, `after` or `always`, or the condition of a `when`.
    pub guard: Option<Expr>,
    pub target: Option<Target>,
    pub action: Option<Block>,
}

#[derive(Clone, Debug)]
pub(crate) enum Trigger {
    On(Vec<Pattern>),
    /// With the time of its `for`.
    When(Option<Time>),
    After(Time),
    Always,
}

/// An event, and names for its first fields. `_` skips a field.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    pub event: Name,
    pub bindings: Vec<Name>,
}

#[derive(Clone, Debug)]
pub(crate) enum Target {
    States { states: Vec<Name>, restart: bool, label: Option<Name> },
    Push(Destination),
    Pop,
}

/// `X` or `X at label`.
#[derive(Clone, Debug)]
pub(crate) struct Destination {
    pub state: Name,
    pub label: Option<Name>,
}

#[derive(Clone, Debug)]
pub(crate) struct Observer {
    pub patterns: Vec<Pattern>,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub(crate) struct Defer {
    pub event: Name,
    pub time: Option<Time>,
}

#[derive(Clone, Debug)]
pub(crate) enum Blocks {
    Only(Vec<Name>),
    AllExcept(Vec<Name>),
}
