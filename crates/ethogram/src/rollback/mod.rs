//! Going back in time within one run.
//!
//! A snapshot is the engine's own memory, copied as it lies. That makes it fast, and good only for
//! the process that took it. What must outlive that is a save.

mod contexts;
mod snapshot;
mod sync_test;

pub use snapshot::Snapshot;
pub use sync_test::SyncTest;
