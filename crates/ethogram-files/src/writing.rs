//! Writing that cannot leave half a file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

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
