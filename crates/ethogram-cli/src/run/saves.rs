//! `--save` and `--load`.

use std::fmt::Display;
use std::path::Path;

use ethogram::{Migration, Save};
use ethogram_files as files;

use crate::failure::Failure;
use crate::terminal;

pub fn write(path: &Path, save: &Save) -> Result<(), Failure> {
    Ok(files::write(path, &save.to_bytes())?)
}

/// Says that something was done, and what the migration had to change for it.
pub fn report(done: impl Display, migration: &Migration) {
    let colon = if migration.is_empty() { "" } else { ":" };
    terminal::say(format_args!("{}{colon}", terminal::harmless(done)));
    migration.adjustments().iter().for_each(|it| terminal::say(format_args!("  {it}")));
}
