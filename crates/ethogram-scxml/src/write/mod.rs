//! From a [`Document`] to lines of `.fsm`.
//!
//! Each line keeps the place of the element that it came from, so that what the library finds
//! wrong with it can be reported there. Indentation is left to the formatter.

mod actions;
mod data;
mod defaults;
mod done;
mod states;

use defaults::Defaults;
use done::Done;

use crate::document::{Document, ROOT};
use crate::events::{self, Events};
use crate::expression::Variables;
use crate::limits;
use crate::problem::{Offset, PAST_LIMIT, Report};

pub(crate) struct Line {
    pub at: Offset,
    pub text: String,
}

struct Writer<'a, 'r> {
    document: &'a Document,
    variables: Variables<'a>,
    events: Events,
    done: Done,
    defaults: Defaults,
    /// Bytes so far. Lists of events can outgrow the document, so writing stops at the limit.
    written: usize,
    report: &'a mut Report<'r>,
}

pub(crate) fn file(document: &Document, sent: &[&str], report: &mut Report) -> Option<Vec<Line>> {
    let mut events = Events::new(document, sent);
    let (done, defaults) = (Done::new(document, &mut events), Defaults::new(document));
    let variables = data::variables(document, report);
    let mut writer = Writer { document, variables, events, done, defaults, written: 0, report };

    let at = document.states[ROOT].at;
    let declare = |name| Line { at, text: format!("event {}", events::spell(name)) };
    let declarations = writer.events.all().map(declare).collect();
    let machine = writer.state(ROOT);
    if writer.is_full() {
        writer.report.error(PAST_LIMIT, at, limits::TOO_MUCH_OUTPUT);
        return None;
    }
    Some(paragraphs([declarations, machine]))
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
