//! What a world tells its host: each change with its cause, refusals, and faults.

mod cause;
mod record;
mod refusal;
mod report;
mod warning;

pub(crate) use cause::Why;
pub use cause::{Cause, Operation, Trigger};
pub(crate) use record::{Detail, Names, Past};
pub use record::{Record, RecordKind};
pub(crate) use refusal::Reason;
pub use refusal::Refusal;
pub(crate) use report::Notes;
pub use report::{Fault, Report};
pub use warning::Warning;
pub(crate) use warning::unknown_name;

/// Hears each record beside the host's observer, with the number of agents in the world.
#[cfg(feature = "debug")]
pub(crate) trait Tap: std::any::Any + std::fmt::Debug + Send + Sync {
    fn note(&self, record: &Record<'_>, agents: usize);
}
