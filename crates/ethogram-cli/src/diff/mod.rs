//! `ethogram diff`: tells what a patch can do to any agent, and what it does to those of real saves.

mod finding;
mod pairing;
mod report;
mod version;

use std::io;
use std::path::PathBuf;

use finding::Finding;
use report::Report;
use version::Version;

use crate::failure::Failure;
use crate::save_file;

#[derive(clap::Args)]
pub struct Arguments {
    /// What players have now: a .fsm or .scxml file, a scene, or a folder of them
    old: PathBuf,
    /// The same, after the patch
    new: PathBuf,
    /// Also tell what happens to the agents of this save, which is not changed; repeatable
    #[arg(long = "save", value_name = "FILE")]
    saves: Vec<PathBuf>,
    /// Print each finding as a line of JSON
    #[arg(long)]
    json: bool,
}

pub fn main(arguments: &Arguments) -> Result<(), Failure> {
    let (old, new) = both(Version::load(&arguments.old), Version::load(&arguments.new))?;
    let mut report = Report { forecast: pairing::forecast(&old, &new)?, saves: Vec::new() };
    for path in &arguments.saves {
        let outcome = save_file::read(path)?.preview(new.machines());
        let name = path.display().to_string();
        report.saves.push((name.clone(), Finding::all_in_save(&name, outcome)));
    }

    let written = match arguments.json {
        true => report.write_json(&mut io::stdout()),
        false => report.write_text(&mut anstream::stdout(), old.is_folder),
    };
    // With nobody reading the findings, the exit status must still be the verdict.
    match written.map_err(Failure::from) {
        Ok(()) | Err(Failure::ClosedPipe) if report.has_loss() => Err(Failure::Reported),
        written => written,
    }
}

/// Neither side's failure hides the other's.
fn both<T>(old: Result<T, Failure>, new: Result<T, Failure>) -> Result<(T, T), Failure> {
    match (old, new) {
        (Ok(old), Ok(new)) => Ok((old, new)),
        (old, new) => {
            [old, new].into_iter().filter_map(Result::err).for_each(|it| it.report());
            Err(Failure::Reported)
        }
    }
}
