//! Plays a scene and writes down what happens.

use std::path::PathBuf;

use ethogram::{Error, Library, Record, RecordKind, Source, TimeStep, Value};
use ethogram_stage::{Level, Scene, Stage};

/// Ten ticks a second keep traces short.
pub const STEP: TimeStep = TimeStep::hz(10);

/// The lines that have not been taken yet.
pub type Lines = Vec<String>;

pub fn repository(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn link(sources: Vec<Source>, scene: &Scene) -> Result<Level<Lines>, Error> {
    let library = Library::load(sources, |import| match import.is_module() {
        true => Ok(ethogram_stage::module()),
        false => Ok(Source::new(import.name(), "")),
    });
    Level::new(library?, scene)
}

/// The machines get both imports.
pub fn level(machines: &str, scene: &str) -> Result<Level<Lines>, Error> {
    let scene = Scene::parse("scene.toml", &format!("machines = []\n{scene}"))?;
    link(vec![Source::new("a.fsm", format!("import engine\nimport stage\n{machines}"))], &scene)
}

/// `folder` is in the repository.
pub fn level_in(folder: &str) -> Level<Lines> {
    let read = |file: &str| std::fs::read_to_string(repository(folder).join(file));
    let scene = Scene::parse("scene.toml", &read("scene.toml").unwrap()).unwrap();
    let sources = scene.read_machines(|file| read(file).map(|text| Source::new(file, text)));
    link(sources.unwrap(), &scene).unwrap()
}

/// It has yet to start.
pub fn observed(level: Level<Lines>) -> Stage<Lines> {
    let mut stage = Stage::new(level, 0, Lines::new());
    stage
        .with_world(|world, _| world.set_observer(|host, it| host.data_mut().extend(describe(it))));
    stage
}

pub fn started(machines: &str, scene: &str) -> Stage<Lines> {
    let mut stage = observed(level(machines, scene).unwrap());
    stage.start().unwrap();
    stage
}

fn describe(record: &Record<'_>) -> Option<String> {
    let show = |value| match value {
        Value::Agent(Some(agent)) => record.name_of(agent).map_or("gone".into(), String::from),
        Value::Float(number) => format!("{number:.2}"),
        Value::Vec2([x, y]) => format!("({x:.2}, {y:.2})"),
        other => other.to_string(),
    };
    let values = Vec::from_iter(record.values().map(show)).join(" ");
    let what = match record.kind() {
        RecordKind::Event => format!("{} {values}", record.event()?),
        RecordKind::Enter => format!("+{}", record.state()?),
        RecordKind::Resume => format!(">{}", record.state()?),
        RecordKind::ActionCancel => format!("cancel {}", record.action()?),
        RecordKind::Log | RecordKind::Fault => {
            format!("{}: {}", record.kind().as_str(), record.text()?)
        }
        _ => return None,
    };
    Some(format!("{} {}", record.name(), what.trim_end()))
}

/// The lines since the last call, each with the number of the last tick.
pub fn take(stage: &mut Stage<Lines>) -> String {
    let tick = stage.ticks();
    stage.data_mut().drain(..).map(|line| format!("{tick} {line}\n")).collect()
}

pub fn tick(stage: &mut Stage<Lines>, step: TimeStep) -> String {
    stage.tick(step).unwrap();
    take(stage)
}

pub fn run(stage: &mut Stage<Lines>, ticks: u64) -> String {
    take(stage) + &String::from_iter((0..ticks).map(|_| tick(stage, STEP)))
}

/// The trace of a scene, without what every scene begins with.
pub fn play(machines: &str, scene: &str, ticks: u64) -> String {
    let trace = run(&mut started(machines, scene), ticks);
    let is_news = |line: &&str| !line.starts_with("0 ") && !line.ends_with("LEVEL_LOADED main\n");
    trace.split_inclusive('\n').filter(is_news).collect()
}
