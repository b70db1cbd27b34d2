//! The `done.state` events.
//!
//! `FINISHED` goes only to the state that finished, but any state may take `done.state.X`. So each
//! final state raises that as an ordinary event, if some transition listens for it.

use ethogram::{StateKind, quote_name};

use super::{Line, Writer};
use crate::document::{Document, ROOT, StateIndex};
use crate::events::{Events, spell};

/// Both by state.
pub(super) struct Done {
    /// Whether it can finish, and some transition would take the event.
    pub is_heard: Vec<bool>,
    /// Whether it is a parallel state that needs a function to tell if it is done.
    is_asked: Vec<bool>,
}

pub(super) fn event(document: &Document, state: StateIndex) -> String {
    format!("done.state.{}", document.states[state].id)
}

impl Done {
    pub fn new(document: &Document, events: &mut Events) -> Self {
        let states = &document.states;
        let mut can_finish = vec![false; states.len()];
        for (index, state) in states.iter().enumerate().skip(1).rev() {
            can_finish[index] = match state.kind {
                StateKind::Parallel => state.children.iter().all(|&region| can_finish[region]),
                _ => state.children.iter().any(|&child| states[child].kind == StateKind::Final),
            };
        }
        let (mut is_heard, mut is_asked) = (can_finish.clone(), can_finish.clone());
        for (index, state) in states.iter().enumerate().filter(|&(index, _)| can_finish[index]) {
            is_heard[index] = events.add_if_heard(&event(document, index));
            is_asked[index] = state.kind == StateKind::Parallel
                && (is_heard[index] || state.parent.is_some_and(|parent| is_asked[parent]));
        }
        Self { is_heard, is_asked }
    }
}

impl Writer<'_, '_> {
    /// What a final state does after its own `<onentry>`.
    pub(super) fn raise_done(&mut self, index: StateIndex) -> Vec<Line> {
        let (document, mut lines) = (self.document, Vec::new());
        let state = &document.states[index];
        let Some(parent) = state.parent.filter(|_| state.kind == StateKind::Final) else {
            return lines;
        };
        let raise = |writer: &mut Self, state, payload| {
            let event = event(document, state);
            format!("raise {}{}", spell(&event), writer.arguments(&event, payload))
        };
        if self.done.is_heard[parent] {
            let text = raise(self, parent, &state.done_data[..]);
            lines.push(self.line(state.at, text));
        } else {
            // No one takes them, but SCXML would still raise an error for a bad one.
            state.done_data.iter().for_each(|(_, value)| _ = self.expression(value, Ok));
        }
        let outer = document.states[parent].parent.unwrap_or(ROOT);
        if self.done.is_heard[outer] && self.done.is_asked[outer] {
            let text =
                format!("if {}() {{ {} }}", self.done_function(outer), raise(self, outer, &[]));
            lines.push(self.line(state.at, text));
        }
        lines
    }

    fn done_function(&self, state: StateIndex) -> String {
        quote_name(&format!("{} is done", self.document.states[state].id))
    }

    pub(super) fn done_functions(&mut self) -> Vec<Line> {
        let mut lines = Vec::new();
        for (index, state) in self.document.states.iter().enumerate() {
            if self.done.is_asked[index] {
                let regions: Vec<_> = state.children.iter().map(|&it| self.is_done(it)).collect();
                let all = if regions.is_empty() { "true".into() } else { regions.join(" && ") };
                let text = format!("fn {}() -> bool {{ return {all} }}", self.done_function(index));
                lines.push(self.line(state.at, text));
            }
        }
        lines
    }

    fn is_done(&self, region: StateIndex) -> String {
        let states = &self.document.states;
        if states[region].kind == StateKind::Parallel {
            return format!("{}()", self.done_function(region));
        }
        let finals =
            states[region].children.iter().filter(|&&it| states[it].kind == StateKind::Final);
        let tests: Vec<_> = finals.map(|&it| format!("in({})", self.document.name(it))).collect();
        if tests.len() == 1 { tests.concat() } else { format!("({})", tests.join(" || ")) }
    }
}
