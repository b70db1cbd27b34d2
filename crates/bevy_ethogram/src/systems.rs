//! The plugin's two systems.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_time::Time;

use crate::behaviour::Origin;
use crate::events::{SpawnFailed, announce};
use crate::linking::Files;
use crate::ties::Tie;
use crate::{Agents, Ecs};

/// Brings the agents into line with the scripts and the behaviours.
pub(crate) fn synchronise<P: SystemParam + 'static>(
    mut agents: ResMut<Agents<P>>,
    files: Files,
    mut ecs: Ecs<P>,
) {
    agents.run(&mut ecs, |_, _| ());
    // Here too, since no tick comes while time is paused.
    #[cfg(feature = "debug")]
    if agents.run(&mut ecs, |world, ecs| world.answer_studio(ecs)) {
        _ = agents.migrate(&mut ecs, |_, _| Ok(Default::default()));
    }
    let mut queue = Vec::new();
    for (entity, behaviour) in ecs.notes.waiting() {
        if let Origin::Script { script, .. } = &behaviour.origin {
            agents.add_script(script);
        }
        queue.push((entity, behaviour.clone()));
    }
    agents.link_changed(&files, &mut ecs);

    for (entity, behaviour) in queue {
        let machine = match behaviour.origin {
            Origin::Built(machine) => Ok(machine),
            Origin::Script { script, machine } => match agents.machines(&script) {
                Some(machines) => machines.get(&*machine),
                // None may overtake it, or the order would depend on which file loads first.
                None if agents.root(&script).is_some_and(|root| root.is_loading()) => break,
                // Its script has errors, and may yet be mended.
                None => continue,
            },
            Origin::Adopted { .. } => continue,
        };
        let spawned = agents.run(&mut ecs, |world, ecs| {
            let keeps_entity = behaviour.options.keeps_entity;
            ecs.call.offers.next = Some(Tie { entity, keeps_entity });
            machine.and_then(|machine| world.spawn(behaviour.options.spawn(machine), ecs))
        });
        if let Err(error) = spawned {
            ecs.call.offers.next = None;
            ecs.notes.take(entity);
            log::error!("entity {entity} gets no agent: {error}");
            announce(&mut ecs.after, SpawnFailed { entity, message: error.to_string() });
        }
    }
}

pub(crate) fn tick<P: SystemParam + 'static>(
    time: Res<Time>,
    mut agents: ResMut<Agents<P>>,
    mut ecs: Ecs<P>,
) {
    // While virtual time is paused, waits that count ticks must stand still too.
    if !time.delta().is_zero() {
        let step = agents.step.unwrap_or(time.delta().into());
        // The report adds nothing, since each fault has been relayed as it happened.
        agents.run(&mut ecs, |world, ecs| world.tick(step, ecs));
    }
}
