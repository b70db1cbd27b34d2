//! When agents tick, and by how much.

use std::time::Duration;

use bevy_app::{App, Update};
use bevy_ethogram::{Agents, Behaviour, EthogramPlugin, Host};
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy, Virtual};
use ethogram::{Machine, TimeStep};

/// The ticks and the milliseconds that an agent has had after frames of 100 ms, one at each speed.
/// The app has no assets.
fn clock(plugin: EthogramPlugin, speeds: &[f32]) -> (i32, u128) {
    let counter = Machine::<Host>::builder("Counter")
        .var("ticks", 0)
        .state("Counting", |s| s.update(|_, cx| cx.set("ticks", cx.get::<i32>("ticks") + 1)));
    let mut app = App::new();
    app.add_plugins((TimePlugin, plugin))
        .insert_resource(Time::<Fixed>::from_duration(Duration::from_millis(25)))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)));
    let entity = app.world_mut().spawn(Behaviour::from_machine(&counter.build().unwrap())).id();
    app.update();
    for &speed in speeds {
        let mut time = app.world_mut().resource_mut::<Time<Virtual>>();
        if speed == 0.0 {
            time.pause();
        } else {
            time.unpause();
            time.set_relative_speed(speed);
        }
        app.update();
    }
    let agent = app.world().resource::<Agents>().agent(entity).unwrap();
    (agent.get("ticks").unwrap(), agent.now().as_millis())
}

#[test]
fn fixed_ticks_follow_virtual_time() {
    assert_eq!(clock(EthogramPlugin::new(), &[1.0, 0.0, 0.5, 2.0]), (14, 350));
}

#[test]
fn another_schedule_ticks_once_a_frame_unless_paused() {
    assert_eq!(clock(EthogramPlugin::new().schedule(Update), &[1.0, 0.0, 0.5, 2.0]), (3, 350));
    assert_eq!(clock(EthogramPlugin::new().schedule(bevy_app::PreUpdate), &[1.0]), (1, 100));
}

#[test]
fn a_step_replaces_the_schedule_s() {
    assert_eq!(clock(EthogramPlugin::new().step(TimeStep::hz(60)), &[1.0; 3]), (12, 200));
}
