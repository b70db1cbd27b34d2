//! From a behaviour to its agent.

use std::sync::Arc;

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::system::SystemParam;
use ethogram::{Error, Machine, Spawn};

use crate::agents::Agents;
use crate::behaviour::{Behaviour, Options, Origin};
use crate::ecs::{Ecs, Host};
use crate::events::{SpawnFailed, announce};
use crate::roots::Root;
use crate::ties::Tie;

impl<P: SystemParam + 'static> Behaviour<P> {
    /// An agent of a machine from the builder, or from a library that you linked yourself.
    pub fn from_machine(machine: &Machine<Host<P>>) -> Self {
        Self::of(machine.name(), Origin::Built(Arc::new(machine.clone())))
    }
}

impl<P: SystemParam + 'static> Agents<P> {
    /// The machine that a waiting behaviour names. Gives nothing until its script has been linked.
    pub(crate) fn machine_of(&self, it: &Behaviour<P>) -> Option<Result<Machine<Host<P>>, Error>> {
        match &it.origin {
            Origin::Built(machine) => {
                let machine = machine.downcast_ref::<Machine<Host<P>>>();
                Some(Ok(machine.expect("`from_machine` took this type").clone()))
            }
            Origin::Script(script) => Some(self.machines(script)?.get(it.machine())),
            Origin::Adopted => None,
        }
    }
}

pub(crate) fn spawn_waiting<P: SystemParam + 'static>(
    agents: &mut Agents<P>,
    ecs: &mut Ecs<P>,
    disabled: &EntityHashSet,
) {
    let waiting = ecs.notes.waiting().into_iter().filter(|(entity, _)| !disabled.contains(entity));
    let waiting = waiting.map(|(entity, it)| (entity, it.clone()));
    for (entity, behaviour) in Vec::from_iter(waiting) {
        let machine = match (agents.machine_of(&behaviour), &behaviour.origin) {
            (Some(machine), _) => machine,
            // None may overtake it, or the order would depend on which file loads first.
            (None, Origin::Script(it)) if agents.root(it).is_some_and(Root::is_loading) => break,
            // Its script has errors, and may yet be mended.
            (None, _) => continue,
        };
        let spawned = agents.run(ecs, |world, ecs| {
            let keeps_entity = behaviour.options.keeps_entity;
            ecs.call.offers.next = Some(Tie { entity, keeps_entity });
            machine.and_then(|machine| world.spawn(spawn(&machine, behaviour.options), ecs))
        });
        if let Err(error) = spawned {
            ecs.call.offers.next = None;
            ecs.notes.take(entity);
            log::error!("entity {entity} gets no agent: {error}");
            announce(&mut ecs.after, SpawnFailed { entity, message: error.to_string() });
        }
    }
}

fn spawn<P: SystemParam + 'static>(machine: &Machine<Host<P>>, options: Options) -> Spawn<Host<P>> {
    let mut spawn = machine.agent().key(options.key);
    if let Some(name) = options.name {
        spawn = spawn.name(name);
    }
    if let Some(group) = options.group {
        spawn = spawn.group(group);
    }
    if options.keeps_history {
        spawn = spawn.keep_history();
    }
    options.values.into_iter().fold(spawn, |spawn, (variable, value)| spawn.set(variable, value))
}
