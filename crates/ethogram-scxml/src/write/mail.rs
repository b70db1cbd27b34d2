//! Declares events, and sends, withdraws and observes them.

use std::collections::HashMap;

use ethogram::quote_name;

use super::data::is_usable;
use super::payloads::word;
use super::{Line, Writer};
use crate::document::{Expression, Given, ROOT, Send};
use crate::events::spell;
use crate::expression::{Code, Type};
use crate::problem::{INVALID, Offset, quoted};
use crate::strings::with_unit;
use crate::syntax::Part;
use crate::time::{duration, nanoseconds};

/// The conditions under which each of some things holds. The last may need none.
type Cases<T> = Vec<(Option<String>, T)>;

impl<'a> Writer<'a, '_> {
    /// The host must give the fields that are read, and may leave out the others.
    pub(super) fn declare_events(&mut self) -> Vec<Line> {
        let (at, mut lines) = (self.document.states[ROOT].at, Vec::new());
        for event in self.events.all() {
            let fields = self.payloads.of(event);
            let has_field_called_data =
                fields.iter().any(|it| *it.part == Part::Field("data".into()));
            let fields = fields.iter().map(|field| {
                let name = match field.part {
                    Part::Data if has_field_called_data => "_event.data",
                    part => word(part),
                };
                let ty = self.scope.variables[field.variable].ty;
                let default =
                    if field.is_read { String::new() } else { format!(" = {}", ty.zero()) };
                format!("{}: {}{default}", quote_name(name), ty.name())
            });
            let fields = in_brackets(fields);
            for name in self.events.spellings(event) {
                if !self.is_full() {
                    lines.push(self.line(at, format!("event {name}{fields}")));
                }
            }
        }
        lines
    }

    /// They keep what is read of `_event`.
    pub(super) fn observers(&mut self) -> Vec<Line> {
        let (at, payloads, mut lines) = (self.document.states[ROOT].at, self.payloads, Vec::new());
        let variables = &self.scope.variables;
        for event in self.events.all() {
            let (mut locals, mut steps) = (Vec::new(), Vec::new());
            for field in payloads.of(event).iter().filter(|it| it.is_read) {
                let (word, variable) = (word(field.part), &variables[field.variable].name);
                let is_free = is_usable(word) && word != "_" && !word.starts_with("event_");
                let local =
                    if is_free { word.into() } else { self.names.like(&format!("{variable}_")) };
                steps.push(format!("{variable} = {local}"));
                locals.push(local);
            }
            if let Some(variable) = payloads.name.filter(|_| payloads.named.contains(event)) {
                steps.push(format!("{} = {}", variables[variable].name, Code::string(event).text));
            }
            let locals = in_brackets(locals.into_iter());
            for name in self.events.spellings(event) {
                if !steps.is_empty() && !self.is_full() {
                    let body = steps.iter().map(|text| self.line(at, text.clone())).collect();
                    lines.extend(self.block(at, &format!("observe {name}{locals}"), body));
                }
            }
        }
        lines
    }

    /// What follows the name of an event in a `send` or a `raise`.
    pub(super) fn arguments(&mut self, event: &str, payload: &[(Part, Expression)]) -> String {
        let (fields, scope) = (self.payloads.of(event), self.scope);
        let given: HashMap<_, _> = payload.iter().map(|(part, value)| (part, value)).collect();
        let needed = fields.iter().rposition(|it| it.is_read || given.contains_key(it.part));
        in_brackets(fields[..needed.map_or(0, |last| last + 1)].iter().map(|field| {
            let value = given.get(field.part).and_then(|value| self.stored(field.variable, value));
            value.unwrap_or_else(|| scope.variables[field.variable].ty.zero().into())
        }))
    }

    pub(super) fn send(&mut self, send: &Send) -> Vec<Line> {
        let (at, mut arms) = (send.at, Vec::new());
        let delays = send.delay.as_ref().map_or(vec![(None, None)], |delay| self.delays(delay));
        for (condition, event) in self.cases(&send.event) {
            if event.contains(char::is_whitespace) {
                let message = format!("the event {} has a space in it", quoted(event));
                self.report.error(INVALID, place(&send.event), message);
            }
            let (arguments, mut ways) = (self.arguments(event, &send.payload), Vec::new());
            for (condition, delay) in &delays {
                let text = match delay {
                    _ if self.is_full() => break,
                    _ if send.is_internal => format!("raise {}{arguments}", spell(event)),
                    None => format!("send {}{arguments}", spell(event)),
                    Some(delay) => {
                        let event = self.events.spell_delayed(event, send);
                        format!("send {event}{arguments} after {delay}")
                    }
                };
                ways.push((at, condition.clone(), vec![self.line(at, text)]));
            }
            arms.push((at, condition, self.branches(ways)));
        }
        self.branches(arms)
    }

    pub(super) fn cancel(&mut self, at: Offset, id: &Given) -> Vec<Line> {
        let mut arms = Vec::new();
        for (condition, id) in self.cases(id) {
            let statement = |event: String| match &*event {
                "waits" => "cancel \"waits\"".into(),
                _ => format!("cancel {event}"),
            };
            let statements = self.events.spell_cancelled(id).map(statement);
            arms.push((at, condition, statements.map(|text| self.line(at, text)).collect()));
        }
        self.branches(arms)
    }

    /// The strings that an attribute can be, but for `undefined`.
    fn cases<'g>(&mut self, given: &'g Given) -> Cases<&'g String>
    where
        'a: 'g,
    {
        let strings = self.strings.of(given);
        let Some(code) = given.computed().filter(|_| !strings.is_empty()) else {
            return strings.iter().map(|it| (None, it)).collect();
        };
        let Some(code) = self.expression(code, Ok).filter(|it| it.ty == Type::Text) else {
            return Vec::new();
        };
        let is_total = strings.iter().all(|it| !it.is_empty());
        let case = |(at, string): (usize, &'g String)| {
            let is_needed = !is_total || at + 1 < strings.len();
            (is_needed.then(|| format!("{} == {}", code.text, Code::string(string).text)), string)
        };
        strings.iter().enumerate().filter(|it| !it.1.is_empty()).map(case).collect()
    }

    /// A delay of zero is none.
    fn delays(&mut self, delay: &Given) -> Cases<Option<String>> {
        if let (Some((number, unit)), []) =
            (delay.computed().and_then(with_unit), self.strings.of(delay))
        {
            let number = self.expression(&number, |it| match it.ty {
                Type::Int | Type::Float => Ok(it.factor()),
                other => Err(format!("{} are not supported before a unit", other.plural())),
            });
            let delayed =
                |it| (Some(format!("{it} > 0")), Some(format!("{} * {it}", duration(unit))));
            return number.map(delayed).into_iter().chain([(None, None)]).collect();
        }
        let mut delays = Vec::new();
        for (condition, time) in self.cases(delay) {
            match nanoseconds(time) {
                Ok(time) => delays.push((condition, (time > 0).then(|| duration(time)))),
                Err(message) => self.report.error(INVALID, place(delay), message),
            }
        }
        delays
    }
}

fn place(given: &Given) -> Offset {
    match given {
        Given::Written(text) => text.at,
        Given::Computed(expression) => expression.at,
    }
}

/// Nothing, if there are none.
fn in_brackets(items: impl Iterator<Item = String>) -> String {
    let items = Vec::from_iter(items).join(", ");
    if items.is_empty() { items } else { format!("({items})") }
}
