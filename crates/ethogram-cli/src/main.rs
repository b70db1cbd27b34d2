//! The `ethogram` command.
//!
//! Each subcommand has a module with its `Arguments` and a `main`. All of them find and read files
//! through [`files`], load machines through [`load`], and end with a [`Failure`] or without one.

mod check;
mod failure;
mod fmt;
mod graph;
mod import;
mod load;
mod run;
mod studio;
mod survey;
mod terminal;
mod test;

use std::process::ExitCode;

use clap::Parser;
use ethogram_files as files;

use crate::failure::Failure;

/// Runs, checks and formats state machines for games.
#[derive(Parser)]
#[command(name = "ethogram", version)]
enum Command {
    /// Run a machine or a scene, and show what happens
    Run(run::Arguments),
    /// Report the errors and warnings in machines and scenes
    Check(check::Arguments),
    /// Run the `test` blocks in .fsm files
    Test(test::Arguments),
    /// Tidy the layout of .fsm files
    Fmt(fmt::Arguments),
    /// Draw a machine, for Mermaid or Graphviz
    Graph(graph::Arguments),
    /// Print an SCXML file as .fsm text
    Import(import::Arguments),
    /// See, edit and debug machines in a browser
    #[command(disable_help_flag = true)]
    Studio(studio::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Run(arguments) => run::main(&arguments),
        Command::Check(arguments) => check::main(&arguments),
        Command::Test(arguments) => test::main(&arguments),
        Command::Fmt(arguments) => fmt::main(&arguments),
        Command::Graph(arguments) => graph::main(&arguments),
        Command::Import(arguments) => import::main(&arguments),
        Command::Studio(arguments) => studio::main(&arguments),
    };
    outcome.map_or_else(Failure::exit, |()| ExitCode::SUCCESS)
}
