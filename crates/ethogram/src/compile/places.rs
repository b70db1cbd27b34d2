//! What a label records so that a migration can put a thread back into it: its steps, the sites
//! between them, and where each local gets its value.

use std::sync::Arc;

use super::emitter::{Emitter, Scope};
use crate::check::Node;
use crate::program::{Local, Op, Register, SiteKind, Source, Step};
use crate::typed::{Expr, ExprKind, Module, NodeId, StmtKind};
use crate::value::Type;

/// The value of one of the program's locals, which is to be compiled a second time.
pub(super) struct Initialiser<'a> {
    local: u32,
    value: &'a Expr,
    /// The registers below this one hold what the value may read.
    top: Register,
}

impl<'a> Emitter<'a> {
    /// Compiles a step inside the present one. Outside a label there are none.
    pub fn step<T>(&mut self, node: Option<NodeId>, compile: impl FnOnce(&mut Self) -> T) -> T {
        let Some(label) = &self.label else { return compile(self) };
        self.program.steps.push(Step { parent: label.step, node });
        self.within(self.program.steps.len() as u32 - 1, compile)
    }

    /// Compiles more of an earlier step.
    pub fn within<T>(&mut self, step: u32, compile: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.context().step.replace(step);
        let result = compile(self);
        self.context().step = outer;
        result
    }

    /// Makes the next instruction one at which a migration can put a thread.
    pub fn place_here(&mut self, kind: SiteKind) {
        if self.label.is_some_and(|label| label.has_places) {
            self.site(kind, self.here());
        }
    }

    /// Compiles code that may run while registers are in use that no site knows of.
    pub fn without_places(&mut self, compile: impl FnOnce(&mut Self)) {
        let outer = self.label.as_mut().map(|label| std::mem::take(&mut label.has_places));
        compile(self);
        self.label.iter_mut().zip(outer).for_each(|(label, outer)| label.has_places = outer);
    }

    /// Notes that a register has its value now, and needs it after any wait in this scope.
    pub fn keep(
        &mut self,
        name: impl Into<Arc<str>>,
        register: Register,
        ty: Type,
        source: Source,
    ) {
        let Some(step) = self.label.and_then(|label| label.step) else { return };
        let previous = self.scope.live.replace(self.program.locals.len() as u32);
        let (name, initialiser, users) = (name.into(), None, Vec::new());
        let local = Local { name, register, ty, previous, step, source, initialiser, users };
        self.program.locals.push(local);
    }

    /// The same, for a register that holds the whole value of an expression.
    pub fn keep_value(&mut self, name: impl Into<Arc<str>>, register: Register, value: &'a Expr) {
        self.keep(name, register, value.ty, Source::Expression(value.id()));
        if let Some(local) = self.scope.live {
            self.body.initialisers.push(Initialiser { local, value, top: self.scope.top });
        }
    }

    /// Makes the register that was kept last the home of one of the body's locals.
    pub fn declare(&mut self, local: u32, register: Register) {
        self.body.registers[local as usize] = register;
        self.body.kept[local as usize] = self.scope.live.unwrap_or_default();
    }

    /// The same for a local that no expression gives its value.
    pub fn declare_from(&mut self, local: u32, register: Register, source: Source) {
        let field = &self.body.locals[local as usize];
        self.keep(field.name.clone(), register, field.ty, source);
        self.declare(local, register);
    }

    /// The register of one of the body's locals, which the present step uses.
    pub fn local(&mut self, local: u32) -> Register {
        if let Some(step) = self.label.and_then(|label| label.step) {
            self.program.locals[self.body.kept[local as usize] as usize].users.push(step);
        }
        self.body.registers[local as usize]
    }

    /// Notes that the locals in scope are live at a site.
    pub fn keep_scope(&mut self) {
        let mut next = self.scope.live;
        while let Some(local) = next.filter(|&local| self.kept.insert(local)) {
            next = self.program.locals[local as usize].previous;
        }
    }

    /// Compiles, as code of its own, the value of each local that the last label keeps.
    pub fn initialisers(&mut self) {
        let own = std::mem::take(&mut self.body);
        for frame in std::mem::take(&mut self.expanded).into_iter().chain([own]) {
            self.body = frame;
            for Initialiser { local, value, top } in std::mem::take(&mut self.body.initialisers) {
                if self.kept.contains(&local) && stands_alone(value, self.module) {
                    self.program.locals[local as usize].initialiser = Some(self.here());
                    (self.scope, self.span) = (Scope { top, live: None }, value.span);
                    let result = self.operand(value);
                    self.emit(Op::Return(result));
                }
            }
        }
    }
}

/// Whether an expression always comes to its value, with no wait and no jump out of it.
fn stands_alone(value: &Expr, module: &Module) -> bool {
    Node::Expr(value).tree().all(|node| match node {
        Node::Stmt(statement) => {
            use StmtKind::*;
            matches!(
                statement.kind,
                Let(..) | Assign { .. } | Change { .. } | Expr(_) | If { .. } | Log(_)
            )
        }
        Node::Expr(expression) => match expression.kind {
            ExprKind::Await(..) => false,
            ExprKind::Call(function, _) => !module.functions[function as usize].is_expanded(),
            _ => true,
        },
    })
}
