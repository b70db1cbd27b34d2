//! Values, their types, and the pure operations on them.
//!
//! Constant folding, the interpreter and `test` blocks all compute through this module, so they
//! cannot disagree.

mod float_mode;
pub(crate) mod formulas;
mod functions;
mod host;
mod lists;
mod operators;
mod symbol;
#[cfg(test)]
mod tests;
mod ty;
mod word;

pub(crate) use float_mode::StandardFloats;
pub(crate) use functions::{CONSTANTS, Function, Signature};
pub use host::{FromValue, IntoValue, Value};
pub(crate) use host::{duration, nanoseconds};
pub use lists::{FromValues, IntoValues};
pub(crate) use operators::{BinaryOp, Trap, UnaryOp};
pub(crate) use symbol::{Symbol, SymbolMap, composed};
pub use ty::{EnumId, Type};
pub use word::Agent;
pub(crate) use word::Word;
