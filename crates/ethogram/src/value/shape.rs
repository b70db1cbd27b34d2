//! A type spelled out, with no need of its library.

use std::fmt;
use std::sync::Arc;

use super::Type;

/// All that there is to know of a type: what a list holds, or which variants an enum has.
///
/// [`Machine::shape`](crate::Machine::shape) gives that of a declared type, and
/// [`IntoValue::shape`](crate::IntoValue::shape) that of a Rust type.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// That of a [`Value`](enum@crate::Value), which may be of any type.
    Any,
    /// A type with nothing inside it.
    Plain(Type),
    /// An enum's name, and those of its variants.
    Enum(Arc<str>, Arc<[Arc<str>]>),
    /// A list of these.
    List(Arc<Shape>),
    /// A map's keys and values.
    Map(Arc<Shape>, Arc<Shape>),
    /// A record's name, and its fields.
    Record(Arc<str>, Arc<[(Arc<str>, Shape)]>),
}

/// As the language writes it.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => f.write_str("any"),
            Self::Plain(ty) => ty.fmt(f),
            Self::Enum(name, _) | Self::Record(name, _) => f.write_str(name),
            Self::List(item) => write!(f, "[{item}]"),
            Self::Map(key, value) => write!(f, "[{key}: {value}]"),
        }
    }
}
