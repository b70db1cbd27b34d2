//! `--save` and `--load`.

use std::fmt::Display;
use std::fs;
use std::path::Path;

use ethogram::{Migration, Save};
use ethogram_files as files;

use crate::failure::Failure;
use crate::terminal;

pub fn write(path: &Path, save: &Save) -> Result<(), Failure> {
    Ok(files::write(path, &save.to_bytes())?)
}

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

/// Says that something was done, and what the migration had to change for it.
pub fn report(done: impl Display, migration: &Migration) {
    let colon = if migration.is_empty() { "" } else { ":" };
    terminal::say(format_args!("{}{colon}", terminal::harmless(done)));
    migration.adjustments().iter().for_each(|it| terminal::say(format_args!("  {it}")));
}
