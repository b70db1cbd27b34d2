//! The state of the kernel compiler, and the steps that the rest of it is written in.
//!
//! Each result gets a strip of its own here. `tidy` makes do with few of them afterwards.

use smallvec::SmallVec;

use crate::kernel::{
    Action, Batch, BoolLogic, Fact, Kernel, Obstacle, Scalar, Step, Strip, Sweep, Uniform, loop_for,
};
use crate::program::Program;
use crate::source::Span;
use crate::typed::{self, Module, ROOT, StateIndex};
use crate::value::{Type, Word};

/// To look whether anyone takes a branch costs about as much as a step, so short ones just run.
const WORTH_SKIPPING: usize = 6;

/// A value for each agent, in as many strips as its type has numbers.
#[derive(Clone)]
pub(super) struct Value {
    pub ty: Type,
    pub strips: SmallVec<[Strip; 3]>,
}

impl Value {
    pub fn of(ty: Type, strip: Strip) -> Self {
        Self { ty, strips: SmallVec::from_slice(&[strip]) }
    }

    pub fn nothing() -> Self {
        Self { ty: Type::Nothing, strips: SmallVec::new() }
    }
}

pub(super) struct Planner<'a> {
    pub module: &'a Module,
    pub machine: &'a typed::Machine,
    pub program: &'a Program,
    /// By the program's indices.
    pub transitions: Vec<&'a typed::Transition>,
    pub batch: Batch,
    /// Whether each agent has a `dt` of its own.
    pub is_scaled: bool,
    /// How many more nodes the library's kernels may have.
    pub budget: &'a mut usize,

    /// The kernel that is being compiled.
    pub state: StateIndex,
    pub kernel: Kernel,
    pub obstacles: Vec<Obstacle>,
    pub strips: u32,
    pub labels: u32,
    pub section: Section,
}

/// What belongs to one hook or guard.
#[derive(Default)]
pub(super) struct Section {
    /// Each holds some of the agents in the one before it. The last says for whom the code runs.
    pub masks: Vec<Strip>,
    pub frame: Frame,
    /// The variables that it assigns.
    pub written: Vec<u32>,
    pub may_stick: bool,
    pub draws_random: bool,
    /// How many conditions the code is under.
    pub conditions: usize,
    pub nodes: usize,
    pub depth: usize,
}

/// What belongs to one body, and is set aside while a function is expanded into it.
#[derive(Default)]
pub(super) struct Frame {
    pub locals: Vec<Value>,
    /// For each open loop, where its mask is in `masks`. That of the present lap follows it.
    pub loops: Vec<usize>,
    /// If it can return early: where its own mask is, and its result.
    pub exit: Option<(usize, Value)>,
}

impl<'a> Planner<'a> {
    pub fn new(
        module: &'a Module,
        machine: &'a typed::Machine,
        program: &'a Program,
        transitions: Vec<&'a typed::Transition>,
        budget: &'a mut usize,
    ) -> Self {
        let (batch, kernel, obstacles, section) = Default::default();
        let (state, strips, labels) = (ROOT, 0, 0);
        Self {
            module,
            machine,
            program,
            transitions,
            batch,
            is_scaled: false,
            budget,
            state,
            kernel,
            obstacles,
            strips,
            labels,
            section,
        }
    }

    pub fn mask(&self) -> Strip {
        self.section.masks.last().copied().unwrap_or(Strip::ACTIVE)
    }

    /// Strips for a value that has yet to be computed.
    fn reserve(&mut self, ty: Type, uniform: bool) -> Value {
        let count = if uniform { &mut self.batch.uniforms } else { &mut self.strips };
        let indices = std::mem::replace(count, *count + ty.numbers() as u32)..*count;
        Value { ty, strips: indices.map(|index| Strip { index, uniform }).collect() }
    }

    pub fn temporary(&mut self, ty: Type) -> Value {
        self.reserve(ty, false)
    }

    /// A step whose outputs are uniform belongs to the setup.
    pub fn emit(
        &mut self,
        action: Action,
        inputs: &[Strip],
        outputs: &[Strip],
        mask: Option<Strip>,
    ) {
        let is_setup = outputs.first().is_some_and(|output| output.uniform);
        let steps = if is_setup { &mut self.kernel.setup } else { &mut self.kernel.steps };
        steps.push(Step { action, inputs: inputs.to_vec(), outputs: outputs.to_vec(), mask });
    }

    pub fn uniform(&mut self, ty: Type, uniform: Uniform) -> Value {
        let value = self.reserve(ty, true);
        if ty != Type::Nothing {
            self.emit(Action::Splat(uniform), &[], &value.strips, None);
        }
        value
    }

