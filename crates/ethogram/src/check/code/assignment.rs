//! `let` and assignment.

use super::operators::Links;
use super::{Coder, Hint, Setting};
use crate::chart::{self, Name};
use crate::source::Span;
use crate::typed::{Expr, ExprKind, Place, StmtKind};
use crate::value::{BinaryOp, Type};

pub(super) const EVENT_FIELD: &str = "a field of an event";

const COPY_IT: &str = "copy it with `let`, and change the copy";

impl<'c> Coder<'_, 'c> {
    pub(super) fn let_statement(
        &mut self,
        name: &'c Name,
        ty: Option<&chart::TypeName>,
        value: &'c chart::Expr,
    ) -> StmtKind {
        let (ty, value) = match ty.map(|ty| self.scope.ty(ty, self.report)) {
            Some(ty) => (ty, self.expect(value, ty)),
            None => {
                let value = self.any_value(value);
                (Some(value.ty).filter(|&ty| ty != Type::Nothing), value)
            }
        };
        let local = self.declare(name, ty, None);
        self.locals[local as usize].machine = self.machine_of(&value);
        StmtKind::Let(local, value)
    }

    pub(super) fn assignment(
        &mut self,
        target: &'c chart::Expr,
        operator: Option<BinaryOp>,
        written: &'c chart::Expr,
        span: Span,
    ) -> Option<StmtKind> {
        let found = self.value(target, Hint::Any).map(|operand| operand.expr);
        let Some((ty, (place, component))) =
            found.and_then(|expr| Some((expr.ty, self.place(expr)?)))
        else {
            self.discard(written);
            return None;
        };
        let value = match operator {
            None => self.expect(written, Some(ty)),
            Some(operator) => {
                let (left, right) =
                    (self.value(target, Hint::Any), self.value(written, Hint::Type(ty)));
                if let (Type::Int, Some(right)) = (ty, &right)
                    && right.expr.ty == Type::Float
                    && operator.result(Type::Float, Type::Float).is_some()
                {
                    return self.float_into_int(target.span, right.expr.span);
                }
                let value = self.link(left.map(Links::new), operator, right)?.finish(span);
                self.convert(value, ty)?
            }
        };
        if let Place::Local(local) = place {
            self.keeps_its_machine(local, &value);
        }
        Some(StmtKind::Assign { place, component, value })
    }

    /// In `health -= damage`, the left side cannot be converted where it stands.
    fn float_into_int(&mut self, target: Span, value: Span) -> Option<StmtKind> {
        let help = format!(
            "declare `{}` as a `float`, or {}",
            self.spelling(target),
            self.remedy(value, Type::Float, Type::Int)
        );
        self.report.refuse("E0200", value, "expected `int`, found `float`", help)
    }

    /// Turns the reading of something into the place that is read, if that may be assigned.
    fn place(&mut self, expr: Expr) -> Option<(Place, Option<u8>)> {
        let (kind, component) = match expr.kind {
            ExprKind::Component(vector, axis) => (vector.kind, Some(axis)),
            kind => (kind, None),
        };
        let (what, help) = match kind {
            ExprKind::Read(place) => match self.why_fixed(&place) {
                None => return Some((place, component)),
                Some(reason) => reason,
            },
            ExprKind::Payload(_) => (EVENT_FIELD, COPY_IT),
            ExprKind::Constant(_) | ExprKind::Index { .. } => {
                ("a constant", "use a `var` for a value that changes")
            }
            _ => ("not a variable", "assign to a `var` or a `let`"),
        };
        let message = format!("cannot assign to `{}`, which is {what}", self.spelling(expr.span));
        self.report.refuse("E0205", expr.span, message, help)
    }

    fn why_fixed(&self, place: &Place) -> Option<(&'static str, &'static str)> {
        let (skeleton, variable) = match *place {
            Place::Local(local) => {
                return self.locals[local as usize].fixed.map(|what| (what, COPY_IT));
            }
            Place::Shared(_) if matches!(self.setting, Setting::Test) => return None,
            Place::Shared(_) => {
                return Some(("shared", "only the host writes it; use a `var`, or send an event"));
            }
            Place::Variable(variable) => (self.within?.0, variable),
            Place::Member { machine, variable, .. } => {
                (&self.scope.skeletons[machine as usize], variable)
            }
        };
        let variable = skeleton.variables.get(variable as usize)?;
        let help = match variable.parameter {
            true => "it is set at the spawn; make it a `var` to change it later",
            false => "it is set on entry; to change the user's variable, write `var` before it",
        };
        variable.is_fixed().then_some(("a parameter", help))
    }
}
