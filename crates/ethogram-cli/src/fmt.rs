//! `ethogram fmt`: tidies files in place, each in the encoding and with the line ends that it had.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use ethogram_files::{self as files, TextFile};

use crate::failure::Failure;
use crate::terminal::harmless;

#[derive(clap::Args)]
pub struct Arguments {
    /// Change nothing, and fail if any file would change
    #[arg(long)]
    check: bool,
    /// Files, or folders to search for .fsm files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub fn main(arguments: &Arguments) -> Result<(), Failure> {
    let mut failed = false;
    for path in files::find(&arguments.paths, ".fsm files", files::is_machine_file)? {
        let outcome = tidied(&path).and_then(|tidy| match tidy {
            None => Ok(None),
            Some(_) if arguments.check => Ok(Some("would format")),
            Some(bytes) => Ok(files::write(&path, &bytes).map(|()| Some("formatted"))?),
        });
        match outcome {
            Ok(None) => {}
            Ok(Some(verb)) => {
                failed |= arguments.check;
                // The list is a by-product: with nobody reading it, the work and its verdict stand.
                _ = writeln!(io::stdout(), "{verb} {}", harmless(path.display()));
            }
            Err(failure) => {
                failure.report();
                failed = true;
            }
        }
    }
    if failed { Err(Failure::Reported) } else { Ok(()) }
}

/// What the file should hold, if that is not what it does.
fn tidied(path: &Path) -> Result<Option<Vec<u8>>, Failure> {
    if files::has_extension(path, "toml") || files::is_scxml(path) {
        return Err(format!("cannot format `{}`: it is no .fsm file", path.display()).into());
    }
    let file = TextFile::read(path)?;
    let name = path.display().to_string();
    let tidy = ethogram::format(&name, &file.text).map_err(Failure::Diagnostics)?;
    Ok((tidy != file.text).then(|| file.encode(&tidy)))
}
