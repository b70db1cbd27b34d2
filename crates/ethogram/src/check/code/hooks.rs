//! Joins a state's hooks of one kind, which may come from a template, a base and an heir.

use super::{Coder, Local, Operand};
use crate::chart::{self, HookKind, Passing};
use crate::check::written::{self, Node};
use crate::source::Span;
use crate::typed::{Block, Body, Expr, ExprKind, Place, Stmt, StmtKind};
use crate::value::{Type, Word};

/// One author's part of a hook, if another's follows it. A `return` must end only that part. So the
/// part is a loop that runs once, and `return` sets a flag and breaks out of each loop in turn.
#[derive(Clone, Copy)]
pub(super) struct Part {
    flag: u32,
    /// How many there have been.
    pub returns: usize,
}

fn returns(hook: &chart::Hook) -> Option<Span> {
    written::find(Node::Block(&hook.body), |node, _| match node {
        Node::Stmt(&chart::Stmt { kind: chart::StmtKind::Return(_), span }) => Some(span),
        _ => None,
    })
}

impl<'c> Coder<'_, 'c> {
    pub fn hook(mut self, kind: HookKind) -> Option<Body> {
        let (skeleton, state) = self.within?;
        self.is_entering = kind == HookKind::Enter;
        let mut block = if self.is_entering { self.pass_arguments() } else { Vec::new() };
        let mut hooks =
            Vec::from_iter(skeleton.at(state).written.hooks.iter().filter(|it| it.kind == kind));
        if hooks.is_empty() && block.is_empty() {
            return None;
        }
        hooks.retain(|hook| !hook.body.is_empty());
        let author = |hook: &chart::Hook| skeleton.author(state, hook.body[0].span);
        let mut parts = hooks.chunk_by(|one, other| author(one) == author(other)).peekable();
        while let Some(part) = parts.next() {
            let code =
                |this: &mut Self| Vec::from_iter(part.iter().flat_map(|it| this.block(&it.body)));
            match parts.peek().and_then(|_| part.iter().copied().find_map(returns)) {
                Some(span) => block.extend(self.part(code, span)),
                None => block.extend(code(&mut self)),
            }
        }
        Some(Body { block, locals: self.fields() })
    }

    /// Gives each plain parameter of the state's template its value.
    fn pass_arguments(&mut self) -> Block {
        let Some((skeleton, state)) = self.within else { return Vec::new() };
        let at = skeleton.at(state);
        let (Some(written), Some(uses)) = (&at.written.uses, &at.uses) else { return Vec::new() };
        let parameters = uses.template.parameters.iter().filter(|it| it.0 == Passing::Value);
        let assignments = parameters.filter_map(|(_, parameter)| {
            let variable = at.variables.get(&parameter.name.text)?;
            let argument = written.argument(parameter).or(parameter.value.as_ref())?;
            self.passing = Some(variable).filter(|_| written.argument(parameter).is_none());
            let value = self.expect(argument, skeleton.variables[variable as usize].ty);
            self.passing = None;
            let kind =
                StmtKind::Assign { place: Place::Variable(variable), component: None, value };
            Some(Stmt { kind, span: argument.span })
        });
        assignments.collect()
    }

    fn part(&mut self, code: impl FnOnce(&mut Self) -> Block, span: Span) -> Block {
        let flag = self.hidden_local("return", Type::Bool);
        self.part = Some(Part { flag, returns: 0 });
        let body = code(self);
        self.part = None;
        let constant = |word| Operand::of(word, span).expr;
        let statements = [
            StmtKind::Let(flag, constant(Word::Bool(false))),
            StmtKind::Repeat(constant(Word::Int(1)), body),
        ];
        statements.map(|kind| Stmt { kind, span }).into()
    }

    /// A local that no name leads to.
    pub(super) fn hidden_local(&mut self, name: &str, ty: Type) -> u32 {
        self.locals.push(Local { name: name.into(), ty: Some(ty), fixed: None, machine: None });
        self.locals.len() as u32 - 1
    }

    pub(super) fn bare_return(&mut self, span: Span) -> StmtKind {
        let Some(part) = &mut self.part else { return StmtKind::Return(None) };
        part.returns += 1;
        let value = Operand::of(Word::Bool(true), span).expr;
        let set = StmtKind::Assign { place: Place::Local(part.flag), component: None, value };
        StmtKind::Block([set, StmtKind::Break].map(|kind| Stmt { kind, span }).into())
    }

    /// Passes on a `return` from inside a loop. `before` is the part as it was before that loop.
    pub(super) fn after_loop(&self, before: Option<Part>, kind: StmtKind, span: Span) -> StmtKind {
        let Some((_, part)) = before.zip(self.part).filter(|(old, new)| old.returns < new.returns)
        else {
            return kind;
        };
        let flag = Expr { kind: ExprKind::Read(Place::Local(part.flag)), ty: Type::Bool, span };
        let arms = vec![(flag, vec![Stmt { kind: StmtKind::Break, span }])];
        let leave = StmtKind::If { arms, otherwise: Vec::new() };
        StmtKind::Block([kind, leave].map(|kind| Stmt { kind, span }).into())
    }
}
