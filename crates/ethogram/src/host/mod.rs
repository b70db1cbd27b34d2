//! The host's side of the engine: its closures, and the data that they are given.

mod chain;
mod closures;
mod context;
mod outcome;

pub(crate) use chain::chains;
pub(crate) use closures::{Closure, Closures, Lifecycle, Signature, erase, wrap, wrap_statement};
pub use context::{Borrowed, Borrows, Context, Kept, Lent, RunsIn};
pub use outcome::{Outcome, Progress};
