//! `ethogram studio`: hands over to `ethogram-studio`, which is apart because it needs Node to build.

use std::env::{self, consts::EXE_SUFFIX};
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::process::Command;

use crate::failure::Failure;

const PROGRAM: &str = "ethogram-studio";

#[derive(clap::Args)]
pub struct Arguments {
    /// PATH [--port N] [--no-open]
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

pub fn main(arguments: &Arguments) -> Result<(), Failure> {
    // One that was installed with this command is of the same version, so it comes before `PATH`.
    let beside = env::current_exe().map(|it| it.with_file_name(format!("{PROGRAM}{EXE_SUFFIX}")));
    let program = beside.ok().filter(|it| it.is_file()).unwrap_or(PROGRAM.into());
    let error = become_program(Command::new(program).args(&arguments.arguments));
    Err(Failure::Message(match error.kind() {
        ErrorKind::NotFound => format!(
            "the studio is not installed; with Node.js 20.19 or later, run \
             `cargo install --locked --path crates/{PROGRAM}` in Ethogram's repository"
        ),
        _ => format!("cannot start `{PROGRAM}`: {error}"),
    }))
}

/// Returns only if the program cannot start.
#[cfg(unix)]
fn become_program(command: &mut Command) -> io::Error {
    std::os::unix::process::CommandExt::exec(command)
}

#[cfg(not(unix))]
fn become_program(command: &mut Command) -> io::Error {
    match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}
