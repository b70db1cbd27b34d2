//! One side of a diff: all the libraries of a game, before or after the patch.

use std::path::{Path, PathBuf};

use ethogram::Machines;
use ethogram_stage::Level;

use crate::failure::Failure;
use crate::load::IMPORTED;
use crate::stand_ins;
use crate::survey::survey;
use crate::trace::Host;

pub struct Version {
    /// The folder that was named, or that of the file.
    root: PathBuf,
    pub is_folder: bool,
    /// Each with the path of its file or scene, from the root.
    pub libraries: Vec<(PathBuf, Machines<Host>)>,
}

impl Version {
    /// Any error fails it, since the machines of a bad file would seem to be gone.
    pub fn load(path: &Path) -> Result<Self, Failure> {
        let is_folder = path.is_dir();
        let root = path.parent().filter(|_| !is_folder).unwrap_or(path).join(".");
        let root = root.canonicalize().unwrap_or(root);
        let mut libraries = Vec::new();
        let tally = survey(&[path.to_owned()], |found, loaded, _| {
            let library = stand_ins::bind(loaded.library);
            let level = match &loaded.scene {
                Some(scene) => Level::new(library, scene)?,
                None => Level::empty(library)?,
            };
            let within = found.strip_prefix(path).ok().filter(|_| is_folder);
            let within = within.or(found.file_name().map(Path::new)).unwrap_or(found);
            libraries.push((within.to_owned(), level.machines().clone()));
            Ok(())
        })?;
        (tally.errors == 0).then_some(Self { root, is_folder, libraries }).ok_or(Failure::Reported)
    }

    pub fn machines(&self) -> Vec<&Machines<Host>> {
        self.libraries.iter().map(|(_, machines)| machines).collect()
    }

    pub fn library(&self, path: &Path) -> Option<&Machines<Host>> {
        self.libraries.iter().find(|it| it.0 == path).map(|(_, machines)| machines)
    }

    /// A file's path from the root, which is the same by whichever import it was reached. A built-in
    /// module keeps its name.
    pub fn relative(&self, file: &str) -> PathBuf {
        let file = file.strip_suffix(IMPORTED).unwrap_or(file);
        let Ok(file) = Path::new(file).canonicalize() else { return file.into() };
        let upwards = self.root.ancestors().enumerate().find_map(|(steps, folder)| {
            Some(PathBuf::from_iter(vec![".."; steps]).join(file.strip_prefix(folder).ok()?))
        });
        upwards.unwrap_or(file)
    }
}
