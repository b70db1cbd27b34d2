//! From a behaviour to its agent.

use std::sync::Arc;

use bevy_ecs::entity::Entity;
use bevy_ecs::system::SystemParam;
use ethogram::{Machine, Spawn};

use crate::agents::Agents;
use crate::behaviour::{Behaviour, Options, Origin};
use crate::ecs::{Ecs, Host};
use crate::events::{SpawnFailed, announce};
use crate::ties::Tie;

impl<P: SystemParam + 'static> Behaviour<P> {
    /// An agent of a machine from the builder, or from a library that you linked yourself.
    pub fn from_machine(machine: &Machine<Host<P>>) -> Self {
        Self::of(machine.name(), Origin::Built(Arc::new(machine.clone())))
    }
}

pub(crate) fn spawn_waiting<P: SystemParam + 'static>(
    waiting: Vec<(Entity, Behaviour<P>)>,
    agents: &mut Agents<P>,
    ecs: &mut Ecs<P>,
) {
    for (entity, behaviour) in waiting {
        let machine = match &behaviour.origin {
            Origin::Built(machine) => {
                let machine = machine.downcast_ref::<Machine<Host<P>>>();
                Ok(machine.expect("`from_machine` took this type").clone())
            }
            Origin::Script(script) => match agents.machines(script) {
                Some(machines) => machines.get(behaviour.machine()),
                // None may overtake it, or the order would depend on which file loads first.
                None if agents.root(script).is_some_and(|root| root.is_loading()) => break,
                // Its script has errors, and may yet be mended.
                None => continue,
            },
            Origin::Adopted => continue,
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
