//! An SCXML document as plain data, without what was refused.

use std::collections::HashMap;
use std::iter::successors;

use ethogram::{StateKind, quote_name};
use unicode_normalization::UnicodeNormalization;

use crate::problem::Offset;
use crate::syntax::{Node, Part};

pub(crate) type StateIndex = usize;

/// The `<scxml>` element, as the outermost state.
pub(crate) const ROOT: StateIndex = 0;

#[derive(Default)]
pub(crate) struct Document {
    /// Its `name`, which `_name` gives.
    pub name: Option<String>,
    /// In document order, so the descendants of a state are the range that follows it.
    pub states: Vec<State>,
    /// The ids that the document gives, without those made up for states that have none.
    pub ids: HashMap<String, StateIndex>,
    pub data: Vec<Datum>,
}

pub(crate) struct State {
    pub at: Offset,
    pub id: String,
    pub kind: StateKind,
    pub parent: Option<StateIndex>,
    /// One past its last descendant.
    pub end: StateIndex,
    /// Without histories.
    pub children: Vec<StateIndex>,
    pub histories: Vec<StateIndex>,
    /// From `initial` or `<initial>`. For a history, its default.
    pub initial: Transition,
    pub on_entry: Vec<Action>,
    pub on_exit: Vec<Action>,
    pub transitions: Vec<Transition>,
    /// Only a final state has any.
    pub done_data: Payload,
}

#[derive(Default)]
pub(crate) struct Transition {
    pub at: Offset,
    /// Without any closing `.*`.
    pub descriptors: Vec<String>,
    pub condition: Option<Expression>,
    pub internal: bool,
    /// As written. They become `targets` once every state has been read.
    pub target_ids: Option<Text>,
    pub targets: Vec<StateIndex>,
    pub actions: Vec<Action>,
}

/// The value of an attribute, or the text in an element.
#[derive(Clone)]
pub(crate) struct Text {
    pub at: Offset,
    pub text: String,
}

impl Text {
    /// In NFC, as `.fsm` keeps names, so that ids which are one name there are one here.
    pub fn new(at: Offset, text: &str) -> Self {
        Self { at, text: text.nfc().collect() }
    }
}

pub(crate) struct Expression {
    pub at: Offset,
    pub text: String,
    pub tree: Node,
}

impl From<Text> for Expression {
    fn from(Text { at, text }: Text) -> Self {
        Self { at, tree: Node::parse(&text), text }
    }
}

/// An attribute such as `event`, or its twin `eventexpr`.
pub(crate) enum Given {
    Written(Text),
    Computed(Expression),
}

impl Given {
    pub fn computed(&self) -> Option<&Expression> {
        match self {
            Self::Written(_) => None,
            Self::Computed(expression) => Some(expression),
        }
    }
}

pub(crate) struct Datum {
    pub id: Text,
    pub value: Option<Expression>,
    /// It has `expr=""`, as some editors write for a string.
    pub is_blank: bool,
}

/// Either `_event.data` as a whole, or some fields of it.
pub(crate) type Payload = Vec<(Part, Expression)>;

/// A piece of executable content.
pub(crate) enum Action {
    Send(Box<Send>),
    Cancel(Offset, Given),
    Log {
        at: Offset,
        label: Option<Text>,
        value: Option<Expression>,
    },
    /// To a datum, or to an item of it.
    Assign {
        id: Text,
        index: Option<Expression>,
        value: Expression,
    },
    /// Only the last branch may lack a condition.
    If(Vec<Branch>),
    Foreach {
        array: Expression,
        item: Text,
        index: Option<Text>,
        actions: Vec<Action>,
    },
}

/// A `<raise>`, or a `<send>` to the machine itself.
pub(crate) struct Send {
    pub at: Offset,
    pub event: Given,
    pub is_internal: bool,
    pub id: Option<Text>,
    pub delay: Option<Given>,
    pub payload: Payload,
}

pub(crate) struct Branch {
    pub at: Offset,
    pub condition: Option<Expression>,
    pub actions: Vec<Action>,
}

/// What has made some code run, which tells what `_event` can be there.
#[derive(Clone, Copy)]
pub(crate) enum Cause<'a> {
    Transition(&'a Transition),
    Entry(StateIndex),
    Other,
}

