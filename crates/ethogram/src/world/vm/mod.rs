//! The interpreter.
//!
//! It reads and writes one agent's data, and knows nothing of the rules. At a call to the host, or
//! at a command such as `goto`, it stops and says why. Whoever ran it acts on that, and runs it on.

mod choose;
mod edits;
mod entries;
mod queries;
mod run;
mod step;

use std::fmt;

use crate::limits;
use crate::program::{Address, Command, ExternCall, Op, Owner, Program};
use crate::storage::{Cold, reserve_sparingly};
use crate::value::Word;
use crate::world::data::{Clock, Common, Rows};

/// One serves a whole world, so its buffers are soon large enough for good.
#[derive(Debug, Default)]
pub(crate) struct Vm {
    pub registers: Vec<Word>,
    /// While a function runs, the calls that have not returned, outermost first.
    calls: Cold<Vec<Call>>,
    /// What code reads as `dt`, and as the fields of the event in hand.
    pub dt: f32,
    pub payload: Vec<Word>,
    /// The text that was joined last.
    pub text: Cold<String>,
    /// The numbers of a collection's entries, while they are sorted.
    order: Cold<Vec<u32>>,
}

#[derive(Clone, Copy, Debug)]
struct Call {
    /// Where the caller goes on, and the register that gets the result.
    address: Address,
    result: usize,
}

/// The agent whose code is run.
pub(crate) struct Subject<'a> {
    pub program: &'a Program,
    pub clock: &'a Clock,
    pub rows: &'a mut Rows,
    pub common: &'a mut Common,
    pub row: usize,
}

/// How far a piece of code has got.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    /// The next instruction.
    pub address: Address,
    /// The first register of the function that runs, and 0 outside any.
    pub base: usize,
    pub owner: Owner,
    /// The instructions that it may run before it must pay for more, and how often it has.
    pub fuel: u32,
    pub refills: u32,
}

/// Why the interpreter has stopped.
pub(crate) enum Stop<'p> {
    /// The code has ended, or has left the instructions that it was given.
    End,
    /// It has ended, with the value in this register.
    Return(usize),
    Extern(&'p ExternCall),
    Command(&'p Command),
    /// At an instruction for [`Vm::step`].
    Slow(&'p Op),
    /// Before an instruction that has not been paid for.
    OutOfFuel,
}

/// What one instruction has cost, beyond itself.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Effort {
    /// Of the memory that it has taken.
    pub bytes: usize,
    pub instructions: usize,
}

impl Effort {
    pub const NONE: Self = Self { bytes: 0, instructions: 0 };
}

/// Why code cannot go on.
#[derive(Clone, Copy)]
pub(crate) enum Trap {
    Arithmetic(crate::value::Trap),
    Index { index: i64, length: usize },
    LongText,
    LargeCollection,
    HashClash,
    DeepCalls,
}

impl Vm {
    /// Makes room for the code of a machine.
    #[inline(always)]
    pub fn prepare(&mut self, program: &Program) {
        if self.registers.len() < program.registers {
            self.grow(program.registers);
        }
    }

    #[cold]
    fn grow(&mut self, registers: usize) {
        let more = registers - self.registers.len();
        reserve_sparingly(&mut self.registers, more);
        self.registers.resize(registers, Word::Nothing);
    }

    /// Where the code that was begun goes on, outside any function that it has called.
    pub fn outermost(&self, at: &Cursor) -> Address {
        if at.base == 0 { at.address } else { self.calls[0].address }
    }
}

impl Cursor {
    #[inline(always)]
    pub fn new(address: Address, owner: Owner) -> Self {
        Self { address, base: 0, owner, fuel: limits::FREE_WORK, refills: 0 }
    }

    /// Counts work as so many instructions. Gives how many of those must be paid for at once.
    pub fn count(&mut self, instructions: usize) -> u32 {
        let instructions = u32::try_from(instructions).unwrap_or(u32::MAX);
        let owed = instructions.saturating_sub(self.fuel - 1);
        self.fuel -= instructions - owed;
        self.refills = self.refills.saturating_add(owed / limits::FREE_WORK);
        owed
    }
}

impl fmt::Display for Trap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Arithmetic(trap) => trap.fmt(f),
            Self::Index { index, length } => {
                write!(f, "index {index} is outside a list of {length}")
            }
            Self::LargeCollection => {
                write!(f, "a collection has more than {} entries", limits::COLLECTION)
            }
            Self::LongText => write!(f, "a text is longer than {} bytes", limits::TEXT_BYTES),
            Self::HashClash => f.write_str("two different texts have the same hash"),
            Self::DeepCalls => write!(f, "calls go more than {} deep", limits::CALLS),
        }
    }
}