    pub fn constant(&mut self, word: Word) -> Value {
        self.uniform(word.ty(), Uniform::Constant(word))
    }

    pub fn fact(&mut self, ty: Type, fact: Fact) -> Value {
        let value = self.temporary(ty);
        self.emit(Action::Read(fact), &[], &value.strips, None);
        value
    }

    pub fn variable(&self, index: u32) -> Value {
        let variable = &self.program.variables[index as usize];
        let before = if variable.ty.is_wide() { self.program.layout.narrow_columns } else { 0 };
        let columns = (before + variable.column..).take(variable.ty.numbers());
        Value { ty: variable.ty, strips: columns.map(Strip::of_column).collect() }
    }

    /// An operation that cannot trap, and has no effect.
    pub fn compute(&mut self, what: Scalar, arguments: &[Value], result: Type) -> Value {
        let parameters: Vec<_> = arguments.iter().map(|it| it.ty).collect();
        let inputs: Vec<_> = arguments.iter().flat_map(|it| it.strips.clone()).collect();
        let uniform = inputs.iter().all(|input| input.uniform);
        let value = self.reserve(result, uniform);
        match Sweep::of(what, &parameters) {
            Some(sweep) => self.emit(Action::Sweep(sweep), &inputs, &value.strips, None),
            None => {
                let mask = (!uniform).then(|| self.mask());
                self.emit(for_each_agent(what, parameters), &inputs, &value.strips, mask);
            }
        }
        value
    }

    /// An operation that must only be done for those who reach it.
    pub fn perform(&mut self, action: Action, arguments: &[Value], result: Type) -> Value {
        if let Action::Random(_) | Action::Chance(_) = action {
            self.section.draws_random = true;
            let (count, drawn) = (Action::Sweep(Sweep::count()), [Strip::DRAWN]);
            self.emit(count, &drawn, &drawn, Some(self.mask()));
        } else {
            self.section.may_stick = true;
        }
        let inputs: Vec<_> = arguments.iter().flat_map(|it| it.strips.clone()).collect();
        let (value, mask) = (self.temporary(result), Some(self.mask()));
        self.emit(action, &inputs, &value.strips, mask);
        value
    }

    pub fn logic(&mut self, logic: BoolLogic, left: Strip, right: Strip) -> Strip {
        let result = self.reserve(Type::Bool, left.uniform && right.uniform).strips[0];
        self.logic_into(result, logic, left, right);
        result
    }

    pub fn logic_into(&mut self, to: Strip, logic: BoolLogic, left: Strip, right: Strip) {
        self.emit(Action::Sweep(Sweep::logic(logic)), &[left, right], &[to], None);
    }

    /// `from` shares no strip with `to`, except in the same place.
    pub fn assign(&mut self, to: &Value, from: &Value, mask: Option<Strip>) {
        for (&output, &input) in to.strips.iter().zip(&from.strips) {
            self.emit(Action::Copy(Sweep::copy(to.ty)), &[input], &[output], mask);
        }
    }

    pub fn copy(&mut self, value: &Value) -> Value {
        let copy = self.temporary(value.ty);
        self.assign(&copy, value, None);
        copy
    }

    pub fn label(&mut self) -> u32 {
        self.labels += 1;
        self.labels - 1
    }

    /// Compiles code for those in a mask.
    pub fn under<T>(&mut self, mask: Strip, compile: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.kernel.steps.len();
        self.section.masks.push(mask);
        self.section.conditions += 1;
        let result = compile(self);
        self.section.conditions -= 1;
        self.section.masks.pop();
        if self.kernel.steps.len() - start >= WORTH_SKIPPING {
            let end = self.label();
            self.emit(Action::Skip(end), &[], &[], Some(mask));
            self.kernel.steps[start..].rotate_right(1);
            self.emit(Action::Label(end), &[], &[], None);
        }
        result
    }

    /// Those who get here are handed over, to run this hook or guard again by themselves.
    pub fn stick(&mut self, what: impl Into<String>, span: Span) {
        let always = self.section.conditions == 0;
        self.obstacles.push(Obstacle { what: what.into(), span, always });
        self.section.may_stick = true;
        self.logic_into(Strip::STUCK, BoolLogic::Or, Strip::STUCK, self.mask());
    }
}

pub(super) fn for_each_agent(what: Scalar, parameters: Vec<Type>) -> Action {
    loop_for(what, &parameters).map_or(Action::Interpret { what, parameters }, Action::Each)
}
