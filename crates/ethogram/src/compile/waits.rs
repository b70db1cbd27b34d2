//! Code for labels, and for the statements that wait in them.

use super::emitter::{Emitter, Frame, LabelContext, Scope};
use crate::program::{
    Address, Command, Computation, Extent, Fork, Label, MEMO, Op, Register, Site, SiteKind, Source,
};
use crate::typed::{self, Block, Expr, RaceArm, StateIndex, Stmt, Time};
use crate::value::{Type, Word};

/// Where a branch of an `all` or a `race` ends.
struct End {
    instruction: Address,
    scope: Scope,
    step: u32,
}

impl<'a> Emitter<'a> {
    /// A state runs one label at a time, so they all share threads and locals from `start` on.
    /// Moves `end` past what the largest needs.
    pub fn labels(
        &mut self,
        state: StateIndex,
        labels: &'a [typed::Label],
        start: Extent,
        end: &mut Extent,
    ) -> Vec<Label> {
        let compile = |(label, written): (u32, &'a typed::Label)| {
            let (thread, next) = (start.threads, start.threads + 1);
            self.label = Some(LabelContext {
                state,
                label,
                thread,
                free_thread: next,
                threads_end: next,
                kept: 0,
                held: false,
                step: None,
                has_places: true,
            });
            (self.span, self.scope) = (written.span, Scope::default());
            self.body = Frame::new(&written.body);
            let (sites, steps) = (self.program.sites.len() as u32, self.program.steps.len() as u32);
            self.step(None, |this| {
                this.site(SiteKind::Start, this.here());
                this.statements(&written.body.block);
            });
            self.emit(Command::EndLabel);
            end.threads = end.threads.max(self.context().threads_end);
            end.locals = end.locals.max(start.locals + self.context().kept);
            self.label = None;
            self.initialisers();
            let (sites, steps) =
                (sites..self.program.sites.len() as u32, steps..self.program.steps.len() as u32);
            Label { name: written.name.clone(), rank: 0, sites, steps }
        };
        (0..).zip(labels).map(compile).collect()
    }

    pub fn context(&mut self) -> &mut LabelContext {
        self.label.as_mut().expect("waits are checked to be in a label")
    }

    pub fn site(&mut self, kind: SiteKind, resume: Address) -> u32 {
        let Scope { top, live } = self.scope;
        let context = self.context();
        context.kept = context.kept.max(top);
        let LabelContext { state, label, thread, held, step, .. } = *context;
        let (span, step) = (self.span, step.expect("a label's own block is a step"));
        self.keep_scope();
        let site = Site { kind, span, state, label, thread, resume, held, live, step };
        self.program.sites.push(site);
        self.program.sites.len() as u32 - 1
    }

    /// Waits at a new site, and goes on with the next instruction.
    fn wait(&mut self, kind: SiteKind) -> u32 {
        let site = self.site(kind, self.here() + 1);
        self.emit(Command::Wait(site));
        site
    }

    fn resume_here(&mut self, site: u32) {
        self.program.sites[site as usize].resume = self.here();
    }

    pub fn sleep(&mut self, time: &'a Time) {
        let amount = self.scoped(|this| this.operand(&time.amount));
        let site = self.site(SiteKind::Sleep, self.here() + 1);
        self.emit(Command::Sleep { site, amount, unit: time.unit });
    }

    pub fn wait_until(&mut self, condition: &'a Expr) {
        let met = self.jump_when(condition, true);
        let site = self.wait(SiteKind::Until { test: self.here() + 1 });
        let later = self.scoped(|this| this.operand(condition));
        self.emit(Op::Return(later));
        self.land(met);
        self.resume_here(site);
    }

