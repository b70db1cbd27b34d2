//! From a [`Document`] to lines of `.fsm`.
//!
//! Each line keeps the place of the element that it came from, so that what the library finds
//! wrong with it can be reported there. Indentation is left to the formatter.

mod actions;
mod causes;
mod data;
mod defaults;
mod done;
mod mail;
mod payloads;
mod states;
mod types;

use data::Names;
use defaults::Defaults;
use done::Done;
use payloads::Payloads;

use crate::document::{Document, ROOT};
use crate::events::Events;
use crate::expression::{Scope, functions};
use crate::limits;
use crate::problem::{Offset, PAST_LIMIT, Report};
use crate::strings::Strings;

pub(crate) struct Line {
    pub at: Offset,
    pub text: String,
}

struct Writer<'a, 'r> {
    document: &'a Document,
    scope: &'a Scope<'a>,
    names: Names,
    strings: &'a Strings,
    events: &'a Events,
    payloads: &'a Payloads<'a>,
    done: &'a Done,
    defaults: Defaults,
    /// Bytes so far. Lists of events can outgrow the document, so writing stops at the limit.
    written: usize,
    report: &'a mut Report<'r>,
}

pub(crate) fn file(document: &Document, sent: &[&str], report: &mut Report) -> Option<Vec<Line>> {
    let strings = &Strings::new(document, report);
    let mut events = Events::new(document, strings, sent);
    let (done, events) = (&Done::new(document, &mut events), &events);
    let (mut scope, mut names) = data::scope(document, report);
    let messages = payloads::messages(document, strings, done);
    let payloads = &Payloads::new(document, events, &messages, &mut scope, &mut names);
    types::infer(document, payloads, &messages, &mut scope, report);
    let (scope, defaults) = (&scope, Defaults::new(document));
    let mut writer = Writer {
        document,
        scope,
        names,
        strings,
        events,
        payloads,
        done,
        defaults,
        written: 0,
        report,
    };

    let at = document.states[ROOT].at;
    let (declarations, machine) = (writer.declare_events(), writer.state(ROOT));
    if writer.is_full() {
        writer.report.error(PAST_LIMIT, at, limits::TOO_MUCH_OUTPUT);
        return None;
    }
    let functions = functions::called_by(machine.iter().map(|line| &*line.text));
    let lines = |text: &String| text.lines().map(|it| Line { at, text: it.into() }).collect();
    Some(paragraphs([declarations, machine].into_iter().chain(functions.iter().map(lines))))
}

impl Writer<'_, '_> {
    fn is_full(&self) -> bool {
        self.written > limits::BYTES
    }

    fn line(&mut self, at: Offset, text: String) -> Line {
        self.written += text.len();
        Line { at, text }
    }

    /// `head { body }`. A body of one plain item stays on the same line.
    fn block(&mut self, at: Offset, head: &str, mut body: Vec<Line>) -> Vec<Line> {
        self.written += head.len();
        match &body[..] {
            [] => vec![Line { at, text: format!("{head} {{ }}") }],
            [only] if !only.text.ends_with('}') => {
                let (at, text) = (only.at, format!("{head} {{ {} }}", only.text));
                vec![Line { at, text }]
            }
            _ => {
                body.insert(0, Line { at, text: format!("{head} {{") });
                body.push(Line { at, text: "}".into() });
                body
            }
        }
    }

    /// `if` and its `else`s. Each arm has its place, its condition if any, and its body.
    fn branches(&mut self, arms: Vec<(Offset, Option<String>, Vec<Line>)>) -> Vec<Line> {
        let (mut lines, mut end) = (Vec::new(), None);
        for (at, condition, body) in arms {
            if condition.is_none() && end.is_none() {
                return body;
            }
            let otherwise = if end.is_some() { "} else " } else { "" };
            let condition = condition.map(|it| format!("if {it} ")).unwrap_or_default();
            lines.push(self.line(at, format!("{otherwise}{condition}{{")));
            lines.extend(body);
            end = Some(Line { at, text: "}".into() });
        }
        lines.extend(end);
        lines
    }
}

/// With a blank line between each two that are not empty.
fn paragraphs(groups: impl IntoIterator<Item = Vec<Line>>) -> Vec<Line> {
    let mut lines = Vec::new();
    for group in groups {
        if let Some(first) = group.first().filter(|_| !lines.is_empty()) {
            lines.push(Line { at: first.at, text: String::new() });
        }
        lines.extend(group);
    }
    lines
}
