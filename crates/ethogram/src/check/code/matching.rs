//! `match`, which becomes a chain of `if`s on a hidden local.

use std::collections::HashSet;

use super::{Coder, Hint, Operand, constant_of};
use crate::chart::{self, Match};
use crate::check::report::shorten;
use crate::source::Span;
use crate::typed::{Block, Expr, ExprKind, Place, Stmt, StmtKind};
use crate::value::{BinaryOp, Type, Word};

struct Chain<'c> {
    /// Evaluates the subject, unless that is a constant.
    before: Block,
    /// One for each block but the last, which is taken when none holds. There are none after a mistake.
    conditions: Option<Vec<Expr>>,
    blocks: Vec<&'c chart::Block>,
}

impl<'c> Coder<'_, 'c> {
    /// `body` checks each of its blocks.
    pub(super) fn match_statement(
        &mut self,
        written: &'c Match,
        body: fn(&mut Self, &'c chart::Block) -> Block,
        span: Span,
    ) -> StmtKind {
        let Chain { mut before, conditions, blocks } = self.match_chain(written);
        let mut blocks = Vec::from_iter(blocks.into_iter().map(|it| body(self, it)));
        let otherwise = blocks.pop().unwrap_or_default();
        let conditions =
            conditions.unwrap_or_else(|| blocks.iter().map(|_| self.stand_in(span)).collect());
        let kind = StmtKind::If { arms: conditions.into_iter().zip(blocks).collect(), otherwise };
        before.push(Stmt { kind, span });
        StmtKind::Block(before)
    }

    pub(super) fn match_value(
        &mut self,
        written: &'c Match,
        hint: Hint,
        span: Span,
    ) -> Option<Operand> {
        let Chain { before, conditions, blocks } = self.match_chain(written);
        let (blocks, values) = self.valued_blocks(blocks, hint, span)?;
        let chosen = self.join(conditions?, blocks, values, span)?;
        if before.is_empty() {
            return Some(chosen);
        }
        let Operand { expr, truncated, .. } = chosen;
        let (ty, kind) =
            (expr.ty, ExprKind::If { arms: Vec::new(), otherwise: Box::new((before, expr)) });
        Some(Operand { truncated, ..Operand::new(kind, ty, span) })
    }

    fn match_chain(&mut self, written: &'c Match) -> Chain<'c> {
        let blocks =
            Vec::from_iter(written.arms.iter().map(|arm| &arm.1).chain(&written.otherwise));
        let subject = self.subject(&written.subject);
        let cases = self.cases(written, subject.as_ref().map(|it| it.ty));
        let (Some(subject), Some(cases)) = (subject, cases) else {
            self.report.fail_quietly();
            return Chain { before: Vec::new(), conditions: None, blocks };
        };
        let (ty, span, tested) = (subject.ty, subject.span, &cases[..blocks.len() - 1]);
        if let Some(word) = constant_of(&subject) {
            let holds =
                |cases: &Vec<Word>| Operand::of(Word::Bool(cases.contains(&word)), span).expr;
            return Chain {
                before: Vec::new(),
                conditions: Some(tested.iter().map(holds).collect()),
                blocks,
            };
        }
        let local = self.hidden_local("#match", ty);
        let chain = |first, rest| Expr {
            kind: ExprKind::Chain(Box::new(first), rest),
            ty: Type::Bool,
            span,
        };
        let is = |&case: &Word| {
            let [read, case] = [ExprKind::Read(Place::Local(local)), ExprKind::Constant(case)]
                .map(|kind| Expr { kind, ty, span });
            chain(read, vec![(BinaryOp::Equal, case)])
        };
        let is_any = |cases: &Vec<Word>| match &cases[..] {
            [only] => is(only),
            _ => chain(is(&cases[0]), cases[1..].iter().map(|it| (BinaryOp::Or, is(it))).collect()),
        };
        let conditions = Some(tested.iter().map(is_any).collect());
        Chain {
            before: vec![Stmt { kind: StmtKind::Let(local, subject), span }],
            conditions,
            blocks,
        }
    }

    fn subject(&mut self, written: &'c chart::Expr) -> Option<Expr> {
        let subject = self.value(written, Hint::Any)?.expr;
        if matches!(subject.ty, Type::Enum(_) | Type::Int | Type::Text) {
            return Some(subject);
        }
        let message = format!(
            "`match` takes an enum, an `int` or a `text`, not `{}`",
            self.type_name(subject.ty)
        );
        self.report.refuse("E0200", subject.span, message, "use `if`")
    }

    /// Those of each arm, if they are sound and leave nothing out.
    fn cases(&mut self, written: &'c Match, ty: Option<Type>) -> Option<Vec<Vec<Word>>> {
        let (failures, mut seen) = (self.report.failures(), HashSet::new());
        let mut case = |written: &'c chart::Expr| {
            let word = self.constant_of_type(written, ty)?;
            seen.insert(word.bits()).then_some(word).or_else(|| {
                self.report.refuse(
                    "E0305",
                    written.span,
                    "an earlier arm has this case",
                    "remove one",
                )
            })
        };
        let cases = Vec::from_iter(
            written.arms.iter().map(|arm| arm.0.iter().filter_map(&mut case).collect()),
        );
        let help = match ty.filter(|_| self.report.failures() == failures)? {
            _ if written.otherwise.is_some() => return Some(cases),
            Type::Enum(id) => {
                let mut variants = self.module.enums[id.0 as usize].variants.iter();
                let Some(&missing) = variants.find(|it| !seen.contains(&it.0)) else {
                    return Some(cases);
                };
                format!(
                    "add an arm for `{}`, or `else => {{ }}`",
                    shorten(self.module.text(missing))
                )
            }
            _ => "add `else => { }`".into(),
        };
        self.report.refuse(
            "E0305",
            written.subject.span,
            "this `match` does not cover every case",
            help,
        )
    }
}
