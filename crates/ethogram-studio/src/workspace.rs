//! The files that the studio was opened on. Every path that the server touches is admitted here.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use ethogram_files::{self as files, Fence, Reader};
use serde::Serialize;
use ts_rs::TS;

/// Files are named by their path from the folder, with `/` between its parts.
pub struct Workspace {
    fence: Fence,
    /// If one machine file was asked for, only it is opened. The folder is read for its imports.
    only: Option<String>,
}

#[derive(Serialize, TS)]
pub struct Listing {
    pub machines: Vec<String>,
    pub scenes: Vec<String>,
    /// The machine files that have work which was never saved.
    unsaved: Vec<String>,
    /// It changes when any of the files does.
    stamp: String,
}

impl Workspace {
    pub fn at(path: &Path) -> Result<Self, String> {
        let cannot = |reason: &str| format!("cannot open `{}`: {reason}", path.display());
        if path.symlink_metadata().is_err() && path.extension().is_none() {
            fs::create_dir_all(path).map_err(|error| cannot(&error.to_string()))?;
        } else if path.symlink_metadata().is_err() && files::is_machine_file(path) {
            create(path).map_err(|error| cannot(&error.to_string()))?;
        }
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
        Ok(Self { fence, only })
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

    pub fn machine_path(&self, name: &str) -> Result<PathBuf, String> {
        let path = Some(self.path(name)?).filter(|path| files::is_machine_file(path));
        path.ok_or_else(|| format!("`{name}` is not a .fsm file"))
    }

    /// Makes an empty machine file, and gives its name.
    pub fn create(&self, name: &str) -> Result<String, String> {
        let path = self.fence.folder().join(name);
        let is_plain = Path::new(name).components().all(|it| matches!(it, Component::Normal(_)));
        if self.only.is_some() {
            return Err(
                "the studio has only one file open; start it on the folder to make more".into()
            );
        } else if !is_plain || !files::is_machine_file(&path) {
            return Err(format!("`{name}` is no .fsm file in the open folder"));
        }
        // The first part that is missing must be inside, wherever links lead.
        let missing = path.ancestors().take_while(|it| it.symlink_metadata().is_err()).last();
        self.fence.admit(missing.unwrap_or(&path))?;
        create(&path).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => format!("there is a file `{name}` already"),
            _ => format!("cannot make `{name}`: {error}"),
        })?;
        Ok(self.name(&self.fence.admit(&path)?))
    }

    /// Where the positions of a machine file's states are.
    pub fn layout_path(&self, name: &str) -> Result<PathBuf, String> {
        self.companion(self.machine_path(name)?.with_extension("layout.json"))
    }

    /// Where the work on a machine file is until it is saved.
    pub fn unsaved_path(&self, name: &str) -> Result<PathBuf, String> {
        let path = self.machine_path(name)?;
        let hidden = format!(".{}.unsaved", path.file_name().unwrap_or_default().display());
        self.companion(path.with_file_name(hidden))
    }

    fn companion(&self, path: PathBuf) -> Result<PathBuf, String> {
        // Through a link, writing it would replace some other file.
        if path.is_symlink() {
            return Err(format!("`{}` is a link", self.name(&path)));
        }
        self.fence.admit(&path)
    }

    pub fn name(&self, path: &Path) -> String {
        self.fence.name(path)
    }

    /// A link is listed only as the file that it leads to, and a folder that cannot be read is not.
    pub fn list(&self) -> Listing {
        let wanted = |path: &Path| files::is_machine_file(path) || files::is_scene(path);
        let paths: Vec<_> = match &self.only {
            Some(only) => vec![self.fence.folder().join(only)],
            None => {
                let found = files::walk(self.fence.folder(), wanted).flatten();
                found.filter(|path| !path.is_symlink()).collect()
            }
        };
        let stamp = digest(Vec::from_iter(paths.iter().map(|path| (path, stamp(path)))));
        let names = paths.iter().map(|path| self.name(path));
        let (machines, scenes): (Vec<_>, _) =
            names.partition(|it| files::is_machine_file(it.as_ref()));
        let has_work = |name: &&String| self.unsaved_path(name).is_ok_and(|it| it.exists());
        let unsaved = machines.iter().filter(has_work).cloned().collect();
        Listing { machines, scenes, unsaved, stamp }
    }
}

/// A file's size and the time of its last change, if there is such a file.
pub type Stamp = Option<(u64, Option<SystemTime>)>;

pub fn stamp(path: &Path) -> Stamp {
    path.metadata().map(|it| (it.len(), it.modified().ok())).ok()
}

/// Tells one content from any other.
pub fn digest(content: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    content.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

fn create(file: &Path) -> io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(file).map(drop)
}
