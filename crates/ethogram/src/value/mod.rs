//! Values, their types, and the pure operations on them.
//!
//! Constant folding, the interpreter and `test` blocks all compute through this module, so they
//! cannot disagree.

mod functions;
mod operators;
mod symbol;
mod ty;
mod word;

pub(crate) use functions::Function;
pub(crate) use operators::{BinaryOp, Trap, UnaryOp};
pub(crate) use symbol::{Symbol, SymbolMap};
pub use ty::{EnumId, Type};
pub use word::Agent;
pub(crate) use word::Word;
