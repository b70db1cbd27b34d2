//! Computes each `const`, and the default of each `shared`.
//!
//! Constants are taken in the order in which they need each other, so a chain of any length costs
//! no stack.

use super::code::Setting;
use super::report::Site;
use super::scope::{Constant, Global};
use super::written::{self, Node};
use super::{Checker, graph, renames};
use crate::chart::{Expr, ExprKind};
use crate::typed;
use crate::value::{Type, Word};

impl Checker<'_> {
    pub(super) fn constants(&mut self) {
        self.report.site = Site::default();
        let constants = &self.scope.chart.constants;
        let needs: Vec<_> =
            constants.iter().map(|written| self.needs(written.value.as_ref())).collect();
        let sorted = graph::sort(&needs);
        for cycle in sorted.cycles {
            let steps = cycle.describe(|index| &constants[index].name.text);
            let (span, message) =
                (constants[cycle.first()].name.span, format!("a constant needs itself: {steps}"));
            self.report.error("E0301", span, message, "give one of them a value of its own");
        }
        for index in sorted.order {
            let written = &constants[index];
            if written.value.is_none() {
                let message = format!("constant `{}` has no value", written.name.text);
                self.report.error("E0110", written.name.span, message, "add `= value`");
                continue;
            }
            self.scope.constants[index] = self.coder(Setting::File).constant(written);
        }
    }

    /// The constants that an expression names.
    fn needs(&self, value: Option<&Expr>) -> Vec<usize> {
        let mut needs = Vec::new();
        if let Some(value) = value {
            written::find::<()>(Node::Expr(value), |node, _| {
                if let Node::Expr(Expr { kind: ExprKind::Name(name), .. }) = node
                    && let Some(Global::Constant(index)) = self.scope.globals.get(&name.text)
                {
                    needs.push(index);
                }
                None
            });
        }
        needs
    }

    pub(super) fn shared(&mut self) {
        for (index, written) in self.scope.chart.shared.iter().enumerate() {
            let (ty, default) = match self.coder(Setting::File).constant(written) {
                Some(Constant::Value { word, ty, .. }) => (Some(ty), word),
                Some(Constant::Array(_)) => {
                    let message = "an array cannot be shared";
                    self.report.error("E0303", written.name.span, message, "make it a `const`");
                    (None, Word::Nothing)
                }
                None => (None, Word::Nothing),
            };
            self.scope.shared[index] = ty;
            let (name, ty) = (written.name.text.clone(), ty.unwrap_or(Type::Nothing));
            let (was, span) = (renames::texts(&written.was), written.name.span);
            self.module.shared.push(typed::Shared { name, was, span, ty, default });
        }
    }
}
