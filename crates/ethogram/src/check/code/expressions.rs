//! Expressions. Whatever has only constants in it is folded.

use std::sync::Arc;

use super::{Coder, Hint, Operand, constant_of, intern};
use crate::chart::{self, ExprKind as Written, TextPart};
use crate::source::Span;
use crate::typed::{Block, Expr, ExprKind};
use crate::value::{Type, Word};

impl<'c> Coder<'_, 'c> {
    /// Its type may be nothing. Deep expressions recurse through here, so each form is handled in
    /// a function of its own, which keeps this frame small.
    pub(super) fn expression(&mut self, written: &'c chart::Expr, hint: Hint) -> Option<Operand> {
        let span = written.span;
        match &written.kind {
            Written::Literal(word) => Some(Operand::literal(*word, span)),
            Written::Text(parts) => self.text(parts, hint, span),
            Written::List(items) => self.list(items, hint, span),
            Written::Map(entries) => self.map(entries, hint, span),
            Written::Record { record, fields } => self.record(record, fields, hint, span),
            Written::Method(call) => self.method(call, span),
            Written::Match(matched) => self.match_value(matched, hint, span),
            Written::Called(calls) => self.called(calls, span),
            Written::Name(name) => self.name(name, hint),
            Written::Member(owner, member) => self.member(owner, member, span),
            Written::Index(of, key) => self.item(of, key, span),
            Written::Unary(operator, operand) => self.unary(*operator, operand, span),
            Written::Chain(first, rest) => self.chain(first, rest, span),
            Written::Call(callee, arguments) => self.call(callee, arguments, span),
            Written::Await(callee, arguments) => self.awaited(callee, arguments, span),
            Written::If { arms, otherwise } => self.choice(arms, otherwise.as_ref(), hint, span),
            Written::In { agent: None, state } => self.in_state(state, span),
            Written::In { agent: Some(agent), state } => self.agent_in_state(agent, state, span),
            Written::Spawn { machine, arguments } => self.spawn(machine, arguments, span),
            Written::Invalid => {
                self.report.fail_quietly();
                None
            }
        }
    }

    pub(super) fn value(&mut self, written: &'c chart::Expr, hint: Hint) -> Option<Operand> {
        match self.expression(written, hint) {
            Some(operand) if operand.expr.ty == Type::Nothing => self.no_value(written.span),
            operand => {
                self.report.typed(written.span, operand.as_ref().map(|it| it.expr.ty));
                operand
            }
        }
    }

    fn no_value(&mut self, span: Span) -> Option<Operand> {
        let help = "give it a result with `-> type`, or make it a statement of its own";
        self.report.refuse("E0203", span, "this call gives no value", help)
    }

    /// Checks each, even after one has failed.
    pub(super) fn values(
        &mut self,
        written: impl IntoIterator<Item = &'c chart::Expr>,
    ) -> Option<Vec<Operand>> {
        let (mut operands, mut hint) = (Vec::new(), Hint::Any);
        for each in written {
            let operand = self.value(each, hint);
            hint = operand.as_ref().map(|operand| operand.expr.ty).into();
            operands.push(operand);
        }
        operands.into_iter().collect()
    }

    fn text(&mut self, written: &'c [TextPart], hint: Hint, span: Span) -> Option<Operand> {
        // A builder holds a variant as the host does, by its name.
        if let ([TextPart::Literal(text)], Hint::Type(Type::Enum(_)), None) =
            (written, hint, self.scope.sources.excerpt(span))
        {
            return self.name(&chart::Name { text: text.clone(), span }, hint);
        }
        let kind = match written {
            [] => self.literal_text(&"".into(), span).kind,
            [TextPart::Literal(text)] => self.literal_text(text, span).kind,
            _ => ExprKind::Format(
                written
                    .iter()
                    .map(|part| match part {
                        TextPart::Literal(text) => self.literal_text(text, span),
                        TextPart::Value(value) => self.any_value(value),
                    })
                    .collect(),
            ),
        };
        Some(Operand::new(kind, Type::Text, span))
    }

    fn literal_text(&mut self, text: &Arc<str>, span: Span) -> Expr {
        Operand::of(Word::Text(intern(self.module, text)), span).expr
    }

    fn in_state(&mut self, state: &chart::Name, span: Span) -> Option<Operand> {
        let (skeleton, from) = self.skeleton(state)?;
        let state = skeleton.state(from, state, self.report)?;
        Some(Operand::new(ExprKind::In(state), Type::Bool, span))
    }

    /// An `if` that is used as a value.
    fn choice(
        &mut self,
        arms: &'c [(chart::Expr, chart::Block)],
        otherwise: Option<&'c chart::Block>,
        hint: Hint,
        span: Span,
    ) -> Option<Operand> {
        let conditions: Vec<_> =
            arms.iter().map(|arm| self.expect(&arm.0, Some(Type::Bool))).collect();
        let (blocks, values) =
            self.valued_blocks(arms.iter().map(|arm| &arm.1).chain(otherwise), hint, span)?;
        if otherwise.is_none() {
            return self.report.refuse(
                "E0203",
                span,
                "this `if` has no value when it is false",
                "add an `else`",
            );
        }
        self.join(conditions, blocks, values, span)
    }

    /// Checks each, even after one has failed.
    pub(super) fn valued_blocks(
        &mut self,
        written: impl IntoIterator<Item = &'c chart::Block>,
        mut hint: Hint,
        span: Span,
    ) -> Option<(Vec<Block>, Vec<Operand>)> {
        let (mut blocks, mut values) = (Vec::new(), Vec::new());
        for block in written {
            let (block, value) = self.scoped(|this| this.valued_block(block, hint, span));
            if let Hint::Any = hint {
                hint = value.as_ref().map(|value| value.expr.ty).into();
            }
            blocks.push(block);
            values.push(value);
        }
        Some((blocks, values.into_iter().collect::<Option<_>>()?))
    }

    /// There is one more block than there are conditions.
    pub(super) fn join(
        &mut self,
        conditions: Vec<Expr>,
        blocks: Vec<Block>,
        values: Vec<Operand>,
        span: Span,
    ) -> Option<Operand> {
        let truncated = values.iter().any(|value| value.truncated);
        let mut branches: Vec<_> = blocks.into_iter().zip(self.unify(values)?).collect();
        let is_constant = conditions.iter().all(|condition| constant_of(condition).is_some())
            && branches
                .iter()
                .all(|(block, value)| block.is_empty() && constant_of(value).is_some());
        if is_constant {
            let holds = |condition| constant_of(condition) == Some(Word::Bool(true));
            let taken = conditions.iter().position(holds).unwrap_or(conditions.len());
            let expr = Expr { span, ..branches.swap_remove(taken).1 };
            return Some(Operand { truncated: truncated && expr.ty == Type::Int, ..expr.into() });
        }
        let otherwise = Box::new(branches.pop()?);
        let arms =
            conditions.into_iter().zip(branches).map(|(test, (block, value))| (test, block, value));
        let (ty, kind) = (otherwise.1.ty, ExprKind::If { arms: arms.collect(), otherwise });
        Some(Operand { truncated: truncated && ty == Type::Int, ..Operand::new(kind, ty, span) })
    }

    fn valued_block(
        &mut self,
        block: &'c chart::Block,
        hint: Hint,
        span: Span,
    ) -> (Block, Option<Operand>) {
        if let Some((chart::Stmt { kind: chart::StmtKind::Expr(value), .. }, before)) =
            block.split_last()
        {
            return (
                before.iter().map(|stmt| self.statement(stmt)).collect(),
                self.value(value, hint),
            );
        }
        let last = block.last();
        if !last.is_some_and(|last| matches!(last.kind, chart::StmtKind::Invalid)) {
            let (span, help) =
                (last.map_or(span, |last| last.span), "end each branch in an expression");
            self.report.error("E0203", span, "this branch gives no value", help);
        }
        (self.block(block), None)
    }
}
