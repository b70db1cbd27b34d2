//! `ethogram check`: reports what is wrong with machines and scenes.

use std::io::{self, Write};
use std::path::PathBuf;

use ethogram_stage::Level;

use crate::failure::Failure;
use crate::load::Loaded;
use crate::stand_ins;
use crate::survey::{Tally, survey};
use crate::terminal::{self, count};
use crate::trace::Host;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files and scenes, or folders to search for .fsm, .scxml and scene.toml files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Say which states run in batches, and what keeps each other state out
    #[arg(long)]
    explain: bool,
}

pub fn main(arguments: &Arguments) -> Result<(), Failure> {
    let tally = survey(&arguments.paths, |_, loaded, tally| check(loaded, arguments, tally))?;
    let found = [(tally.errors, "error"), (tally.warnings, "warning")];
    let found = found.iter().filter(|it| it.0 > 0).map(|&(number, sort)| count(number, sort));
    let found = Vec::from_iter(found).join(", ");
    let found = if found.is_empty() { "no problems" } else { &found };
    terminal::say(format_args!("checked {}: {found}", count(tally.files, "file")));
    if tally.errors > 0 { Err(Failure::Reported) } else { Ok(()) }
}

fn check(loaded: Loaded<Host>, arguments: &Arguments, tally: &mut Tally) -> Result<(), Failure> {
    tally.add(loaded.library.warnings());
    let level = match &loaded.scene {
        Some(scene) => Level::new(stand_ins::bind(loaded.library), scene),
        None if arguments.explain => Level::empty(stand_ins::bind(loaded.library)),
        None => return Ok(()),
    };
    match level {
        Ok(level) => {
            for machine in level.machines().iter().filter(|_| arguments.explain) {
                write!(io::stdout(), "{}", machine.explain_batching())?;
            }
        }
        Err(error) => tally.add(error.diagnostics()),
    }
    Ok(())
}
