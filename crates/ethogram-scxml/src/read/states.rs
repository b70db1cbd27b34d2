//! States, transitions and data.

use std::collections::hash_map::Entry;

use ethogram::StateKind;
use roxmltree::Node;

use super::Reader;
use super::elements::name;
use crate::document::{Datum, ROOT, State, StateIndex, Text, Transition};
use crate::limits;
use crate::problem::{INVALID, PAST_LIMIT, UNSUPPORTED, quoted};

impl Reader<'_, '_> {
    pub(super) fn add_state(
        &mut self,
        element: Node,
        id: String,
        kind: StateKind,
        parent: Option<StateIndex>,
    ) -> StateIndex {
        let index = self.document.states.len();
        self.document.states.push(State {
            at: element.range().start,
            id,
            kind,
            parent,
            end: index + 1,
            children: Vec::new(),
            histories: Vec::new(),
            initial: Transition::default(),
            on_entry: Vec::new(),
            on_exit: Vec::new(),
            transitions: Vec::new(),
            done_data: Vec::new(),
        });
        index
    }

    /// A state with a bad id goes on as one with none.
    fn declare(
        &mut self,
        element: Node,
        id: Option<Text>,
        kind: StateKind,
        parent: StateIndex,
    ) -> StateIndex {
        let index = self.add_state(element, String::new(), kind, Some(parent));
        let Some(Text { at, text }) = id else { return index };
        match self.document.ids.entry(text.clone()) {
            _ if text.contains(char::is_whitespace) => {
                self.report.error(
                    INVALID,
                    at,
                    format!("the id {} has a space in it", quoted(&text)),
                );
            }
            Entry::Occupied(_) => {
                self.report.error(
                    INVALID,
                    at,
                    format!("an earlier state has the id {}", quoted(&text)),
                );
            }
            Entry::Vacant(entry) => {
                entry.insert(index);
                self.document.states[index].id = text;
            }
        }
        index
    }

    fn state(&mut self, element: Node, parent: StateIndex, depth: usize) {
        if depth > limits::NESTING {
            let message = format!("states are nested more than {} deep", limits::NESTING);
            return self.report.error(PAST_LIMIT, element.range().start, message);
        }
        let alone = |[id]: [Option<Text>; 1]| [id, None];
        let (kind, [id, initial]) = match name(element) {
            "parallel" => (StateKind::Parallel, alone(self.attributes(element, ["id"]))),
            "final" => (StateKind::Final, alone(self.attributes(element, ["id"]))),
            _ => (StateKind::Normal, self.attributes(element, ["id", "initial"])),
        };
        let index = self.declare(element, id, kind, parent);
        self.document.states[parent].children.push(index);
        self.members(element, index, initial, depth);
    }

    pub(super) fn members(
        &mut self,
        element: Node,
        index: StateIndex,
        initial: Option<Text>,
        depth: usize,
    ) {
        if let Some(ids) = initial {
            self.document.states[index].initial =
                Transition { at: ids.at, target_ids: Some(ids), ..Transition::default() };
        }
        for child in self.children(element) {
            match (name(element), name(child)) {
                ("scxml" | "state" | "parallel", "state" | "parallel" | "final") => {
                    self.state(child, index, depth + 1);
                }
                ("scxml" | "state" | "parallel", "datamodel") => self.datamodel(child, index),
                ("scxml" | "state", "initial") => self.initial(child, index),
                ("state" | "parallel", "history") => self.history(child, index),
                ("state" | "parallel", "transition") => {
                    let transition = self.transition(child);
                    self.document.states[index].transitions.push(transition);
                }
                ("state" | "parallel" | "final", hook @ ("onentry" | "onexit")) => {
                    self.attributes(child, []);
                    let (actions, state) = (self.actions(child), &mut self.document.states[index]);
                    if hook == "onentry" { &mut state.on_entry } else { &mut state.on_exit }
                        .extend(actions);
                }
                ("final", "donedata") => {
                    self.attributes(child, []);
                    self.document.states[index].done_data = self.payload(child, None);
                }
                _ => self.refuse(child, element),
            }
        }
        self.document.states[index].end = self.document.states.len();
    }

    fn initial(&mut self, element: Node, state: StateIndex) {
        self.attributes(element, ["id"]);
        let (at, transition) = (element.range().start, self.default_transition(element));
        let initial = &mut self.document.states[state].initial;
        match transition {
            _ if initial.target_ids.is_some() => {
                self.report.error(INVALID, at, "the initial state is given twice");
            }
            Some(transition) => *initial = transition,
            None => self.report.error(INVALID, at, "<initial> needs a <transition>"),
        }
    }

    fn history(&mut self, element: Node, parent: StateIndex) {
        let [id, depth] = self.attributes(element, ["id", "type"]);
        let kind = match self.one_of(depth, "type", &["shallow", "deep"]) {
            Some("deep") => StateKind::DeepHistory,
            _ => StateKind::ShallowHistory,
        };
        let index = self.declare(element, id, kind, parent);
        self.document.states[parent].histories.push(index);
        self.document.states[index].initial = self.default_transition(element).unwrap_or_default();
    }

    /// The one transition of an `<initial>` or a `<history>`.
    fn default_transition(&mut self, element: Node) -> Option<Transition> {
        let mut found = None;
        for child in self.children(element) {
            if name(child) != "transition" {
                self.refuse(child, element);
                continue;
            }
            let transition = self.transition(child);
            let is_plain = transition.descriptors.is_empty() && transition.condition.is_none();
            if found.is_some() || !is_plain || transition.target_ids.is_none() {
                let rule = "takes one <transition>, with a `target` and no `event` or `cond`";
                self.report.error(INVALID, transition.at, format!("<{}> {rule}", name(element)));
            }
            found.get_or_insert(transition);
        }
        found
    }

    fn transition(&mut self, element: Node) -> Transition {
        let [event, condition, target_ids, kind] =
            self.attributes(element, ["event", "cond", "target", "type"]);
        let mut descriptors = Vec::new();
        for written in event.iter().flat_map(|event| event.text.split_whitespace()) {
            let prefix =
                written.strip_suffix(".*").or(written.strip_suffix('.')).unwrap_or(written);
            if prefix != "*" && prefix.contains('*') {
                let message =
                    format!("in {}, `*` must stand alone or follow the last dot", quoted(written));
                self.report.error(INVALID, element.range().start, message);
            }
            descriptors.push(if prefix.is_empty() { "*" } else { prefix }.into());
        }
        Transition {
            at: element.range().start,
            descriptors,
            condition: condition.map(Into::into),
            internal: self.one_of(kind, "type", &["external", "internal"]) == Some("internal"),
            target_ids,
            targets: Vec::new(),
            actions: self.actions(element),
        }
    }

    fn datamodel(&mut self, element: Node, state: StateIndex) {
        self.attributes(element, []);
        for child in self.children(element) {
            if name(child) != "data" {
                self.refuse(child, element);
                continue;
            }
            if self.binds_late && state != ROOT {
                let message = "with `binding=\"late\"`, <data> is not supported in a state";
                self.report.error(UNSUPPORTED, child.range().start, message);
            }
            let [id, expr] = self.attributes(child, ["id", "expr"]);
            let (id, value) = (self.required(child, "id", id), self.value(child, expr));
            let is_blank = value.is_none() && child.has_attribute("expr");
            let value = value.map(Into::into);
            self.document.data.extend(id.map(|id| Datum { id, value, is_blank }));
        }
    }
}
