//! Code that runs for many agents at once.
//!
//! In most ticks most agents do the same small thing: their `update` hooks change their own
//! variables, and none of their guards is true. A **kernel** does that for all the agents in a state,
//! one instruction at a time, with no branch for each agent. It works on **strips**, which hold one
//! number for each agent of a window of the table, and an `if` becomes a **mask**: a strip that says
//! to whom a step applies.
//!
//! A kernel never changes a state, calls the host or faults. An agent that would need any of these
//! is **handed over**: it drops out of the batch with a note of how far it got, and goes on from there
//! in its ordinary turn. So nothing is run twice, and there is still one implementation of the rules.

mod each;
mod shortcuts;
mod strips;
mod sweeps;

pub(crate) use each::{Each, FromWord, each, loop_for};
pub(crate) use strips::{
    BLOCK, BLOCKS, Bank, Block, LINES_IN_A_BLOCK, Number, Strip, Strips, WINDOW, cells, pack,
};
pub(crate) use sweeps::{BoolLogic, Sweep, Test};

use crate::source::Span;
use crate::typed::StateIndex;
use crate::value::{BinaryOp, Function, Symbol, Type, UnaryOp, Word};

/// The kernels of one machine.
#[derive(Debug, Default)]
pub(crate) struct Batch {
    /// In the order in which a turn would run them, whichever states are active.
    pub kernels: Vec<Kernel>,
    /// How many strips of each sort they need.
    pub strips: u32,
    pub uniforms: u32,
    pub draws_random: bool,
    pub has_one_dt: bool,
}

/// Hooks and guards of one state that follow each other in a turn.
#[derive(Debug, Default)]
pub(crate) struct Kernel {
    /// Computes, once in a tick, what is the same for every agent.
    pub setup: Vec<Step>,
    pub steps: Vec<Step>,
    /// The columns that it uses, and those of them that it writes.
    pub reads: Vec<u32>,
    pub writes: Vec<u32>,
    /// How many laps its loops may take before their agents are handed over.
    pub laps: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub action: Action,
    pub inputs: Vec<Strip>,
    pub outputs: Vec<Strip>,
    /// If there is one, the outputs keep their values wherever it is false.
    pub mask: Option<Strip>,
}

#[derive(Clone, Debug)]
pub(crate) enum Action {
    /// Computes for everyone, several at a time.
    Sweep(Sweep),
    /// A sweep that only copies, and that the step before it may make needless.
    Copy(Sweep),
    /// Computes for those in the mask alone. If that traps, it sets `Strip::STUCK`.
    Each(Each),
    /// The same for any operation, through the interpreter's values, and so several times slower.
    Interpret {
        what: Scalar,
        parameters: Vec<Type>,
    },
    /// Reads a constant list at each agent's own index.
    Item(Word),
    /// Reads what has this key in another agent, or else gives the zero.
    Public(Symbol, Word),
    /// These two draw for those in the mask, and name the type of their arguments.
    Random(Type),
    Chance(Type),
    Splat(Uniform),
    Read(Fact),
    /// Goes to the label if the mask is false for everyone.
    Skip(u32),
    /// Goes back to the label. If the laps have run out, those in the mask are stuck.
    Repeat(u32),
    /// While a kernel is compiled, what the jumps name. Afterwards they hold the index of a step.
    Label(u32),
    /// Takes back the random numbers that those in the mask drew, as `Strip::DRAWN` counts them.
    Undraw,
    /// Hands over those in `Strip::ACTIVE` for whom the input is true.
    HandOver(Resume),
    /// The same for those whose inputs pass a comparison.
    HandOverIf(Test, Resume),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Scalar {
    Unary(UnaryOp),
    Binary(BinaryOp),
    Builtin(Function),
}

/// A value that is the same for every agent of a table throughout a tick.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Uniform {
    Constant(Word),
    Shared(u32),
    Dt,
    Observed,
}

/// Something that an agent has, and that is not a variable.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Fact {
    /// For an agent that has a `time_scale`, or whose machine has a `rate`.
    Dt,
    TimeScale,
    Now,
    Elapsed(StateIndex),
    In(StateIndex),
    This,
    /// Whether a `when` that remembers has this timer as a false check would leave it.
    IsOff(usize),
    /// Whether a true check would leave the timer as it is, and fire nothing.
    IsBiding(usize),
}

/// Where in its turn an agent goes on.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Resume {
    /// With the `update` hook of the state in this entry.
    Update(u32),
    /// With the decision that this transition is part of. The guards before it were false.
    Guard { transition: u32, holds: Option<bool> },
}

/// Something in a state's hooks or guards that a kernel cannot do.
#[derive(Clone, Debug)]
pub(crate) struct Obstacle {
    pub what: String,
    pub span: Span,
    /// Whether every agent meets it in every tick, so that the state is not batched at all.
    pub always: bool,
}
