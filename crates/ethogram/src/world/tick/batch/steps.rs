//! Runs the steps of one kernel.

use super::picks::{self, Picks};
use super::workspace::Workspace;
use super::{Share, Surroundings};
use crate::kernel::{
    Action, LINES_IN_A_BLOCK, Number, Resume, Scalar, Step, Strip, Strips, Uniform,
};
use crate::value::{Type, Word};

pub(super) struct Runner<'a, 's> {
    pub space: &'a mut Workspace,
    pub strips: Strips<'a>,
    pub around: Surroundings<'a>,
    pub share: &'a mut Share<'s>,
    /// How many positions the strips have, and whether they are those of packed agents.
    pub width: usize,
    pub packed: bool,
    /// The same as `Strip::ACTIVE`.
    pub active: Picks,
}

impl Runner<'_, '_> {
    pub fn run(mut self, steps: &[Step], mut laps: u32) {
        let mut next = 0;
        while let Some(step) = steps.get(next) {
            next += 1;
            let sweeps =
                matches!(step.action, Action::Sweep(_) | Action::Copy(_) | Action::HandOverIf(..));
            let woven = if sweeps { self.strips.blocks * LINES_IN_A_BLOCK } else { 0 };
            self.strips.ahead = self.space.ahead.fetch_some(woven);
            match step.action {
                Action::Sweep(sweep) | Action::Copy(sweep) => sweep.run(&self.strips, step),
                Action::HandOver(resume) => {
                    self.hand_over(picks::in_mask(self.strips.of::<bool>(step.inputs[0])), resume);
                }
                Action::HandOverIf(test, resume) => {
                    self.hand_over(Picks(test(&self.strips, step)), resume)
                }
                Action::Each(each) => each(&self.strips, step),
                Action::Interpret { what, ref parameters } => {
                    self.interpret(step, what, parameters)
                }
                Action::Item(list) => self.item(step, list),
                Action::Public(key, zero) => self.public(step, key, zero),
                Action::Random(ty) => self.random(step, ty),
                Action::Chance(ty) => self.chance(step, ty),
                Action::Read(fact) => self.read(fact, step.outputs[0]),
                Action::Splat(uniform) => {
                    let word = self.uniform(uniform);
                    self.strips.splat(&step.outputs, word);
                }
                Action::Skip(label) if self.is_for_no_one(step) => next = label as usize,
                Action::Repeat(label) if laps > 0 => (next, laps) = (label as usize, laps - 1),
                Action::Repeat(_) => {
                    self.chosen(step).for_each(|at| self.strips.set(Strip::STUCK, at, true));
                }
                Action::Undraw => self.chosen(step).for_each(|at| self.undraw(at)),
                Action::Skip(_) | Action::Label(_) => {}
            }
        }
    }

    /// Where in the window a position of the strips is.
    #[inline(always)]
    fn position(&self, at: usize) -> usize {
        if self.packed { self.space.packed[at].into() } else { at }
    }

    #[inline(always)]
    pub fn row(&self, at: usize) -> usize {
        self.space.row(self.position(at))
    }

    fn chosen(&self, step: &Step) -> Picks {
        step.mask
            .map_or(Picks::first(self.width), |mask| picks::in_mask(self.strips.of::<bool>(mask)))
    }

    fn is_for_no_one(&self, step: &Step) -> bool {
        let mask = step.mask.map(|mask| self.strips.of::<bool>(mask));
        mask.is_some_and(|mask| {
            !mask.iter().any(|block| bool::decode(block.iter().fold(0, |any, it| any | it.get())))
        })
    }

    fn uniform(&self, uniform: Uniform) -> Word {
        match uniform {
            Uniform::Constant(word) => word,
            Uniform::Shared(index) => self.around.rows.shared[index as usize],
            Uniform::Dt => Word::Float(self.around.clock.dt),
            Uniform::Observed => Word::Bool(self.around.common.observed),
        }
    }

    fn hand_over(&mut self, whom: Picks, resume: Resume) {
        let leaving = whom.and(self.active);
        if leaving.is_empty() {
            return;
        }
        self.active = self.active.without(leaving);
        let active = self.strips.of::<bool>(Strip::ACTIVE).as_flattened();
        leaving.for_each(|at| {
            let position = self.position(at);
            active[at].set(false.encode());
            self.space.staying.remove(position);
            self.space.resumes[position] = resume;
        });
    }

    fn interpret(&mut self, step: &Step, what: Scalar, parameters: &[Type]) {
        self.chosen(step).for_each(|at| {
            let (mut arguments, mut inputs) = ([Word::Nothing; 3], &step.inputs[..]);
            for (argument, &ty) in arguments.iter_mut().zip(parameters) {
                *argument = self.strips.word(ty, &mut inputs, at);
            }
            let result = match what {
                Scalar::Unary(operator) => Ok(operator.apply(arguments[0])),
                Scalar::Binary(operator) => operator.apply(arguments[0], arguments[1]),
                Scalar::Builtin(function) => Ok(function.apply(&arguments[..parameters.len()])),
            };
            match result {
                Ok(word) => self.strips.set_word(&step.outputs, at, word),
                Err(_) => self.strips.set(Strip::STUCK, at, true),
            }
        });
    }
}
