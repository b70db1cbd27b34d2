//! The instructions.
//!
//! They work on registers, not a stack, so that all a waiting label must remember is an address and
//! a few registers whose names and types are known.

use std::ops::Range;

use crate::chart::TimeUnit;
use crate::typed::{Destination, StateIndex};
use crate::value::{BinaryOp, Function, Symbol, UnaryOp};

pub(crate) type Address = u32;
pub(crate) type Register = u32;

/// Consecutive registers: the arguments of a call, or the parts of a text.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Registers {
    pub first: Register,
    pub count: u32,
}

impl Registers {
    #[inline]
    pub fn from(self, base: usize) -> Range<usize> {
        let first = base + self.first as usize;
        first..first + self.count as usize
    }
}

/// Whatever can be read with no effect and no failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    Register(Register),
    Constant(u32),
    Variable(u32),
    Shared(u32),
    Payload(u32),
    Input(Input),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    Nothing,
    Dt,
    Now,
    Elapsed,
    This,
    In(StateIndex),
}

/// An operand whose type is known.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Number<T> {
    Constant(T),
    Column(u32),
    Other(Operand),
}

/// Where a result goes: to a register, or straight to a variable.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Sink {
    Register(Register),
    Column(u32),
}

#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub(crate) enum Op {
    /// Shorter forms of `Binary`, `Store` and `Return`. `Ints` also compares durations.
    Floats {
        operator: BinaryOp,
        to: Sink,
        left: Number<f32>,
        right: Number<f32>,
    },
    Ints {
        operator: BinaryOp,
        to: Sink,
        left: Number<i64>,
        right: Number<i64>,
    },
    Plain(Plain),
    End,

    Move {
        to: Register,
        from: Operand,
    },
    Store {
        variable: u32,
        from: Operand,
    },
    Component {
        to: Register,
        vector: Operand,
        component: u8,
    },
    SetComponent {
        vector: Register,
        component: u8,
        from: Operand,
    },
    Unary {
        operator: UnaryOp,
        to: Register,
        operand: Operand,
    },
    Binary {
        operator: BinaryOp,
        to: Register,
        left: Operand,
        right: Operand,
    },
    Builtin {
        function: Function,
        to: Register,
        arguments: Registers,
    },
    Index {
        to: Register,
        array: u32,
        index: Operand,
    },
    Format {
        to: Register,
        parts: Registers,
    },
    Alive {
        to: Register,
        agent: Operand,
    },
    Random {
        to: Register,
        low: Operand,
        high: Operand,
    },
    Chance {
        to: Register,
        probability: Operand,
    },

    Jump(Address),
    JumpIf {
        condition: Operand,
        is: bool,
        to: Address,
    },
    /// Each weight is a number, or `false` where its arm's guard failed.
    Choose {
        choose: u32,
        weights: Registers,
    },
    Call {
        function: u32,
        to: Register,
        arguments: Registers,
    },
    Extern {
        index: u32,
        to: Register,
        arguments: Registers,
    },
    /// Calls a closure of the builder that stands for statements, and so ends the code as they
    /// would if it asks for a change. In a label, `pushed` is where it waits after a `push`.
    Closure {
        index: u32,
        arguments: Registers,
        pushed: Option<u32>,
    },
    Return(Operand),

    Log(Registers),
    Goto(Destination),
    /// In a label, `site` is where it waits to be resumed.
    Push {
        destination: Destination,
        site: Option<u32>,
    },
    QueuePush(Destination),
    Pop,
    ClearStack,
    JumpToLabel(u32),
    CancelWaits,
    StopLabels,
    Despawn,
    Raise {
        event: Symbol,
        payload: Registers,
    },
    /// The registers hold the receiver, then the payload.
    Send {
        event: Symbol,
        arguments: Registers,
    },
    /// The registers hold the receiver, the payload, then the delay.
    SendLater {
        event: Symbol,
        arguments: Registers,
        unit: TimeUnit,
    },
    Broadcast {
        event: Symbol,
        payload: Registers,
    },
    /// The registers hold the receiver, and the names of its machine and of the state.
    Force(Registers),
    /// The registers hold pairs: a variable's index, and its value.
    Spawn {
        to: Register,
        machine: u32,
        arguments: Registers,
    },

    Sleep {
        site: u32,
        amount: Operand,
        unit: TimeUnit,
    },
    /// Waits in the way that the site's kind says.
    Wait(u32),
    /// Ends a branch of `all`. The last to end goes on after the site.
    Join(u32),
    /// Ends a branch of `race`, cancels the others, and goes on in the arm's body.
    Win {
        site: u32,
        body: Address,
    },
    EndLabel,
}

/// An instruction that needs nothing but a variable's column, and cannot fail.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Plain {
    Count { column: u32, by: i64 },
    SetNarrow { column: u32, bits: u32 },
    SetWide { column: u32, bits: i64 },
}
