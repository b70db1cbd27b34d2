//! A value as the engine holds it: sixteen bytes that own nothing.

use std::num::NonZeroU32;

use super::{Symbol, Type};

/// A handle to an agent in a world. It goes stale when the agent despawns, and never comes to mean
/// another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Agent {
    pub(crate) slot: u32,
    pub(crate) generation: NonZeroU32,
}

impl Agent {
    /// The handle as a number that is never 0, for a host that cannot hold a Rust type.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation.get()) << 32 | u64::from(self.slot)
    }

    /// The reverse of [`to_bits`](Self::to_bits).
    pub fn from_bits(bits: u64) -> Option<Self> {
        Some(Self { slot: bits as u32, generation: NonZeroU32::new((bits >> 32) as u32)? })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Word {
    #[default]
    Nothing,
    Bool(bool),
    Int(i64),
    Float(f32),
    /// Nanoseconds.
    Duration(i64),
    Vec2([f32; 2]),
    Vec3([f32; 3]),
    /// A text, or an enum's variant by its name.
    Text(Symbol),
    Agent(Option<Agent>),
}

impl Word {
    /// An enum's variant is held as a text, and so passes for one here.
    pub(crate) fn ty(self) -> Type {
        match self {
            Self::Nothing => Type::Nothing,
            Self::Bool(_) => Type::Bool,
            Self::Int(_) => Type::Int,
            Self::Float(_) => Type::Float,
            Self::Duration(_) => Type::Duration,
            Self::Vec2(_) => Type::Vec2,
            Self::Vec3(_) => Type::Vec3,
            Self::Text(_) => Type::Text,
            Self::Agent(_) => Type::Agent,
        }
    }
}
