//! The files that the studio was opened on. Nothing else in the server touches the disk.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use ethogram_files::{self as files, Fence, Reader, TextFile};
use serde::Serialize;
use ts_rs::TS;

use crate::layout::{self, Positions};
use crate::refusal::Refusal;

/// Files are named by their path from the folder, with `/` between its parts.
pub struct Workspace {
    fence: Fence,
    /// If one machine file was asked for, only it is opened. The folder is read for its imports.
    only: Option<String>,
    /// Two saves must not both find the file unchanged.
    saving: Mutex<()>,
}

#[derive(Serialize, TS)]
pub struct Listing {
    pub machines: Vec<String>,
    pub scenes: Vec<String>,
}

#[derive(Serialize, TS)]
pub struct Opened {
    pub text: String,
    /// Tells this content of the file from any other. `None` if there is no file.
    pub version: Option<String>,
}

impl Workspace {
    pub fn at(path: &Path) -> Result<Self, String> {
        let cannot = |reason: &str| format!("cannot open `{}`: {reason}", path.display());
        let real = path.canonicalize().map_err(|error| cannot(&error.to_string()))?;
        let folder = if real.is_dir() { &real } else { real.parent().unwrap_or(&real) };
        let fence = Fence::around(folder)?;
        let only = if real.is_dir() || files::has_extension(&real, "toml") {
            None
        } else if files::is_machine_file(&real) {
            Some(fence.name(&fence.admit(&real)?))
        } else {
            return Err(cannot("the studio opens a .fsm file, a scene or a folder"));
        };
        Ok(Self { fence, only, saving: Mutex::default() })
    }

    /// Reads files and their imports, and refuses any outside the folder.
    pub fn reader(&self) -> Reader {
        Reader::within(self.fence.clone())
    }

    /// Where a machine file or a scene is, if the page may ask for it.
    pub fn path(&self, name: &str) -> Result<PathBuf, String> {
        let path = self.fence.admit(&self.fence.folder().join(name))?;
        let is_open = match &self.only {
            Some(only) => *only == name,
            None => files::is_machine_file(&path) || files::has_extension(&path, "toml"),
        };
        is_open.then_some(path).ok_or_else(|| format!("`{name}` is not among the open files"))
    }

    /// The scenes that may list a file: those in its folder and in the folders around it.
    pub fn scenes_above(&self, file: &Path) -> impl Iterator<Item = PathBuf> {
        let folders = file.ancestors().skip(1).take_while(|it| it.starts_with(self.fence.folder()));
        folders.filter_map(|folder| self.path(&self.fence.name(&files::scene_in(folder)?)).ok())
    }

    fn machine_path(&self, name: &str) -> Result<PathBuf, String> {
        let path = Some(self.path(name)?).filter(|path| files::is_machine_file(path));
        path.ok_or_else(|| format!("`{name}` is not a .fsm file"))
    }

    /// A link is listed only as the file that it leads to, and a folder that cannot be read is not.
    pub fn list(&self) -> Listing {
        if let Some(only) = &self.only {
            return Listing { machines: vec![only.clone()], scenes: Vec::new() };
        }
        let wanted = |path: &Path| files::is_machine_file(path) || files::is_scene(path);
        let found = files::walk(self.fence.folder(), wanted).flatten();
        let names = found.filter(|path| !path.is_symlink()).map(|path| self.fence.name(&path));
        let (machines, scenes) = names.partition(|name| files::is_machine_file(name.as_ref()));
        Listing { machines, scenes }
    }

    pub fn open(&self, name: &str) -> Result<Opened, String> {
        let file = read(&self.machine_path(name)?)?;
        let version = file.as_ref().map(|file| version(&file.text));
        Ok(Opened { text: file.map(|file| file.text).unwrap_or_default(), version })
    }

    /// Stores `text` as the file was stored, if that is still at `expected`. Gives the new version.
    pub fn save(&self, name: &str, text: &str, expected: Option<&str>) -> Result<String, Refusal> {
        let _alone = self.saving.lock().unwrap_or_else(PoisonError::into_inner);
        let path = self.machine_path(name)?;
        let file = read(&path)?;
        if file.as_ref().map(|file| version(&file.text)).as_deref() != expected {
            return Err(Refusal::ChangedOnDisk);
        }
        if text.contains('\0') {
            let reason = "the text has a NUL character, with which it could not be read again";
            return Err(Refusal::Message(reason.into()));
        }
        match file {
            Some(file) if file.text == text => {}
            Some(file) => files::write(&path, &file.encode(text))?,
            None => files::write(&path, text.as_bytes())?,
        }
        Ok(version(text))
    }

    fn positions_path(&self, name: &str) -> Result<PathBuf, String> {
        let path = self.machine_path(name)?.with_extension("layout.json");
        // Through a link, saving positions would replace some other file.
        if path.is_symlink() {
            return Err(format!("`{}` is a link", self.fence.name(&path)));
        }
        self.fence.admit(&path)
    }

    pub fn positions(&self, name: &str) -> Result<Positions, String> {
        let path = self.positions_path(name)?;
        let Some(file) = read(&path)? else { return Ok(Positions::new()) };
        layout::read(&file.text).map_err(|error| {
            format!("cannot read `{}`: {error}; mend it or delete it", self.fence.name(&path))
        })
    }

    /// Stores the positions, unless those on disk are no longer `expected`.
    pub fn save_positions(
        &self,
        name: &str,
        positions: &Positions,
        expected: &Positions,
    ) -> Result<(), Refusal> {
        let _alone = self.saving.lock().unwrap_or_else(PoisonError::into_inner);
        if self.positions(name)? != *expected {
            return Err(Refusal::ChangedOnDisk);
        }
        Ok(files::write(&self.positions_path(name)?, layout::write(positions).as_bytes())?)
    }
}

fn read(path: &Path) -> Result<Option<TextFile>, String> {
    path.exists().then(|| TextFile::read(path)).transpose()
}

fn version(text: &str) -> String {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}
