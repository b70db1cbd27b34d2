//! What a world holds. Nothing here knows a rule.

mod agenda;
mod board;
mod budget;
mod clock;
mod columns;
mod common;
mod directory;
mod fitting;
mod frames;
mod heap;
mod outbox;
mod queues;
mod random;
mod sweep;
mod table;
mod tempo;
mod texts;
mod ticket;

pub(crate) use agenda::Handover;
pub use budget::Limit;
pub(crate) use budget::Work;
pub use clock::TimeStep;
pub(crate) use clock::{Clock, Deadline};
#[cfg(feature = "parallel")]
pub(crate) use columns::Columns;
pub(crate) use common::Common;
pub(crate) use directory::{Directory, Location, Pool, Slot};
pub(crate) use frames::{Frames, Marks, Pending, Thread, Timer, Wait};
pub(crate) use outbox::{Birth, Letter};
pub(crate) use queues::{
    Alarm, Deferral, Deferred, Delayed, Expiring, Paused, Post, QueuedPush, Queues,
};
pub(crate) use random::{between, fraction, happens, random_stream};
pub(crate) use sweep::SharedValues;
pub use table::Status;
pub(crate) use table::{Pace, Rows, Table};
pub(crate) use tempo::Tempo;
pub(crate) use texts::Texts;
pub use ticket::Ticket;
