//! The `ethogram` command.
//!
//! Each subcommand has a module with its `Arguments` and a `main`. None imports another. They find and
//! read files through `ethogram_files`, load machines through [`load`], and end with a [`Failure`] or
//! without one.

mod check;
mod completions;
mod diff;
mod failure;
mod fmt;
mod graph;
mod import;
mod load;
mod lsp;
mod new;
mod run;
mod save_file;
mod scxml;
mod stand_ins;
mod studio;
mod survey;
mod terminal;
mod test;
mod trace;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::failure::Failure;

/// Runs, checks and formats state machines for games.
#[derive(Parser)]
#[command(name = "ethogram", version)]
enum Command {
    /// Start a scene, with a machine and a test
    New(new::Arguments),
    /// Run a machine or a scene, and show what happens
    Run(run::Arguments),
    /// Report the errors and warnings in machines and scenes
    Check(check::Arguments),
    /// Run the `test` blocks in .fsm files
    Test(test::Arguments),
    /// Tell what a patch can do to saved and running agents
    Diff(diff::Arguments),
    /// Tidy the layout of .fsm files
    Fmt(fmt::Arguments),
    /// Draw a machine, for Mermaid or Graphviz
    Graph(graph::Arguments),
    /// Print an SCXML file as .fsm text
    Import(import::Arguments),
    /// See, edit and debug machines in a browser
    Studio(studio::Arguments),
    /// Serve an editor, by the Language Server Protocol
    Lsp(lsp::Arguments),
    /// Print a script with which a shell completes this command
    Completions(completions::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::New(arguments) => new::main(&arguments),
        Command::Run(arguments) => run::main(&arguments),
        Command::Check(arguments) => check::main(&arguments),
        Command::Test(arguments) => test::main(&arguments),
        Command::Diff(arguments) => diff::main(&arguments),
        Command::Fmt(arguments) => fmt::main(&arguments),
        Command::Graph(arguments) => graph::main(&arguments),
        Command::Import(arguments) => import::main(&arguments),
        Command::Studio(arguments) => studio::main(&arguments),
        Command::Lsp(arguments) => lsp::main(&arguments),
        Command::Completions(arguments) => completions::main(&arguments, Command::command()),
    };
    outcome.map_or_else(Failure::exit, |()| ExitCode::SUCCESS)
}
