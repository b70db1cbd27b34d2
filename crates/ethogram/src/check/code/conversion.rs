//! Fits a value to the type that is wanted. The one silent conversion is of an `int` made of
//! literals to a `float`.

use super::{Coder, Hint, Operand};
use crate::chart::{self, TimeUnit};
use crate::check::report::shorten;
use crate::diagnostic::Help;
use crate::source::Span;
use crate::typed::{Expr, ExprKind, Time};
use crate::value::{Type, Word};

/// Whether it is an `int` constant, or an `if` or `random` that picks among such.
pub(super) fn serves_as_float(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Constant(word) => matches!(word, Word::Int(_)),
        ExprKind::Random(ends) => ends.iter().all(serves_as_float),
        ExprKind::If { arms, otherwise } => {
            arms.iter().map(|arm| &arm.2).chain([&otherwise.1]).all(serves_as_float)
        }
        _ => false,
    }
}

pub(super) fn fits(expr: &Expr, ty: Type) -> bool {
    expr.ty == ty || ty == Type::Float && serves_as_float(expr)
}

fn is_literal(code: &str) -> bool {
    code.starts_with(|first: char| first.is_ascii_digit()) && code.parse::<f64>().is_ok()
}

fn make_float(expr: &mut Expr) {
    expr.ty = Type::Float;
    match &mut expr.kind {
        ExprKind::Constant(word) => {
            if let Word::Int(int) = *word {
                *word = Word::Float(int as f32);
            }
        }
        ExprKind::Random(ends) => ends.iter_mut().for_each(make_float),
        ExprKind::If { arms, otherwise } => {
            arms.iter_mut().map(|arm| &mut arm.2).chain([&mut otherwise.1]).for_each(make_float);
        }
        _ => {}
    }
}

