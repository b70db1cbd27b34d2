//! `cargo xtask dist [--debug] [--attach] [PART...]` builds the bindings into `target/dist`.
//!
//! `--debug` is the dev profile, and `--attach` the `debug` feature, which lets the studio attach.
//! Each part has a module, with a `build` that fills `target/dist/PART`.
//!
//! `cargo xtask api` checks the public API against its listings.

mod api;
mod c;
mod csharp;
mod dist;
mod lua;

use std::process::ExitCode;

use dist::{Dist, Result};

type Build = fn(&Dist) -> Result;

const PARTS: &[(&str, Build)] = &[("c", c::build), ("csharp", csharp::build), ("lua", lua::build)];

fn main() -> ExitCode {
    let result = match &Vec::from_iter(std::env::args().skip(1))[..] {
        _ if api::is_rustdoc() => api::rustdoc(),
        [task, options @ ..] if task == "api" => api::run(options),
        arguments => dist(arguments),
    };
    let Err(error) = result else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

fn dist(arguments: &[String]) -> Result {
    let names = Vec::from_iter(PARTS.iter().map(|(name, _)| *name));
    let usage = format!(
        "usage: cargo xtask dist [--debug] [--attach] [PART...]\n       {}\nparts: {}",
        api::USAGE,
        names.join(", ")
    );
    let Some((_, options)) = arguments.split_first().filter(|(task, _)| *task == "dist") else {
        return Err(usage.into());
    };
    let (flags, chosen): (Vec<_>, Vec<_>) =
        options.iter().map(String::as_str).partition(|it| ["--debug", "--attach"].contains(it));
    let profile = if flags.contains(&"--debug") { "dev" } else { "release" };
    let features = if flags.contains(&"--attach") { "debug" } else { "" };
    if let Some(unknown) = chosen.iter().find(|name| !names.contains(name)) {
        return Err(format!("there is no part `{unknown}`\n{usage}").into());
    }
    for (name, build) in PARTS.iter().filter(|it| chosen.is_empty() || chosen.contains(&it.0)) {
        let dist = Dist::new(name, profile, features)?;
        build(&dist)?;
        println!("built {}", dist.folder.display());
    }
    Ok(())
}