impl Action {
    /// Its own, without those of the actions inside it.
    fn expressions(&self) -> Vec<&Expression> {
        match self {
            Self::Send(send) => {
                let given =
                    [&send.event].into_iter().chain(&send.delay).filter_map(Given::computed);
                given.chain(send.payload.iter().map(|it| &it.1)).collect()
            }
            Self::Cancel(_, id) => id.computed().into_iter().collect(),
            Self::Log { value, .. } => value.iter().collect(),
            Self::Assign { index, value, .. } => index.iter().chain([value]).collect(),
            Self::If(branches) => branches.iter().flat_map(|it| &it.condition).collect(),
            Self::Foreach { array, .. } => vec![array],
        }
    }
}

impl Document {
    /// A state's name, as `.fsm` spells it.
    pub fn name(&self, state: StateIndex) -> String {
        quote_name(&self.states[state].id)
    }

    /// Innermost first.
    pub fn ancestors(&self, state: StateIndex) -> impl Iterator<Item = StateIndex> {
        successors(self.states[state].parent, |&state| self.states[state].parent)
    }

    /// Whether all of `states` are proper descendants of `outer`.
    pub fn holds(&self, outer: StateIndex, states: &[StateIndex]) -> bool {
        states.iter().all(|&state| outer < state && state < self.states[outer].end)
    }

    pub fn is_history(&self, state: StateIndex) -> bool {
        matches!(self.states[state].kind, StateKind::ShallowHistory | StateKind::DeepHistory)
    }

    /// The innermost state that a transition with targets does not leave. That is its source only if
    /// it is internal, and never a parallel state.
    pub fn domain(&self, source: StateIndex, transition: &Transition) -> StateIndex {
        let keeps = |&state: &StateIndex| {
            self.states[state].kind == StateKind::Normal && self.holds(state, &transition.targets)
        };
        let source_first = transition.internal.then_some(source).into_iter();
        source_first.chain(self.ancestors(source)).find(keeps).unwrap_or(ROOT)
    }

    /// Every action, those inside others included.
    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.caused_actions().into_iter().map(|it| it.1)
    }

    fn caused_actions(&self) -> Vec<(Cause<'_>, &Action)> {
        let mut actions = Vec::new();
        for (index, state) in self.states.iter().enumerate() {
            let entry = if self.is_history(index) { Cause::Other } else { Cause::Entry(index) };
            let on_entry = state.on_entry.iter().chain(&state.initial.actions);
            actions.extend(on_entry.map(|it| (entry, it)));
            actions.extend(state.on_exit.iter().map(|it| (Cause::Other, it)));
            for transition in &state.transitions {
                actions.extend(
                    transition.actions.iter().map(|it| (Cause::Transition(transition), it)),
                );
            }
        }
        let mut next = 0;
        while let Some(&(cause, action)) = actions.get(next) {
            match action {
                Action::If(branches) => {
                    actions
                        .extend(branches.iter().flat_map(|it| &it.actions).map(|it| (cause, it)));
                }
                Action::Foreach { actions: body, .. } => {
                    actions.extend(body.iter().map(|it| (cause, it)));
                }
                _ => {}
            }
            next += 1;
        }
        actions
    }

    /// In document order.
    pub fn sends(&self) -> Vec<&Send> {
        let mut sends = Vec::from_iter(self.actions().filter_map(|action| match action {
            Action::Send(send) => Some(&**send),
            _ => None,
        }));
        sends.sort_by_key(|it| it.at);
        sends
    }

    /// In document order.
    pub fn expressions(&self) -> Vec<(Cause<'_>, &Expression)> {
        let values = self.data.iter().flat_map(|datum| &datum.value);
        let mut all = Vec::from_iter(values.map(|it| (Cause::Other, it)));
        for (index, state) in self.states.iter().enumerate() {
            all.extend(state.done_data.iter().map(|it| (Cause::Entry(index), &it.1)));
            let transitions = state.transitions.iter();
            all.extend(
                transitions.filter_map(|it| Some((Cause::Transition(it), it.condition.as_ref()?))),
            );
        }
        for (cause, action) in self.caused_actions() {
            all.extend(action.expressions().into_iter().map(|it| (cause, it)));
        }
        all.sort_by_key(|it| it.1.at);
        all
    }
}
