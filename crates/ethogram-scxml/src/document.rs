//! An SCXML document as plain data, without what was refused.

use std::collections::HashMap;
use std::iter::successors;

use ethogram::{StateKind, quote_name};
use unicode_normalization::UnicodeNormalization;

use crate::problem::Offset;

pub(crate) type StateIndex = usize;

/// The `<scxml>` element, as the outermost state.
pub(crate) const ROOT: StateIndex = 0;

#[derive(Default)]
pub(crate) struct Document {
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
}

#[derive(Default)]
pub(crate) struct Transition {
    pub at: Offset,
    /// Without any closing `.*`.
    pub descriptors: Vec<String>,
    pub condition: Option<Text>,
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

pub(crate) struct Datum {
    pub id: Text,
    pub value: Option<Text>,
}

/// A piece of executable content.
pub(crate) enum Action {
    Raise(Text),
    /// To the machine itself. The delay is a `.fsm` duration.
    Send(Text, Option<String>),
    Log {
        at: Offset,
        label: Option<Text>,
        value: Option<Text>,
    },
    Assign {
        location: Text,
        value: Text,
    },
    /// Only the last branch may lack a condition.
    If(Vec<Branch>),
}

pub(crate) struct Branch {
    pub at: Offset,
    pub condition: Option<Text>,
    pub actions: Vec<Action>,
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

    /// Every action, those inside an `<if>` included.
    pub fn actions(&self) -> Vec<&Action> {
        let mut actions = Vec::new();
        for state in &self.states {
            let transitions = state.transitions.iter().chain([&state.initial]);
            actions.extend(state.on_entry.iter().chain(&state.on_exit));
            actions.extend(transitions.flat_map(|transition| &transition.actions));
        }
        let mut next = 0;
        while let Some(&action) = actions.get(next) {
            if let Action::If(branches) = action {
                actions.extend(branches.iter().flat_map(|branch| &branch.actions));
            }
            next += 1;
        }
        actions
    }
}
