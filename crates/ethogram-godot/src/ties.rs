//! Which node each agent belongs to.
//!
//! This is kept beside the agents, not in their keys. An object's id differs from run to run, so it
//! must stay out of saves.

use std::rc::Rc;
use std::sync::Arc;

use ethogram::{Agent, AgentView, Status, Value};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::agent::EthogramAgent;
use crate::report::{self, Result};
use crate::runtime::{self, World};

/// An agent's nodes. Either may have been freed.
#[derive(Clone)]
pub struct Body {
    pub node: InstanceId,
    pub target: InstanceId,
    /// The target again, ready to be called.
    pub receiver: Variant,
    /// That of the agent's behaviour.
    pub file: Arc<str>,
}

impl Body {
    pub fn of(node: &Gd<EthogramAgent>) -> Result<Rc<Self>> {
        let lacks = |what| format!("`{}` has no {what}", report::place_of(node));
        let target = node.bind().target().ok_or_else(|| lacks("target"))?;
        let behaviour = node.bind().behaviour.clone().ok_or_else(|| lacks("behaviour"))?;
        let file = behaviour.bind().file.to_string().into();
        let (node, receiver) = (node.instance_id(), target.to_variant());
        Ok(Rc::new(Self { node, target: target.instance_id(), receiver, file }))
    }
}

#[derive(Clone)]
pub enum Tie {
    Node(Rc<Body>),
    /// It never had a node, and ends with the scene that was current when it came.
    Loose(Option<InstanceId>),
    /// It has lost its node, and is about to despawn.
    Orphan,
}

impl Tie {
    pub fn loose() -> Self {
        Self::Loose(
            runtime::tree().and_then(|it| it.get_current_scene()).map(|it| it.instance_id()),
        )
    }
}

/// An agent as it was before the world began to run, which is when the world cannot be asked.
pub struct Glimpse {
    pub state: Box<str>,
    pub active: Vec<Box<str>>,
    pub is_running: bool,
}

#[derive(Default)]
pub struct Ties {
    ties: FxHashMap<Agent, Tie>,
    /// By the id of an `EthogramAgent` or of a target, which may have several.
    agents: FxHashMap<InstanceId, SmallVec<[Agent; 1]>>,
    /// The scenes that loose agents end with.
    scenes: Vec<InstanceId>,
    glimpses: FxHashMap<Agent, Glimpse>,
    changed: Vec<Agent>,
    departing: Option<InstanceId>,
    /// For a node whose agent has despawned, the last values of its variables.
    pub remains: FxHashMap<InstanceId, FxHashMap<String, Value>>,
}

impl Ties {
    pub fn get(&self, agent: Agent) -> Option<&Tie> {
        self.ties.get(&agent)
    }

    pub fn body(&self, agent: Agent) -> Option<Rc<Body>> {
        if let Tie::Node(body) = self.get(agent)? { Some(body.clone()) } else { None }
    }

    /// The agent of an `EthogramAgent`, or the first that has this target.
    pub fn agent_of(&self, node: InstanceId) -> Option<Agent> {
        self.agents.get(&node)?.first().copied()
    }

    /// The agent of an `EthogramAgent` itself, which may also be the target of others.
    pub fn own_agent(&self, node: InstanceId) -> Option<Agent> {
        let is_own = |it: &Agent| matches!(self.get(*it), Some(Tie::Node(it)) if it.node == node);
        self.agents.get(&node)?.iter().copied().find(is_own)
    }

    pub fn insert(&mut self, agent: Agent, tie: Tie) {
        self.remove(agent);
        match &tie {
            Tie::Node(body) => {
                self.remains.remove(&body.node);
                for id in [body.node, body.target] {
                    self.agents.entry(id).or_default().push(agent);
                }
            }
            &Tie::Loose(Some(scene)) if !self.scenes.contains(&scene) => self.scenes.push(scene),
            _ => {}
        }
        self.ties.insert(agent, tie);
        self.note_change(agent);
    }

    pub fn remove(&mut self, agent: Agent) {
        self.glimpses.remove(&agent);
        let Some(Tie::Node(body)) = self.ties.remove(&agent) else { return };
        for id in [body.node, body.target] {
            let agents = self.agents.entry(id).or_default();
            agents.retain(|it| *it != agent);
            if agents.is_empty() {
                self.agents.remove(&id);
            }
        }
    }

    pub fn see_off(&mut self, agent: Agent) {
        self.departing = self.body(agent).map(|body| body.node);
        self.remove(agent);
    }

    /// Follows that at once. The agent's last signals come later, and their handlers may read it.
    pub fn keep_remains(&mut self, view: AgentView) {
        let variables = || view.variables().map(|(name, value)| (name.to_owned(), value)).collect();
        self.remains.extend(self.departing.take().map(|node| (node, variables())));
    }

    /// Whether a scene has been freed that had loose agents, since this was last asked.
    pub fn has_lost_a_scene(&mut self) -> bool {
        let before = self.scenes.len();
        self.scenes.retain(|scene| scene.lookup_validity());
        self.scenes.len() < before
    }

    pub fn note_change(&mut self, agent: Agent) {
        if self.changed.last() != Some(&agent) {
            self.changed.push(agent);
        }
    }

    pub fn note_states(&mut self, world: &World) {
        for view in self.changed.drain(..).filter_map(|agent| world.agent(agent).ok()) {
            let glimpse = Glimpse {
                state: view.state().unwrap_or_default().into(),
                active: view.active().map(Into::into).collect(),
                is_running: view.status() == Status::Running,
            };
            self.glimpses.insert(view.agent(), glimpse);
        }
    }

    pub fn glimpse(&self, agent: Agent) -> Option<&Glimpse> {
        self.glimpses.get(&agent)
    }
}
