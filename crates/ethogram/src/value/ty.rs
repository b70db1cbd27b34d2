//! The static types.

use std::fmt;

/// The type of a variable, a field or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Type {
    /// The result of a function or action that gives none.
    Nothing,
    /// `bool`.
    Bool,
    /// `int`: 64 bits, wrapping.
    Int,
    /// `float`: 32 bits.
    Float,
    /// `duration`: whole nanoseconds.
    Duration,
    /// `vec2`.
    Vec2,
    /// `vec3`.
    Vec3,
    /// `text`.
    Text,
    /// `agent`: a handle, or `none`.
    Agent,
    /// A declared `enum`. Its values reach the host as the names of its variants.
    Enum(EnumId),
}

impl Type {
    /// How many numbers a value is stored as.
    #[inline]
    pub(crate) fn numbers(self) -> usize {
        match self {
            Self::Nothing => 0,
            Self::Vec2 => 2,
            Self::Vec3 => 3,
            _ => 1,
        }
    }

    /// Whether they have 64 bits, and not 32.
    #[inline]
    pub(crate) fn is_wide(self) -> bool {
        !matches!(self, Self::Bool | Self::Float | Self::Vec2 | Self::Vec3)
    }
}

/// Tells the enums of one library apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EnumId(pub(crate) u32);

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Nothing => "nothing",
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Float => "float",
            Self::Duration => "duration",
            Self::Vec2 => "vec2",
            Self::Vec3 => "vec3",
            Self::Text => "text",
            Self::Agent => "agent",
            Self::Enum(_) => "enum",
        })
    }
}
