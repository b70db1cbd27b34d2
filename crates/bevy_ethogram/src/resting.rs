//! The agent of a disabled entity stands still, since its closures' queries would not find it.

use bevy_ecs::archetype::Archetypes;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;

use crate::agents::Agents;

/// Finds the entities that have `Disabled`, or a disabling component of the game's own.
#[derive(SystemParam)]
pub(crate) struct Disabling<'w> {
    filters: Res<'w, DefaultQueryFilters>,
    archetypes: &'w Archetypes,
}

impl Disabling<'_> {
    pub fn entities(&self) -> EntityHashSet {
        let index = self.archetypes.component_index();
        let archetypes = self.filters.disabling_ids().filter_map(|it| index.get(&it));
        let entities =
            archetypes.flat_map(|it| it.keys()).flat_map(|&it| self.archetypes[it].entities());
        entities.map(|it| it.id()).collect()
    }
}

impl<P: SystemParam + 'static> Agents<P> {
    /// Suspends the agents of these entities, and has the others go on.
    pub(crate) fn rest(&mut self, disabled: &EntityHashSet) {
        let Self { world, ties, .. } = self;
        for agent in std::mem::take(&mut ties.resting) {
            if ties.tie(agent).is_some_and(|tie| !disabled.contains(&tie.entity)) {
                _ = world.set_suspended(agent, false);
            }
        }
        ties.resting = disabled.iter().filter_map(|&entity| ties.agent(entity)).collect();
        ties.resting.iter().for_each(|&agent| _ = world.set_suspended(agent, true));
    }
}
