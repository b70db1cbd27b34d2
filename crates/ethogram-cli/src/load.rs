//! From a path to a library of machines, for every subcommand that needs one.

use std::path::{Path, PathBuf};

use ethogram::{Library, Machine, Machines, Source};
use ethogram_files::{self as files, Reader, SCENE};
use ethogram_stage::Scene;

use crate::failure::Failure;
use crate::scxml;

/// Ends the name of the text that an SCXML file translates to.
pub const IMPORTED: &str = " (imported)";

/// What a path holds. No extern is bound yet, and no warning has been shown.
pub struct Loaded<H: 'static> {
    pub library: Library<H>,
    pub scene: Option<Scene>,
}

/// Loads a path and all that it imports, and remembers which files those were.
#[derive(Default)]
pub struct Loader {
    pub reader: Reader,
    /// Events that will be sent, which an SCXML file may match without naming them.
    sent: Vec<String>,
}

impl Loader {
    /// For a run with these `--send`s.
    pub fn sending(sends: &[(u64, String)]) -> Self {
        let names = sends.iter().map(|(_, event)| scxml::sent(event).0);
        Self { sent: names.map(String::from).collect(), ..Self::default() }
    }

    /// Loads a file of machines, a scene, or a folder that holds one.
    pub fn load<H>(&mut self, path: &Path) -> Result<Loaded<H>, Failure> {
        let path = &if path.is_dir() { scene_in(path)? } else { path.to_owned() };
        let (scene, sources) = if files::has_extension(path, "toml") {
            let (name, text) = self.reader.read(path)?;
            let scene = Scene::parse(&name, &text)?;
            let sources = self.reader.machines_of(&scene, path)?;
            (Some(scene), sources)
        } else if files::is_scxml(path) {
            let (name, text) = self.reader.read(path)?;
            let text = scxml::translate(&name, &text, &self.sent)?;
            // The lines of diagnostics and traces are those that `ethogram import` prints.
            (None, vec![Source::new(name + IMPORTED, text)])
        } else {
            (None, vec![self.reader.source(path)?])
        };
        Ok(Loaded {
            library: Library::load(sources, |import| Ok(self.reader.import(import)?))?,
            scene,
        })
    }
}

/// The machine of `--machine`, or else the first.
pub fn pick<H: 'static>(
    machines: &Machines<H>,
    name: Option<&str>,
    path: &Path,
) -> Result<Machine<H>, Failure> {
    match name {
        Some(name) => machines.get(name).map_err(|error| Failure::Usage(error.to_string())),
        None => Ok(machines
            .iter()
            .next()
            .ok_or_else(|| format!("`{}` has no machine", path.display()))?),
    }
}

fn scene_in(folder: &Path) -> Result<PathBuf, String> {
    let missing = || format!("`{}` has no {SCENE}; name a file in it", folder.display());
    files::scene_in(folder).ok_or_else(missing)
}
