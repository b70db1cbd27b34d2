//! The component that gives an entity an agent.
//!
//! Its hooks only take notes, since a machine's closures need a system's parameters to run. The
//! notes are in the order of the insertions, which no query's order could promise.

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use bevy_asset::Handle;
use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_ecs::world::DeferredWorld;
use ethogram::{IntoValue, Name, Value};

use crate::script::Script;

/// Gives its entity an agent, which is despawned when this is removed or replaced.
#[derive(Component)]
#[component(immutable, on_insert = note_insertion::<P>, on_discard = note_removal::<P>)]
#[must_use = "insert it into an entity"]
pub struct Behaviour<P: SystemParam + 'static = ()> {
    machine: Arc<str>,
    pub(crate) origin: Origin,
    pub(crate) options: Options,
    plugin: PhantomData<fn() -> P>,
}

#[derive(Clone)]
pub(crate) enum Origin {
    Script(Handle<Script>),
    /// A machine's type names `Ecs`, which holds behaviours in turn. Only `spawning` knows it.
    Built(Arc<dyn Any + Send + Sync>),
    /// The agent was there first.
    Adopted,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub name: Option<String>,
    pub key: u64,
    pub group: Option<String>,
    pub values: Vec<(String, Value)>,
    pub keeps_history: bool,
    pub keeps_entity: bool,
}

impl<P: SystemParam + 'static> Behaviour<P> {
    /// An agent of a machine in a script. It is spawned once the script has loaded.
    pub fn new(script: Handle<Script>, machine: impl Name) -> Self {
        Self::of(machine.name(), Origin::Script(script))
    }

    pub(crate) fn of(machine: &str, origin: Origin) -> Self {
        Self { machine: machine.into(), origin, options: Options::default(), plugin: PhantomData }
    }

    /// The agent's name in traces and faults.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.options.name = Some(name.into());
        self
    }

    /// A number other than 0 that is the same for this object in every run. It orders the agents
    /// that are spawned together, and finds the entity after a [`load`](crate::Agents::load).
    pub fn key(mut self, key: u64) -> Self {
        self.options.key = key;
        self
    }

    /// A group other than the machine's.
    pub fn group(mut self, group: impl Name) -> Self {
        self.options.group = Some(group.name().to_owned());
        self
    }

    /// A value for a parameter, or for a variable in place of its initial one.
    pub fn set(mut self, variable: impl Name, value: impl IntoValue) -> Self {
        self.options.values.push((variable.name().to_owned(), value.into_value()));
        self
    }

    /// Has the agent keep its last 100 changes.
    pub fn keep_history(mut self) -> Self {
        self.options.keeps_history = true;
        self
    }

    /// Has the entity outlive its agent, and lose only this component.
    pub fn keep_entity(mut self) -> Self {
        self.options.keeps_entity = true;
        self
    }

    /// The name of its machine.
    pub fn machine(&self) -> &str {
        &self.machine
    }
}

impl<P: SystemParam + 'static> Clone for Behaviour<P> {
    fn clone(&self) -> Self {
        let (origin, options) = (self.origin.clone(), self.options.clone());
        Self { machine: self.machine.clone(), origin, options, plugin: PhantomData }
    }
}

impl<P: SystemParam + 'static> fmt::Debug for Behaviour<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Behaviour").field(&self.machine()).field(&self.options).finish()
    }
}

/// The behaviours that have come or gone, and that the agents have yet to follow.
#[derive(Resource)]
pub(crate) struct Notes<P: SystemParam + 'static> {
    /// Each with the number of its insertion.
    waiting: EntityHashMap<(u64, Behaviour<P>)>,
    insertions: u64,
    pub removed: Vec<Entity>,
    /// Entities that are to follow their agents out, unless they get another first.
    pub retiring: EntityHashSet,
}

impl<P: SystemParam + 'static> Notes<P> {
    pub fn new() -> Self {
        let (waiting, insertions, removed, retiring) = Default::default();
        Self { waiting, insertions, removed, retiring }
    }

    /// The entities that have no agent yet, in the order in which they are to get one.
    pub fn waiting(&self) -> Vec<(Entity, &Behaviour<P>)> {
        let mut waiting = Vec::from_iter(self.waiting.iter());
        waiting.sort_unstable_by_key(|(_, (number, behaviour))| (behaviour.options.key, *number));
        waiting.into_iter().map(|(&entity, (_, behaviour))| (entity, behaviour)).collect()
    }

    pub fn is_waiting(&self, entity: Entity) -> bool {
        self.waiting.contains_key(&entity)
    }

    pub fn take(&mut self, entity: Entity) -> Option<Behaviour<P>> {
        self.waiting.remove(&entity).map(|(_, behaviour)| behaviour)
    }
}

fn note_insertion<P: SystemParam + 'static>(mut world: DeferredWorld, context: HookContext) {
    let behaviour = world.get::<Behaviour<P>>(context.entity);
    let new = behaviour.filter(|it| !matches!(it.origin, Origin::Adopted));
    let Some(behaviour) = new.cloned() else { return };
    let Some(mut notes) = world.get_resource_mut::<Notes<P>>() else {
        let parameter = std::any::type_name::<P>();
        log::error!("a `Behaviour` needs an `EthogramPlugin::<{parameter}>` to be added first");
        return;
    };
    notes.insertions += 1;
    let number = notes.insertions;
    notes.waiting.insert(context.entity, (number, behaviour));
}

fn note_removal<P: SystemParam + 'static>(mut world: DeferredWorld, context: HookContext) {
    if let Some(mut notes) = world.get_resource_mut::<Notes<P>>()
        && notes.take(context.entity).is_none()
    {
        notes.removed.push(context.entity);
    }
}
