//! `ethogram graph`: draws a machine.
//!
//! What to draw is decided once, in [`diagram`], and each format only spells it. Nodes are known by
//! number, so a user's text appears only in captions, where each format escapes it.

mod diagram;
mod dot;
mod mermaid;

use std::io::{self, Write};
use std::path::PathBuf;

use diagram::Diagram;
use ethogram_stage::Level;

use crate::failure::Failure;
use crate::load::{self, Loader};
use crate::stand_ins;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .fsm or .scxml file, or a scene
    #[arg(value_name = "FILE")]
    path: PathBuf,
    /// The language of the diagram
    #[arg(long, value_enum, default_value_t = Format::Mermaid)]
    format: Format,
    /// The machine to draw [default: the file's first]
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
    /// Show the states inside each use of a template
    #[arg(long)]
    open: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Mermaid,
    Dot,
}

pub fn main(arguments: &Arguments) -> Result<(), Failure> {
    let library = Loader::default().load(&arguments.path)?.library;
    let level = Level::empty(stand_ins::bind(library))?;
    let machine = load::pick(level.machines(), arguments.machine.as_deref(), &arguments.path)?;
    let diagram = Diagram::of(machine.outline(), arguments.open);
    let mut out = io::BufWriter::new(io::stdout().lock());
    match arguments.format {
        Format::Mermaid => mermaid::write(&diagram, &mut out)?,
        Format::Dot => dot::write(&diagram, &mut out)?,
    }
    Ok(out.flush()?)
}
