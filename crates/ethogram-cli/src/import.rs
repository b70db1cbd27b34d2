//! `ethogram import`: prints an SCXML file as `.fsm` text. Other subcommands load one the same way.

use std::io::{self, Write};
use std::path::PathBuf;

use crate::failure::Failure;
use crate::files::TextFile;
use crate::terminal;

#[derive(clap::Args)]
pub struct Arguments {
    /// An SCXML document
    #[arg(value_name = "FILE.scxml")]
    path: PathBuf,
    /// An event that the game will send, for prefixes and `*` to match; repeatable
    #[arg(long = "event", value_name = "NAME")]
    events: Vec<String>,
}

pub fn main(arguments: &Arguments) -> Result<(), Failure> {
    let (name, file) = (arguments.path.display().to_string(), TextFile::read(&arguments.path)?);
    Ok(io::stdout().write_all(translate(&name, &file.text, &arguments.events)?.as_bytes())?)
}

/// Shows the warnings, and gives the `.fsm` text.
pub fn translate(name: &str, text: &str, sent: &[String]) -> Result<String, Failure> {
    let sent = Vec::from_iter(sent.iter().map(String::as_str));
    let imported = ethogram_scxml::import(name, text, &sent).map_err(Failure::Import)?;
    imported.warnings().iter().for_each(terminal::warning);
    Ok(imported.text().into())
}

/// The SCXML event in a `--send`. One with a payload is none, and is refused as for any machine.
pub fn sent_name(written: &str) -> Option<&str> {
    Some(written.trim_matches('"')).filter(|name| !name.contains('('))
}
