//! Unary operators, and chains of binary ones.

use super::conversion::serves_as_float;
use super::{Coder, Hint, Operand, constant_of};
use crate::chart;
use crate::source::Span;
use crate::typed::{Expr, ExprKind};
use crate::value::{BinaryOp, Holder, Trap, Type, UnaryOp, Word};

/// A chain as far as it has been read. While `rest` is empty, constants fold into `first`.
pub(super) struct Links {
    first: Operand,
    rest: Vec<(BinaryOp, Expr)>,
    ty: Type,
}

impl Links {
    pub fn new(first: Operand) -> Self {
        Self { ty: first.expr.ty, first, rest: Vec::new() }
    }

    pub fn finish(self, span: Span) -> Operand {
        if self.rest.is_empty() {
            return Operand { expr: Expr { span, ..self.first.expr }, ..self.first };
        }
        Operand::new(ExprKind::Chain(Box::new(self.first.expr), self.rest), self.ty, span)
    }

    fn serves_as_float(&self) -> bool {
        self.rest.is_empty() && serves_as_float(&self.first.expr)
    }
}

impl<'c> Coder<'_, 'c> {
    pub(super) fn unary(
        &mut self,
        operator: UnaryOp,
        written: &'c chart::Expr,
        span: Span,
    ) -> Option<Operand> {
        let Operand { expr, truncated, as_float } = self.value(written, Hint::Any)?;
        let Some(ty) = operator.result(expr.ty) else {
            let message =
                format!("`{}` does not take `{}`", operator.symbol(), self.type_name(expr.ty));
            let help = match operator {
                UnaryOp::Negate => "it takes a number, a duration or a vector".into(),
                UnaryOp::Not => self.remedy(expr.span, expr.ty, Type::Bool),
            };
            return self.report.refuse("E0201", span, message, help);
        };
        Some(match constant_of(&expr) {
            Some(word) => {
                let as_float =
                    as_float.filter(|_| operator == UnaryOp::Negate).map(|it| operator.apply(it));
                Operand { truncated, as_float, ..Operand::of(operator.apply(word), span) }
            }
            None => Operand::new(ExprKind::Unary(operator, Box::new(expr)), ty, span),
        })
    }

    pub(super) fn chain(
        &mut self,
        first: &'c chart::Expr,
        rest: &'c [(BinaryOp, chart::Expr)],
        span: Span,
    ) -> Option<Operand> {
        if let [(operator @ (BinaryOp::Equal | BinaryOp::NotEqual), second)] = rest
            && (self.is_bare_variant(first)
                || matches!(first.kind, chart::ExprKind::List(_) | chart::ExprKind::Map(_)))
        {
            return self.compare_from_the_right(first, *operator, second, span);
        }
        let mut links = self.value(first, Hint::Any).map(Links::new);
        for (operator, written) in rest {
            let right = self.value(written, links.as_ref().map(|links| links.ty).into());
            links = self.link(links, *operator, right);
        }
        links.map(|links| links.finish(span))
    }

    /// In `Calm == mood` and `[] == seen`, the right side tells the type of the left.
    fn compare_from_the_right(
        &mut self,
        left: &'c chart::Expr,
        operator: BinaryOp,
        right: &'c chart::Expr,
        span: Span,
    ) -> Option<Operand> {
        let right = self.value(right, Hint::Any);
        let left = self.value(left, right.as_ref().map(|right| right.expr.ty).into());
        Some(self.link(left.map(Links::new), operator, right)?.finish(span))
    }

    pub(super) fn link(
        &mut self,
        links: Option<Links>,
        operator: BinaryOp,
        right: Option<Operand>,
    ) -> Option<Links> {
        let (mut links, mut right) = (links?, right?);
        if links.ty == Type::Float && serves_as_float(&right.expr) {
            right = self.convert(right, Type::Float)?.into();
        } else if right.expr.ty == Type::Float && links.serves_as_float() {
            links = Links::new(self.convert(links.first, Type::Float)?.into());
        }
        let Some(ty) = operator.result(links.ty, right.expr.ty) else {
            return self.wrong_operands(&links, operator, &right.expr);
        };
        if matches!(ty, Type::Duration | Type::Vec2 | Type::Vec3) {
            self.restore_fraction(&mut right)?;
            if links.rest.is_empty() {
                self.restore_fraction(&mut links.first)?;
            }
        }
        let (true, Some(a), Some(b)) =
            (links.rest.is_empty(), constant_of(&links.first.expr), constant_of(&right.expr))
        else {
            links.rest.push((operator, right.expr));
            return Some(Links { ty, ..links });
        };
        let span = Span { end: right.expr.span.end, ..links.first.expr.span };
        if links.ty.is_collection() {
            let holds = self.module.are_equal(a, b) == (operator == BinaryOp::Equal);
            return Some(Links::new(Operand::of(Word::Bool(holds), span)));
        }
        let word = self.untrapped(operator.apply(a, b), span)?;
        let inexact =
            operator == BinaryOp::Divide && BinaryOp::Remainder.apply(a, b) != Ok(Word::Int(0));
        let truncated = ty == Type::Int && (inexact || links.first.truncated || right.truncated);
        let floats = links.first.as_float.zip(right.as_float);
        let as_float = floats
            .filter(|_| operator.result(Type::Float, Type::Float) == Some(Type::Float))
            .and_then(|(a, b)| operator.apply(a, b).ok());
        Some(Links::new(Operand { truncated, as_float, ..Operand::of(word, span) }))
    }

    pub(super) fn untrapped(&mut self, result: Result<Word, Trap>, span: Span) -> Option<Word> {
        let help = "this would fault every agent that ran it; change the constants";
        result.map_or_else(|trap| self.report.refuse("E0302", span, trap.to_string(), help), Some)
    }

    fn wrong_operands(&mut self, links: &Links, operator: BinaryOp, right: &Expr) -> Option<Links> {
        let span = Span { end: right.span.end, ..links.first.expr.span };
        let end = links.rest.last().map_or(links.first.expr.span.end, |link| link.1.span.end);
        let mend_left = |wanted| self.remedy(Span { end, ..span }, links.ty, wanted);
        let mend_right = |wanted| self.remedy(right.span, right.ty, wanted);
        let symbol = operator.symbol();
        let works_on = |ty| operator.result(ty, ty).is_some();
        let help = match (links.ty, right.ty) {
            (Type::Bool, _) if works_on(Type::Bool) => mend_right(Type::Bool),
            _ if matches!(operator, BinaryOp::And | BinaryOp::Or) => mend_left(Type::Bool),
            (Type::Int, wanted @ (Type::Float | Type::Duration))
            | (Type::Float, wanted @ Type::Duration)
                if works_on(wanted) =>
            {
                mend_left(wanted)
            }
            (wanted @ (Type::Float | Type::Duration), Type::Int)
            | (wanted @ Type::Duration, Type::Float)
                if works_on(wanted) =>
            {
                mend_right(wanted)
            }
            (Type::Text, _) | (_, Type::Text) if operator == BinaryOp::Add => {
                "join values inside a text: `\"{a}{b}\"`".into()
            }
            (Type::List(_), _) if operator == BinaryOp::Add => "use `add`: `list.add(item)`".into(),
            (a, b) if a != b => "give both sides the same type".into(),
            _ => "convert one side, or use another operator".into(),
        };
        let [a, b] = [links.ty, right.ty].map(|ty| self.type_name(ty));
        self.report.refuse("E0201", span, format!("`{symbol}` does not take `{a}` and `{b}`"), help)
    }
}
