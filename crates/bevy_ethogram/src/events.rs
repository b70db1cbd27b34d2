//! What the plugin tells the app. Each of these is both written as a message and triggered for
//! observers, once the system that ran the agents has had its commands applied.

use std::sync::Arc;

use bevy_app::App;
use bevy_asset::AssetId;
use bevy_ecs::prelude::*;
use ethogram::{Migration, RecordKind};

use crate::script::Script;

/// An agent entered, left, paused or resumed a state, or was put in one.
#[derive(Message, EntityEvent, Clone, Debug)]
pub struct StateChanged {
    pub(crate) entity: Entity,
    pub(crate) kind: RecordKind,
    pub(crate) state: Arc<str>,
    pub(crate) is_replay: bool,
}

impl StateChanged {
    /// The agent's entity. It may be gone, if that is why the state was left.
    pub fn entity(&self) -> Entity {
        self.entity
    }

    /// `Enter`, `Exit`, `Pause`, `Resume` or `Set`.
    pub fn kind(&self) -> RecordKind {
        self.kind
    }

    /// The state's name.
    pub fn state(&self) -> &str {
        &self.state
    }

    /// Whether its tick is being played again, after a [`restore`](crate::Agents::restore).
    pub fn is_replay(&self) -> bool {
        self.is_replay
    }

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
pub struct AgentSpawned {
    pub(crate) entity: Entity,
    pub(crate) machine: Arc<str>,
    pub(crate) is_new_entity: bool,
}

impl AgentSpawned {
    /// The entity.
    pub fn entity(&self) -> Entity {
        self.entity
    }

    /// The name of the agent's machine.
    pub fn machine(&self) -> &str {
        &self.machine
    }

    /// Whether the plugin made the entity, for an agent from a script's `spawn`, a load or a
    /// restore. Such an entity needs the rest of its components from you.
    pub fn is_new_entity(&self) -> bool {
        self.is_new_entity
    }
}

/// An entity has lost its agent. If that is the end of the entity, observers still find it whole.
#[derive(Message, EntityEvent, Clone, Debug)]
pub struct AgentDespawned {
    pub(crate) entity: Entity,
}

impl AgentDespawned {
    /// The entity.
    pub fn entity(&self) -> Entity {
        self.entity
    }
}

/// An agent has faulted, and does nothing until it is reset.
#[derive(Message, EntityEvent, Clone, Debug)]
pub struct AgentFaulted {
    pub(crate) entity: Entity,
    pub(crate) message: String,
}

impl AgentFaulted {
    /// The agent's entity.
    pub fn entity(&self) -> Entity {
        self.entity
    }

    /// For people: what went wrong, and where.
    pub fn message(&self) -> &str {
        &self.message
    }
}

/// A [`Behaviour`](crate::Behaviour) named a machine or a variable that does not exist, or gave a
/// wrong value. Its entity has no agent.
#[derive(Message, EntityEvent, Clone, Debug)]
pub struct SpawnFailed {
    pub(crate) entity: Entity,
    pub(crate) message: String,
}

impl SpawnFailed {
    /// The entity.
    pub fn entity(&self) -> Entity {
        self.entity
    }

    /// For people: what was wrong.
    pub fn message(&self) -> &str {
        &self.message
    }
}

/// A script's machines are ready, or have been replaced after an edit.
#[derive(Message, Event, Clone, Debug)]
pub struct ScriptLinked {
    pub(crate) script: AssetId<Script>,
    pub(crate) migration: Option<Migration>,
}

impl ScriptLinked {
    /// The script.
    pub fn script(&self) -> AssetId<Script> {
        self.script
    }

    /// What became of the running agents, unless this is the first version.
    pub fn migration(&self) -> Option<&Migration> {
        self.migration.as_ref()
    }
}

/// A script or one of its imports has errors. If an earlier version had none, that runs on.
#[derive(Message, Event, Clone, Debug)]
pub struct ScriptFailed {
    pub(crate) script: AssetId<Script>,
    pub(crate) message: String,
}

impl ScriptFailed {
    /// The script.
    pub fn script(&self) -> AssetId<Script> {
        self.script
    }

    /// For people: every error, with its file and line.
    pub fn message(&self) -> &str {
        &self.message
    }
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
