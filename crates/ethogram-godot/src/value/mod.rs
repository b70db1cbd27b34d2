//! Values, between Godot and the engine.

mod incoming;
mod outgoing;
mod types;

use ethogram::{Shape, Type};

pub use incoming::{from_godot, from_godot_among, from_godot_at};
pub use outgoing::to_godot;
pub use types::property;

const NANOSECONDS: f64 = 1e9;

/// What a value is wanted for.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// A running script has an enum as a number, and an agent as its target.
    Live,
    /// A scene has an enum as a name, which outlasts a change of order, and an agent as a path.
    Stored,
}

pub fn has_agents(shape: &Shape) -> bool {
    match shape {
        Shape::List(item) => has_agents(item),
        Shape::Map(key, value) => has_agents(key) || has_agents(value),
        Shape::Record(_, fields) => fields.iter().any(|(_, it)| has_agents(it)),
        _ => *shape == Shape::Plain(Type::Agent),
    }
}
