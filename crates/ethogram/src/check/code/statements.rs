//! Statements.

use super::methods::is_change;
use super::{Coder, Hint, Setting, constant_of};
use crate::chart::{self, Callee, Name, StmtKind as Written, TimeUnit};
use crate::source::Span;
use crate::typed::{
    Block, ChooseArm, Destination, Expr, ExprKind, ROOT, RaceArm, Stmt, StmtKind, TestStmt,
};
use crate::value::{Type, Word};

impl<'c> Coder<'_, 'c> {
    pub(super) fn block(&mut self, block: &'c chart::Block) -> Block {
        self.scoped(|this| block.iter().map(|stmt| this.statement(stmt)).collect())
    }

    pub(super) fn statement(&mut self, written: &'c chart::Stmt) -> Stmt {
        let (span, part) = (written.span, self.part);
        let mut kind =
            self.compound(written).unwrap_or_else(|| StmtKind::Expr(self.stand_in(span)));
        if matches!(
            written.kind,
            Written::Loop(_)
                | Written::While(..)
                | Written::Repeat(..)
                | Written::For { .. }
                | Written::ForRange { .. }
        ) {
            kind = self.after_loop(part, kind, span);
        }
        Stmt { kind, span }
    }

    /// The statements that hold others. They are apart from the rest to keep recursion's frames small.
    fn compound(&mut self, written: &'c chart::Stmt) -> Option<StmtKind> {
        Some(match &written.kind {
            Written::Expr(chart::Expr {
                kind: chart::ExprKind::If { arms, otherwise }, ..
            }) => self.branch(arms, otherwise, Self::block),
            Written::Expr(chart::Expr { kind: chart::ExprKind::Match(matched), span }) => {
                self.match_statement(matched, Self::block, *span)
            }
            Written::Block(body) => StmtKind::Block(self.block(body)),
            Written::Loop(body) => StmtKind::Loop(self.block(body)),
            Written::While(condition, body) => {
                StmtKind::While(self.condition(condition), self.block(body))
            }
            Written::Repeat(times, body) => {
                StmtKind::Repeat(self.expect(times, Some(Type::Int)), self.block(body))
            }
            Written::For { names, items, body } => {
                self.scoped(|this| this.for_each(names, items, body))
            }
            Written::ForRange { name, ends, body } => {
                self.scoped(|this| this.for_range(name, ends, body))
            }
            &Written::Choose { ref arms, ref otherwise, is_best } => StmtKind::Choose {
                is_best,
                arms: arms.iter().map(|arm| self.choose_arm(arm, is_best)).collect(),
                otherwise: otherwise.as_ref().map(|body| self.block(body)),
            },
            Written::Race(arms) => self.race(arms, written.span)?,
            Written::All(branches) => StmtKind::All(
                branches.iter().map(|branch| self.scoped(|this| this.statement(branch))).collect(),
            ),
            Written::EveryTick(body) => StmtKind::EveryTick(self.block(body)),
            Written::Hold(body) => StmtKind::Hold(self.block(body)),
            _ => self.simple(written)?,
        })
    }

    fn simple(&mut self, written: &'c chart::Stmt) -> Option<StmtKind> {
        let span = written.span;
        Some(match &written.kind {
            Written::Let { name, ty, value } => self.let_statement(name, ty.as_ref(), value),
            Written::Assign { place, operator, value } => {
                self.assignment(place, *operator, value, span)?
            }
            Written::Expr(value) => match self.bracketed(value) {
                Some(statement) => statement,
                None => StmtKind::Expr(self.expression(value, Hint::Any)?.expr),
            },
            Written::Break => StmtKind::Break,
            Written::Continue => StmtKind::Continue,
            Written::Return(value) => self.return_statement(value.as_ref(), span)?,
            Written::Log(value) => self.log(value),
            Written::Goto(to) => StmtKind::Goto(self.destination(to)?),
            Written::Push(to) => StmtKind::Push(self.destination(to)?),
            Written::QueuePush(to) => StmtKind::QueuePush(self.destination(to)?),
            Written::Pop => StmtKind::Pop,
            Written::ClearStack => StmtKind::ClearStack,
            Written::Jump(label) => StmtKind::Jump(self.own_label(label)?),
            Written::CancelWaits => StmtKind::CancelWaits,
            Written::StopLabels => StmtKind::StopLabels,
            Written::Raise(message) => StmtKind::Raise(self.message(message)?),
            Written::Send { message, to, after } => {
                self.send(message, to.as_ref(), after.as_ref(), span)?
            }
            Written::Broadcast(message) => StmtKind::Broadcast(self.message(message)?),
            Written::Force { agent, machine, state } => self.force(agent, machine, state)?,
            Written::Despawn => StmtKind::Despawn,
            Written::Wait(time) => StmtKind::Wait(self.time(time)),
            Written::WaitUntil(condition) => StmtKind::WaitUntil(self.condition(condition)),
            Written::WaitFor { pattern, guard } => self.wait_for(pattern, guard.as_ref())?,
            Written::Advance(time) => StmtKind::Test(TestStmt::Advance(self.time(time))),
            Written::Expect(condition) => {
                StmtKind::Test(TestStmt::Expect(self.condition(condition)))
            }
            Written::Given { call, value } => StmtKind::Test(self.given(call, value)?),
            Written::Finish { action, value, agent } => {
                StmtKind::Test(self.finish(action, value.as_ref(), agent.as_deref())?)
            }
            Written::Cancel(event) => StmtKind::Cancel(self.scope.event(event, self.report)?),
            Written::Invalid => return None,
            Written::Block(_)
            | Written::Loop(_)
            | Written::While(..)
            | Written::Repeat(..)
            | Written::For { .. }
            | Written::ForRange { .. }
            | Written::Choose { .. }
            | Written::Race(_)
            | Written::All(_)
            | Written::EveryTick(_)
            | Written::Hold(_) => return self.compound(written),
        })
    }

    /// The statement that a call stands for: `list.add(item)`, or one such as `wait(t)` unless a
    /// function has that name.
    pub(super) fn bracketed(&mut self, written: &'c chart::Expr) -> Option<StmtKind> {
        if let chart::ExprKind::Method(call) = &written.kind
            && is_change(call)
        {
            return self
                .change(call, written.span)
                .or_else(|| Some(StmtKind::Expr(self.stand_in(written.span))));
        }
        let chart::ExprKind::Call(Callee::Named(name), arguments) = &written.kind else {
            return None;
        };
        let ([value], None) = (&arguments[..], self.callable(name)) else { return None };
        Some(match (&*name.text, self.setting) {
            ("log", _) => self.log(value),
            ("wait", _) => StmtKind::Wait(self.time_in(TimeUnit::Duration, value)),
            ("advance", Setting::Test) => {
                StmtKind::Test(TestStmt::Advance(self.time_in(TimeUnit::Duration, value)))
            }
            ("expect", Setting::Test) => StmtKind::Test(TestStmt::Expect(self.condition(value))),
            _ => return None,
        })
    }

    fn log(&mut self, value: &'c chart::Expr) -> StmtKind {
        StmtKind::Log(match self.any_value(value) {
            Expr { kind: ExprKind::Format(parts), .. } => parts,
            whole => vec![whole],
        })
    }

    fn condition(&mut self, written: &'c chart::Expr) -> Expr {
        self.expect(written, Some(Type::Bool))
    }

    /// An `if` as a statement. `body` checks each of its blocks.
    pub(super) fn branch(
        &mut self,
        arms: &'c [(chart::Expr, chart::Block)],
        otherwise: &'c Option<chart::Block>,
        body: fn(&mut Self, &'c chart::Block) -> Block,
    ) -> StmtKind {
        StmtKind::If {
            arms: arms
                .iter()
                .map(|(condition, block)| (self.condition(condition), body(self, block)))
                .collect(),
            otherwise: otherwise.as_ref().map(|block| body(self, block)).unwrap_or_default(),
        }
    }

    fn for_each(
        &mut self,
        names: &'c [Name],
        written: &'c chart::Expr,
        body: &'c chart::Block,
    ) -> StmtKind {
        let items = self.variants(written).or_else(|| self.list_or_map(written));
        let locals = self.entry_names(names, items.as_ref().map(|it| it.ty));
        match items {
            Some(items) => StmtKind::ForEach { locals, items, body: self.block(body) },
            None => StmtKind::Repeat(self.stand_in(written.span), self.block(body)),
        }
    }

    /// The list of an enum's variants, if that is what is named.
    fn variants(&mut self, written: &chart::Expr) -> Option<Expr> {
        let chart::ExprKind::Name(name) = &written.kind else { return None };
        let id = self
            .meaning(name)
            .is_none()
            .then(|| self.scope.enum_names.find(name, self.report))??;
        let variants = Vec::from_iter(
            self.module.enums[id.0 as usize].variants.iter().map(|&it| Word::Text(it)),
        );
        let ty = self.module.list_of(Type::Enum(id));
        Some(Expr {
            kind: ExprKind::Constant(self.module.constant(ty, &variants)),
            ty,
            span: name.span,
        })
    }

    fn for_range(
        &mut self,
        name: &'c Name,
        ends: &'c [chart::Expr; 2],
        body: &'c chart::Block,
    ) -> StmtKind {
        let [from, to] = ends.each_ref().map(|end| self.expect(end, Some(Type::Int)));
        let local = self.declare(name, Some(Type::Int), Some("a loop's variable"));
        StmtKind::ForRange { local, from, to, body: self.block(body) }
    }

    fn return_statement(&mut self, value: Option<&'c chart::Expr>, span: Span) -> Option<StmtKind> {
        match (value, self.result) {
            (Some(value), Some(Type::Nothing)) => {
                let help = "write a bare `return`; only a function with `-> type` gives a value";
                self.report.refuse("E0207", value.span, "this code has no result to return", help)
            }
            (Some(value), ty) => Some(StmtKind::Return(Some(self.expect(value, ty)))),
            (None, None | Some(Type::Nothing)) => Some(self.bare_return(span)),
            (None, Some(ty)) => {
                let help = format!("give a value of type `{}`", self.type_name(ty));
                self.report.refuse("E0207", span, "this `return` needs a value", help)
            }
        }
    }

    fn choose_arm(&mut self, arm: &'c chart::ChooseArm, is_best: bool) -> ChooseArm {
        ChooseArm {
            weight: self
                .weight(&arm.weight, is_best)
                .unwrap_or_else(|| self.stand_in(arm.weight.span)),
            guard: arm.guard.as_ref().map(|guard| self.condition(guard)),
            streak: arm.streak.as_ref().and_then(|limit| self.pick_limit("streak", limit)),
            drought: arm.drought.as_ref().and_then(|limit| self.pick_limit("drought", limit)),
            body: self.block(&arm.body),
        }
    }

    fn weight(&mut self, written: &'c chart::Expr, is_score: bool) -> Option<Expr> {
        let mut weight = self.value(written, Hint::Any)?;
        self.restore_fraction(&mut weight)?;
        let is_negative = match constant_of(&weight.expr) {
            Some(Word::Int(weight)) => weight < 0,
            Some(Word::Float(weight)) => weight < 0.0,
            _ => false,
        };
        if is_negative && !is_score {
            return self.report.refuse(
                "E0304",
                written.span,
                "a weight cannot be negative",
                "use 0 or more",
            );
        }
        if weight.expr.ty == Type::Int {
            Some(weight.expr)
        } else {
            self.convert(weight, Type::Float)
        }
    }

    fn pick_limit(&mut self, keyword: &str, written: &'c chart::Expr) -> Option<u32> {
        let failures = self.report.failures();
        let limit = self.expect(written, Some(Type::Int));
        let Word::Int(limit) = self.folded(&limit, failures)? else { return None };
        u32::try_from(limit).ok().filter(|&limit| limit > 0).or_else(|| {
            let message = format!("a `{keyword}` of {limit} is out of range");
            self.report.refuse("E0304", written.span, message, format!("use 1 to {}", u32::MAX))
        })
    }

    fn race(&mut self, arms: &'c [chart::RaceArm], span: Span) -> Option<StmtKind> {
        if arms.is_empty() {
            return self.report.refuse(
                "E0503",
                span,
                "a `race` has no arms",
                "add one: `wait 1s => { }`",
            );
        }
        let arm = |arm: &'c chart::RaceArm| {
            self.scoped(|this| RaceArm {
                wait: this.statement(&arm.wait),
                body: this.block(&arm.body),
            })
        };
        Some(StmtKind::Race(arms.iter().map(arm).collect()))
    }

    fn destination(&mut self, written: &chart::Destination) -> Option<Destination> {
        let (skeleton, from) = self.skeleton(&written.state)?;
        skeleton.destination(from, written, self.report)
    }

    fn own_label(&mut self, name: &Name) -> Option<u32> {
        match (self.setting, self.within) {
            (Setting::State { .. } | Setting::Initial { .. }, Some((skeleton, state))) => {
                skeleton.label(state, name, self.report)
            }
            _ => {
                let help = "labels belong to a state; `jump` from its own hooks, actions or labels";
                self.report.refuse("E0506", name.span, "a function or test cannot `jump`", help)
            }
        }
    }

    fn force(&mut self, agent: &'c chart::Expr, machine: &Name, state: &Name) -> Option<StmtKind> {
        let agent = self.expect(agent, Some(Type::Agent));
        self.scope.skeletons[self.scope.machine(machine, self.report)?].state(
            ROOT,
            state,
            self.report,
        )?;
        Some(StmtKind::Force { agent, machine: machine.text.clone(), state: state.text.clone() })
    }
}
