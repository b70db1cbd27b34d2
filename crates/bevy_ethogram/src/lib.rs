//! [Ethogram](ethogram)'s state machines as a Bevy plugin.
//!
//! Add an [`EthogramPlugin`], and give entities a [`Behaviour`]. Their agents all live in one
//! resource, [`Agents`], and the machines' closures reach the game through [`Ecs`].
//!
//! Most types here take a `P`: the system parameter that the closures are given, with `'static`
//! for its lifetimes. Each `P` has a plugin and a world of agents to itself.

mod agents;
mod behaviour;
mod ecs;
mod events;
mod linking;
mod markers;
mod plugin;
mod resting;
mod restoring;
mod roots;
mod script;
mod spawning;
mod systems;
mod ties;

pub use agents::Agents;
pub use behaviour::Behaviour;
pub use ecs::{Ecs, Host};
pub use ethogram;
pub use events::{
    AgentDespawned, AgentFaulted, AgentSpawned, ScriptFailed, ScriptLinked, SpawnFailed,
    StateChanged,
};
pub use plugin::{EthogramPlugin, EthogramSystems};
pub use restoring::Snapshot;
pub use script::Script;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Guide;
