//! `let`, assignment, and changes inside a collection.

use super::operators::Links;
use super::{Coder, Hint, Operand, Setting};
use crate::chart::{self, Name};
use crate::source::Span;
use crate::typed::{Change, Expr, ExprKind, Place, Step, Stmt, StmtKind};
use crate::value::{BinaryOp, Type};

pub(super) const EVENT_FIELD: &str = "a field of an event";

const COPY_IT: &str = "copy it with `let`, and change the copy";

/// A place, which has this type, and the way from there to what is changed.
pub(super) struct Target {
    place: Place,
    ty: Type,
    path: Vec<Step>,
}

impl<'c> Coder<'_, 'c> {
    pub(super) fn let_statement(
        &mut self,
        name: &'c Name,
        ty: Option<&chart::TypeName>,
        value: &'c chart::Expr,
    ) -> StmtKind {
        let (ty, value) = match ty.map(|ty| self.scope.ty(ty, self.module, self.report)) {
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
        let Some((ty, found)) = found.and_then(|expr| Some((expr.ty, self.target(expr)?))) else {
            return self.discard_all([written]);
        };
        let component = match found.path[..] {
            [] => None,
            [Step::Component(axis)] => Some(axis),
            _ => {
                // The path must be followed only once, so something else stands for the old value.
                let old = Operand::new(ExprKind::Now, ty, target.span);
                let (change, value) = match self.new_value(old, operator, written, span)? {
                    Expr { kind: ExprKind::Chain(_, mut rest), .. } if operator.is_some() => {
                        rest.pop().map(|(operator, right)| (Change::Update(operator), right))?
                    }
                    value => (Change::Set, value),
                };
                return Some(self.changing(found, change, vec![value], span));
            }
        };
        let old = self.value(target, Hint::Any)?;
        let value = self.new_value(old, operator, written, span)?;
        if let Place::Local(local) = found.place {
            self.keeps_its_machine(local, &value);
        }
        Some(StmtKind::Assign { place: found.place, component, value })
    }

    fn new_value(
        &mut self,
        old: Operand,
        operator: Option<BinaryOp>,
        written: &'c chart::Expr,
        span: Span,
    ) -> Option<Expr> {
        let ty = old.expr.ty;
        let Some(operator) = operator else { return Some(self.expect(written, Some(ty))) };
        let right = self.value(written, Hint::Type(ty))?;
        if (ty, right.expr.ty) == (Type::Int, Type::Float)
            && operator.result(Type::Float, Type::Float).is_some()
        {
            return self.float_into_int(old.expr.span, right.expr.span);
        }
        let value = self.link(Some(Links::new(old)), operator, Some(right))?.finish(span);
        self.convert(value, ty)
    }

    pub(super) fn changing(
        &mut self,
        target: Target,
        change: Change,
        arguments: Vec<Expr>,
        span: Span,
    ) -> StmtKind {
        let Target { place, ty, path } = target;
        if matches!(place, Place::Local(_) | Place::Variable(_)) {
            return StmtKind::Change { place, path, change, arguments };
        }
        // What a test changes is in another world, so it changes a copy and writes that back.
        let copy = self.hidden_local("#copy", ty);
        let read = |place| Expr { kind: ExprKind::Read(place), ty, span };
        let statements = [
            StmtKind::Let(copy, read(place)),
            StmtKind::Change { place: Place::Local(copy), path, change, arguments },
            StmtKind::Assign { place, component: None, value: read(Place::Local(copy)) },
        ];
        StmtKind::Block(statements.map(|kind| Stmt { kind, span }).into())
    }

    /// In `health -= damage`, the left side cannot be converted where it stands.
    fn float_into_int(&mut self, target: Span, value: Span) -> Option<Expr> {
        let help = format!(
            "declare `{}` as a `float`, or {}",
            self.spelling(target),
            self.remedy(value, Type::Float, Type::Int)
        );
        self.report.refuse("E0200", value, "expected `int`, found `float`", help)
    }

    /// Turns the reading of something into what is read, if that may be changed.
    pub(super) fn target(&mut self, mut expr: Expr) -> Option<Target> {
        let (span, mut path) = (expr.span, Vec::new());
        let (what, help) = loop {
            let step;
            (expr, step) = match expr.kind {
                ExprKind::Component(vector, axis) => (*vector, Step::Component(axis)),
                ExprKind::Field(record, field) => (*record, Step::Field(field)),
                ExprKind::Item(parts) => {
                    let [of, key] = *parts;
                    (of, Step::Item(key))
                }
                ExprKind::Read(place) => match self.why_fixed(&place) {
                    None => return Some(Target { place, ty: expr.ty, path }),
                    Some(reason) => break reason,
                },
                ExprKind::Payload(_) => break (EVENT_FIELD, COPY_IT),
                ExprKind::Constant(_) => {
                    break ("a constant", "use a `var` for a value that changes");
                }
                ExprKind::Public { .. } => break ("another agent's", "send that agent an event"),
                _ => break ("not a variable", "assign to a `var` or a `let`"),
            };
            path.insert(0, step);
        };
        let message = format!("cannot change `{}`, which is {what}", self.spelling(expr.span));
        self.report.refuse("E0205", span, message, help)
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
            Place::TimeScale | Place::TimeScaleOf(_) => return None,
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
