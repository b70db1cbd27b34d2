//! All that the engine knows of its host.
//!
//! The engine has no type parameter. Closures, their contexts and the observer stay on the other
//! side of these two traits, so the engine is compiled once, for Rust, Lua and C alike.

use super::{Actor, Cx};
use crate::kernel::Resume;
use crate::trace::Record;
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

#[derive(Clone, Copy, Debug)]
pub(crate) enum Reply {
    Done(Word),
    /// An action that is to be polled.
    Running,
    /// An action that the host will finish by its ticket.
    Waiting,
}

/// The host, for the agents of one table.
pub(crate) trait Host {
    /// A failure goes through `cx`, as a fault.
    fn call(&mut self, callback: Callback, cx: &mut Cx<'_>) -> Reply;

    /// [`Actor::each_routine`], with the host's closures.
    fn run_routines(&mut self, actor: &mut Actor<'_>, rows: u64) -> Option<Resume>;

    fn observe(&mut self, record: &Record<'_>);
}

/// The host, for a whole world.
pub(crate) trait Hosts {
    fn lend(&mut self, table: usize, work: &mut dyn FnMut(&mut dyn Host));

    /// Prepares for a new, last table, whose machine is from the same library as that of `sibling`.
    /// Returns whether its contexts are to be validated.
    fn add_table(&mut self, sibling: usize, machine: u32) -> bool;

    fn retain_rows(&mut self, table: usize, keep: &[bool]);
}
