//! The plugin's two systems.
//!
//! Neither may fail for want of the closures' parameter, since a game often has its resources only
//! once a level has loaded.

use bevy_ecs::prelude::*;
use bevy_ecs::system::{SystemParam, SystemParamValidationError};
use bevy_time::Time;

use crate::agents::Agents;
use crate::behaviour::Notes;
use crate::ecs::Ecs;
use crate::resting::Disabling;
use crate::roots::Files;
use crate::spawning::spawn_waiting;

/// All that the closures need, or else the little that it takes to load scripts.
type Access<'w, 's, P> = ParamSet<
    'w,
    's,
    (Option<Ecs<'static, 'static, P>>, (Res<'static, Notes<P>>, Commands<'static, 'static>)),
>;

/// Brings the agents into line with the scripts and the behaviours.
pub(crate) fn synchronise<P: SystemParam + 'static>(
    mut agents: ResMut<Agents<P>>,
    files: Files,
    disabling: Disabling,
    mut access: Access<P>,
) {
    let Some(mut ecs) = access.p0() else {
        let (notes, mut commands) = access.p1();
        agents.add_scripts_of(&notes);
        return agents.link_new(&files, &mut commands);
    };
    agents.run(&mut ecs, |_, _| ());
    // Here too, since no tick comes while time is paused.
    #[cfg(feature = "debug")]
    if agents.run(&mut ecs, |world, ecs| world.answer_studio(ecs)) {
        _ = agents.migrate(&mut ecs, |_, _| Ok(Default::default()));
    }
    agents.add_scripts_of(&ecs.notes);
    agents.link_changed(&files, &mut ecs);
    let disabled = disabling.entities();
    agents.rest(&disabled);
    spawn_waiting(&mut agents, &mut ecs, &disabled);
}

pub(crate) fn tick<P: SystemParam + 'static>(
    time: Res<Time>,
    mut agents: ResMut<Agents<P>>,
    disabling: Disabling,
    ecs: Result<Ecs<P>, SystemParamValidationError>,
    mut has_warned: Local<bool>,
) {
    match ecs {
        // While virtual time is paused, waits that count ticks must stand still too.
        Ok(_) if time.delta().is_zero() => {}
        Ok(mut ecs) => {
            *has_warned = false;
            agents.rest(&disabling.entities());
            let step = agents.step.unwrap_or(time.delta().into());
            // The report adds nothing, since each fault has been relayed as it happened.
            agents.run(&mut ecs, |world, ecs| world.tick(step, ecs));
        }
        Err(error) if !std::mem::replace(&mut *has_warned, true) => {
            let (parameter, reason) = (std::any::type_name::<P>(), error.message);
            log::warn!("agents neither start nor tick until `{parameter}` can be had: {reason}");
        }
        Err(_) => {}
    }
}
