//! What a machine is, as written: plain data in which names are still names.
//!
//! The `.fsm` front end and the Rust builder both produce a [`Chart`], and nothing after them
//! knows which did.

mod code;
mod declarations;
mod reuse;
mod states;

pub(crate) use code::*;
pub(crate) use declarations::*;
pub(crate) use reuse::*;
pub use states::StateKind;
pub(crate) use states::*;
