//! What a world tells its host: each change with its cause, refusals, and faults.

mod cause;
mod record;
mod refusal;
mod report;

pub(crate) use cause::Why;
pub use cause::{Cause, Operation, Trigger};
pub(crate) use record::{Detail, Names, Past};
pub use record::{Record, RecordKind};
pub(crate) use refusal::Reason;
pub use refusal::Refusal;
pub(crate) use report::Notes;
pub use report::{Fault, Report};
