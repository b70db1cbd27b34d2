//! All that the engine knows of its host.
//!
//! The engine has no type parameter. Closures, their contexts and the observer stay on the other
//! side of this trait, so the engine is compiled once, for Rust, Lua and C alike.

use std::cell::Cell;
use std::ops::Range;

use super::actor::Actor;
use super::cx::{ActionCall, Cx};
use crate::kernel::Resume;
use crate::program::{Origin, Owner};
use crate::source::Span;
use crate::trace::Record;
use crate::typed::ROOT;
use crate::value::Word;

/// A piece of the host's code, for the machine of the table that is being run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Callback {
    Extern(u32),
    Cancel(u32),
    IsValid,
    Spawned,
    Despawned,
}

/// Where the arguments of a call are.
#[derive(Clone, Debug)]
pub(crate) enum Arguments {
    Registers(Range<usize>),
    /// Those of an action that is waiting, among the agent's locals.
    Locals(Range<usize>),
}

impl Arguments {
    pub const NONE: Self = Self::Registers(0..0);
}

/// The call to the host that is being made, as its [`Cx`] knows it.
pub(crate) struct Call {
    pub origin: Origin,
    pub arguments: Arguments,
    pub action: Option<ActionCall>,
    /// The closure leaves it here. To return it through each layer would stall the processor.
    pub reply: Reply,
    /// Whether the closure has done anything that the rules must look at.
    pub needs_the_rules: Cell<bool>,
}

impl Default for Call {
    #[inline(always)]
    fn default() -> Self {
        let origin = Origin { owner: Owner::State(ROOT), span: Span::default() };
        let (reply, needs_the_rules) = (Reply::Done(Word::Nothing), Cell::new(false));
        Self { origin, arguments: Arguments::NONE, action: None, reply, needs_the_rules }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Reply {
    Done(Word),
    /// An action that is to be polled.
    Running,
    /// An action that the host will finish by its ticket.
    Waiting,
}

pub(crate) trait Host {
    /// The reply goes through `cx`, and so does a failure, as a fault.
    fn call(&mut self, callback: Callback, cx: &mut Cx<'_>);

    /// Calls `Actor::each_chain` with the host's closures.
    fn run_chains(&mut self, actor: &mut Actor<'_>, rows: u64) -> Option<Resume>;

    fn observe(&mut self, record: &Record<'_>);

    fn drop_context(&mut self, table: usize, row: usize);

    /// Prepares for a new, last table, whose machine is from the same library as that of `sibling`.
    /// Returns whether its contexts are to be validated.
    fn add_table(&mut self, sibling: usize, machine: u32) -> bool;

    fn retain_rows(&mut self, table: usize, keep: &[bool]);

    fn retain_tables(&mut self, keep: &[bool]);
}
