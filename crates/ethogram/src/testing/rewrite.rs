//! Rewrites what only a test can say into calls to the bench, which any machine could make.

use std::mem::{replace, take};
use std::sync::Arc;

use super::probe::{Pattern, Probe, Slot};
use crate::chart::ExternKind;
use crate::program;
use crate::source::Span;
use crate::typed::{
    self, Body, Calls, Expr, ExprKind, Module, Place, Step, Stmt, StmtKind, TestStmt,
};
use crate::value::{BinaryOp, Type, Word};

/// Code that needs an agent is left as it is: the checker lets no test reach it.
pub(super) struct Rewriter<'a> {
    module: &'a Module,
    /// Each call has an extern of its own, which knows its place and its type.
    pub calls: Vec<(typed::Extern, Probe)>,
    locals: Vec<typed::Field>,
    /// Whether this is inside an `expect`, whose values are noted.
    noting: bool,
}

impl<'a> Rewriter<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self { module, calls: Vec::new(), locals: Vec::new(), noting: false }
    }

    fn call(&mut self, probe: Probe, arguments: Vec<Expr>, ty: Type, span: Span) -> Expr {
        let index = self.calls.len() as u32;
        let declared = typed::Extern {
            name: index.to_string().into(),
            was: Vec::new(),
            span,
            kind: ExternKind::Function,
            closure: false,
            parameters: Vec::new(),
            result: ty,
            used: true,
        };
        self.calls.push((declared, probe));
        Expr { kind: ExprKind::Extern(index, arguments), ty, span }
    }

    /// Passes the expression through a probe.
    fn wrap(&mut self, expr: &mut Expr, probe: Probe, ty: Type) {
        let inner = Expr { kind: replace(&mut expr.kind, ExprKind::Now), ..*expr };
        *expr = self.call(probe, vec![inner], ty, expr.span);
    }

    fn note(&mut self, expr: &mut Expr) {
        if self.noting {
            self.wrap(expr, Probe::Note { quoted: expr.ty == Type::Text }, expr.ty);
        }
    }

    pub fn body(&mut self, body: &mut Body) {
        self.locals.clone_from(&body.locals);
        self.block(&mut body.block);
    }

    fn block(&mut self, block: &mut [Stmt]) {
        let noting = take(&mut self.noting);
        block.iter_mut().for_each(|statement| self.statement(statement));
        self.noting = noting;
    }

    fn statement(&mut self, statement: &mut Stmt) {
        use StmtKind::*;
        match &mut statement.kind {
            Let(local, value) => {
                let name = self.locals[*local as usize].name.clone();
                self.named_value(value, Some(name));
            }
            Assign { place: Place::Local(_), value, .. } | Expr(value) | Return(Some(value)) => {
                self.value(value);
            }
            Change { path, arguments, .. } => {
                let keys = path
                    .iter_mut()
                    .filter_map(|it| if let Step::Item(key) = it { Some(key) } else { None });
                keys.chain(arguments).for_each(|value| self.value(value));
            }
            Block(body) | Loop(body) => self.block(body),
            ForRange { from, to, body, .. } => {
                [from, to].into_iter().for_each(|end| self.value(end));
                self.block(body);
            }
            Choose { arms, otherwise, .. } => {
                for arm in arms {
                    arm.guard
                        .iter_mut()
                        .chain([&mut arm.weight])
                        .for_each(|value| self.value(value));
                    self.block(&mut arm.body);
                }
                otherwise.iter_mut().for_each(|body| self.block(body));
            }
            While(head, body) | Repeat(head, body) | ForEach { items: head, body, .. } => {
                self.value(head);
                self.block(body);
            }
            If { arms, otherwise } => {
                for (condition, body) in arms {
                    self.value(condition);
                    self.block(body);
                }
                self.block(otherwise);
            }
            kind => *kind = self.command(replace(kind, Break), statement.span),
        }
    }

    fn command(&mut self, kind: StmtKind, span: Span) -> StmtKind {
        use StmtKind::*;
        let (probe, mut arguments) = match kind {
            Assign {
                place: place @ (Place::Shared(_) | Place::Member { .. } | Place::TimeScaleOf(_)),
                component,
                value,
            } => {
                let (slot, mut arguments) = slot(place, span);
                arguments.push(value);
                (Probe::Write { slot, component }, arguments)
            }
            Log(parts) => {
                let kind = ExprKind::Format(parts);
                (Probe::Log, vec![typed::Expr { kind, ty: Type::Text, span }])
            }
            Send { mut message, to: Some(receiver), after: None } => {
                message.arguments.push(receiver);
                (Probe::Send(message.event), message.arguments)
            }
            Broadcast(message) => (Probe::Broadcast(message.event), message.arguments),
            Force { agent, machine, state } => (Probe::Force { machine, state }, vec![agent]),
            Test(TestStmt::Advance(time)) => (Probe::Advance, vec![time.amount]),
            Test(TestStmt::Given { calls: Calls { function, positions, mut values }, value }) => {
                values.push(value);
                (Probe::Given(Pattern { function, positions }), values)
            }
            Test(TestStmt::Finish { action, value, agent }) => {
                let ty = self.module.externs[action as usize].result;
                let zero = typed::Expr { kind: ExprKind::Constant(self.module.zero(ty)), ty, span };
                (Probe::Finish(action), [value.unwrap_or(zero)].into_iter().chain(agent).collect())
            }
            Test(TestStmt::Expect(mut condition)) => {
                self.noting = true;
                self.value(&mut condition);
                self.noting = false;
                self.wrap(&mut condition, Probe::Expect, Type::Nothing);
                return Expr(condition);
            }
            other => return other,
        };
        arguments.iter_mut().for_each(|argument| self.value(argument));
        Expr(self.call(probe, arguments, Type::Nothing, span))
    }

    fn value(&mut self, expr: &mut Expr) {
        self.named_value(expr, None);
    }

    fn unnoted(&mut self, expr: &mut Expr) {
        let noting = take(&mut self.noting);
        self.value(expr);
        self.noting = noting;
    }

    fn named_value(&mut self, expr: &mut Expr, name: Option<Arc<str>>) {
        use ExprKind::*;
        match &mut expr.kind {
            Read(Place::Local(_)) => self.note(expr),
            Format(parts) => {
                for part in parts {
                    self.value(part);
                    if part.ty == Type::Agent || part.ty.is_collection() {
                        self.wrap(part, Probe::NameOf, Type::Text);
                    }
                }
            }
            Component(inner, _) | Field(inner, _) | Unary(_, inner) => self.value(inner),
            Item(parts) => parts.iter_mut().for_each(|part| self.value(part)),
            Over { items, value, .. } => {
                self.value(items);
                self.unnoted(value);
            }
            Builtin(_, arguments)
            | Call(_, arguments)
            | Collect(arguments)
            | Query(_, arguments) => {
                arguments.iter_mut().for_each(|argument| self.value(argument));
            }
            Chain(first, rest) => self.chain(first, rest),
            If { arms, otherwise } => {
                for (condition, block, value) in arms {
                    self.value(condition);
                    self.block(block);
                    self.value(value);
                }
                self.block(&mut otherwise.0);
                self.value(&mut otherwise.1);
            }
            _ => self.question(expr, name),
        }
    }

    fn chain(&mut self, first: &mut Expr, rest: &mut [(BinaryOp, Expr)]) {
        use BinaryOp::*;
        let compares =
            matches!(rest, [(Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual, _)]);
        for operand in std::iter::once(first).chain(rest.iter_mut().map(|(_, it)| it)) {
            self.value(operand);
            if compares {
                self.note(operand);
            }
        }
    }

    /// Rewrites an expression whose answer lies in the world under test.
    fn question(&mut self, expr: &mut Expr, name: Option<Arc<str>>) {
        use ExprKind::*;
        let is_variable = matches!(expr.kind, Public { .. });
        let (probe, arguments) = match replace(&mut expr.kind, Constant(Word::Nothing)) {
            Read(place @ (Place::Shared(_) | Place::Member { .. } | Place::TimeScaleOf(_))) => {
                let (slot, arguments) = slot(place, expr.span);
                (Probe::Read(slot), arguments)
            }
            Now => (Probe::Now, Vec::new()),
            Alive(mut agent) => {
                self.value(&mut agent);
                (Probe::Alive, vec![*agent])
            }
            AgentIn { mut agent, machine, state } => {
                self.unnoted(&mut agent);
                if self.noting {
                    self.wrap(&mut agent, Probe::NoteStates, Type::Agent);
                }
                (Probe::IsIn { machine, state }, vec![*agent])
            }
            Public { mut agent, name } | PublicState { mut agent, name } => {
                self.unnoted(&mut agent);
                let key = program::Public::key(self.module, &name, is_variable.then_some(expr.ty));
                (Probe::Public(key, self.module.zero(expr.ty)), vec![*agent])
            }
            Called(Calls { function, positions, mut values }) => {
                values.iter_mut().for_each(|value| self.value(value));
                (Probe::Called(Pattern { function, positions }), values)
            }
            Spawn { machine, arguments } => {
                let (variables, mut values): (_, Vec<_>) = arguments.into_iter().unzip();
                values.iter_mut().for_each(|value| self.value(value));
                (Probe::Spawn { machine, variables, name }, values)
            }
            other => return expr.kind = other,
        };
        let explains = matches!(probe, Probe::Read(_) | Probe::Public(..) | Probe::Now);
        *expr = self.call(probe, arguments, expr.ty, expr.span);
        if explains {
            self.note(expr);
        }
    }
}

/// With the agent that has it.
fn slot(place: Place, span: Span) -> (Slot, Vec<Expr>) {
    let held =
        |local| vec![Expr { kind: ExprKind::Read(Place::Local(local)), ty: Type::Agent, span }];
    match place {
        Place::Shared(shared) => (Slot::Shared(shared), Vec::new()),
        Place::Member { agent, machine, variable } => {
            (Slot::Variable { machine, variable }, held(agent))
        }
        Place::TimeScaleOf(agent) => (Slot::TimeScale, held(agent)),
        Place::Local(_) | Place::Variable(_) | Place::TimeScale => {
            unreachable!("{place:?} is the code's own")
        }
    }
}
