//! States and transitions.

use ethogram::StateKind;

use super::{Line, Writer, paragraphs};
use crate::document::{ROOT, StateIndex, Transition};

impl Writer<'_, '_> {
    pub(super) fn state(&mut self, index: StateIndex) -> Vec<Line> {
        if self.is_full() {
            return Vec::new();
        }
        let state = &self.document.states[index];
        let mut own = if index == ROOT { self.data() } else { Vec::new() };
        own.extend(self.flags(index));
        if !state.initial.targets.is_empty() {
            own.push(
                self.line(
                    state.initial.at,
                    format!("initial {}", self.names(&state.initial.targets)),
                ),
            );
        }
        own.extend(state.histories.iter().map(|&history| self.history(history)));
        if index == ROOT {
            own.extend(self.observers());
        }
        own.extend(self.hooks(index));
        for transition in &state.transitions {
            own.extend(self.transition(index, transition));
        }

        let mut groups = vec![own];
        if index == ROOT {
            groups.extend([self.done_functions(), self.history_functions()]);
        }
        let mut was_short = false;
        for &child in &state.children {
            let lines = self.state(child);
            let is_short = lines.len() == 1;
            match groups.last_mut().filter(|_| was_short && is_short) {
                Some(group) => group.extend(lines),
                None => groups.push(lines),
            }
            was_short = is_short;
        }
        let keyword = match state.kind {
            _ if index == ROOT => "machine",
            StateKind::Parallel if !state.children.is_empty() => "parallel",
            StateKind::Final => "final",
            _ => "state",
        };
        self.block(
            state.at,
            &format!("{keyword} {}", self.document.name(index)),
            paragraphs(groups),
        )
    }

    fn names(&self, states: &[StateIndex]) -> String {
        Vec::from_iter(states.iter().map(|&state| self.document.name(state))).join(", ")
    }

    fn history(&mut self, index: StateIndex) -> Line {
        let history = &self.document.states[index];
        let deep = if history.kind == StateKind::DeepHistory { "deep " } else { "" };
        let mut text = format!("{deep}history {}", self.document.name(index));
        if !history.initial.targets.is_empty() {
            text += &format!(" -> {}", self.names(&history.initial.targets));
        }
        self.line(history.at, text)
    }

    fn hooks(&mut self, index: StateIndex) -> Vec<Line> {
        let state = &self.document.states[index];
        let (mut enter, mut exit) = (self.actions(&state.on_entry), self.actions(&state.on_exit));
        enter.extend(self.default_entry(index));
        enter.extend(self.raise_done(index));
        exit.extend(self.note_exit(index));
        // SCXML leaves a top-level final state as it stops, and an agent stays in one.
        if state.kind == StateKind::Final && state.parent == Some(ROOT) {
            enter.append(&mut exit);
        }
        let hooks =
            [("enter", enter), ("exit", exit)].into_iter().filter(|(_, body)| !body.is_empty());
        hooks.flat_map(|(hook, body)| self.block(state.at, hook, body)).collect()
    }

    fn transition(&mut self, source: StateIndex, transition: &Transition) -> Vec<Line> {
        if self.is_full() {
            return Vec::new();
        }
        let events = self.events.matching(&transition.descriptors).into_iter();
        let events = Vec::from_iter(events.flat_map(|it| self.events.spellings(it))).join(", ");
        let mut head = if events.is_empty() { "always".into() } else { format!("on {events}") };
        if let Some(condition) = &transition.condition {
            head += &format!(" if {}", self.condition(condition));
        } else if transition.targets.is_empty() && transition.target_ids.is_some() {
            // Its target was refused, and it must not pass for one that goes nowhere for ever.
            head += " if false";
        }
        let mut body = self.actions(&transition.actions);
        if transition.targets.is_empty() {
            return self.block(transition.at, &head, body);
        }

        // In `.fsm` a state is not left for a target inside it. In SCXML that takes `internal`,
        // and never holds for a parallel state.
        let (document, targets) = (self.document, &transition.targets[..]);
        let domain = document.domain(source, transition);
        head += " -> ";
        if domain != source && document.holds(source, targets) {
            head += &format!("restart {}, ", document.name(source));
        }
        head += &self.names(targets);
        body.extend(self.aim(transition.at, targets, domain));
        if body.is_empty() {
            return vec![self.line(transition.at, head)];
        }
        self.block(transition.at, &head, body)
    }
}
