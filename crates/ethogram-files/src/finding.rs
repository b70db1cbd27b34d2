//! Which files are whose, and where they are.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;
use walkdir::{DirEntry, WalkDir};

/// The file that makes a folder a scene.
pub const SCENE: &str = "scene.toml";

/// In either case of letters.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

/// Whether it ends in `.fsm`.
pub fn is_machine_file(path: &Path) -> bool {
    has_extension(path, "fsm")
}

/// Whether it ends in `.scxml`.
pub fn is_scxml(path: &Path) -> bool {
    has_extension(path, "scxml")
}

/// Whether it is what makes its folder a scene.
pub fn is_scene(path: &Path) -> bool {
    path.file_name().is_some_and(|it| it.eq_ignore_ascii_case(SCENE))
}

/// The scene of a folder, if it is one.
pub fn scene_in(folder: &Path) -> Option<PathBuf> {
    Some(locate(folder, SCENE)).filter(|scene| scene.exists())
}

/// Follows a written path from a folder as Windows and macOS would, so that a project means the same
/// on every system. Where no entry has a part's exact name, the only one that differs from it in
/// letter case or in how accents are stored will do.
pub(crate) fn locate(folder: &Path, written: &str) -> PathBuf {
    let folded = |name: &OsStr| String::from_iter(name.to_string_lossy().to_lowercase().nfc());
    let written = written.replace('\\', "/");
    Path::new(&written).components().fold(folder.to_owned(), |path, part| {
        let exact = path.join(part);
        if exact.symlink_metadata().is_ok() {
            return exact;
        }
        // The folder of a bare file name is empty, and cannot be listed by that name.
        let entries = path.join(".").read_dir().into_iter().flatten().flatten();
        let names = entries.map(|entry| entry.file_name());
        match &Vec::from_iter(names.filter(|name| folded(name) == folded(part.as_os_str())))[..] {
            [only] => path.join(only),
            _ => exact,
        }
    })
}

/// The `wanted` files at any depth in a folder, sorted by name. Hidden entries and links to folders
/// are passed over.
pub fn walk(
    folder: &Path,
    wanted: impl Fn(&Path) -> bool,
) -> impl Iterator<Item = Result<PathBuf, String>> {
    let is_visible = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_visible);
    let paths = entries.map(|entry| entry.map(DirEntry::into_path).map_err(|it| it.to_string()));
    paths.filter(move |path| path.as_ref().map_or(true, |path| wanted(path) && path.is_file()))
}

/// The paths, with each folder replaced by what [`walk`] finds in it. `sort` names what is wanted.
pub fn find(
    paths: &[PathBuf],
    sort: &str,
    wanted: impl Fn(&Path) -> bool,
) -> Result<Vec<PathBuf>, String> {
    let mut found = Vec::new();
    for path in paths {
        if !path.is_dir() {
            found.push(path.clone());
            continue;
        }
        let before = found.len();
        for file in walk(path, &wanted) {
            found.push(file?);
        }
        if found.len() == before {
            return Err(format!("there are no {sort} in `{}`", path.display()));
        }
    }
    Ok(found)
}
