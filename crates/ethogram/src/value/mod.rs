//! Values, their types, and the pure operations on them.
//!
//! Constant folding, the interpreter and `test` blocks all compute through this module, so they
//! cannot disagree.

mod collection;
mod conversions;
mod float_mode;
pub(crate) mod formulas;
mod functions;
mod host;
mod lists;
mod notation;
mod operators;
mod shape;
mod symbol;
#[cfg(test)]
mod tests;
mod ty;
mod word;

pub(crate) use collection::{Constant, Contents, Handle, Holder, Sort};
pub use conversions::{Element, FromValue, IntoValue};
pub(crate) use float_mode::StandardFloats;
pub(crate) use functions::{CONSTANTS, Function, Signature};
pub use host::Value;
pub(crate) use host::{duration, nanoseconds};
pub use lists::{FromValues, IntoValues};
pub(crate) use operators::{BinaryOp, Trap, UnaryOp};
pub use shape::Shape;
pub(crate) use symbol::{Symbol, SymbolMap, composed};
pub use ty::{EnumId, ShapeId, Type};
pub use word::Agent;
pub(crate) use word::Word;
