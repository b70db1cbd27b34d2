//! From a path to a library of machines, for every subcommand that needs one.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use ethogram::{Import, Library, Machine, Machines, Source};
use ethogram_stage::Scene;

use crate::failure::Failure;
use crate::files::{self, SCENE, TextFile};

/// What a path holds. No extern is bound yet, and no warning has been shown.
pub struct Loaded<H: 'static> {
    pub library: Library<H>,
    pub scene: Option<Scene>,
}

/// Loads a path and all that it imports, and remembers which files those were.
#[derive(Default)]
pub struct Loader {
    /// The library knows a file by its name, so however a file is reached it keeps its first.
    names: HashMap<PathBuf, String>,
    paths: HashMap<String, PathBuf>,
    /// Events that will be sent, which an SCXML file may match without naming them.
    sent: Vec<String>,
}

impl Loader {
    /// For a run with these `--send`s.
    pub fn sending(sends: &[(u64, String)]) -> Self {
        let names = sends.iter().filter_map(|(_, event)| crate::import::sent_name(event));
        Self { sent: names.map(String::from).collect(), ..Self::default() }
    }

    /// Loads a file of machines, a scene, or a folder that holds one.
    pub fn load<H>(&mut self, path: &Path) -> Result<Loaded<H>, Failure> {
        let path = &if path.is_dir() { scene_in(path)? } else { path.to_owned() };
        let (scene, sources) = if files::has_extension(path, "toml") {
            let (name, text) = self.read(path)?;
            let scene = Scene::parse(&name, &text)?;
            let sources = scene.read_machines(|file| self.source(&beside(path, file)))?;
            (Some(scene), sources)
        } else if files::is_scxml(path) {
            let (name, text) = self.read(path)?;
            let text = crate::import::translate(&name, &text, &self.sent)?;
            // The lines of diagnostics and traces are those that `ethogram import` prints.
            (None, vec![Source::new(format!("{name} (imported)"), text)])
        } else {
            (None, vec![self.source(path)?])
        };
        Ok(Loaded { library: Library::load(sources, |import| self.import(import))?, scene })
    }

    /// The canonical path of each file that it has opened, even if loading then failed.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.names.keys().map(PathBuf::as_path)
    }

    /// The same files, by the paths that led to them.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.paths.values().map(PathBuf::as_path)
    }

    fn read(&mut self, path: &Path) -> Result<(String, String), String> {
        let canonical = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let name = self.names.entry(canonical).or_insert_with(|| path.display().to_string());
        self.paths.entry(name.clone()).or_insert_with(|| path.to_owned());
        Ok((name.clone(), TextFile::read(path)?.text))
    }

    fn source(&mut self, path: &Path) -> Result<Source, String> {
        self.read(path).map(|(name, text)| Source::new(name, text))
    }

    fn import(&mut self, import: &Import<'_>) -> Result<Source, String> {
        match self.paths.get(import.importer()) {
            Some(importer) if !import.is_module() => self.source(&beside(importer, import.name())),
            _ if import.name() == ethogram_stage::MODULE => Ok(ethogram_stage::module()),
            _ => Err("the modules are `engine` and `stage`".into()),
        }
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
    Some(folder.join(SCENE)).filter(|scene| scene.exists()).ok_or_else(missing)
}

/// A path that is written in a file is relative to that file's folder.
fn beside(file: &Path, written: &str) -> PathBuf {
    file.parent().unwrap_or(file).join(written)
}
