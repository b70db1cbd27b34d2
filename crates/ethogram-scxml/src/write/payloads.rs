//! The fields of events, and the variables through which `_event` is read.
//!
//! An event has the fields that the document sends with it, and those that it reads while that event
//! can be `_event`. An `observe` of the machine copies the latter into variables, where transitions and
//! hooks alike find them. Events that one expression reads share a variable, and so a type.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use ethogram::StateKind;

use super::causes::Search;
use super::data::Names;
use super::done::{self, Done};
use crate::document::{Document, Expression, ROOT};
use crate::events::Events;
use crate::expression::{Scope, Type};
use crate::problem::{Offset, quoted};
use crate::strings::Strings;
use crate::syntax::{Node, Part};

/// An event that the document itself sends, with a payload that may be empty.
pub(super) type Message<'a> = (String, &'a [(Part, Expression)]);

pub(super) struct Field<'a> {
    pub part: &'a Part,
    /// It is declared only if the field is read. Either way it has the field's type.
    pub variable: usize,
    pub is_read: bool,
}

#[derive(Default)]
pub(super) struct Payloads<'a> {
    /// By event. Those that are read come first.
    pub fields: BTreeMap<&'a str, Vec<Field<'a>>>,
    /// The variable for `_event.name`, and the events that must set it.
    pub name: Option<usize>,
    pub named: BTreeSet<&'a str>,
    /// The variables to declare, each with the place of its first read.
    pub read: Vec<(Offset, usize)>,
}

pub(super) fn messages<'a>(
    document: &'a Document,
    strings: &Strings,
    done: &Done,
) -> Vec<Message<'a>> {
    let mut messages = Vec::new();
    for send in document.sends() {
        let names = strings.of(&send.event).iter().filter(|name| !name.is_empty());
        messages.extend(names.map(|name| (name.clone(), &send.payload[..])));
    }
    for (index, state) in document.states.iter().enumerate() {
        let (finished, payload) = match state.kind {
            StateKind::Final => (state.parent.unwrap_or(ROOT), &state.done_data[..]),
            StateKind::Parallel => (index, &[][..]),
            _ => continue,
        };
        messages
            .extend(done.is_heard[finished].then(|| (done::event(document, finished), payload)));
    }
    messages
}

/// One part of `_event` in one expression, and the events that it can be of.
struct Read<'a> {
    at: Offset,
    part: &'a Part,
    events: BTreeSet<&'a str>,
}

impl<'a> Payloads<'a> {
    pub fn new(
        document: &'a Document,
        events: &'a Events,
        messages: &'a [Message<'a>],
        scope: &mut Scope<'a>,
        names: &mut Names,
    ) -> Self {
        let (mut payloads, mut known) = (Self::default(), HashSet::new());
        let reads = reads(document, events, messages, scope);
        let mut variables = HashMap::new();
        for (Read { at, part, events }, group) in reads.iter().zip(groups(&reads)) {
            let variable = *variables.entry(group).or_insert_with(|| {
                let variable = scope.add(names.like(&format!("event_{}", word(part))));
                payloads.read.push((*at, variable));
                variable
            });
            scope.reads.insert((*at, part), Ok(variable));
            if **part == Part::Name {
                (payloads.name, scope.variables[variable].ty) = (Some(variable), Type::Text);
                payloads.named.extend(events);
                continue;
            }
            for &event in events.iter().filter(|&&event| known.insert((event, *part))) {
                let field = Field { part, variable, is_read: true };
                payloads.fields.entry(event).or_default().push(field);
            }
        }
        for (event, payload) in messages {
            for (part, _) in payload.iter().filter(|it| known.insert((event, &it.0))) {
                let field = Field { part, variable: scope.add(word(part).into()), is_read: false };
                payloads.fields.entry(event).or_default().push(field);
            }
        }
        payloads
    }

    pub fn of(&self, event: &str) -> &[Field<'a>] {
        self.fields.get(event).map_or(&[], Vec::as_slice)
    }
}

pub(super) fn word(part: &Part) -> &str {
    match part {
        Part::Name => "name",
        Part::Data => "data",
        Part::Field(name) => name,
    }
}

/// Those that can never give `undefined`. The scope is told what is wrong with the others.
fn reads<'a>(
    document: &'a Document,
    events: &'a Events,
    messages: &'a [Message<'a>],
    scope: &mut Scope<'a>,
) -> Vec<Read<'a>> {
    // How often each event is sent, and how often with each part.
    let mut counts = HashMap::<(&str, Option<&Part>), usize>::new();
    for (event, payload) in messages {
        let parts = payload.iter().map(|it| Some(&it.0)).chain([None]);
        parts.for_each(|part| *counts.entry((event, part)).or_default() += 1);
    }
    let (mut search, mut reads) = (Search::new(document, events), Vec::new());
    let mut is_whole = HashMap::new();
    for (cause, Expression { at, tree, .. }) in document.expressions() {
        for node in tree.tree() {
            let Node::Event(part) = node else { continue };
            let check = |events: BTreeSet<&'a str>| {
                for &event in events.iter().filter(|_| *part != Part::Name) {
                    let is_data = *part == Part::Data;
                    if counts.get(&(event, None)) != counts.get(&(event, Some(part))) {
                        let how = if is_data { "<content>" } else { "that field" };
                        return Err(format!(
                            "{part} is not supported, since {} is sent without {how}",
                            quoted(event)
                        ));
                    } else if *is_whole.entry(event).or_insert(is_data) != is_data {
                        return Err(
                            "`_event.data` is supported as a value or for its fields, not both"
                                .into(),
                        );
                    }
                }
                Ok(events)
            };
            match search.events(cause).map_err(|why| format!("{part} {why}")).and_then(check) {
                Ok(events) => reads.push(Read { at: *at, part, events }),
                Err(why) => _ = scope.reads.insert((*at, part), Err(why)),
            }
        }
    }
    reads
}

/// For each read, the first of those that must share its variable.
fn groups(reads: &[Read<'_>]) -> Vec<usize> {
    fn first(links: &mut [usize], mut read: usize) -> usize {
        while links[read] != read {
            (links[read], read) = (links[links[read]], links[read]);
        }
        read
    }
    let (mut links, mut readers) = (Vec::from_iter(0..reads.len()), HashMap::new());
    for (index, Read { part, events, .. }) in reads.iter().enumerate() {
        let all = (**part == Part::Name).then_some("");
        for event in events.iter().copied().chain(all) {
            let pair = [index, *readers.entry((event, part)).or_insert(index)];
            let [one, other] = pair.map(|it| first(&mut links, it));
            links[one.max(other)] = one.min(other);
        }
    }
    (0..reads.len()).map(|read| first(&mut links, read)).collect()
}
