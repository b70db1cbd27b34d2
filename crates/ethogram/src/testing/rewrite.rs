//! Rewrites what only a test can say into calls to the bench, which any machine could make.

use std::mem::{replace, take};
use std::sync::Arc;

use super::probe::{Probe, Slot};
use crate::chart::ExternKind;
use crate::source::Span;
use crate::typed::{self, Body, Expr, ExprKind, Field, Place, Stmt, StmtKind, TestStmt};
use crate::value::{BinaryOp, Type, Word};

/// Code that needs an agent is left as it is: the checker lets no test reach it.
#[derive(Default)]
pub(super) struct Rewriter {
    /// Each call has an extern of its own, which knows its place and its type.
    pub calls: Vec<(typed::Extern, Probe)>,
    locals: Vec<Field>,
    /// Whether this is inside an `expect`, whose values are noted.
    noting: bool,
}

impl Rewriter {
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
            Block(body) | Loop(body) | For { body, .. } => self.block(body),
            While(head, body) | Repeat(head, body) => {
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
                place: place @ (Place::Shared(_) | Place::Member { .. }),
                component,
                value,
            } => {
                let (slot, mut arguments) = slot(place);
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
            Test(TestStmt::Given { function, mut arguments, value }) => {
                arguments.push(value);
                (Probe::Given(function), arguments)
            }
            Test(TestStmt::Finish { action, value }) => {
                (Probe::Finish(action), Vec::from_iter(value))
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

    fn named_value(&mut self, expr: &mut Expr, name: Option<Arc<str>>) {
        use ExprKind::*;
        match &mut expr.kind {
            Read(Place::Local(_)) => self.note(expr),
            Format(parts) => {
                for part in parts {
                    self.value(part);
                    if part.ty == Type::Agent {
                        self.wrap(part, Probe::NameOf, Type::Text);
                    }
                }
            }
            Component(inner, _) | Index { index: inner, .. } | Unary(_, inner) => self.value(inner),
            Builtin(_, arguments) | Call(_, arguments) => {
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
        let (probe, arguments) = match replace(&mut expr.kind, Constant(Word::Nothing)) {
            Read(place @ (Place::Shared(_) | Place::Member { .. })) => {
                let (slot, arguments) = slot(place);
                (Probe::Read(slot), arguments)
            }
            Now => (Probe::Now, Vec::new()),
            Alive(mut agent) => {
                self.value(&mut agent);
                (Probe::Alive, vec![*agent])
            }
            AgentIn { mut agent, machine, state } => {
                let noting = take(&mut self.noting);
                self.value(&mut agent);
                self.noting = noting;
                if noting {
                    self.wrap(&mut agent, Probe::NoteStates, Type::Agent);
                }
                (Probe::IsIn { machine, state }, vec![*agent])
            }
            Spawn { machine, arguments } => {
                let (variables, mut values): (_, Vec<_>) = arguments.into_iter().unzip();
                values.iter_mut().for_each(|value| self.value(value));
                (Probe::Spawn { machine, variables, name }, values)
            }
            other => return expr.kind = other,
        };
        let explains = matches!(probe, Probe::Read(_) | Probe::Now);
        *expr = self.call(probe, arguments, expr.ty, expr.span);
        if explains {
            self.note(expr);
        }
    }
}

/// With the agent that has it, which is always a local.
fn slot(place: Place) -> (Slot, Vec<Expr>) {
    match place {
        Place::Shared(shared) => (Slot::Shared(shared), Vec::new()),
        Place::Member { agent, machine, variable } => {
            (Slot::Variable { machine, variable }, vec![*agent])
        }
        Place::Local(_) | Place::Variable(_) => unreachable!("{place:?} is the code's own"),
    }
}
