//! The plugin's two systems.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_time::Time;

use crate::agents::Agents;
use crate::behaviour::Origin;
use crate::ecs::Ecs;
use crate::roots::Files;
use crate::spawning::spawn_waiting;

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
    let mut waiting = Vec::new();
    for (entity, behaviour) in ecs.notes.waiting() {
        if let Origin::Script(script) = &behaviour.origin {
            agents.add_script(script);
        }
        waiting.push((entity, behaviour.clone()));
    }
    agents.link_changed(&files, &mut ecs);
    spawn_waiting(waiting, &mut agents, &mut ecs);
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