    /// Leaves the names that it binds in scope. They are zero if the wait is cancelled.
    pub fn wait_for(&mut self, event: u32, locals: &[u32], guard: &'a Option<Expr>) {
        let first = self.scope.top;
        for (field, &local) in (0..).zip(locals) {
            let register = self.temporary();
            self.set(register, self.module.zero(self.body.locals[local as usize].ty));
            self.declare_from(local, register, Source::Field { event, field });
        }
        let site = self.wait(SiteKind::Event { event: self.event(event), test: self.here() + 1 });
        for field in 0..locals.len() as u32 {
            self.emit(Op::Compute { to: first + field, what: Computation::Payload(field) });
        }
        let holds = self.scoped(|this| match guard {
            Some(guard) => this.operand(guard),
            None => this.constant(Word::Bool(true)),
        });
        self.emit(Op::Return(holds));
        self.resume_here(site);
    }

    pub fn await_action(&mut self, index: u32, arguments: &'a [Expr], result: Register) {
        let declared = &self.module.externs[index as usize];
        let (names, ty) = (declared.parameters.iter().map(|it| &*it.name), declared.result);
        let arguments = self.named_arguments(names, arguments);
        self.set(result, self.module.zero(ty));
        self.keep("#result", result, ty, Source::Other);
        let memo = self.temporary();
        self.set(memo, Word::Nothing);
        self.keep(MEMO, memo, Type::Nothing, Source::Other);
        self.wait(SiteKind::Action { index, arguments, result, memo });
    }

    pub fn every_tick(&mut self, body: &'a Block) {
        let again = self.here();
        self.wait(SiteKind::EveryTick { body: again + 1 });
        self.without_places(|this| this.block(body));
        self.emit(Op::Jump(again));
    }

    pub fn hold(&mut self, body: &'a Block) {
        self.program.has.holds = true;
        let outer = std::mem::replace(&mut self.context().held, true);
        self.block(body);
        self.context().held = outer;
    }

    pub fn all(&mut self, statements: &'a Block) {
        if !statements.is_empty() {
            let (site, _) = self.fork(statements.iter(), SiteKind::All, Command::Join);
            self.resume_here(site);
        }
    }

    pub fn race(&mut self, arms: &'a [RaceArm]) {
        let waits = arms.iter().map(|arm| &arm.wait);
        let (site, ends) = self.fork(waits, SiteKind::Race, |site| Command::Win { site, body: 0 });
        let mut done = Vec::new();
        for (arm, end) in arms.iter().zip(ends) {
            self.land([end.instruction]);
            self.scope = end.scope;
            self.within(end.step, |this| this.block(&arm.body));
            done.push(self.jump());
        }
        self.land(done);
        self.resume_here(site);
    }

    /// Gives each branch threads and registers that none of the others touches.
    fn fork(
        &mut self,
        statements: impl Iterator<Item = &'a Stmt>,
        kind: fn(Fork) -> SiteKind,
        end: fn(u32) -> Command,
    ) -> (u32, Vec<End>) {
        let site = self.wait(SiteKind::Branch);
        let (outer, scope, mut high_water) = (*self.context(), self.scope, self.high_water);
        let (mut thread, mut top) = (outer.free_thread, scope.top);
        let (mut branches, mut ends) = (Vec::new(), Vec::new());
        for statement in statements {
            let context = self.context();
            (context.thread, context.free_thread, context.threads_end) =
                (thread, thread + 1, thread + 1);
            (self.scope, self.high_water) = (Scope { top, ..scope }, top);
            let start = self.step(None, |this| {
                let start = this.site(SiteKind::Branch, this.here());
                this.statement(statement);
                start
            });
            branches.push(start..self.program.sites.len() as u32);
            let step = self.program.site(start).step;
            ends.push(End { instruction: self.emit(end(site)), scope: self.scope, step });
            (thread, top) = (self.context().threads_end, self.high_water);
            high_water = high_water.max(top);
        }
        let context = self.context();
        *context = LabelContext {
            threads_end: outer.threads_end.max(thread),
            kept: context.kept,
            ..outer
        };
        (self.scope, self.high_water) = (scope, high_water);
        let fork = Fork { branches: branches.into(), threads: outer.free_thread..thread };
        self.program.sites[site as usize].kind = kind(fork);
        (site, ends)
    }
}
