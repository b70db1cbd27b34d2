//! The ways in: one for each sort of body.

use super::{Binding, Coder, Hint, Operand, constant_of};
use crate::chart;
use crate::check::scope::Constant;
use crate::source::Span;
use crate::typed::{Block, Body, Delay, Expr, ExprKind, Stmt, StmtKind};
use crate::value::{Type, Word};

impl<'c> Coder<'_, 'c> {
    /// Brings the names of an event's fields into scope.
    pub fn with(mut self, payload: &[(&'c chart::Name, Binding)]) -> Self {
        for &(name, binding) in payload {
            self.bind(name, binding);
        }
        self
    }

    pub fn body(mut self, block: &'c chart::Block) -> Body {
        Body { block: self.block(block), locals: self.fields() }
    }

    pub fn function(mut self, index: usize) -> Body {
        let function = &self.scope.functions[index];
        for (field, &ty) in function.signature.fields.iter().zip(&function.signature.types) {
            self.declare(&field.name, ty, None);
        }
        self.result = function.signature.result;
        match self.result {
            Some(Type::Nothing) => self.body(&function.written.body),
            _ => Body { block: self.returning(&function.written.body), locals: self.fields() },
        }
    }

    /// A block whose last expression is the function's result.
    fn returning(&mut self, block: &'c chart::Block) -> Block {
        let Some((last, before)) = block.split_last() else { return Vec::new() };
        self.scoped(|this| {
            let mut block: Block = before.iter().map(|stmt| this.statement(stmt)).collect();
            let kind = match &last.kind {
                chart::StmtKind::Block(inner) => StmtKind::Block(this.returning(inner)),
                chart::StmtKind::Expr(value) => match &value.kind {
                    chart::ExprKind::If { arms, otherwise } => {
                        this.branch(arms, otherwise, Self::returning)
                    }
                    chart::ExprKind::Match(matched) => {
                        this.match_statement(matched, Self::returning, last.span)
                    }
                    _ => this.bracketed(value).unwrap_or_else(|| match this.result {
                        None => StmtKind::Expr(this.discard(value)),
                        result => StmtKind::Return(Some(this.expect(value, result))),
                    }),
                },
                _ => this.statement(last).kind,
            };
            block.push(Stmt { kind, span: last.span });
            block
        })
    }

    /// A lone expression, such as a guard.
    pub fn answer(mut self, value: &'c chart::Expr, ty: Option<Type>) -> Body {
        let value = self.expect(value, ty);
        self.only(value)
    }

    pub fn delay(mut self, time: &'c chart::Time) -> Delay {
        let amount = self.time(time).amount;
        Delay { amount: self.only(amount), unit: time.unit }
    }

    pub fn stand_in_body(mut self, span: Span) -> Body {
        let value = self.stand_in(span);
        self.only(value)
    }

    fn only(self, value: Expr) -> Body {
        let stmt = Stmt { span: value.span, kind: StmtKind::Return(Some(value)) };
        Body { locals: self.fields(), block: vec![stmt] }
    }

    pub fn type_of(mut self, value: &'c chart::Expr) -> Option<Type> {
        Some(self.value(value, Hint::Any)?.expr.ty)
    }

    pub fn declared_type(&mut self, written: &chart::Variable) -> Option<Type> {
        let Some(ty) = &written.ty else {
            let message = format!("`{}` has neither a type nor a value", written.name.text);
            return self.report.refuse(
                "E0110",
                written.name.span,
                message,
                "add `= value` or `: type`",
            );
        };
        self.scope.ty(ty, self.module, self.report)
    }

    /// `written` gives the value. Unless it is the variable's first declaration, that gave the type.
    pub fn initial_value(mut self, written: &'c chart::Variable, ty: Option<Type>) -> Body {
        let (span, is_typed) =
            (written.name.span, written.ty.is_some() || written.modifier.is_some());
        let value = match (&written.value, ty) {
            (Some(value), _) if is_typed => return self.answer(value, ty),
            (Some(value), _) => self.any_value(value),
            (None, Some(ty)) => {
                Operand::new(ExprKind::Constant(self.module.zero(ty)), ty, span).expr
            }
            (None, None) => self.stand_in(span),
        };
        self.only(value)
    }

    /// What a template's parameter holds until its state is entered. A constant argument is given at
    /// once, so that it is there when a patch adds the parameter to a state that is active.
    pub fn early_argument(
        mut self,
        argument: Option<&'c chart::Expr>,
        ty: Option<Type>,
        span: Span,
    ) -> Body {
        let report = std::mem::take(self.report);
        let word = argument.and_then(|argument| constant_of(&self.expect(argument, ty)));
        *self.report = report;
        let ty = ty.unwrap_or(Type::Nothing);
        let kind = ExprKind::Constant(word.unwrap_or_else(|| self.module.zero(ty)));
        self.locals.clear();
        self.only(Expr { kind, ty, span })
    }

    /// The value of a `const`, or the default of a `shared`.
    pub fn constant(mut self, written: &'c chart::Variable) -> Option<Constant> {
        let failures = self.report.failures();
        let operand = match (&written.ty, &written.value) {
            (None, Some(value)) => self.value(value, Hint::Any),
            (Some(_), Some(value)) => {
                let ty = self.declared_type(written);
                Some(self.expect(value, ty).into())
            }
            (_, None) => {
                let ty = self.declared_type(written)?;
                return Some(Constant { word: self.module.zero(ty), ty, truncated: false });
            }
        };
        let Some(Operand { expr, truncated, .. }) = operand else {
            self.report.fail_quietly();
            return None;
        };
        self.report.typed(written.name.span, Some(expr.ty));
        let word = self.folded(&expr, failures)?;
        Some(Constant { word, ty: expr.ty, truncated })
    }

    /// Such as the default of a field.
    pub fn constant_of_type(&mut self, written: &'c chart::Expr, ty: Option<Type>) -> Option<Word> {
        let failures = self.report.failures();
        let value = self.expect(written, ty);
        self.folded(&value, failures)
    }

    #[cfg(feature = "lang")]
    pub fn constant_value(&mut self, written: &'c chart::Expr) -> Option<Word> {
        let failures = self.report.failures();
        let operand = self.value(written, Hint::Any)?;
        self.folded(&operand.expr, failures)
    }

    #[cfg(feature = "lang")]
    pub fn constant_payload(&mut self, written: &'c chart::Message) -> Option<Vec<Word>> {
        let failures = self.report.failures();
        let message = self.message(written)?;
        message.arguments.iter().map(|argument| self.folded(argument, failures)).collect()
    }

    /// The value of an expression that must be constant. `failures` is the count from before it
    /// was checked: a faulty one is not blamed again.
    pub(super) fn folded(&mut self, expr: &Expr, failures: usize) -> Option<Word> {
        if self.report.failures() > failures {
            return None;
        }
        constant_of(expr).or_else(|| {
            let help = "use only literals, constants, operators and built-in maths";
            self.report.refuse("E0300", expr.span, "this value must be a constant", help)
        })
    }
}
