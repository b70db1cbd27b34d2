//! What only a `test` can say: looking inside an agent, and playing the host's part.

use super::names::STATE_DATA;
use super::{Binding, Coder, Hint, Operand, Setting};
use crate::chart::{self, CallPattern, ExternKind, Name};
use crate::check::scope::Callable;
use crate::source::Span;
use crate::typed::{Calls, Expr, ExprKind, Place, ROOT, TIME_SCALE, TestStmt};
use crate::value::Type;

impl<'c> Coder<'_, 'c> {
    /// The machine of the agent that an expression gives, if a test can tell.
    pub(super) fn machine_of(&self, agent: &Expr) -> Option<u32> {
        match (self.setting, &agent.kind) {
            (Setting::Test, &ExprKind::Spawn { machine, .. }) => Some(machine),
            (Setting::Test, &ExprKind::Read(Place::Local(local))) => {
                self.locals[local as usize].machine
            }
            _ => None,
        }
    }

    /// Names were resolved against the local's machine, so no other kind of agent may get into it.
    pub(super) fn keeps_its_machine(&mut self, local: u32, value: &Expr) {
        let Some(held) = self.locals[local as usize].machine else { return };
        let is_a = |machine: u32| {
            machine == held
                || self.scope.skeletons[machine as usize].standing.bases.contains(&(held as usize))
        };
        if value.ty == Type::Agent && !self.machine_of(value).is_some_and(is_a) {
            let message = "this agent may be of another machine than the one that it replaces";
            self.report.error("E0602", value.span, message, "give it a `let` of its own");
        }
    }

    pub(super) fn unknown_agent(&mut self, span: Span) -> Option<Operand> {
        let help = "use a name from `let agent = spawn Machine()`";
        self.report.refuse("E0602", span, "the machine of this agent is not known", help)
    }

    pub(super) fn agent_in_state(
        &mut self,
        written: &'c chart::Expr,
        state: &Name,
        span: Span,
    ) -> Option<Operand> {
        let agent = self.value(written, Hint::Any)?;
        let agent = Box::new(self.convert(agent, Type::Agent)?);
        let Some(machine) = self.machine_of(&agent) else {
            return self.public_state(agent, state, span);
        };
        let state = self.scope.skeletons[machine as usize].state(ROOT, state, self.report)?;
        Some(Operand::new(ExprKind::AgentIn { agent, machine, state }, Type::Bool, span))
    }

    /// A local that holds an agent of a known machine, and that machine.
    fn held_agent(&mut self, written: &chart::Expr) -> Option<(u32, u32)> {
        let chart::ExprKind::Name(name) = &written.kind else { return None };
        let Binding::Local(local) = self.bindings.find(name, self.report)? else { return None };
        Some((local, self.locals[local as usize].machine?))
    }

    /// `agent.variable` or `agent.State.variable`. The outer `None` says that it is neither.
    pub(super) fn member_of_agent(
        &mut self,
        owner: &chart::Expr,
        member: &Name,
        span: Span,
    ) -> Option<Option<Operand>> {
        let (agent, state) = owner.split_path();
        let state = state.as_ref();
        let (agent, machine) = self.held_agent(agent)?;
        let skeleton = &self.scope.skeletons[machine as usize];
        let holder = state.map_or(Some(ROOT), |it| skeleton.state_names.get(&it.text))?;
        let variables = &skeleton.at(holder).variables;
        // In `agent.name.x`, a vector and a state may share the name.
        let namesake = state.and_then(|name| skeleton.at(ROOT).variables.get(&name.text));
        let Some(variable) = variables.find(member, self.report) else {
            if namesake.is_some() || (state.is_none() && &*member.text == TIME_SCALE) {
                return None;
            }
            if state.is_none() {
                self.report.offer(member, "state", skeleton.states_with_data());
            }
            let remedy = "write `agent.variable`, or for a state's data `agent.State.variable`";
            return Some(self.report.unknown("E0108", "variable", member, variables.all(), remedy));
        };
        if let Some(state) = state {
            let ty = namesake.and_then(|it| skeleton.variables[it as usize].ty);
            if let Some(other) = ty.and_then(|ty| self.what_member(ty, member)) {
                return Some(self.ambiguous(state, member, span, [STATE_DATA, other]));
            }
            skeleton.refer_to_state(ROOT, state, holder, self.report);
        }
        let kind = ExprKind::Read(Place::Member { agent, machine, variable });
        Some(skeleton.variables[variable as usize].ty.map(|ty| Operand::new(kind, ty, span)))
    }

    pub(super) fn given(
        &mut self,
        written: &'c CallPattern,
        value: &'c chart::Expr,
    ) -> Option<TestStmt> {
        let function = self.host_code(&written.function, ExternKind::Function)?;
        let value = self.host_answer(&written.function, function, value)?;
        Some(TestStmt::Given { calls: self.calls(function, written)?, value })
    }

    pub(super) fn called(&mut self, written: &'c CallPattern, span: Span) -> Option<Operand> {
        let kind = match self.callable(&written.function) {
            Some(Callable::Extern(index)) => self.extern_kind(index),
            _ => ExternKind::Function,
        };
        let function = self.host_code(&written.function, kind)?;
        Some(Operand::new(ExprKind::Called(self.calls(function, written)?), Type::Bool, span))
    }

    fn calls(&mut self, function: u32, written: &'c CallPattern) -> Option<Calls> {
        let (name, signature) = (&written.function, &self.scope.externs[function as usize]);
        if ![0, signature.types.len()].contains(&written.arguments.len()) {
            self.arguments(name, signature, &written.arguments, name.span)?;
        }
        let (mut positions, mut values) = (Vec::new(), Vec::new());
        for (at, (argument, &ty)) in written.arguments.iter().zip(&signature.types).enumerate() {
            if !matches!(&argument.kind, chart::ExprKind::Name(name) if &*name.text == "_") {
                positions.push(Some(at));
                values.push(self.expect(argument, ty));
            }
        }
        if let Some(agent) = &written.agent {
            positions.push(None);
            values.push(self.expect(agent, Some(Type::Agent)));
        }
        Some(Calls { function, positions, values })
    }

    pub(super) fn finish(
        &mut self,
        name: &Name,
        value: Option<&'c chart::Expr>,
        agent: Option<&'c chart::Expr>,
    ) -> Option<TestStmt> {
        let action = self.host_code(name, ExternKind::Action)?;
        let value = match value {
            Some(value) => Some(self.host_answer(name, action, value)?),
            None => None,
        };
        Some(TestStmt::Finish {
            action,
            value,
            agent: agent.map(|it| self.expect(it, Some(Type::Agent))),
        })
    }

    fn host_code(&mut self, name: &Name, kind: ExternKind) -> Option<u32> {
        let what = match kind {
            ExternKind::Function => "extern fn",
            ExternKind::Action => "extern action",
        };
        match self.resolve_callable(name) {
            Some(Callable::Extern(index)) if self.extern_kind(index) == kind => Some(index),
            Some(_) => {
                let help =
                    "`given` answers for an `extern fn`, and `finish` ends an `extern action`";
                self.report.refuse(
                    "E0209",
                    name.span,
                    format!("`{}` is not an `{what}`", name.text),
                    help,
                )
            }
            None => {
                self.report.unknown("E0104", what, name, self.scope.callables.all(), "declare it")
            }
        }
    }

    fn host_answer(&mut self, name: &Name, index: u32, value: &'c chart::Expr) -> Option<Expr> {
        let result = self.scope.externs[index as usize].result;
        if result == Some(Type::Nothing) {
            let message = format!("`{}` gives no value", name.text);
            return self.report.refuse(
                "E0203",
                value.span,
                message,
                "remove this, or declare a result with `-> type`",
            );
        }
        Some(self.expect(value, result))
    }
}
