//! What the plugin tells the app. Each of these is both written as a message and triggered for
//! observers, once the system that ran the agents has had its commands applied.

use std::sync::Arc;

use bevy_app::App;
use bevy_asset::AssetId;
use bevy_ecs::prelude::*;
use ethogram::{Migration, RecordKind};

use crate::Script;

/// An agent entered, left, paused or resumed a state, or was put in one.
#[derive(Message, EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct StateChanged {
    /// The agent's entity. It may be gone, if that is why the state was left.
    pub entity: Entity,
    /// `Enter`, `Exit`, `Pause`, `Resume` or `Set`.
    pub kind: RecordKind,
    /// The state's name.
    pub state: Arc<str>,
    /// Whether its tick is being played again, after a [`restore`](crate::Agents::restore).
    pub is_replay: bool,
}

impl StateChanged {
    /// Whether this is the entry into that state.
    pub fn entered(&self, state: impl ethogram::Name) -> bool {
        self.kind == RecordKind::Enter && *self.state == *state.name()
    }

    /// Whether this is the exit from that state.
    pub fn exited(&self, state: impl ethogram::Name) -> bool {
        self.kind == RecordKind::Exit && *self.state == *state.name()
    }
}

/// An entity has got an agent.
#[derive(Message, EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct AgentSpawned {
    /// The entity.
    pub entity: Entity,
    /// The name of the agent's machine.
    pub machine: Arc<str>,
    /// Whether the plugin made the entity, for an agent from a script's `spawn`, a load or a
    /// restore. Such an entity needs the rest of its components from you.
    pub is_new_entity: bool,
}

/// An entity has lost its agent. If that is the end of the entity, observers still find it whole.
#[derive(Message, EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct AgentDespawned {
    /// The entity.
    pub entity: Entity,
}

/// An agent has faulted, and does nothing until it is reset.
#[derive(Message, EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct AgentFaulted {
    /// The agent's entity.
    pub entity: Entity,
    /// What went wrong, and where.
    pub message: String,
}

/// A [`Behaviour`](crate::Behaviour) named a machine or a variable that does not exist, or gave a
/// wrong value. Its entity has no agent.
#[derive(Message, EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct SpawnFailed {
    /// The entity.
    pub entity: Entity,
    /// What was wrong.
    pub message: String,
}

/// A script's machines are ready, or have been replaced after an edit.
#[derive(Message, Event, Clone, Debug)]
#[non_exhaustive]
pub struct ScriptLinked {
    /// The script.
    pub script: AssetId<Script>,
    /// What became of the running agents, unless this is the first version.
    pub migration: Option<Migration>,
}

/// A script or one of its imports has errors. If an earlier version had none, that runs on.
#[derive(Message, Event, Clone, Debug)]
#[non_exhaustive]
pub struct ScriptFailed {
    /// The script.
    pub script: AssetId<Script>,
    /// Every error, with its file and line.
    pub message: String,
}

pub(crate) fn register(app: &mut App) {
    app.add_message::<StateChanged>()
        .add_message::<AgentSpawned>()
        .add_message::<AgentDespawned>()
        .add_message::<AgentFaulted>()
        .add_message::<SpawnFailed>()
        .add_message::<ScriptLinked>()
        .add_message::<ScriptFailed>();
}

pub(crate) fn announce<E>(commands: &mut Commands, event: E)
where
    E: Message + Clone + for<'a> Event<Trigger<'a>: Default>,
{
    commands.queue(move |world: &mut World| {
        world.write_message(event.clone());
        world.trigger(event);
    });
}
