//! What a world holds. Nothing here knows a rule.

mod agenda;
mod clock;
mod columns;
mod common;
mod directory;
mod frames;
mod outbox;
mod queues;
mod random;
mod table;
mod texts;
mod ticket;

pub(crate) use agenda::Handover;
pub use clock::TimeStep;
pub(crate) use clock::{Clock, Deadline, seconds};
#[cfg(feature = "parallel")]
pub(crate) use columns::Columns;
pub(crate) use common::Common;
pub(crate) use directory::{Directory, Location, Slot};
pub(crate) use frames::{Frames, Marks, Pending, Thread, Timer, Wait};
pub(crate) use outbox::{Birth, Letter, Receiver};
pub(crate) use queues::{Deferred, Delayed, Paused, Post, QueuedPush, Queues};
pub(crate) use random::{between, fraction, happens, random_stream};
pub use table::Status;
pub(crate) use table::{Pace, Rows, Table};
pub(crate) use texts::Texts;
pub use ticket::Ticket;
