//! `<raise>`, `<send>` and `<cancel>`, and the payloads of events.

use std::collections::HashSet;

use roxmltree::Node;

use super::Reader;
use super::elements::name;
use crate::document::{Action, Expression, Given, Payload, Send, Text};
use crate::problem::{INVALID, UNSUPPORTED, quoted};
use crate::syntax::{self, Part};

const EVENT_PROCESSOR: [&str; 2] = ["scxml", "http://www.w3.org/TR/scxml/#SCXMLEventProcessor"];

impl Reader<'_, '_> {
    pub(super) fn raise(&mut self, element: Node) -> Option<Action> {
        let [event] = self.attributes(element, ["event"]);
        self.refuse_children(element);
        let (at, event) = (element.range().start, self.required(element, "event", event)?);
        let (event, payload) = (Given::Written(event), Vec::new());
        let send = Send { at, event, is_internal: true, id: None, delay: None, payload };
        Some(Action::Send(Box::new(send)))
    }

    pub(super) fn send(&mut self, element: Node) -> Option<Action> {
        let names =
            ["event", "eventexpr", "delay", "delayexpr", "target", "type", "id", "namelist"];
        let [event, event_expr, delay, delay_expr, target, processor, id, namelist] =
            self.attributes(element, names);
        self.one_of(processor, "type", &EVENT_PROCESSOR);
        let is_internal = self.one_of(target, "target", &["#_internal"]).is_some();
        if let Some(delay) = delay.as_ref().or(delay_expr.as_ref()).filter(|_| is_internal) {
            self.report.error(INVALID, delay.at, "an event to `#_internal` cannot be delayed");
        }
        let (at, payload) = (element.range().start, self.payload(element, namelist));
        let delay = self.given("delay", delay, delay_expr);
        let event = self.given("event", event, event_expr);
        let event = self.required(element, "event", event)?;
        Some(Action::Send(Box::new(Send { at, event, is_internal, id, delay, payload })))
    }

    pub(super) fn cancel(&mut self, element: Node) -> Option<Action> {
        let [id, id_expr] = self.attributes(element, ["sendid", "sendidexpr"]);
        self.refuse_children(element);
        let id = self.given("sendid", id, id_expr);
        Some(Action::Cancel(element.range().start, self.required(element, "sendid", id)?))
    }

    fn given(&mut self, name: &str, written: Option<Text>, expr: Option<Text>) -> Option<Given> {
        if let (Some(_), Some(expr)) = (&written, &expr) {
            self.report.error(INVALID, expr.at, format!("give `{name}` or `{name}expr`, not both"));
        }
        written.map(Given::Written).or(expr.map(|it| Given::Computed(it.into())))
    }

    /// That of a `<send>` or a `<donedata>`.
    pub(super) fn payload(&mut self, element: Node, namelist: Option<Text>) -> Payload {
        let mut payload = Payload::new();
        for Text { at, text } in namelist.iter() {
            let named = |id: &str| (Part::Field(id.into()), Text::new(*at, id).into());
            payload.extend(text.split_whitespace().map(named));
        }
        for child in self.children(element) {
            match name(child) {
                "param" => payload.extend(self.param(child)),
                "content" => payload.extend(self.content(child).map(|it| (Part::Data, it))),
                _ => self.refuse(child, element),
            }
        }
        let (mut parts, is_alone) = (HashSet::new(), payload.len() == 1);
        for (part, value) in &payload {
            if *part == Part::Data && !is_alone {
                self.report.error(INVALID, value.at, "<content> must be all of the payload");
            } else if let (false, Part::Field(name)) = (parts.insert(part), part) {
                let message = format!("to give {} twice is not supported", quoted(name));
                self.report.error(UNSUPPORTED, value.at, message);
            }
        }
        payload
    }

    fn param(&mut self, element: Node) -> Option<(Part, Expression)> {
        let [name, expr, location] = self.attributes(element, ["name", "expr", "location"]);
        self.refuse_children(element);
        if let (Some(_), Some(location)) = (&expr, &location) {
            self.report.error(INVALID, location.at, "give `expr` or `location`, not both");
        }
        let (name, value) = (
            self.required(element, "name", name),
            self.required(element, "expr", expr.or(location)),
        );
        Some((Part::Field(name?.text), value?.into()))
    }

    /// Its text is JSON if it can be, and otherwise a string.
    fn content(&mut self, element: Node) -> Option<Expression> {
        let [expr] = self.attributes(element, ["expr"]);
        let is_text = expr.is_none();
        let mut value = Expression::from(self.value(element, expr)?);
        let is_object = value.text.starts_with(['{', '[']) && value.text.contains('{');
        if is_text && !is_object && !is_json(&value) {
            let words = Vec::from_iter(value.text.split_ascii_whitespace());
            value.tree = match value.text.starts_with(['\'', '[']) || value.text == "null" {
                true => {
                    syntax::Node::Refused("write JSON or plain words, or else use `expr`".into())
                }
                false => syntax::Node::Text(words.join(" ")),
            };
        }
        Some(value)
    }
}

/// Whether it is a literal.
fn is_json(value: &Expression) -> bool {
    use syntax::Node::*;
    let is_literal = |node: &&syntax::Node| match node {
        Unary('-', operand) => matches!(**operand, Number(_)),
        _ => matches!(node, Number(_) | Text(_) | Bool(_) | Array(_)),
    };
    !value.text.starts_with(['\'', '(']) && value.tree.tree().iter().all(is_literal)
}
