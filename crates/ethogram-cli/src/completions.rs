//! `ethogram completions`: prints a shell's script for the whole command line.

use std::io::{self, Write};

use clap_complete::Shell;

use crate::failure::Failure;

#[derive(clap::Args)]
pub struct Arguments {
    /// The shell that will read the script
    shell: Shell,
}

pub fn main(arguments: &Arguments, mut command: clap::Command) -> Result<(), Failure> {
    // `generate` panics if it cannot write, so it does not get the real output.
    let (name, mut script) = (command.get_name().to_owned(), Vec::new());
    clap_complete::generate(arguments.shell, &mut command, name, &mut script);
    Ok(io::stdout().write_all(&script)?)
}
