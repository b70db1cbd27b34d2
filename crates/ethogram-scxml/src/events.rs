//! The events of a document. `.fsm` names each event that a transition takes, so a descriptor
//! becomes the list of the known names that it matches.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use ethogram::quote_name;
use unicode_normalization::UnicodeNormalization;

use crate::document::{Action, Document, Send};
use crate::strings::Strings;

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
    /// The ids that some `<cancel>` names, each with the events that are delayed under it.
    cancelled: HashMap<String, BTreeSet<String>>,
    /// For each event that is delayed, those of its ids that are cancelled, and `None` for any other.
    ids: BTreeMap<String, BTreeSet<Option<String>>>,
}

impl Events {
    pub fn new(document: &Document, strings: &Strings, sent: &[&str]) -> Self {
        let transitions = document.states.iter().flat_map(|state| &state.transitions);
        let descriptors: HashSet<_> = transitions.flat_map(|it| &it.descriptors).cloned().collect();
        let sends = document.sends();
        let own = sends.iter().flat_map(|send| strings.of(&send.event)).map(String::as_str);
        let named = own.chain(sent.iter().copied()).filter(|name| !name.is_empty());
        let names = named.map(|name| name.nfc().collect()).chain(descriptors.iter().cloned());

        let cancelled = document.actions().flat_map(|action| match action {
            Action::Cancel(_, id) => strings.of(id),
            _ => &[],
        });
        let cancelled = cancelled.map(|id| (id.clone(), BTreeSet::new())).collect();
        let mut events =
            Self { names: names.collect(), descriptors, cancelled, ids: BTreeMap::new() };
        for send in sends.into_iter().filter(|send| send.delay.is_some()) {
            let id = events.cancelled_id(send).cloned();
            for name in strings.of(&send.event).iter().filter(|name| !name.is_empty()) {
                events.ids.entry(name.clone()).or_default().insert(id.clone());
                let withdrawn = id.as_ref().and_then(|id| events.cancelled.get_mut(id));
                withdrawn.into_iter().for_each(|it| _ = it.insert(name.clone()));
            }
        }
        events
    }

    fn cancelled_id<'a>(&self, send: &'a Send) -> Option<&'a String> {
        send.id.as_ref().map(|id| &id.text).filter(|id| self.cancelled.contains_key(*id))
    }

    /// `cancel` withdraws all the delayed mail of an event. So if one is delayed under several ids,
    /// each id that is cancelled gets an event of its own, which is taken wherever the other is.
    fn spell_under(&self, name: &str, id: Option<&String>) -> String {
        match id.filter(|_| self.ids.get(name).is_some_and(|ids| ids.len() > 1)) {
            Some(id) => quote_name(&format!("{name} ({id})")),
            None => spell(name),
        }
    }

    /// The event that a `<send>` with a delay posts.
    pub fn spell_delayed(&self, name: &str, send: &Send) -> String {
        self.spell_under(name, self.cancelled_id(send))
    }

    /// Those that a `<cancel>` withdraws.
    pub fn spell_cancelled(&self, id: &String) -> impl Iterator<Item = String> {
        self.cancelled[id].iter().map(move |name| self.spell_under(name, Some(id)))
    }

    /// All the machine's events that stand for one of the document's.
    pub fn spellings(&self, name: &str) -> Vec<String> {
        let ids = self.ids.get(name).filter(|ids| ids.len() > 1).into_iter().flatten().flatten();
        let ids = [None].into_iter().chain(ids.map(Some));
        ids.map(|id| self.spell_under(name, id)).collect()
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
