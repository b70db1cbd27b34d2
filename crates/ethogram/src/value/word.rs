//! A value as the engine holds it: sixteen bytes that own nothing.

use std::num::NonZeroU32;

use super::{Handle, Symbol, Type};

/// A handle to an agent in a world. It goes stale when the agent despawns, and never comes to mean
/// another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Agent {
    pub(crate) slot: u32,
    pub(crate) generation: NonZeroU32,
}

impl Agent {
    /// The handle as a number that is never 0, for a host that cannot hold a Rust type.
    ///
    /// Its low 32 bits are a small number that no other living agent has, and so can index a table.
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
    Collection(Handle),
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
            Self::Collection(handle) => Type::of_sort(handle.sort()),
        }
    }

    /// Tells apart the words of one type, unless they are vectors.
    #[inline(always)]
    pub(crate) fn bits(self) -> u64 {
        match self {
            Self::Int(bits) | Self::Duration(bits) => bits as u64,
            Self::Text(Symbol(bits)) | Self::Collection(Handle(bits)) => bits,
            Self::Agent(agent) => agent.map_or(0, Agent::to_bits),
            Self::Bool(flag) => flag.into(),
            Self::Float(number) => number.to_bits().into(),
            Self::Nothing | Self::Vec2(_) | Self::Vec3(_) => 0,
        }
    }

    #[inline(always)]
    pub(crate) fn handle(self) -> Handle {
        if let Self::Collection(handle) = self { handle } else { Handle(0) }
    }

    // The checker has seen to it that these are only asked of a word of the right type, or of the
    // `Nothing` that code gives when it faults.

    #[inline]
    pub(crate) fn is_true(self) -> bool {
        matches!(self, Self::Bool(true))
    }

    #[inline]
    pub(crate) fn float(self) -> f32 {
        if let Self::Float(value) = self { value } else { 0.0 }
    }

    #[inline]
    pub(crate) fn int(self) -> i64 {
        if let Self::Int(value) = self { value } else { 0 }
    }

    /// An `int` or a duration.
    #[inline]
    pub(crate) fn whole(self) -> i64 {
        if let Self::Int(value) | Self::Duration(value) = self { value } else { 0 }
    }

    /// An `int` or a `float`.
    #[inline]
    pub(crate) fn number(self) -> f64 {
        match self {
            Self::Int(value) => value as f64,
            Self::Float(value) => value.into(),
            _ => 0.0,
        }
    }

    pub(crate) fn agent(self) -> Option<Agent> {
        if let Self::Agent(agent) = self { agent } else { None }
    }

    pub(crate) fn symbol(self) -> Symbol {
        if let Self::Text(symbol) = self { symbol } else { Symbol::EMPTY }
    }

    fn components(&mut self) -> &mut [f32] {
        match self {
            Self::Vec2(components) => components,
            Self::Vec3(components) => components,
            _ => &mut [],
        }
    }

    #[inline(always)]
    pub(crate) fn component(&self, index: u8) -> Self {
        let components = match self {
            Self::Vec2(components) => &components[..],
            Self::Vec3(components) => components,
            _ => &[],
        };
        Self::Float(components.get(usize::from(index)).copied().unwrap_or_default())
    }

    pub(crate) fn with_component(mut self, index: u8, value: Self) -> Self {
        if let (Some(old), Self::Float(new)) =
            (self.components().get_mut(usize::from(index)), value)
        {
            *old = new;
        }
        self
    }
}
