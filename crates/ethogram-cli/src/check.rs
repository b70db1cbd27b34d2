//! `ethogram check`: reports what is wrong with machines and scenes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ethogram::{Diagnostic, Severity, World};

use crate::failure::Failure;
use crate::files::{self, SCENE};
use crate::load::{Loaded, Loader};
use crate::run::Host;
use crate::terminal::{self, count};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files and scenes, or folders to search for .fsm files and scene.toml
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub fn main(arguments: &Arguments) -> Result<(), Failure> {
    let is_wanted = |path: &Path| files::is_machine_file(path) || path.ends_with(SCENE);
    let mut paths = files::find(&arguments.paths, ".fsm files or scenes", is_wanted)?;
    // A scene's files are one namespace, so one of them alone may lack names that it has there.
    paths.sort_by_key(|path| !files::has_extension(path, "toml"));
    let (mut in_scenes, mut tally) = (HashSet::new(), Tally::default());
    for path in &paths {
        let is_covered = path.canonicalize().is_ok_and(|path| in_scenes.contains(&path));
        if is_covered && !arguments.paths.contains(path) {
            continue;
        }
        let mut loader = Loader::default();
        match loader.load(path).and_then(|loaded| check(loaded, &mut tally)) {
            Ok(()) => {}
            Err(Failure::Diagnostics(diagnostics)) => tally.add(&diagnostics),
            Err(failure) => {
                failure.report();
                tally.errors += 1;
            }
        }
        if files::has_extension(path, "toml") {
            in_scenes.extend(loader.files().map(Path::to_owned));
        }
    }
    let found = [(tally.errors, "error"), (tally.warnings, "warning")];
    let found = found.iter().filter(|it| it.0 > 0).map(|&(number, sort)| count(number, sort));
    let found = Vec::from_iter(found).join(", ");
    let found = if found.is_empty() { "no problems" } else { &found };
    terminal::say(format_args!("checked {}: {found}", count(paths.len(), "file")));
    if tally.errors > 0 { Err(Failure::Reported) } else { Ok(()) }
}

fn check(Loaded { library, scene }: Loaded<Host>, tally: &mut Tally) -> Result<(), Failure> {
    tally.add(library.warnings());
    // Only a world can say whether it takes a scene's agents, so they start in one that is dropped.
    if let Some(scene) = scene {
        let machines = Host::bind(library).link()?;
        let (mut world, mut host) = (World::new(0), Host::new(&machines, Some(&scene)));
        let spawned = scene.spawn(&machines, &mut world, &mut host).err();
        for error in spawned.into_iter().chain(scene.ending(&machines, &world).err()) {
            tally.add(error.diagnostics());
        }
    }
    Ok(())
}

/// Shows and counts each diagnostic once, though its file may be imported by many.
#[derive(Default)]
struct Tally {
    shown: HashSet<(Option<(PathBuf, u32, u32)>, String)>,
    errors: usize,
    warnings: usize,
}

impl Tally {
    fn add(&mut self, diagnostics: &[Diagnostic]) {
        for diagnostic in diagnostics {
            let place = diagnostic.place().map(|place| {
                let file = Path::new(place.file());
                (file.canonicalize().unwrap_or_else(|_| file.into()), place.line(), place.column())
            });
            if self.shown.insert((place, diagnostic.message().into())) {
                terminal::diagnostic(diagnostic);
                match diagnostic.severity() {
                    Severity::Error => self.errors += 1,
                    _ => self.warnings += 1,
                }
            }
        }
    }
}