impl<'c> Coder<'_, 'c> {
    /// An expression of the given type, or a stand-in.
    pub(super) fn expect(&mut self, written: &'c chart::Expr, ty: Option<Type>) -> Expr {
        let value = self.value(written, ty.into());
        value
            .and_then(|value| self.convert(value, ty?))
            .unwrap_or_else(|| self.stand_in(written.span))
    }

    /// An expression of any type but nothing, or a stand-in.
    pub(super) fn any_value(&mut self, written: &'c chart::Expr) -> Expr {
        self.value(written, Hint::Any)
            .map_or_else(|| self.stand_in(written.span), |value| value.expr)
    }

    /// Looks for mistakes in an expression whose surroundings had one, and gives a stand-in.
    pub(super) fn discard(&mut self, written: &'c chart::Expr) -> Expr {
        self.expression(written, Hint::Lost);
        self.stand_in(written.span)
    }

    pub(super) fn convert(&mut self, mut operand: Operand, ty: Type) -> Option<Expr> {
        if !fits(&operand.expr, ty) {
            let help = self.conversion(&operand.expr, ty, "");
            return self.mismatch(&operand.expr, ty, help);
        }
        if operand.expr.ty != ty {
            self.restore_fraction(&mut operand)?;
            make_float(&mut operand.expr);
        }
        Some(operand.expr)
    }

    /// Makes `1 / 2` 0.5, in a place where that has a meaning.
    pub(super) fn restore_fraction(&mut self, operand: &mut Operand) -> Option<()> {
        if let Some(word) = operand.as_float.filter(|_| operand.truncated) {
            *operand = Operand::of(word, operand.expr.span);
        }
        self.keeps_its_fraction(operand)
    }

    /// Refuses an `int` that has lost a fraction, where its author may have wanted it.
    pub(super) fn keeps_its_fraction(&mut self, operand: &Operand) -> Option<()> {
        if !operand.truncated {
            return Some(());
        }
        let message = "this comes of dividing integers, which drops the fraction";
        let help = "divide floats, as in `1.0 / 2`, or wrap it in `int(..)` if that is meant";
        self.report.refuse("E0204", operand.expr.span, message, help)
    }

    /// Brings values to one type: that of the first, or `float` if `int`s are mixed with floats.
    pub(super) fn unify(&mut self, operands: Vec<Operand>) -> Option<Vec<Expr>> {
        let any_float = operands.iter().any(|operand| operand.expr.ty == Type::Float);
        let ty = match operands.first()?.expr.ty {
            Type::Int if any_float => Type::Float,
            first => first,
        };
        operands.into_iter().map(|operand| self.convert(operand, ty)).collect()
    }

    pub(super) fn time(&mut self, written: &'c chart::Time) -> Time {
        self.time_in(written.unit, &written.amount)
    }

    pub(super) fn time_in(&mut self, unit: TimeUnit, written: &'c chart::Expr) -> Time {
        let ty = if unit == TimeUnit::Ticks { Type::Int } else { Type::Duration };
        let amount = self.value(written, Hint::Any).and_then(|Operand { expr, .. }| {
            if expr.ty == ty {
                return Some(expr);
            }
            let ticks = match (expr.ty, self.spelling(expr.span)) {
                (Type::Int, "1") => " or `1 tick`".into(),
                (Type::Int, count) => format!(" or `{count} ticks`"),
                _ => String::new(),
            };
            let help = self.conversion(&expr, ty, &ticks);
            self.mismatch(&expr, ty, help)
        });
        Time { amount: amount.unwrap_or_else(|| self.stand_in(written.span)), unit }
    }

    fn mismatch(&mut self, found: &Expr, wanted: Type, help: Help) -> Option<Expr> {
        let [wanted, ty] = [wanted, found.ty].map(|ty| self.type_name(ty));
        self.report.refuse("E0200", found.span, format!("expected `{wanted}`, found `{ty}`"), help)
    }

    /// The [`remedy`](Self::remedy) and then `more`, with its code if there is no doubt of that.
    fn conversion(&self, found: &Expr, wanted: Type, more: &str) -> Help {
        let (span, code) = (found.span, self.spelling(found.span));
        let help = self.remedy(span, found.ty, wanted) + more;
        let function = match (found.ty, wanted) {
            (Type::Int | Type::Float, Type::Duration) if is_literal(code) => {
                return Help::replacing(help, format!("{code}s"));
            }
            (Type::Int | Type::Float, Type::Duration) => "seconds",
            (Type::Int | Type::Bool | Type::Duration, Type::Float) => "float",
            (Type::Float | Type::Bool, Type::Int) => "int",
            (Type::Agent, Type::Bool) => "alive",
            _ => return help.into(),
        };
        self.rewrite(span, help, |code| format!("{function}({code})"))
    }

    /// Help whose replacement is made from the code at `span`, if that is short enough to quote.
    pub(super) fn rewrite(&self, span: Span, help: String, new: impl Fn(&str) -> String) -> Help {
        match self.spelling(span) {
            ".." => help.into(),
            code => Help::replacing(help, new(code)),
        }
    }

    /// How to get from the expression at `span` to the type that is wanted.
    pub(super) fn remedy(&self, span: Span, found: Type, wanted: Type) -> String {
        let code = self.spelling(span);
        match (found, wanted) {
            (Type::Int | Type::Float, Type::Duration) if is_literal(code) => {
                format!("write `{code}s`")
            }
            (Type::Int | Type::Float, Type::Duration) => format!("write `seconds({code})`"),
            (Type::Duration, Type::Float) => format!("write `float({code})` for its seconds"),
            (Type::Int | Type::Bool, Type::Float) => format!("write `float({code})`"),
            (Type::Float | Type::Bool, Type::Int) => format!("write `int({code})`"),
            (Type::Int | Type::Float, Type::Bool) => format!("compare it: `{code} != 0`"),
            (Type::Agent, Type::Bool) => format!("write `alive({code})` or `{code} != none`"),
            (Type::List(_) | Type::Map(_), Type::Bool) => format!("write `len({code}) > 0`"),
            (_, Type::Text) => format!("put it in a text: `\"{{{code}}}\"`"),
            _ => format!("give a value of type `{}`", self.type_name(wanted)),
        }
    }

    /// The code as it was written, if that is short enough to quote.
    pub(super) fn spelling(&self, span: Span) -> &'c str {
        let excerpt = self.scope.sources.excerpt(span);
        excerpt.filter(|code| shorten(code) == *code && !code.contains('\n')).unwrap_or("..")
    }
}
