//! The resource that holds the agents.

use std::fmt;
use std::mem::{swap, take};

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::{Entity, Resource, Result};
use bevy_ecs::system::SystemParam;
use ethogram::{
    Agent, AgentView, Delivery, Destination, Error, FromValue, IntoValue, IntoValues, MachineSet,
    Message, Migration, Name, Ticket, TimeStep, World,
};

use crate::ecs::{Ecs, Host};
use crate::markers::Markers;
use crate::roots::{Bindings, Root};
use crate::ties::Ties;

/// All the agents of an [`EthogramPlugin<P>`](crate::EthogramPlugin), by entity.
///
/// The methods that run closures take an [`Ecs`], which the calling system asks for. The others need
/// only this resource, and so never conflict with `P`.
#[derive(Resource)]
pub struct Agents<P: SystemParam + 'static = ()> {
    pub(crate) world: World<Host<P>>,
    pub(crate) ties: Ties,
    pub(crate) bindings: Bindings<P>,
    pub(crate) roots: Vec<Root<P>>,
    pub(crate) markers: Markers,
    /// How far each tick moves the clocks, if not by the schedule's own time.
    pub(crate) step: Option<TimeStep>,
}

impl<P: SystemParam + 'static> Agents<P> {
    /// An entity's agent, if it has got one.
    pub fn agent_of(&self, entity: Entity) -> Option<Agent> {
        self.ties.agent(entity)
    }

    /// An agent's entity. Every living agent has one.
    pub fn entity_of(&self, agent: Agent) -> Option<Entity> {
        Some(self.ties.tie(agent)?.entity)
    }

    fn handle(&self, entity: Entity) -> Result<Agent> {
        let missing = || format!("entity {entity} has no agent, or its `Behaviour` is waiting");
        Ok(self.agent_of(entity).ok_or_else(missing)?)
    }

    /// An entity's agent, to read.
    pub fn agent(&self, entity: Entity) -> Result<AgentView<'_>> {
        Ok(self.world.agent(self.handle(entity)?)?)
    }

    /// Every agent with its entity, in spawn order.
    pub fn iter(&self) -> impl Iterator<Item = (Entity, AgentView<'_>)> {
        self.world.agents().filter_map(|view| Some((self.entity_of(view.agent())?, view)))
    }

    /// Reads a variable or a parameter.
    pub fn get<T: FromValue>(&self, entity: Entity, variable: impl Name) -> Result<T> {
        Ok(self.agent(entity)?.get(variable)?)
    }

    /// Writes a variable.
    pub fn set(&mut self, entity: Entity, variable: impl Name, value: impl IntoValue) -> Result {
        Ok(self.world.set(self.handle(entity)?, variable, value)?)
    }

    /// Writes a `shared` value.
    pub fn set_shared(&mut self, name: impl Name, value: impl IntoValue) -> Result<(), Error> {
        self.world.set_shared(name, value)
    }

    /// Queues an event for an agent's next turn.
    pub fn send(&mut self, entity: Entity, message: impl Message) -> Result {
        Ok(self.world.send(self.handle(entity)?, message)?)
    }

    /// Queues an event for the next turn of every agent.
    pub fn broadcast(&mut self, message: impl Message) -> Result<(), Error> {
        self.world.broadcast(message)
    }

    /// Delivers an event now.
    pub fn dispatch(
        &mut self,
        entity: Entity,
        message: impl Message,
        ecs: &mut Ecs<P>,
    ) -> Result<Delivery> {
        let agent = self.handle(entity)?;
        Ok(self.run(ecs, |world, ecs| world.dispatch(agent, message, ecs))?)
    }

    /// Changes an agent's state now, if its machine permits that.
    pub fn goto(&mut self, entity: Entity, to: impl Destination, ecs: &mut Ecs<P>) -> Result {
        let agent = self.handle(entity)?;
        Ok(self.run(ecs, |world, ecs| world.goto(agent, to, ecs))?)
    }

    /// Ends a host action with its result. Returns false if the action is no longer pending.
    pub fn finish(
        &mut self,
        ticket: Ticket,
        result: impl IntoValues,
        ecs: &mut Ecs<P>,
    ) -> Result<bool, Error> {
        self.run(ecs, |world, ecs| world.finish(ticket, result, ecs))
    }

    /// Moves the running agents to new versions of built machines. Scripts need no such call.
    pub fn reload(
        &mut self,
        machines: impl MachineSet<Host<P>>,
        ecs: &mut Ecs<P>,
    ) -> Result<Migration, Error> {
        self.migrate(ecs, |world, ecs| world.reload(machines, ecs))
    }

    /// From now on, has loads and reloads drop the agents of this machine if it is gone, where they
    /// would fail. That includes the reload of a script that has changed.
    pub fn drop_if_removed(&mut self, machine: impl Name) {
        self.world.drop_if_removed(machine);
    }

    /// A reload can rename a state with no record of it, so any marker may be out of date.
    pub(crate) fn migrate(
        &mut self,
        ecs: &mut Ecs<P>,
        reload: impl FnOnce(&mut World<Host<P>>, &mut Ecs<P>) -> Result<Migration, Error>,
    ) -> Result<Migration, Error> {
        self.run(ecs, |world, ecs| {
            let migration = reload(world, ecs)?;
            let moved = world.agents().filter_map(|view| ecs.entity_of(view.agent()));
            let moved = Vec::from_iter(moved);
            ecs.call.changed.extend(moved);
            Ok(migration)
        })
    }

    /// The agents' world, for whatever else there is to read, such as its checksum.
    pub fn world(&self) -> &World<Host<P>> {
        &self.world
    }

    /// Lends the agents' world for any other call, such as `push` or `tick_group`. Entities, markers
    /// and events follow what it does.
    ///
    /// They do so through the world's observer, which must stay. To load or restore, use
    /// [`load`](Self::load) and [`restore`](Self::restore).
    pub fn run<'w, 's, R>(
        &mut self,
        ecs: &mut Ecs<'w, 's, P>,
        work: impl FnOnce(&mut World<Host<P>>, &mut Ecs<'w, 's, P>) -> R,
    ) -> R {
        if !ecs.notes.removed.is_empty() {
            self.lend(ecs, despawn_released);
        }
        self.lend(ecs, work)
    }

    fn lend<'w, 's, R>(
        &mut self,
        ecs: &mut Ecs<'w, 's, P>,
        work: impl FnOnce(&mut World<Host<P>>, &mut Ecs<'w, 's, P>) -> R,
    ) -> R {
        swap(&mut self.ties, &mut ecs.call.ties);
        let result = work(&mut self.world, ecs);
        swap(&mut self.ties, &mut ecs.call.ties);

        let call = &mut *ecs.call;
        call.released.clear();
        call.despawned.drain(..).for_each(|agent| self.ties.remove(agent));
        call.changed.dedup();
        for entity in call.changed.drain(..) {
            let agent = self.ties.agent(entity).and_then(|agent| self.world.agent(agent).ok());
            self.markers.update(entity, agent, &mut ecs.before);
        }
        result
    }
}

/// Despawns the agents whose entities have lost their behaviour.
fn despawn_released<P: SystemParam + 'static>(world: &mut World<Host<P>>, ecs: &mut Ecs<P>) {
    let removed = take(&mut ecs.notes.removed);
    ecs.call.released = EntityHashSet::from_iter(removed.iter().copied());
    for entity in removed {
        if let Some(agent) = ecs.agent_of(entity) {
            // Either it has gone with an earlier one, or it faulted, which has been relayed.
            _ = world.despawn(agent, ecs);
        }
    }
}

impl<P: SystemParam + 'static> fmt::Debug for Agents<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
