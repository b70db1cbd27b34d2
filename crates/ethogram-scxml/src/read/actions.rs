//! Executable content.

use roxmltree::Node;

use super::Reader;
use super::elements::name;
use crate::document::{Action, Branch, Text};
use crate::limits;
use crate::problem::{INVALID, PAST_LIMIT, quoted};

const EVENT_PROCESSOR: [&str; 2] = ["scxml", "http://www.w3.org/TR/scxml/#SCXMLEventProcessor"];

impl Reader<'_, '_> {
    pub(super) fn actions(&mut self, parent: Node) -> Vec<Action> {
        self.children(parent)
            .into_iter()
            .filter_map(|child| self.action(child, parent, 1))
            .collect()
    }

    fn action(&mut self, element: Node, parent: Node, depth: usize) -> Option<Action> {
        let at = element.range().start;
        match name(element) {
            "raise" => {
                let [event] = self.attributes(element, ["event"]);
                self.refuse_children(element);
                self.event(element, event).map(Action::Raise)
            }
            "send" => self.send(element),
            "log" => {
                let [label, value] = self.attributes(element, ["label", "expr"]);
                self.refuse_children(element);
                Some(Action::Log { at, label, value })
            }
            "assign" => {
                let [location, expr] = self.attributes(element, ["location", "expr"]);
                let (location, value) =
                    (self.required(element, "location", location), self.value(element, expr));
                Some(Action::Assign {
                    value: self.required(element, "expr", value)?,
                    location: location?,
                })
            }
            "if" if depth > limits::NESTING => {
                self.report.error(
                    PAST_LIMIT,
                    at,
                    format!("<if> is nested more than {} deep", limits::NESTING),
                );
                None
            }
            "if" => Some(self.branches(element, depth)),
            _ => {
                self.refuse(element, parent);
                None
            }
        }
    }

    fn event(&mut self, element: Node, event: Option<Text>) -> Option<Text> {
        let event = self.required(element, "event", event)?;
        if event.text.contains(char::is_whitespace) {
            self.report.error(
                INVALID,
                event.at,
                format!("the event {} has a space in it", quoted(&event.text)),
            );
        }
        Some(event)
    }

    fn send(&mut self, element: Node) -> Option<Action> {
        // An id is only of use to <cancel>, which is refused where it stands.
        let [event, delay, target, processor, _] =
            self.attributes(element, ["event", "delay", "target", "type", "id"]);
        self.refuse_children(element);
        self.one_of(processor, "type", &EVENT_PROCESSOR);
        let is_internal = self.one_of(target, "target", &["#_internal"]).is_some();
        let delay = delay.and_then(|delay| {
            let nanoseconds = nanoseconds(&delay.text);
            if is_internal {
                self.report.error(INVALID, delay.at, "an event to `#_internal` cannot be delayed");
            } else if nanoseconds.is_none() {
                let message = format!(
                    "the delay {} is not a time such as `250ms` or `1.5s`",
                    quoted(&delay.text)
                );
                self.report.error(INVALID, delay.at, message);
            }
            nanoseconds.filter(|&it| it > 0).map(duration)
        });
        let event = self.event(element, event)?;
        Some(if is_internal { Action::Raise(event) } else { Action::Send(event, delay) })
    }

    fn branches(&mut self, element: Node, depth: usize) -> Action {
        let (mut branches, mut branch) = (Vec::new(), self.branch(element));
        for child in self.children(element) {
            if !matches!(name(child), "elseif" | "else") {
                branch.actions.extend(self.action(child, element, depth + 1));
            } else if branch.condition.is_none() {
                self.report.error(
                    INVALID,
                    child.range().start,
                    format!("<{}> follows <else>", name(child)),
                );
            } else {
                self.refuse_children(child);
                branches.push(std::mem::replace(&mut branch, self.branch(child)));
            }
        }
        branches.push(branch);
        Action::If(branches)
    }

    fn branch(&mut self, element: Node) -> Branch {
        let at = element.range().start;
        let condition = if name(element) == "else" {
            self.attributes(element, []);
            None
        } else {
            // The stand-in lets the rest of the branch be checked.
            let [condition] = self.attributes(element, ["cond"]);
            self.required(element, "cond", condition).or(Some(Text { at, text: "true".into() }))
        };
        Branch { at, condition, actions: Vec::new() }
    }
}

const UNITS: [(&str, i64); 5] = [
    ("ms", 1_000_000),
    ("s", 1_000_000_000),
    ("m", 60_000_000_000),
    ("h", 3_600_000_000_000),
    ("d", 86_400_000_000_000),
];

/// Of a time as SCXML's schema spells it.
fn nanoseconds(time: &str) -> Option<i64> {
    if time == "0" {
        return Some(0);
    }
    let (number, unit) =
        UNITS.iter().find_map(|&(name, unit)| Some((time.strip_suffix(name)?, unit)))?;
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let digits: u128 = format!("{whole}{fraction}").parse().ok()?;
    let scale = 10_u128.checked_pow(fraction.len().try_into().ok()?)?;
    digits.checked_mul(unit as u128)?.div_ceil(scale).try_into().ok()
}

fn duration(nanoseconds: i64) -> String {
    match nanoseconds {
        _ if nanoseconds % 1_000_000_000 == 0 => format!("{}s", nanoseconds / 1_000_000_000),
        _ if nanoseconds % 1_000_000 == 0 => format!("{}ms", nanoseconds / 1_000_000),
        _ => format!("{nanoseconds}ns"),
    }
}
