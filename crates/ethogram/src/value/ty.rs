//! The static types.

use std::fmt;

use super::Sort;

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
    /// A list, such as `[int]`. Its [`Shape`](crate::Shape) says of what.
    List(ShapeId),
    /// A map, such as `[agent: float]`.
    Map(ShapeId),
    /// A declared `record`.
    Record(ShapeId),
}

impl Type {
    /// Whether it is a list, a map or a record.
    #[inline]
    pub(crate) fn is_collection(self) -> bool {
        self.sort().is_some()
    }

    #[inline]
    pub(crate) fn sort(self) -> Option<Sort> {
        match self {
            Self::List(_) => Some(Sort::List),
            Self::Map(_) => Some(Sort::Map),
            Self::Record(_) => Some(Sort::Record),
            _ => None,
        }
    }

    /// That of a collection on its own, which does not know what it may hold.
    pub(crate) fn of_sort(sort: Sort) -> Self {
        let unknown = ShapeId(u32::MAX);
        match sort {
            Sort::List => Self::List(unknown),
            Sort::Map => Self::Map(unknown),
            Sort::Record => Self::Record(unknown),
        }
    }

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

/// Tells the types of the lists, maps and records of one library apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ShapeId(pub(crate) u32);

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
            Self::List(_) => "list",
            Self::Map(_) => "map",
            Self::Record(_) => "record",
        })
    }
}
