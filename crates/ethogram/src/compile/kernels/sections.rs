//! Kernels from hooks and guards, and the places at which they hand agents over.

use super::planner::{Planner, Section, Value};
use super::tidy;
use crate::kernel::{Action, BoolLogic, Fact, Kernel, Obstacle, Resume, Strip};
use crate::limits;
use crate::program::Part;
use crate::program::Trigger;
use crate::typed::{Body, StateIndex};
use crate::value::{Type, Word};

/// A statement and its expressions are at most this many instructions each. It keeps a kernel's loops
/// within what the interpreter would have run for free.
const INSTRUCTIONS_IN_A_NODE: usize = 3;

impl<'a> Planner<'a> {
    pub fn kernel(
        &mut self,
        state: StateIndex,
        parts: impl Iterator<Item = Part>,
    ) -> (Kernel, Vec<Obstacle>) {
        let layout = &self.program.layout;
        let columns = layout.narrow_columns + layout.wide_columns;
        (self.state, self.strips, self.labels) = (state, Strip::of_column(columns).index, 0);
        self.kernel.laps = u32::MAX;
        for part in parts {
            if let (Part::Update, Some(body)) =
                (part, &self.machine.states[usize::from(state)].update)
            {
                let entry = self.program.state(state).entry(state) as u32;
                self.section(Resume::Update(entry), |this| this.body(body, [], Type::Nothing));
            }
            self.program.guards(state, part).for_each(|transition| self.guard(transition));
        }
        let mut kernel = std::mem::take(&mut self.kernel);
        self.batch.strips = self.batch.strips.max(tidy::tidy(&mut kernel, columns, self.strips));
        (kernel, std::mem::take(&mut self.obstacles))
    }

    /// Compiles code that each agent runs whole or not at all: what one did before it got stuck is
    /// undone.
    fn section(&mut self, redo: Resume, compile: impl FnOnce(&mut Self) -> Value) -> Value {
        let start = self.kernel.steps.len();
        let value = compile(self);
        let Section { mut written, may_stick, draws_random, nodes, .. } =
            std::mem::take(&mut self.section);
        let laps = limits::FREE_WORK as usize / (INSTRUCTIONS_IN_A_NODE * (nodes + 1));
        self.kernel.laps = self.kernel.laps.min(laps.saturating_sub(1) as u32);
        self.batch.draws_random |= draws_random;
        let mut body = self.kernel.steps.split_off(start);
        if !may_stick {
            // No draw can be taken back, so none need be counted.
            body.retain(|step| step.outputs != [Strip::DRAWN]);
            self.kernel.steps.append(&mut body);
            return value;
        }

        let none = self.constant(Word::Bool(false));
        self.assign(&Value::of(Type::Bool, Strip::STUCK), &none, None);
        if draws_random {
            self.assign(&Value::of(Type::Bool, Strip::DRAWN), &none, None);
        }
        written.sort_unstable();
        written.dedup();
        let variables: Vec<_> = written.iter().map(|&variable| self.variable(variable)).collect();
        let before: Vec<_> = variables.iter().map(|variable| self.copy(variable)).collect();
        self.kernel.steps.extend(body);
        self.under(Strip::STUCK, |this| {
            for (variable, before) in variables.iter().zip(&before) {
                this.assign(variable, before, Some(Strip::STUCK));
            }
            if draws_random {
                this.emit(Action::Undraw, &[], &[], Some(Strip::STUCK));
            }
        });
        self.hand_over(Strip::STUCK, redo);
        value
    }

    fn hand_over(&mut self, whom: Strip, resume: Resume) {
        let whom =
            if whom.uniform { self.copy(&Value::of(Type::Bool, whom)).strips[0] } else { whom };
        self.emit(Action::HandOver(resume), &[whom], &[], None);
    }

    fn guard(&mut self, transition: u32) {
        let resume = |holds| Resume::Guard { transition, holds };
        let guard = self.transitions[transition as usize].guard.as_ref();
        let holds = self.section(resume(None), |this| this.condition(transition, guard)).strips[0];
        let Trigger::Watch { timer, .. } = self.program.transition(transition).trigger else {
            return self.hand_over(holds, resume(Some(true)));
        };
        let biding = self.fact(Type::Bool, Fact::IsBiding(timer)).strips[0];
        let ripening = self.logic(BoolLogic::AndNot, holds, biding);
        self.hand_over(ripening, resume(Some(true)));
        let off = self.fact(Type::Bool, Fact::IsOff(timer)).strips[0];
        let unchanged = self.logic(BoolLogic::Or, holds, off);
        let broken = self.logic(BoolLogic::AndNot, Strip::ACTIVE, unchanged);
        self.hand_over(broken, resume(Some(false)));
    }

    /// The guard of a `when` that idles at its target is false there, and is not evaluated.
    fn condition(&mut self, transition: u32, guard: Option<&'a Body>) -> Value {
        let Some(guard) = guard else { return self.constant(Word::Bool(true)) };
        let transition = self.program.transition(transition);
        let Some(change) = transition.change.as_ref().filter(|_| transition.idles_at_target) else {
            return self.body(guard, [], Type::Bool);
        };
        let mut idle = Strip::ACTIVE;
        for &target in &change.route().targets {
            let is_in = self.fact(Type::Bool, Fact::In(target)).strips[0];
            idle = self.logic(BoolLogic::And, idle, is_in);
        }
        let asking = self.logic(BoolLogic::AndNot, Strip::ACTIVE, idle);
        self.section.masks.push(asking);
        let holds = self.body(guard, [], Type::Bool).strips[0];
        Value::of(Type::Bool, self.logic(BoolLogic::And, asking, holds))
    }
}
