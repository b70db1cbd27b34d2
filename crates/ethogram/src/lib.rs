//! A state-machine runtime for games.
#![allow(dead_code, unused_imports)]

mod build;
mod chart;
mod check;
mod compile;
mod diagnostic;
mod error;
mod host;
mod kernel;
#[cfg(feature = "lang")]
mod lang;
mod library;
mod limits;
mod name;
mod outline;
mod program;
mod rollback;
mod runtime;
mod save;
mod source;
mod storage;
#[cfg(feature = "lang")]
mod testing;
mod time;
mod trace;
mod typed;
mod value;
mod world;

pub use build::{Builder, Choose, Code, MachineBuilder, Race, StateBuilder, Steps, Target};
pub use chart::StateKind;
pub use diagnostic::{Diagnostic, Severity};
pub use error::{Error, ErrorKind};
pub use host::{Borrowed, Borrows, Context, Kept, Lent, Outcome, Progress, RunsIn};
#[cfg(feature = "edit")]
#[doc(hidden)]
pub use lang::edit;
#[cfg(feature = "lang")]
pub use lang::{Import, Source, format, quote_name};
pub use library::{Extern, Library, Machine, Machines, Spawn};
pub use name::{Destination, Id, Message, Name, Names};
pub use outline::{StateOutline, TransitionOutline};
pub use rollback::{Snapshot, SyncTest};
pub use runtime::{Instance, World};
pub use save::{Adjustment, AdjustmentKind, MachineSet, Migration, Save};
pub use source::Place;
#[cfg(feature = "lang")]
pub use testing::{Test, TestFailure};
pub use time::{Ticks, Time};
pub use trace::{Cause, Fault, Operation, Record, RecordKind, Refusal, Report, Trigger};
pub use value::{Agent, EnumId, FromValue, FromValues, IntoValue, IntoValues, Type, Value};
pub use world::{AgentView, Batching, Cx, Delivery, Phase, Status, Step, Ticket};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct RustGuide;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/saving.md")]
struct SavingGuide;
