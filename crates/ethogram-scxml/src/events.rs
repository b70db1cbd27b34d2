//! The events of a document. `.fsm` names each event that a transition takes, so a descriptor
//! becomes the list of the known names that it matches.

use std::collections::{BTreeSet, HashSet};

use ethogram::quote_name;
use unicode_normalization::UnicodeNormalization;

use crate::document::{Action, Document};

/// The descriptor that matches all events. It is also an event, which stands for any that the
/// document does not name.
const ANY: &str = "*";

/// What the imported machine calls an SCXML event.
///
/// That is its own name in NFC, but `START` and `FINISHED` mean something else in `.fsm` and gain a `_`.
/// So do `START_` and its like, to stay apart from them.
///
/// ```
/// assert_eq!(ethogram_scxml::event_name("door.knock"), "door.knock");
/// assert_eq!(ethogram_scxml::event_name("START"), "START_");
/// ```
pub fn event_name(name: &str) -> String {
    let name = String::from_iter(name.nfc());
    match name.trim_end_matches('_') {
        "START" | "FINISHED" => name + "_",
        _ => name,
    }
}

pub(crate) fn spell(name: &str) -> String {
    quote_name(&event_name(name))
}

pub(crate) struct Events {
    descriptors: HashSet<String>,
    names: BTreeSet<String>,
}

impl Events {
    pub fn new(document: &Document, sent: &[&str]) -> Self {
        let transitions = document.states.iter().flat_map(|state| &state.transitions);
        let descriptors: HashSet<_> = transitions.flat_map(|it| &it.descriptors).cloned().collect();
        let raised = document.actions().into_iter().filter_map(|action| match action {
            Action::Raise(event) | Action::Send(event, _) => Some(&*event.text),
            _ => None,
        });
        let named = raised.chain(sent.iter().copied()).filter(|name| !name.is_empty());
        Self {
            names: named
                .map(|name| name.nfc().collect())
                .chain(descriptors.iter().cloned())
                .collect(),
            descriptors,
        }
    }

    /// Adds an event that SCXML itself raises, unless no transition could tell. Returns whether it
    /// did.
    pub fn add_if_heard(&mut self, name: &str) -> bool {
        let prefixes = name.match_indices('.').map(|(dot, _)| &name[..dot]);
        let is_heard =
            [ANY, name].into_iter().chain(prefixes).any(|it| self.descriptors.contains(it));
        if is_heard {
            self.names.insert(name.into());
        }
        is_heard
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    /// Each name once, in the order of the descriptors.
    pub fn matching<'a>(&'a self, descriptors: &'a [String]) -> Vec<&'a str> {
        if descriptors.iter().any(|descriptor| descriptor == ANY) {
            return self.all().collect();
        }
        let (mut seen, mut names) = (HashSet::new(), Vec::new());
        for descriptor in descriptors {
            // One that was matched before has had all of its own matches listed too.
            if seen.insert(descriptor) {
                // `/` is the character after `.`.
                let longer = self.names.range(format!("{descriptor}.")..format!("{descriptor}/"));
                names.push(descriptor.as_str());
                names.extend(longer.filter(|&name| seen.insert(name)).map(String::as_str));
            }
        }
        names
    }
}
