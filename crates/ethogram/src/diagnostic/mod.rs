//! Errors and warnings about a machine's definition.

mod problem;
mod suggest;

pub(crate) use problem::{Problem, Severity};
pub(crate) use suggest::{closest, did_you_mean};
