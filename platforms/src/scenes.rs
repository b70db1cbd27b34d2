//! Every example that has a scene, and the stage's saves.

use ethogram::{Cx, Library, Save, Source, TimeStep, Value};
use ethogram_stage::{Level, Scene, Stage};
use include_dir::{Dir, include_dir};

use crate::{note, report, text};

static EXAMPLES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../examples");
static FIXTURES: Dir<'_> =
    include_dir!("$CARGO_MANIFEST_DIR/../crates/ethogram-stage/tests/fixtures");

/// After these ticks, among which are all that the stage's tests pin a checksum at.
const REPORTED: [u64; 4] = [7, 120, 480, 600];

pub fn run() {
    for example in EXAMPLES.dirs().filter(|it| it.contains(it.path().join("scene.toml"))) {
        let mut stage = stage(example);
        stage.start().unwrap();
        for tick in REPORTED {
            play(&mut stage, tick, &example.path().display().to_string());
        }
    }
    for file in FIXTURES.files().filter(|it| it.path().extension() == Some("save".as_ref())) {
        let mut stage = stage(&FIXTURES);
        stage.load(&Save::from_bytes(file.contents()).unwrap()).unwrap();
        play(&mut stage, 120, &format!("scene {}", file.path().display()));
    }
}

fn stage(folder: &Dir<'_>) -> Stage<String> {
    let read = |file: &str| Ok::<_, String>(Source::new(file, text(folder, file)));
    let scene = Scene::parse("scene.toml", &text(folder, "scene.toml")).unwrap();
    let library = Library::load(scene.read_machines(read).unwrap(), |it| match it.is_module() {
        true => Ok(ethogram_stage::module()),
        false => Ok(read(&it.path())?),
    });
    let library = ethogram_stage::stand_in(library.unwrap(), |declared| {
        let zero = declared.zero();
        move |_: &mut String, _: &mut Cx<'_>, _: &[Value]| zero.clone()
    });
    let mut stage = Stage::new(Level::new(library, &scene).unwrap(), 0, String::new());
    stage.with_world(|world, _| world.set_observer(|host, it| note(host.data_mut(), it)));
    stage
}

fn play(stage: &mut Stage<String>, until: u64, name: &str) {
    for _ in stage.ticks()..until {
        stage.tick(TimeStep::hz(60)).unwrap();
    }
    report(&format!("{name} at tick {until}"), stage.world(), stage.data());
}
