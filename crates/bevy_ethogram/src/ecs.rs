//! What a machine's closures are given, and how what they do gets back to the entities.

use std::collections::HashSet;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use bevy_ecs::entity::{Entities, EntityHashSet};
use bevy_ecs::prelude::*;
use bevy_ecs::system::{StaticSystemParam, SystemParam};
use ethogram::{Agent, Borrowed, Borrows, Cx, Record, RecordKind};

use crate::behaviour::{Behaviour, Notes, Origin};
use crate::events::{AgentDespawned, AgentFaulted, AgentSpawned, StateChanged, announce};
use crate::ties::{Identity, Offers, Tie, Ties};

/// The context of machines whose closures are given an [`Ecs<P>`], as in `Machine<Host<P>>`.
pub type Host<P = ()> = Borrowed<Ecs<'static, 'static, P>>;

/// The first argument of every closure. It dereferences to your system parameter `P`, and knows
/// which entity each agent has.
///
/// It is a system parameter itself, for the methods of [`Agents`](crate::Agents) that run closures.
#[derive(SystemParam)]
pub struct Ecs<'w, 's, P: SystemParam + 'static = ()> {
    // Commands are applied in the order of these fields. So the closures' own commands find a new
    // agent's entity there already, and a despawned agent's still there.
    pub(crate) before: Commands<'w, 's>,
    parameter: StaticSystemParam<'w, 's, P>,
    pub(crate) after: Commands<'w, 's>,
    pub(crate) entities: &'w Entities,
    pub(crate) notes: ResMut<'w, Notes<P>>,
    pub(crate) call: Local<'s, Call>,
}

/// What is known during one call into the agents' world.
#[derive(Default)]
pub(crate) struct Call {
    /// On loan from [`Agents`](crate::Agents).
    pub ties: Ties,
    pub offers: Offers,
    /// Entities that have lost their behaviour, and so are not to follow their agents.
    pub released: EntityHashSet,
    pub despawned: Vec<Agent>,
    /// Entities whose markers may be out of date.
    pub changed: Vec<Entity>,
    /// Spares each event an allocation.
    names: HashSet<Arc<str>>,
}

impl Call {
    fn share(&mut self, name: &str) -> Arc<str> {
        self.names.get(name).cloned().unwrap_or_else(|| {
            let name = Arc::<str>::from(name);
            self.names.insert(name.clone());
            name
        })
    }
}

impl<P: SystemParam + 'static> Borrows for Ecs<'static, 'static, P> {
    type Data<'w, 's> = Ecs<'w, 's, P>;
}

impl<P: SystemParam + 'static> Ecs<'_, '_, P> {
    /// The entity of the agent that is running.
    ///
    /// Queries do not find it in the tick in which a script spawns the agent, nor in the `exit`
    /// hooks that follow the entity's own despawn.
    pub fn entity(&mut self, cx: &Cx<'_>) -> Entity {
        let tie = self.call.ties.tie(cx.agent());
        tie.unwrap_or_else(|| self.welcome(cx.agent(), cx.machine(), cx.key(), &cx.name())).entity
    }

    /// In a closure, the entity of any agent that has started, such as one in an argument.
    pub fn entity_of(&self, agent: Agent) -> Option<Entity> {
        Some(self.call.ties.tie(agent)?.entity)
    }

    /// In a closure, the agent of any entity.
    pub fn agent_of(&self, entity: Entity) -> Option<Agent> {
        self.call.ties.agent(entity)
    }

    /// Ties an agent to the entity that is on offer to it, or else to a new one.
    pub(crate) fn welcome(&mut self, agent: Agent, machine: &str, key: u64, name: &str) -> Tie {
        let offered = self.call.offers.take(agent, || Identity::new(machine, key, name));
        let tie = offered.unwrap_or_else(|| {
            let bundle = (Behaviour::<P>::of(machine, Origin::Adopted), Name::new(name.to_owned()));
            Tie { entity: self.before.spawn(bundle).id(), keeps_entity: false }
        });
        self.tie(agent, tie);
        // An entity that a load hands from one agent to another has not just got one.
        let is_new_entity = offered.is_none();
        if is_new_entity || self.notes.take(tie.entity).is_some() {
            self.announce_spawn(tie.entity, machine, is_new_entity);
        }
        tie
    }

    pub(crate) fn tie(&mut self, agent: Agent, tie: Tie) {
        self.call.ties.insert(agent, tie);
        self.call.changed.push(tie.entity);
        self.notes.retiring.remove(&tie.entity);
    }

    pub(crate) fn announce_spawn(&mut self, entity: Entity, machine: &str, is_new_entity: bool) {
        let machine = self.call.share(machine);
        announce(&mut self.after, AgentSpawned { entity, machine, is_new_entity });
    }

    /// Has an entity follow its agent out of the world.
    pub(crate) fn retire(&mut self, Tie { entity, keeps_entity }: Tie) {
        self.call.changed.push(entity);
        announce(&mut self.after, AgentDespawned { entity });
        if self.call.released.contains(&entity) {
            return;
        }
        self.notes.retiring.insert(entity);
        self.after.queue(move |world: &mut World| {
            // A restore later in the same system may have brought the agent back, or an observer
            // may have given the entity a new behaviour.
            let Some(mut notes) = world.get_resource_mut::<Notes<P>>() else { return };
            if !notes.retiring.remove(&entity) || notes.is_waiting(entity) {
                return;
            }
            match world.get_entity_mut(entity) {
                Ok(mut entity) if keeps_entity => _ = entity.remove::<Behaviour<P>>(),
                Ok(entity) => entity.despawn(),
                Err(_) => {}
            }
        });
    }

    /// Passes on one thing that happened to an agent.
    pub(crate) fn relay(&mut self, record: &Record<'_>) {
        let (agent, kind) = (record.agent(), record.kind());
        let mut tie = || {
            let tie = self.call.ties.tie(agent);
            tie.unwrap_or_else(|| {
                self.welcome(agent, record.machine(), record.key(), &record.name())
            })
        };
        match kind {
            RecordKind::Spawn => _ = tie(),
            RecordKind::Enter
            | RecordKind::Exit
            | RecordKind::Pause
            | RecordKind::Resume
            | RecordKind::Set => {
                let entity = tie().entity;
                let state = self.call.share(record.state().unwrap_or(record.machine()));
                self.call.changed.push(entity);
                let is_replay = record.is_replay();
                announce(&mut self.after, StateChanged { entity, kind, state, is_replay });
            }
            RecordKind::Log if !record.is_replay() => {
                log::info!("{}: {}", record.name(), record.text().unwrap_or_default());
            }
            RecordKind::Fault => {
                let entity = tie().entity;
                let place = record.place().map(|place| format!(" at {place}")).unwrap_or_default();
                let (name, reason) = (record.name(), record.text().unwrap_or_default());
                let message = format!("{name} faulted{place}: {reason}");
                log::error!("{message}");
                announce(&mut self.after, AgentFaulted { entity, message });
            }
            // The tie lasts until the call ends, since `on_despawn` has yet to run.
            RecordKind::Despawn => {
                let tie = tie();
                self.call.despawned.push(agent);
                self.retire(tie);
            }
            _ => {}
        }
    }
}

impl<'w, 's, P: SystemParam + 'static> Deref for Ecs<'w, 's, P> {
    type Target = P::Item<'w, 's>;

    fn deref(&self) -> &Self::Target {
        &self.parameter
    }
}

impl<P: SystemParam + 'static> DerefMut for Ecs<'_, '_, P> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.parameter
    }
}
