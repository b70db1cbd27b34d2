//! Data and executable content. A stand-in replaces an expression that is refused, so that the
//! library can still check all the rest.

use super::{Line, Writer};
use crate::document::{Action, Text};
use crate::events::spell;
use crate::expression::{self, Code, Type};
use crate::problem::{BAD_EXPRESSION, INVALID, NO_VALUE, quoted};

impl Writer<'_, '_> {
    fn expression(
        &mut self,
        written: &Text,
        convert: impl FnOnce(Code) -> Result<String, String>,
    ) -> Option<String> {
        let code = expression::translate(&written.text, self.document, &self.variables);
        let refuse = |reason| {
            self.report.error(
                BAD_EXPRESSION,
                written.at,
                format!("in {}: {reason}", quoted(&written.text)),
            );
        };
        code.and_then(convert).map_err(refuse).ok()
    }

    pub(super) fn condition(&mut self, written: &Text) -> String {
        self.expression(written, |code| Ok(code.condition()?.text)).unwrap_or("false".into())
    }

    fn value_for(&mut self, id: &str, ty: Type, written: &Text) -> Option<String> {
        self.expression(written, |code| match code.value()? {
            code if code.ty == ty => Ok(code.text),
            code if (code.ty, ty) == (Type::Int, Type::Float) => Ok(code.float()?.text),
            _ => Err(format!("{} cannot hold both numbers and booleans", quoted(id))),
        })
    }

    pub(super) fn data(&mut self) -> Vec<Line> {
        let mut lines = Vec::new();
        for (index, datum) in self.document.data.iter().enumerate() {
            let (at, id) = (datum.id.at, &*datum.id.text);
            let Some(variable) = self.variables.get(id).filter(|it| it.index == index) else {
                continue;
            };
            let (name, ty) = (variable.name.clone(), variable.ty);
            let zero = match ty {
                Type::Bool => "false",
                Type::Float => "0.0",
                _ => "0",
            };
            if datum.value.is_none() {
                let message =
                    format!("{} has no value, and starts as {zero}, not `undefined`", quoted(id));
                self.report.warning(NO_VALUE, at, message);
            }
            let value = datum.value.as_ref().and_then(|value| self.value_for(id, ty, value));
            lines.push(self.line(at, format!("var {name} = {}", value.as_deref().unwrap_or(zero))));
        }
        lines
    }

    pub(super) fn actions(&mut self, actions: &[Action]) -> Vec<Line> {
        actions.iter().filter_map(|action| self.action(action)).flatten().collect()
    }

    fn action(&mut self, action: &Action) -> Option<Vec<Line>> {
        let (at, text) = match action {
            Action::Raise(event) => (event.at, format!("raise {}", spell(&event.text))),
            Action::Send(event, None) => (event.at, format!("send {}", spell(&event.text))),
            Action::Send(event, Some(delay)) => {
                (event.at, format!("send {} after {delay}", spell(&event.text)))
            }
            Action::Log { at, label, value } => {
                let label = label.as_ref().map(|label| Code::string(&label.text).text);
                let value = value.as_ref().and_then(|value| self.expression(value, Code::in_text));
                (
                    *at,
                    format!(
                        "log \"{}\"",
                        Vec::from_iter(label.into_iter().chain(value)).join(": ")
                    ),
                )
            }
            Action::Assign { location, value } => {
                let Some(variable) = self.variables.get(&*location.text) else {
                    let message = format!("{} is not the id of any <data>", quoted(&location.text));
                    self.report.error(INVALID, location.at, message);
                    return None;
                };
                let (name, ty) = (variable.name.clone(), variable.ty);
                (value.at, format!("{name} = {}", self.value_for(&location.text, ty, value)?))
            }
            Action::If(branches) => {
                let arms = branches.iter().map(|branch| {
                    let condition = branch.condition.as_ref().map(|it| self.condition(it));
                    (branch.at, condition, self.actions(&branch.actions))
                });
                let arms = arms.collect();
                return Some(self.branches(arms));
            }
        };
        Some(vec![self.line(at, text)])
    }
}
