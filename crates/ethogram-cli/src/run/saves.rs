//! `--save` and `--load`.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use ethogram::{Migration, Save};
use ethogram_files as files;

use crate::failure::Failure;
use crate::terminal;

/// Refuses a file that holds anything but a save, which may be damaged or from another release.
pub fn check_target(path: &Path) -> Result<(), Failure> {
    let mut start = Vec::new();
    if path.is_file() {
        let read = File::open(path).and_then(|it| it.take(4).read_to_end(&mut start));
        read.map_err(|error| format!("cannot write `{}`: {error}", path.display()))?;
    }
    if start.is_empty() || start == b"\x89ETH" {
        return Ok(());
    }
    Err(format!("cannot write `{}`: it is no save, and would be lost", path.display()).into())
}

pub fn write(path: &Path, save: &Save) -> Result<(), Failure> {
    check_target(path)?;
    Ok(files::write(path, &save.to_bytes())?)
}

/// Says that something was done, and what the migration had to change for it.
pub fn report(done: impl Display, migration: &Migration) {
    let colon = if migration.is_empty() { "" } else { ":" };
    terminal::say(format_args!("{}{colon}", terminal::harmless(done)));
    migration.adjustments().iter().for_each(|it| terminal::say(format_args!("  {it}")));
}
