//! Goes through many files and scenes, and on past those that are bad.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ethogram::{Diagnostic, Place, Severity};
use ethogram_files as files;

use crate::failure::Failure;
use crate::load::{Loaded, Loader};
use crate::terminal;

/// Loads each file or scene that is named, or is in a folder that is, and shows its errors.
pub fn survey<H: 'static>(
    named: &[PathBuf],
    mut work: impl FnMut(&Path, Loaded<H>, &mut Tally) -> Result<(), Failure>,
) -> Result<Tally, Failure> {
    let is_wanted = |path: &Path| {
        files::is_machine_file(path) || files::is_scxml(path) || files::is_scene(path)
    };
    let mut paths = files::find(named, ".fsm files or scenes", is_wanted)?;
    // A scene's files are one namespace, so one of them alone may lack names that it has there.
    paths.sort_by_key(|path| !files::has_extension(path, "toml"));
    let mut in_scenes = HashSet::new();
    let mut tally = Tally { files: paths.len(), ..Tally::default() };
    for path in &paths {
        let is_covered = path.canonicalize().is_ok_and(|path| in_scenes.contains(&path));
        if is_covered && !named.contains(path) {
            continue;
        }
        let mut loader = Loader::default();
        let outcome = loader.load(path).and_then(|loaded| work(path, loaded, &mut tally));
        match outcome {
            Ok(()) => {}
            Err(Failure::Diagnostics(diagnostics)) => tally.add(&diagnostics),
            Err(failure) => {
                failure.report();
                tally.errors += 1;
            }
        }
        if files::has_extension(path, "toml") {
            in_scenes.extend(loader.reader.files().map(Path::to_owned));
        }
    }
    Ok(tally)
}

/// A place that is the same by whichever path its file was reached.
#[derive(PartialEq, Eq, Hash)]
pub struct Spot(PathBuf, u32, u32);

impl From<Place<'_>> for Spot {
    fn from(place: Place<'_>) -> Self {
        let file = Path::new(place.file());
        Self(file.canonicalize().unwrap_or_else(|_| file.into()), place.line(), place.column())
    }
}

/// Shows and counts each diagnostic once, though its file may be imported by many.
#[derive(Default)]
pub struct Tally {
    shown: HashSet<(Option<Spot>, String)>,
    pub files: usize,
    pub errors: usize,
    pub warnings: usize,
}

impl Tally {
    pub fn add(&mut self, diagnostics: &[Diagnostic]) {
        for diagnostic in diagnostics {
            if self.shown.insert((diagnostic.place().map(Spot::from), diagnostic.message().into()))
            {
                terminal::diagnostic(diagnostic);
                match diagnostic.severity() {
                    Severity::Error => self.errors += 1,
                    _ => self.warnings += 1,
                }
            }
        }
    }
}
