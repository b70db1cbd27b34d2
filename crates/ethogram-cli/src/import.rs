//! `ethogram import`: prints an SCXML file as `.fsm` text.

use std::io::{self, Write};
use std::path::PathBuf;

use ethogram_files::TextFile;

use crate::failure::Failure;
use crate::scxml;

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
    let text = scxml::translate(&name, &file.text, &arguments.events)?;
    Ok(io::stdout().write_all(text.as_bytes())?)
}
