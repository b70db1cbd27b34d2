//! `ethogram check`: reports what is wrong with machines and scenes.

use std::path::PathBuf;

use ethogram_stage::Level;

use crate::failure::Failure;
use crate::load::Loaded;
use crate::run::{Host, stand_in};
use crate::survey::{Tally, survey};
use crate::terminal::{self, count};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files and scenes, or folders to search for .fsm files and scene.toml
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub fn main(arguments: &Arguments) -> Result<(), Failure> {
    let tally = survey(&arguments.paths, check)?;
    let found = [(tally.errors, "error"), (tally.warnings, "warning")];
    let found = found.iter().filter(|it| it.0 > 0).map(|&(number, sort)| count(number, sort));
    let found = Vec::from_iter(found).join(", ");
    let found = if found.is_empty() { "no problems" } else { &found };
    terminal::say(format_args!("checked {}: {found}", count(tally.files, "file")));
    if tally.errors > 0 { Err(Failure::Reported) } else { Ok(()) }
}

fn check(Loaded { library, scene }: Loaded<Host>, tally: &mut Tally) -> Result<(), Failure> {
    if let Some(Err(error)) = scene.map(|scene| Level::new(stand_in(library), &scene)) {
        tally.add(error.diagnostics());
    }
    Ok(())
}
