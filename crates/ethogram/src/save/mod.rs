//! Saves, and the migration that fits one to changed machines.
//!
//! ```text
//! engine ──capture, describe──> model ──file──> bytes
//!                                 └──mapping──restore──> engine ──repairs──> running again
//!                                       └──forecast──> what a patch can do to any agent
//! ```
//!
//! A reload takes the same way as a save and a load, without the bytes. So there is one migration,
//! and a load into unchanged machines is only the case in which it finds nothing to do.

mod capture;
mod contexts;
mod describe;
mod digest;
mod file;
mod files;
mod forecast;
mod format1;
mod libraries;
mod machines;
mod mapping;
pub(crate) mod model;
mod reload;
mod removal;
mod report;
mod restore;
mod world;

pub(crate) use digest::difference;
pub use file::Save;
pub use machines::MachineSet;
pub use report::{Adjustment, AdjustmentKind, Migration};

use crate::error::{Error, ErrorKind};

/// What a save would hold of one living agent, and the site of each wait that it refers to.
#[cfg(feature = "debug")]
pub(crate) fn model_of(
    engine: &crate::world::Engine,
    agent: crate::value::Agent,
) -> (model::Model, Vec<u32>) {
    let capture::Bare { model, mut machines, .. } = capture::bare_agents(engine, vec![agent]);
    (model, machines.remove(0).sites)
}

/// For a save whose checksum is right, but which no world could have written.
#[cold]
fn damaged(what: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::BadSave, format_args!("the save is damaged: {what}"))
}

/// Follows a reference from one part of a save to another.
fn item<'a, T>(items: &'a [T], position: u32, what: &str) -> Result<&'a T, Error> {
    let missing = || damaged(format_args!("it refers to a {what} that it does not hold"));
    items.get(position as usize).ok_or_else(missing)
}
