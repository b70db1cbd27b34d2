//! Reads a save from its file.

use std::fmt::Display;
use std::fs;
use std::path::Path;

use ethogram::Save;

use crate::failure::Failure;

pub fn read(path: &Path) -> Result<Save, Failure> {
    // A device might never end.
    if fs::metadata(path).is_ok_and(|it| !it.is_file()) {
        return Err(cannot_load(path, "it is no ordinary file"));
    }
    let bytes = fs::read(path).map_err(|error| cannot_load(path, error))?;
    Save::from_bytes(&bytes).map_err(|error| cannot_load(path, error))
}

pub fn cannot_load(path: &Path, reason: impl Display) -> Failure {
    Failure::Message(format!("cannot load `{}`: {reason}", path.display()))
}
