//! The library's saves of each format, which are loaded and run on.

use std::time::Duration;

use ethogram::{Kept, Library, Machine, Progress, Save, World};
use include_dir::{Dir, include_dir};

use crate::{note, report, text};

static FIXTURES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../crates/ethogram/tests/fixtures");

pub fn run() {
    let source = text(&FIXTURES, "format-1/everything.fsm");
    let machines = Library::<String>::parse("everything.fsm", &source)
        .unwrap()
        .action("walk", |_, _, _: i64| Progress::<i64>::Waiting)
        .action("turn", |_, cx, polls: i64| match cx.tick() % 4 {
            0 => Progress::Done(polls),
            _ => Progress::Running,
        });
    let keepers = Library::parse("keeper.fsm", "machine Keeper { }").unwrap().link().unwrap();
    let keeper: Machine<Kept<String>> = keepers.get("Keeper").unwrap();
    let machines = (machines.link().unwrap(), keeper);

    for folder in FIXTURES.dirs() {
        for name in ["world", "agents", "instance"] {
            let bytes = folder.get_file(folder.path().join(format!("{name}.save"))).unwrap();
            let save = Save::from_bytes(bytes.contents()).unwrap();
            let (mut world, mut trace) = (World::<String>::new(1), String::new());
            world.register_for_saves::<String>();
            world.set_observer(note);
            let migration = match name {
                "agents" => world.load_agents(&save, machines.clone(), &mut trace),
                _ => world.load(&save, machines.clone(), &mut trace),
            };
            trace += &migration.unwrap().to_string();
            (0..8).for_each(|_| _ = world.tick(Duration::from_secs(1), &mut trace));
            report(&format!("{} {name}", folder.path().display()), &world, &trace);
        }
    }
}
