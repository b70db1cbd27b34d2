//! A frozen client: later releases must compile it unedited, for as long as they are for the same
//! version of Bevy, and it must give `expected.txt`.

use std::time::Duration;

use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::{AssetPlugin, Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;
use bevy_ethogram::ethogram::{Cx, Machine, Phase, Progress, Save, TimeStep, Ticket, Ticks};
use bevy_ethogram::{
    AgentDespawned, AgentFaulted, AgentSpawned, Agents, Behaviour, Ecs, EthogramPlugin, Host, Script,
    ScriptFailed, ScriptLinked, SpawnFailed, StateChanged,
};
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};

const KEEPER: &str = include_str!("../keeper.fsm");

#[derive(Component)]
struct PerWheel(f32);

#[derive(Component, Default)]
struct Busy;

#[derive(Resource, Default)]
struct Notes {
    lines: Vec<String>,
    ticket: Option<Ticket>,
}

type Game = (Query<'static, 'static, &'static PerWheel>, ResMut<'static, Notes>);

fn toll(ecs: &mut Ecs<Game>, cx: &mut Cx, (wheels, weight): (i64, f32)) -> Result<f32> {
    let entity = ecs.entity(cx);
    Ok(ecs.0.get(entity)?.0 * wheels as f32 + weight)
}

fn crank(_: &mut Ecs<Game>, cx: &mut Cx, wanted: i64) -> Progress<i64> {
    let turns = cx.memo().unwrap_or(0) + i64::from(cx.phase() == Some(Phase::Poll));
    cx.set_memo(turns);
    if turns < wanted { Progress::Running } else { Progress::Done(turns) }
}

fn ask(ecs: &mut Ecs<Game>, cx: &mut Cx, _question: String) -> Progress<bool> {
    ecs.1.ticket = Some(cx.ticket());
    Progress::Waiting
}

fn note<E: Event>(app: &mut App, describe: fn(&E) -> String) {
    app.add_observer(move |it: On<E>, mut notes: ResMut<Notes>| notes.lines.push(describe(&it)));
}

fn say(app: &mut App, line: String) {
    app.world_mut().resource_mut::<Notes>().lines.push(line);
}

fn tick(app: &mut App, times: u32) {
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(times)).update();
}

fn system<R>(app: &mut App, work: impl FnOnce(&mut Agents<Game>, &mut Ecs<Game>) -> R) -> R {
    let world = app.world_mut();
    let mut state = SystemState::<(ResMut<Agents<Game>>, Ecs<Game>)>::new(world);
    let (mut agents, mut ecs) = state.get_mut(world).unwrap();
    let result = work(&mut agents, &mut ecs);
    state.apply(world);
    result
}

fn edit(app: &mut App, script: &Handle<Script>, text: String) {
    let mut scripts = app.world_mut().resource_mut::<Assets<Script>>();
    scripts.insert(script, Script::new("keeper.fsm", text)).unwrap();
    tick(app, 0);
}

fn new_app() -> App {
    let plugin = EthogramPlugin::<Game>::new()
        .bind(|it| it.function("toll", toll).action("crank", crank).action("ask", ask))
        .module("sizes", "const SIZE = 3")
        .marker::<Busy>("Opening")
        .step(TimeStep::hz(10))
        .seed(7);
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, AssetPlugin::default(), plugin))
        .insert_resource(Time::<Fixed>::from_duration(Duration::from_millis(10)))
        .init_resource::<Notes>();
    note::<StateChanged>(&mut app, |it| {
        format!("{} {}{}", it.kind().as_str(), it.state(), if it.is_replay() { " again" } else { "" })
    });
    note::<AgentSpawned>(&mut app, |it| format!("a {}, new {}", it.machine(), it.is_new_entity()));
    note::<AgentDespawned>(&mut app, |_| "despawned".into());
    note::<AgentFaulted>(&mut app, |_| "faulted".into());
    note::<SpawnFailed>(&mut app, |_| "no spawn".into());
    note::<ScriptLinked>(&mut app, |it| format!("linked, migrated {}", it.migration().is_some()));
    note::<ScriptFailed>(&mut app, |_| "not linked".into());
    tick(&mut app, 0);
    app
}

#[test]
fn it_gives_its_trace() -> Result {
    let app = &mut new_app();
    let script = app.world_mut().resource_mut::<Assets<Script>>().add(Script::new("keeper.fsm", KEEPER));
    let keeper = Behaviour::<Game>::new(script.clone(), "Keeper").name("ada").key(9);
    let ada = app.world_mut().spawn((PerWheel(2.0), keeper.set("post", [1.0_f32, 2.0]))).id();
    app.world_mut().spawn(Behaviour::<Game>::new(script.clone(), "Kepeer"));
    tick(app, 0);
    system(app, |agents, _| -> Result {
        agents.set_shared("tariff", 1.5)?;
        agents.send(ada, ("cart", (4, 0.5)))
    })?;
    tick(app, 1);
    let is_refused = system(app, |agents, ecs| agents.goto(ada, "Asleep", ecs).is_err());
    say(app, format!("refused {is_refused}, busy {}", app.world().entity(ada).contains::<Busy>()));

    let snapshot = system(app, |agents, _| agents.snapshot())?;
    let save = system(app, |agents, _| agents.save())?.to_bytes();
    system(app, |agents, ecs| agents.dispatch(ada, "alarm", ecs))?;
    say(app, format!("busy {}", app.world().entity(ada).contains::<Busy>()));
    system(app, |agents, ecs| _ = agents.restore(&snapshot, ecs));
    say(app, format!("busy {}", app.world().entity(ada).contains::<Busy>()));
    tick(app, 1);
    system(app, |agents, ecs| agents.load(&Save::from_bytes(&save)?, agents.all_machines(), ecs))?;
    tick(app, 2);
    system(app, |agents, ecs| agents.finish(ecs.1.ticket.unwrap(), true, ecs))?;
    tick(app, 3);
    let takings: f32 = system(app, |agents, _| agents.get(ada, "takings"))?;
    say(app, format!("takings {takings}"));

    edit(app, &script, "machine".into());
    edit(app, &script, format!("import sizes\n{}", KEEPER.replace("Waiting", "Idling")));
    system(app, |agents, _| agents.broadcast(("share", 0)))?;
    tick(app, 1);
    app.world_mut().despawn(ada);

    let lamp = Machine::<Host<Game>>::builder("Lamp")
        .state("Lit", |s| s.after(Ticks(2), "Out"))
        .state("Out", |s| s.enter(|_, cx| cx.despawn()))
        .build()?;
    let lamp = app.world_mut().spawn(Behaviour::from_machine(&lamp).keep_entity()).id();
    tick(app, 3);
    say(app, format!("behaves {}", app.world().entity(lamp).contains::<Behaviour<Game>>()));

    let lines = &app.world().resource::<Notes>().lines;
    assert_eq!(*lines, Vec::from_iter(include_str!("expected.txt").lines()));
    Ok(())
}
