//! `ethogram studio`: hands over to `ethogram-studio`, which is apart because it needs Node to build.
//!
//! The flags are declared here so that help and completions have them with no studio installed.

use std::env::{self, consts::EXE_SUFFIX};
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::process::Command;

use crate::failure::Failure;

const PROGRAM: &str = "ethogram-studio";

#[derive(clap::Args)]
pub struct Arguments {
    /// A .fsm file, a scene, or a folder of them
    path: PathBuf,
    /// The port to listen on [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
    /// Attach to a running game, at the address that its `listen` gave
    #[arg(long, value_name = "ADDRESS")]
    attach: Option<String>,
}

pub fn main(arguments: &Arguments) -> Result<(), Failure> {
    // One that was installed with this command is of the same version, so it comes before `PATH`.
    let beside = env::current_exe().map(|it| it.with_file_name(format!("{PROGRAM}{EXE_SUFFIX}")));
    let program = beside.ok().filter(|it| it.is_file()).unwrap_or(PROGRAM.into());
    let mut command = Command::new(program);
    command.args(arguments.port.map(|port| format!("--port={port}")));
    command.args(arguments.attach.as_ref().map(|address| format!("--attach={address}")));
    command.args(arguments.no_open.then_some("--no-open"));
    let error = become_program(command.arg("--").arg(&arguments.path));
    Err(Failure::Message(match error.kind() {
        ErrorKind::NotFound => format!(
            "the studio is not installed; with Node.js 22.12 or later, run \
             `cargo install --locked --git URL {PROGRAM}`, where URL is Ethogram's repository, \
             or `cargo install --locked --path crates/{PROGRAM}` in a checkout of it"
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
