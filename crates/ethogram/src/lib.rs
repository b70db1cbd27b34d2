//! A state-machine runtime for games.
#![allow(dead_code, unused_imports)]

mod chart;
mod check;
mod diagnostic;
#[cfg(feature = "lang")]
mod lang;
mod limits;
mod source;
mod typed;
mod value;

pub use diagnostic::{Diagnostic, Severity};
#[cfg(feature = "lang")]
pub use lang::{Import, Source, format, quote_name};
pub use source::Place;
