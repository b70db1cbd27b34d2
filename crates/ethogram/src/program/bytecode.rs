//! The instructions.
//!
//! They work on registers, not a stack, so that all a waiting label must remember is an address and
//! a few registers whose names and types are known. The commonest operations have instructions that
//! know their types. Each of those only saves time: a general one would give the same result.

use std::ops::Range;

use super::formula::{Formula, Inputs};
use crate::chart::TimeUnit;
use crate::typed::{Change, Destination, Over, Query, StateIndex};
use crate::value::{BinaryOp, Function, Sort, Symbol, Type, UnaryOp, Word};

pub(crate) type Address = u32;
pub(crate) type Register = u32;
/// Among the narrow columns for a float or a bool, and otherwise among the wide ones.
pub(crate) type Column = u32;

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

#[derive(Clone, Copy, Debug)]
pub(crate) struct Operands {
    pub to: Register,
    pub left: Register,
    pub right: Register,
}

/// A comparison, as the set of outcomes that pass it. So one instruction serves for all six, and for
/// their negations, which differ from them when a float is NaN.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Comparison(u8);

impl Comparison {
    const UNORDERED: u8 = 1;
    const GREATER: u8 = 2;
    const LESS: u8 = 4;
    const EQUAL: u8 = 8;

    /// That which passes when the operator gives `is`.
    pub fn of(operator: BinaryOp, is: bool) -> Option<Self> {
        let outcomes = match operator {
            BinaryOp::Equal => Self::EQUAL,
            BinaryOp::NotEqual => Self::LESS | Self::GREATER | Self::UNORDERED,
            BinaryOp::Less => Self::LESS,
            BinaryOp::LessOrEqual => Self::LESS | Self::EQUAL,
            BinaryOp::Greater => Self::GREATER,
            BinaryOp::GreaterOrEqual => Self::GREATER | Self::EQUAL,
            _ => return None,
        };
        Some(Self(if is { outcomes } else { !outcomes }))
    }

    #[inline(always)]
    pub fn passes<T: PartialOrd>(self, left: T, right: T) -> bool {
        let outcome = u8::from(left >= right) + 2 * u8::from(left <= right);
        self.0 >> outcome & 1 == 1
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(u8)]
#[rustfmt::skip]
pub(crate) enum Op {
    Set { to: Register, word: Word },
    Move { to: Register, from: Register },
    Load { to: Register, column: Column, ty: Type },
    LoadFloat { to: Register, column: Column },
    LoadInt { to: Register, column: Column },
    LoadDuration { to: Register, column: Column },
    Store { column: Column, from: Register },
    StoreFloat { column: Column, from: Register },
    /// These two store a constant, by its bits.
    StoreNarrow { column: Column, bits: u32 },
    StoreWide { column: Column, bits: i64 },
    Dt { to: Register },
    Now { to: Register },
    Alive { to: Register, agent: Register },
    Shared { to: Register, index: u32 },
    Component { to: Register, vector: Register, component: u8 },

    AddFloats(Operands),
    SubtractFloats(Operands),
    MultiplyFloats(Operands),
    DivideFloats(Operands),
    AddInts(Operands),
    SubtractInts(Operands),
    Formula { inputs: Inputs, formula: Formula },
    ScaleFloat { to: Register, from: Register, by: f32 },
    TimesDt { to: Register, from: Register },
    /// `by * variable * dt`.
    Stride { to: Register, column: Column, by: f32 },
    /// `+=` and `-=` on a variable.
    RaiseFloat { column: Column, by: Register },
    LowerFloat { column: Column, by: Register },
    Count { column: Column, by: i64 },
    /// `+= rate * dt`.
    Advance { column: Column, rate: f32 },

    Jump(Address),
    JumpIf { condition: Register, is: bool, to: Address },
    JumpIfFloats { test: Comparison, left: Register, right: Register, to: Address },
    /// For ints and durations.
    JumpIfWholes { test: Comparison, left: Register, right: Register, to: Address },
    /// These three compare with a constant.
    JumpIfFloat { test: Comparison, left: Register, right: f32, to: Address },
    JumpIfFloatVariable { test: Comparison, column: Column, right: f32, to: Address },
    JumpIfWideVariable { test: Comparison, column: Column, to: Address, right: i64 },
    /// Begins a lap of a loop over a collection: puts the entry that `laps` counts up to in `into`, or
    /// as much of it as fits, and counts it. If there is none, it jumps.
    Next { items: Register, laps: Register, into: Registers, to: Address },
    /// If it is done, it skips this many instructions, which do the same in the general way.
    Entry { to: Register, what: EntryOp, skips: u8 },
    /// In a [`Poll`](super::Poll), begins the code of a state, with a new count of instructions.
    Begin(StateIndex),

