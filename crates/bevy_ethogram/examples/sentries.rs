//! Two sentries march to their posts, and each lights a flare as an intruder walks by.
//!
//! The app has no window, and runs its frames as fast as it can.

use std::time::Duration;

use bevy_app::{App, FixedUpdate, Startup, TaskPoolPlugin};
use bevy_asset::{AssetPlugin, AssetServer};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_ethogram::{
    AgentDespawned, AgentSpawned, Agents, Behaviour, Ecs, EthogramPlugin, EthogramSystems,
};
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use ethogram::{Cx, Progress};

#[derive(Component)]
struct Position(f32);

#[derive(Component)]
struct Intruder;

/// The plugin keeps this on the sentries that are in the state of the same name.
#[derive(Component, Default)]
struct Alert;

#[derive(Resource, Default)]
struct Story(Vec<String>);

/// All that the externs need.
#[derive(SystemParam)]
struct Senses<'w, 's> {
    sentries: Query<'w, 's, &'static mut Position, Without<Intruder>>,
    intruders: Query<'w, 's, &'static Position, With<Intruder>>,
}

type Game = Senses<'static, 'static>;

fn distance_to_intruder(ecs: &mut Ecs<Game>, cx: &mut Cx, (): ()) -> Result<f32> {
    let sentry = ecs.entity(cx);
    Ok((ecs.sentries.get(sentry)?.0 - ecs.intruders.single()?.0).abs())
}

fn walk_to(ecs: &mut Ecs<Game>, cx: &mut Cx, place: f32) -> Result<Progress<()>> {
    let sentry = ecs.entity(cx);
    let mut position = ecs.sentries.get_mut(sentry)?;
    position.0 += (place - position.0).clamp(-1.0, 1.0);
    Ok(if position.0 == place { Progress::Done(()) } else { Progress::Running })
}

fn set_up(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Intruder, Position(-10.0)));
    for (name, post) in [("west", -3.0), ("east", 5.0)] {
        let behaviour = Behaviour::<Game>::new(assets.load("sentry.fsm"), "Sentry");
        commands.spawn((Name::new(name), Position(0.0), behaviour.set("post", post)));
    }
}

fn sneak(mut intruder: Single<&mut Position, With<Intruder>>, time: Res<Time>) {
    intruder.0 += 5.0 * time.delta_secs();
}

fn shout(sentries: Query<(&Name, &Position), Added<Alert>>, mut story: ResMut<Story>) {
    for (name, Position(place)) in &sentries {
        story.0.push(format!("{name} sees someone from {place}"));
    }
}

/// A script spawned it, so its entity has little on it yet. A game would add a sprite here.
fn light_flare(spawned: On<AgentSpawned>, mut story: ResMut<Story>) {
    if spawned.is_new_entity() {
        story.0.push(format!("a {} goes up", spawned.machine()));
    }
}

fn burn_out(gone: On<AgentDespawned>, names: Query<&Name>, mut story: ResMut<Story>) -> Result {
    story.0.push(format!("{} burns out", names.get(gone.entity())?));
    Ok(())
}

fn play() -> Vec<String> {
    let file_path = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/assets").to_owned();
    let ethogram = EthogramPlugin::<Game>::new().marker::<Alert>("Alert").bind(|library| {
        library.function("distance_to_intruder", distance_to_intruder).action("walk_to", walk_to)
    });
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin))
        .add_plugins((AssetPlugin { file_path, ..Default::default() }, ethogram))
        .insert_resource(Time::<Fixed>::from_duration(Duration::from_millis(100)))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(0))
        .init_resource::<Story>()
        .add_systems(Startup, set_up)
        .add_systems(FixedUpdate, sneak.before(EthogramSystems::Synchronise))
        .add_systems(FixedUpdate, shout.after(EthogramSystems::Tick))
        .add_observer(light_flare)
        .add_observer(burn_out);

    app.update();
    while app.world().resource::<Agents<Game>>().is_loading() {
        app.update();
    }
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    (0..40).for_each(|_| app.update());
    std::mem::take(&mut app.world_mut().resource_mut::<Story>().0)
}

fn main() {
    play().iter().for_each(|line| println!("{line}"));
}

#[test]
fn each_sentry_lights_a_flare() {
    let story = [
        "a Flare goes up",
        "west sees someone from -3",
        "Flare#2 burns out",
        "a Flare goes up",
        "east sees someone from 5",
        "Flare#3 burns out",
    ];
    assert_eq!(play(), story);
}
