//! Finding, reading and writing files, for the command and the studio. Each error is a whole message
//! that names its file.

mod fence;
mod reader;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use walkdir::{DirEntry, WalkDir};

pub use fence::Fence;
pub use reader::Reader;

/// The library's own limit on a source, applied here before the bytes are in memory.
const LARGEST: u64 = 16 << 20;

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

/// A file's text, and how it was stored.
pub struct TextFile {
    /// Without its byte-order mark.
    pub text: String,
    encoding: &'static Encoding,
    has_mark: bool,
}

impl TextFile {
    /// Reads UTF-8, or UTF-16 that has a byte-order mark.
    pub fn read(path: &Path) -> Result<Self, String> {
        let cannot = |reason: String| format!("cannot read `{}`: {reason}", path.display());
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take(LARGEST + 1).read_to_end(&mut bytes));
        if read.map_err(|error| cannot(error.to_string()))? as u64 > LARGEST {
            return Err(cannot(format!("it is larger than the limit of {} MiB", LARGEST >> 20)));
        }
        let (text, encoding, is_malformed) = UTF_8.decode(&bytes);
        // UTF-16 with no mark is often valid UTF-8, but has a NUL between any two letters.
        let flaw = if is_malformed { char::REPLACEMENT_CHARACTER } else { '\0' };
        if let Some((before, _)) = text.split_once(flaw) {
            let line = before.matches('\n').count() + 1;
            let cause = match is_malformed {
                true => format!("is not valid {}", encoding.name()),
                false => "has a NUL, as UTF-16 with no byte-order mark would".into(),
            };
            return Err(cannot(format!("line {line} {cause}; save the file as UTF-8")));
        }
        Ok(Self { text: text.into(), encoding, has_mark: Encoding::for_bom(&bytes).is_some() })
    }

    /// Other text, stored as this file is.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let text = if self.has_mark { format!("\u{feff}{text}") } else { text.into() };
        // `encoding_rs` reads UTF-16, but does not write it.
        match self.encoding {
            it if it == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            it if it == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into_bytes(),
        }
    }
}

/// Writes a file whole or not at all. One that exists keeps its permissions, and a symbolic link
/// still leads to it.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let attempt = || {
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        // A temporary file is private, which a new file of the user's should not be.
        let create = |path: &Path| File::create_new(path);
        let mut draft =
            tempfile::Builder::new().make_in(target.parent().unwrap_or(&target), create)?;
        if let Ok(old) = fs::metadata(&target) {
            // A rename would get past either, as a plain write would not.
            if old.permissions().readonly() || !old.is_file() {
                return Err(io::Error::other("it is read-only, or no ordinary file"));
            }
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(&target).map(drop).map_err(io::Error::from)
    };
    attempt().map_err(|error| format!("cannot write `{}`: {error}", path.display()))
}
