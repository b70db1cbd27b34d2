//! A chart after checking: names are indices, types agree, and constants are folded.
//!
//! The compiler trusts all of it. What the comments here promise, `check` has enforced.

mod code;
mod collections;
mod declarations;
mod states;

pub(crate) use code::*;
pub(crate) use collections::*;
pub(crate) use declarations::*;
pub use states::Inheritance;
pub(crate) use states::*;
