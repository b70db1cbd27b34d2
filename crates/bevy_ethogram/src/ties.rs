//! Which entity each agent belongs to.
//!
//! This is kept beside the agents, not in their keys. An `Entity` differs from run to run and from
//! peer to peer, so it must stay out of saves and checksums.

use std::collections::{HashMap, VecDeque};

use bevy_ecs::entity::{Entity, EntityHashMap};
use ethogram::Agent;

/// An agent's entity.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tie {
    pub entity: Entity,
    pub keeps_entity: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Ties {
    entities: HashMap<Agent, Tie>,
    agents: EntityHashMap<Agent>,
    /// The agents that may be suspended.
    pub resting: Vec<Agent>,
}

impl Ties {
    pub fn tie(&self, agent: Agent) -> Option<Tie> {
        self.entities.get(&agent).copied()
    }

    pub fn agent(&self, entity: Entity) -> Option<Agent> {
        self.agents.get(&entity).copied()
    }

    pub fn insert(&mut self, agent: Agent, tie: Tie) {
        self.entities.insert(agent, tie);
        self.agents.insert(tie.entity, agent);
    }

    pub fn remove(&mut self, agent: Agent) {
        if let Some(tie) = self.entities.remove(&agent) {
            self.agents.remove(&tie.entity);
        }
    }
}

/// What is the same about an agent in every run: its machine, and its key or else its name.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Identity {
    Key(String, u64),
    Name(String, String),
}

impl Identity {
    pub fn new(machine: &str, key: u64, name: &str) -> Self {
        match key {
            0 => Self::Name(machine.to_owned(), name.to_owned()),
            _ => Self::Key(machine.to_owned(), key),
        }
    }
}

/// Entities that are on offer to agents that have none. A closure may ask for its entity before the
/// call that makes the agent has returned the handle.
#[derive(Default)]
pub(crate) struct Offers {
    /// For the agent that is being spawned, which runs before any other.
    pub next: Option<Tie>,
    /// For the agents that are being loaded, and are here already. Others may share their identity.
    pub by_handle: HashMap<Agent, Tie>,
    /// For the rest of those that are being loaded. An entity whose machine is from a file that
    /// the game still has is only for the agents of that file.
    pub by_identity: HashMap<(Identity, Option<String>), VecDeque<Tie>>,
    /// The file of each agent that is being loaded.
    pub files: HashMap<Agent, String>,
}

impl Offers {
    pub fn take(&mut self, agent: Agent, identity: impl FnOnce() -> Identity) -> Option<Tie> {
        let own = self.next.take().or_else(|| self.by_handle.remove(&agent));
        own.or_else(|| {
            let (file, identity) = (self.files.remove(&agent)?, identity());
            let mut take = |file| self.by_identity.get_mut(&(identity.clone(), file))?.pop_front();
            take(Some(file)).or_else(|| take(None))
        })
    }
}
