//! The Rust builder: method calls to a chart.
//!
//! A chart numbers its files and externs, and a builder does not know which library it will join.
//! So each call is only recorded, with its place in the Rust source, and a [`Writer`] plays the
//! calls into a library's chart later. The same playing adds a new machine or edits an old one.
//! From there on a built machine takes the same way as one from text. It differs in that its closures
//! are externs, which the checker cannot look into.

mod branches;
mod code;
mod control;
mod edit;
mod machine;
mod state;
mod steps;
mod target;
mod transitions;
mod types;
mod waits;
mod writer;

use std::fmt;

pub use branches::{Choose, Race};
pub use code::Code;
pub use machine::MachineBuilder;
pub use state::StateBuilder;
pub use steps::Steps;
pub use target::Target;

use self::writer::{Calls, Writer};
use crate::chart;
use crate::host::Context;
use crate::source::Caller;

/// What a [`MachineBuilder`] and a [`StateBuilder`] share. A machine is its own outermost state,
/// which is always active, so it can have all that a state can.
///
/// No method fails. Every mistake is reported together by [`build`](MachineBuilder::build), with
/// its line of Rust and the names of its machine and state.
#[must_use = "a builder does nothing until it is built"]
pub struct Builder<C: Context + ?Sized, Of> {
    calls: Calls<C, chart::State>,
    /// Whether the last call added a transition, or amended one.
    after_transition: bool,
    /// Where a binding says that the builder itself was made.
    origin: Option<Caller>,
    of: Of,
}

impl<C: Context + ?Sized, Of> Builder<C, Of> {
    fn new(of: Of) -> Self {
        Self { calls: Calls::new(), after_transition: false, origin: None, of }
    }

    /// For a binding to another language: has diagnostics, faults and traces place this builder's
    /// next calls there, and not in the binding's Rust. As the first call, it places the machine too.
    pub fn written_at(mut self, file: &str, line: u32) -> Self {
        self.calls.foreign = Some(Caller::foreign(file, line));
        if self.calls.is_empty() && self.origin.is_none() {
            self.origin.clone_from(&self.calls.foreign);
        }
        self
    }

    #[track_caller]
    fn add(
        mut self,
        call: impl FnOnce(&mut Writer<C>, &mut chart::State) + Send + 'static,
    ) -> Self {
        self.calls.add(call);
        Self { after_transition: false, ..self }
    }
}

impl<C: Context + ?Sized, Of> fmt::Debug for Builder<C, Of> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").finish_non_exhaustive()
    }
}
