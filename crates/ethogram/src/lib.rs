//! A state-machine runtime for games.
//!
//! A behaviour is a [`Machine`], written with its [`builder`](Machine::builder) or as `.fsm` text for a
//! [`Library`]. A [`World`] runs any number of agents of any number of machines, and an [`Instance`]
//! runs one. A running agent is plain data, its coroutines included: it can go into a [`Save`], be
//! rolled back to a [`Snapshot`], and be [reloaded](World::reload) in the middle of a wait.
//!
//! ```
//! use std::time::Duration;
//! use ethogram::Machine;
//!
//! let door = Machine::<u32>::builder("Door")
//!     .state("Shut", |s| s.on("knock", "Open"))
//!     .state("Open", |s| s.enter(|visits, _| *visits += 1).after(Duration::from_secs(3), "Shut"))
//!     .build()?;
//!
//! let mut visits = 0;
//! let mut door = door.start(&mut visits)?;
//! door.dispatch("knock", &mut visits)?;
//! door.tick(Duration::from_secs(3), &mut visits).check()?;
//! assert_eq!((door.state(), visits), (Some("Shut"), 1));
//! # Ok::<(), ethogram::Error>(())
//! ```
//!
//! With its default features the library uses no clock, file, thread or socket, and the same seed,
//! inputs and steps always give the same run.
//!
//! | feature | adds |
//! |---|---|
//! | `lang` (default) | the `.fsm` language |
//! | `parallel` | batches on several threads, through rayon |
//! | `debug` | `World::listen`, a socket that the studio attaches to |
#![cfg_attr(
    not(feature = "lang"),
    allow(dead_code, unused_imports, reason = "parts of a chart can only be written as text")
)]

mod build;
mod chart;
mod check;
mod compile;
#[cfg(feature = "debug")]
pub mod debug;
mod diagnostic;
#[cfg(feature = "edit")]
pub mod edit;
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

// These tests reach the switch that turns the shortcuts off, and otherwise use the crate as others do.
#[cfg(all(test, feature = "lang"))]
extern crate self as ethogram;
#[cfg(all(test, feature = "lang"))]
#[path = "../tests/reference/mod.rs"]
mod reference;

pub use build::{Builder, Choose, Code, MachineBuilder, Race, StateBuilder, Steps, Target};
pub use chart::StateKind;
pub use diagnostic::{Diagnostic, Severity};
pub use error::{Error, ErrorKind};
/// Lets an enum of the game's stand for an `enum` of the language, and a struct for a `record`.
///
/// Variants and fields go by their names, or by `#[value(rename = "..")]`. [`Library::link`] checks
/// them against the text.
///
/// ```
/// #[derive(ethogram::Value)]
/// enum Kind { Grunt, Ogre }
///
/// #[derive(ethogram::Value)]
/// struct Sighting { kind: Kind, at: [f32; 2], #[value(rename = "others")] escort: Vec<ethogram::Agent> }
/// ```
pub use ethogram_derive::Value;
pub use host::{Borrowed, Borrows, Context, Kept, Lent, Outcome, Progress, RunsIn};
#[cfg(feature = "lang")]
pub use lang::{Import, Source};
#[cfg(feature = "lang")]
pub use lang::{format, quote_name};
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
pub use trace::{Cause, Fault, Operation, Record, RecordKind, Refusal, Report, Trigger, Warning};
pub use typed::Inheritance;
pub use value::{
    Agent, Element, EnumId, FromValue, FromValues, IntoValue, IntoValues, Shape, ShapeId, Type,
    Value,
};
pub use world::{AgentView, Batching, Cx, Delivery, Limit, Phase, Status, Ticket, TimeStep};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct RustGuide;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/saving.md")]
struct SavingGuide;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/patching.md")]
struct PatchingGuide;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rollback.md")]
struct RollbackGuide;
