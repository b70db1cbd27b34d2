//! Components that an entity has while its agent is in a state.
//!
//! They are set from where the agent is once a call is over, not from its entries and exits. So a
//! state that is passed through moves no entity between tables, and a restore needs no other path.

use bevy_ecs::prelude::*;
use ethogram::AgentView;

#[derive(Clone)]
pub(crate) struct Marker {
    /// Any of these states will do. Each may be of one machine only.
    states: Vec<(Option<String>, String)>,
    component: std::any::TypeId,
    set: fn(&mut EntityWorldMut, bool),
}

#[derive(Clone, Default)]
pub(crate) struct Markers(Vec<Marker>);

impl Markers {
    pub fn add<M: Component + Default>(&mut self, machine: Option<&str>, state: &str) {
        let component = std::any::TypeId::of::<M>();
        let state = (machine.map(str::to_owned), state.to_owned());
        match self.0.iter_mut().find(|marker| marker.component == component) {
            Some(marker) => marker.states.push(state),
            None => self.0.push(Marker { states: vec![state], component, set: set::<M> }),
        }
    }

    pub fn update(&self, entity: Entity, agent: Option<AgentView<'_>>, commands: &mut Commands) {
        for &Marker { ref states, set, .. } in &self.0 {
            let is_wanted = agent.is_some_and(|agent| {
                states.iter().any(|(machine, state)| {
                    machine.as_ref().is_none_or(|it| it == agent.machine()) && agent.is_in(state)
                })
            });
            commands.queue(move |world: &mut World| {
                if let Ok(mut entity) = world.get_entity_mut(entity) {
                    set(&mut entity, is_wanted);
                }
            });
        }
    }
}

fn set<M: Component + Default>(entity: &mut EntityWorldMut, is_wanted: bool) {
    match (entity.contains::<M>(), is_wanted) {
        (false, true) => _ = entity.insert(M::default()),
        (true, false) => _ = entity.remove::<M>(),
        _ => {}
    }
}
