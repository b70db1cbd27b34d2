//! What can be worked out ahead for a machine with no parallel state.
//!
//! Its active states are always one leaf and that leaf's ancestors. So the leaf alone says which hooks
//! and guards a turn runs, and a target alone says which states a change ends in.

use super::{Address, Op, Operand, Origin, Owner, Part, Program, Trigger};
use crate::chart::StateKind;
use crate::kernel::Resume;
use crate::typed::{Module, ROOT, StateIndex};

/// With more than this, the lists of all the leaves could outgrow the machine.
const LONGEST: usize = 32;

/// One hook or guard of a turn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Duty {
    pub origin: Origin,
    pub kind: DutyKind,
    pub code: Address,
    /// If the code only calls a closure of the builder, its extern.
    pub closure: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum DutyKind {
    Update {
        entry: u32,
    },
    Guard {
        transition: u32,
    },
    /// A transition that always needs the whole decision, and ends the routine.
    Decide {
        transition: u32,
    },
}

impl Duty {
    /// Where the turn goes on, once this has given `holds` and something has come of it.
    #[inline]
    pub fn resume(&self, holds: bool) -> Resume {
        match self.kind {
            DutyKind::Update { entry } => Resume::Update(entry + 1),
            DutyKind::Guard { transition } => Resume::Guard { transition, holds: Some(holds) },
            DutyKind::Decide { transition } => Resume::Guard { transition, holds: None },
        }
    }
}

impl Program {
    /// Comes after the kernels.
    pub fn prepare_routines(&mut self, module: &Module) {
        self.has.regions = self.states.iter().any(|state| state.kind == StateKind::Parallel);
        if self.has.regions {
            return;
        }
        for index in (0..=StateIndex::MAX).take(self.states.len()) {
            let is_leaf = index == ROOT || self.state(index).children.is_empty();
            let routine = if is_leaf { self.routine(index, module) } else { None };
            let mut arrival = Vec::new();
            if !self.has.histories {
                arrival.resize(self.layout.frame.lanes as usize, ROOT);
                self.complete(&mut arrival, [index], &[]);
            }
            let state = &mut self.states[usize::from(index)];
            (state.routine, state.arrival) = (routine, arrival.into());
        }
        self.find_bare();

        let is_of_closures = |duties: &[Duty]| duties.iter().all(|duty| duty.closure.is_some());
        self.has.closure_routines = self.rate == 1 && self.batch.kernels.is_empty();
        for state in self.states.iter_mut().filter(|_| self.has.closure_routines) {
            // Only a leaf's own word counts, since its routine covers its ancestors.
            state.is_steady = state.routine.as_deref().is_some_and(is_of_closures);
        }
    }

    fn routine(&self, leaf: StateIndex, module: &Module) -> Option<Box<[Duty]>> {
        let outward = Vec::from_iter(self.path(leaf).chain([ROOT]));
        let states = outward.iter().map(|&index| self.state(index));
        let count =
            states.map(|it| it.when.len() + it.always.len() + usize::from(it.update.is_some()));
        if count.sum::<usize>() > LONGEST {
            return None;
        }
        let (inward, mut duties) = (Vec::from_iter(outward.iter().copied().rev()), Vec::new());
        for (index, part) in self.parts_of_a_turn(&inward, &outward) {
            let state = self.state(index);
            let kind = DutyKind::Update { entry: state.entry(index) as u32 };
            let update = state.update.filter(|_| part == Part::Update);
            duties.extend(update.map(|code| self.duty(index, kind, code, module)));
            duties.extend(
                self.guards(index, part).filter_map(|it| self.guard_duty(it, leaf, module)),
            );
        }
        Some(duties.into())
    }

    fn guard_duty(&self, index: u32, leaf: StateIndex, module: &Module) -> Option<Duty> {
        let transition = self.transition(index);
        let state = transition.source;
        let mut targets = transition.change.iter().flat_map(|change| &change.route().targets);
        match transition.guard.filter(|_| !matches!(transition.trigger, Trigger::Watch { .. })) {
            None => {
                let origin = Origin { owner: Owner::State(state), span: transition.span };
                let kind = DutyKind::Decide { transition: index };
                Some(Duty { origin, kind, code: 0, closure: None })
            }
            Some(_) if transition.idles_at_target && targets.all(|&it| self.contains(it, leaf)) => {
                None
            }
            Some(code) => {
                Some(self.duty(state, DutyKind::Guard { transition: index }, code, module))
            }
        }
    }

    fn duty(&self, state: StateIndex, kind: DutyKind, code: Address, module: &Module) -> Duty {
        let closure = match self.code[code as usize..] {
            [Op::Closure { index, arguments, .. }, Op::End, ..] => Some((index, arguments)),
            [Op::Extern { index, to, arguments }, Op::Return(Operand::Register(result)), ..]
                if to == result =>
            {
                Some((index, arguments))
            }
            _ => None,
        };
        let closure =
            closure.filter(|&(index, it)| it.count == 0 && module.externs[index as usize].closure);
        let origin = Origin { owner: Owner::State(state), span: self.spans[code as usize] };
        Duty { origin, kind, code, closure: closure.map(|(index, _)| index) }
    }
}