    // The interpreter's loop stops at each of the rest.
    End,
    Return(Register),
    Compute { to: Register, what: Computation },
    Collection { to: Register, what: CollectionOp },
    /// Each weight is a number, or `false` where its arm's guard failed.
    Choose { choose: u32, weights: Registers },
    Call { function: u32, to: Register, arguments: Registers },
    Extern(ExternCall),
    Command(Command),
}

/// The rarer ways to a value.
#[derive(Clone, Copy, Debug)]
#[rustfmt::skip]
pub(crate) enum Computation {
    Payload(u32),
    Elapsed,
    This,
    In(StateIndex),
    TimeScale,
    WithComponent { vector: Register, component: u8, from: Register },
    Unary(UnaryOp, Register),
    Binary(BinaryOp, Register, Register),
    Builtin(Function, Registers),
    Format(Registers),
    Random { low: Register, high: Register },
    Chance(Register),
}

/// Where one of these may find nothing, its `to` holds the zero beforehand.
#[derive(Clone, Copy, Debug)]
#[rustfmt::skip]
pub(crate) enum CollectionOp {
    Collect(Sort, Registers),
    /// Traps: an index was not in its list.
    OutOfRange { of: Register, index: Register },
    Query(Query, Registers),
    AreEqual(Register, Register),
    /// `values` is a list with a value for each entry, which nothing else holds. With none, the last word
    /// of each entry is its value.
    Over { what: Over, items: Register, values: Option<Register> },
    /// Changes the collection in `to`. The arguments are the keys of the path, and then those of the change.
    Edit { edit: u32, arguments: Registers },
}

#[derive(Clone, Copy, Debug)]
#[rustfmt::skip]
pub(crate) enum EntryOp {
    /// If a map lacks the key, `to` keeps the zero that it holds.
    Item { of: Register, key: Register },
    Field { of: Register, field: u32 },
    Len { of: Register },
    /// These four work on the collection in `to`. The first assigns a value that is no collection, and
    /// is done only if the entry is there and nothing else holds the collection.
    Put { key: Register, value: Register, operator: Option<BinaryOp> },
    Share,
    Lend,
    GiveBack,
}

/// A change to a collection, or to something inside it.
#[derive(Debug)]
pub(crate) struct Edit {
    pub path: Vec<Turn>,
    pub change: Change,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Turn {
    Index,
    /// With the value of a key that is missing.
    Key(Word),
    Field(u32),
    Component(u8),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ExternCall {
    pub index: u32,
    pub to: Register,
    pub arguments: Registers,
    pub result: Type,
}

/// An instruction that acts on the agent or the world. The rules carry it out.
#[derive(Clone, Copy, Debug)]
#[rustfmt::skip]
pub(crate) enum Command {
    /// Calls a closure of the builder that stands for statements, and so ends the code as they
    /// would if it asks for a change. In a label, `pushed` is where it waits after a `push`.
    Closure { index: u32, arguments: Registers, pushed: Option<u32> },
    Log(Registers),
    Goto(Destination),
    /// In a label, `site` is where it waits to be resumed.
    Push { destination: Destination, site: Option<u32> },
    QueuePush(Destination),
    Pop,
    ClearStack,
    JumpToLabel(u32),
    CancelWaits,
    CancelMail(Symbol),
    SetTimeScale(Register),
    /// Leaves `to` as it is if the agent has nothing public with this key.
    ReadPublic { to: Register, agent: Register, key: Symbol },
    CameFrom { to: Register, state: StateIndex },
    StopLabels,
    Despawn,
    Raise { event: Symbol, payload: Registers },
    /// The registers hold the receiver, then the payload.
    Send { event: Symbol, arguments: Registers },
    /// The registers hold the receiver, the payload, then the delay.
    SendLater { event: Symbol, arguments: Registers, unit: TimeUnit },
    Broadcast { event: Symbol, payload: Registers },
    /// The registers hold the receiver, and the names of its machine and of the state.
    Force(Registers),
    /// The registers hold pairs: a variable's index, and its value.
    Spawn { to: Register, machine: u32, arguments: Registers },

    Sleep { site: u32, amount: Register, unit: TimeUnit },
    /// Waits in the way that the site's kind says.
    Wait(u32),
    /// Ends a branch of `all`. The last to end goes on after the site.
    Join(u32),
    /// Ends a branch of `race`, cancels the others, and goes on in the arm's body.
    Win { site: u32, body: Address },
    EndLabel,
}

impl From<Command> for Op {
    fn from(command: Command) -> Self {
        Self::Command(command)
    }
}

impl Op {
    /// Whether the interpreter's loop stops at it.
    pub fn stops(&self) -> bool {
        use Op::{Call, Choose, Collection, Command, Compute, End, Extern, Return};
        matches!(
            self,
            End | Return(_)
                | Compute { .. }
                | Collection { .. }
                | Choose { .. }
                | Call { .. }
                | Extern(_)
                | Command(_)
        )
    }

    /// How many plain instructions take as long as it does, if that is several.
    pub fn surcharge(&self) -> u32 {
        match self {
            Self::Compute { what: Computation::Format(parts), .. } => 32 * parts.count,
            Self::Compute { what: Computation::Builtin(..), .. } => 8,
            _ => 0,
        }
    }

    /// Where it jumps to, if it is a jump.
    pub fn target(&mut self) -> Option<&mut Address> {
        match self {
            Self::Jump(to)
            | Self::JumpIf { to, .. }
            | Self::Next { to, .. }
            | Self::JumpIfFloats { to, .. }
            | Self::JumpIfFloat { to, .. }
            | Self::JumpIfWholes { to, .. }
            | Self::JumpIfFloatVariable { to, .. }
            | Self::JumpIfWideVariable { to, .. }
            | Self::Command(Command::Win { body: to, .. }) => Some(to),
            _ => None,
        }
    }
}
