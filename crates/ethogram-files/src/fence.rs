//! A folder that a tool must not leave, by `..` or by a link.

use std::path::{Path, PathBuf};

/// Says which paths really lie in a folder.
#[derive(Clone, Debug)]
pub struct Fence {
    folder: PathBuf,
}

impl Fence {
    /// Around a folder that exists.
    pub fn around(folder: &Path) -> Result<Self, String> {
        let cannot = |error| format!("cannot open `{}`: {error}", folder.display());
        Ok(Self { folder: folder.canonicalize().map_err(cannot)? })
    }

    /// The folder's canonical path.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The canonical path of an ordinary file inside, or of one that could be made there. Every
    /// refusal reads the same, so that none tells what exists outside.
    pub fn admit(&self, path: &Path) -> Result<PathBuf, String> {
        let unborn = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        let real = match path.symlink_metadata() {
            // To read a pipe or a device could block for ever.
            Ok(_) => path.canonicalize().ok().filter(|real| real.is_file()),
            Err(_) => unborn(),
        };
        real.filter(|real| real.starts_with(&self.folder))
            .ok_or_else(|| format!("`{}` is no file in the open folder", self.name(path)))
    }

    /// The path from the folder, with `/` on every system.
    pub fn name(&self, path: &Path) -> String {
        let inside = path.strip_prefix(&self.folder).unwrap_or(path);
        inside.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }
}
