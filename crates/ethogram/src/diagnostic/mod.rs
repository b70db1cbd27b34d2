//! Errors and warnings about a machine's definition.
//!
//! A pass finds a [`Problem`], which is cheap. Only those that will be shown become a
//! [`Diagnostic`], which owns all that it needs and so outlives the sources.

mod excerpt;
mod located;
pub(crate) mod printable;
mod problem;
mod suggest;
#[cfg(test)]
mod tests;

#[cfg(feature = "edit")]
pub(crate) use excerpt::Excerpt;
pub use located::Diagnostic;
pub use problem::Severity;
pub(crate) use problem::{Help, Problem};
pub(crate) use suggest::{closest, did_you_mean};
