//! Reads machines, scenes and what they import, and remembers which files those were.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ethogram::{Error, Import, Source};
use ethogram_stage::Scene;

use crate::fence::Fence;
use crate::finding::locate;
use crate::text::TextFile;

/// Gives each file one name, however it is reached, since the library knows a file by its name.
#[derive(Clone, Default)]
pub struct Reader {
    names: HashMap<PathBuf, String>,
    paths: HashMap<String, PathBuf>,
    fence: Option<Fence>,
    is_canonical: bool,
    unsaved: Arc<HashMap<String, String>>,
}

impl Reader {
    /// One that reads nothing outside the fence, and names files as the fence does.
    pub fn within(fence: Fence) -> Self {
        Self { fence: Some(fence), ..Self::default() }
    }

    /// One that names files by their canonical paths, and so as any other such reader does.
    pub fn canonical() -> Self {
        Self { is_canonical: true, ..Self::default() }
    }

    /// Takes these texts, by name, in place of what their files hold.
    pub fn with_unsaved(self, unsaved: HashMap<String, String>) -> Self {
        Self { unsaved: unsaved.into(), ..self }
    }

    /// The canonical path of each file that it has opened, even if loading then failed.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.names.keys().map(PathBuf::as_path)
    }

    /// The same files, by the paths that led to them.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.paths.values().map(PathBuf::as_path)
    }

    /// The file's name, under which its imports can be found. The file is not read.
    pub fn name(&mut self, path: &Path) -> Result<String, String> {
        let (canonical, name) = match &self.fence {
            Some(fence) => {
                let canonical = fence.admit(path)?;
                let name = fence.name(&canonical);
                (canonical, name)
            }
            None => {
                let canonical = path.canonicalize().unwrap_or(path.to_owned());
                let name = if self.is_canonical { &canonical } else { path }.display().to_string();
                (canonical, name)
            }
        };
        let name = self.names.entry(canonical).or_insert(name);
        self.paths.entry(name.clone()).or_insert_with(|| path.to_owned());
        Ok(name.clone())
    }

    /// The file's name and text.
    pub fn read(&mut self, path: &Path) -> Result<(String, String), String> {
        let name = self.name(path)?;
        let text = self.unsaved.get(&name).cloned();
        Ok((name, text.map_or_else(|| TextFile::read(path).map(|file| file.text), Ok)?))
    }

    /// The same, for the library.
    pub fn source(&mut self, path: &Path) -> Result<Source, String> {
        self.read(path).map(|(name, text)| Source::new(name, text))
    }

    /// The machine files of the scene at `path`.
    pub fn machines_of(&mut self, scene: &Scene, path: &Path) -> Result<Vec<Source>, Error> {
        scene.read_machines(|file| self.source(&self.beside(path, file)))
    }

    /// Finds what a file that it has named imports.
    pub fn import(&mut self, import: &Import<'_>) -> Result<Source, String> {
        match self.paths.get(import.importer()) {
            Some(importer) if !import.is_module() => {
                self.source(&self.beside(importer, import.name()))
            }
            _ if import.name() == "stage" => Ok(ethogram_stage::module()),
            _ => Err("the modules are `engine` and `stage`".into()),
        }
    }

    /// A path that is written in a file is relative to that file's folder.
    fn beside(&self, file: &Path, written: &str) -> PathBuf {
        let folder = file.parent().unwrap_or(file);
        let found = locate(folder, written);
        // A refusal must not tell how something outside the fence is spelt.
        let is_outside = self.fence.as_ref().is_some_and(|fence| fence.admit(&found).is_err());
        if is_outside { folder.join(written) } else { found }
    }
}
