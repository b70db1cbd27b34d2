//! The scenario that every binding plays. `examples/courier/README.md` gives its steps.

use std::path::{self, Path};
use std::time::Duration;
use std::{env, fs};

use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::{AssetPath, AssetPlugin, AssetServer, Handle};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;
use bevy_ethogram::{Agents, Behaviour, Ecs, EthogramPlugin, Script};
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use ethogram::{Cx, Phase, Progress, Save};

#[derive(Resource, Default)]
struct Lines(Vec<String>);

type Game = ResMut<'static, Lines>;

fn walk(_: &mut Ecs<Game>, cx: &mut Cx, blocks: i64) -> Progress<i64> {
    let steps = cx.memo().unwrap_or(0) + i64::from(cx.phase() == Some(Phase::Poll));
    cx.set_memo(steps);
    if steps < blocks * 2 { Progress::Running } else { Progress::Done(steps) }
}

/// An app whose script has loaded, and in which no time has passed.
fn start(source: &Path) -> Result<(App, Handle<Script>)> {
    let source = path::absolute(source)?;
    let (folder, file) = source.parent().zip(source.file_name()).ok_or("that is no file")?;
    let assets = AssetPlugin { file_path: folder.display().to_string(), ..Default::default() };
    let ethogram = EthogramPlugin::<Game>::new()
        .seed(7)
        .bind(|library| {
            library
                .function("fare", |_, _, (blocks, weight): (i64, f32)| blocks as f32 * 2.0 + weight)
                .action("walk", walk)
        })
        .observer(|lines, it| lines.0.push(format!("{} {} {it}", it.tick(), it.name())));

    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, assets, ethogram))
        .insert_resource(Time::<Fixed>::from_duration(Duration::from_millis(100)))
        .init_resource::<Lines>();
    let script = app.world().resource::<AssetServer>().load(AssetPath::from_path_buf(file.into()));
    agents(&mut app).add_script(&script);
    while agents(&mut app).is_loading() {
        tick(&mut app, 0);
    }
    if agents(&mut app).machines(&script).is_none() {
        let failures = app.world().resource::<Messages<bevy_ethogram::ScriptFailed>>();
        let reasons = failures.iter_current_update_messages().map(|it| it.message());
        return Err(String::from_iter(reasons).into());
    }
    Ok((app, script))
}

fn agents(app: &mut App) -> Mut<'_, Agents<Game>> {
    app.world_mut().resource_mut()
}

fn take_lines(app: &mut App) -> Vec<String> {
    std::mem::take(&mut app.world_mut().resource_mut::<Lines>().0)
}

/// Runs a frame for each tick. For 0, it runs one frame in which no time passes.
fn tick(app: &mut App, times: u32) {
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(times.min(1)));
    (0..times.max(1)).for_each(|_| app.update());
}

fn first_half(source: &Path, lines: &mut Vec<String>) -> Result<Vec<u8>> {
    let (mut app, script) = start(source)?;
    let courier = Behaviour::<Game>::new(script, "Courier");
    let ada = app.world_mut().spawn(courier.clone().name("ada").set("tip", 0.5)).id();
    let bo = app.world_mut().spawn(courier.name("bo")).id();
    tick(&mut app, 0);
    agents(&mut app).send(ada, ("order", ("tea", 3, 1.5)))?;
    agents(&mut app).send(bo, ("order", ("ink", 1, 0.25)))?;
    tick(&mut app, 2);
    agents(&mut app).send(ada, ("bark", Duration::from_millis(300)))?;
    tick(&mut app, 2);
    lines.append(&mut take_lines(&mut app));
    Ok(agents(&mut app).save()?.to_bytes())
}

fn second_half(source: &Path, save: &[u8], lines: &mut Vec<String>) -> Result {
    lines.push("loaded".into());
    let (mut app, script) = start(source)?;
    // The load gives this entity the saved `ada`, and makes another for `bo`.
    let ada = app.world_mut().spawn(Behaviour::<Game>::new(script, "Courier").name("ada")).id();
    let mut state = SystemState::<(ResMut<Agents<Game>>, Ecs<Game>)>::new(app.world_mut());
    {
        let (mut agents, mut ecs) = state.get_mut(app.world_mut())?;
        let machines = agents.all_machines();
        agents.load(&Save::from_bytes(save)?, machines, &mut ecs)?;
        agents.set(ada, "tip", 2.0)?;
    }
    state.apply(app.world_mut());
    tick(&mut app, 8);

    lines.append(&mut take_lines(&mut app));
    let agents = agents(&mut app);
    for (_, agent) in agents.iter() {
        let (state, earned) = (agent.state().unwrap_or_default(), agent.get::<f32>("earned")?);
        lines.push(format!("{} is {state} and earned {earned:.2}", agent.name()));
    }
    lines.push(format!("checksum {:016x}", agents.world().checksum()));
    Ok(())
}

fn main() -> Result {
    let arguments = Vec::from_iter(env::args().skip(1));
    let (source, save_to, load_from) = match &arguments[..] {
        [source] => (source, None, None),
        [source, option, file] if option == "--save" => (source, Some(file), None),
        [source, option, file] if option == "--load" => (source, None, Some(file)),
        _ => return Err("usage: bevy_courier courier.fsm [--save FILE | --load FILE]".into()),
    };
    let (source, mut lines) = (Path::new(source), Vec::new());
    let save = match load_from {
        Some(file) => fs::read(file)?,
        None => first_half(source, &mut lines)?,
    };
    save_to.map_or(Ok(()), |file| fs::write(file, &save))?;
    second_half(source, &save, &mut lines)?;
    lines.iter().for_each(|line| println!("{line}"));
    Ok(())
}

#[test]
fn the_trace_and_the_checksum_are_the_expected_ones() -> Result {
    let (source, mut lines) = (Path::new("../../examples/courier/courier.fsm"), Vec::new());
    let save = first_half(source, &mut lines)?;
    second_half(source, &save, &mut lines)?;
    let expected = include_str!("../../../examples/courier/expected.txt");
    assert_eq!(lines, Vec::from_iter(expected.lines()));
    Ok(())
}
