//! `cargo xtask dist [--debug] [--attach] [--target TRIPLE].. [PART...]` builds the bindings, and
//! the editor's extension, into `target/dist`.
//!
//! `--debug` is the dev profile, and `--attach` the `debug` feature, which lets the studio attach.
//! Each part has a module, with a `build` that fills `target/dist/PART`. It is called once for each
//! `--target`, or with none, for this machine.
//!
//! `cargo xtask api` checks the public API against its listings.

mod api;
mod c;
mod csharp;
mod dist;
mod godot;
mod lua;
mod platform;
mod unity;
mod vscode;

use std::process::ExitCode;

use dist::{Dist, Result, Settings};
use platform::Platform;

type Build = fn(&Dist) -> Result;

/// The last two need a later Rust, and Node.js.
const PARTS: &[(&str, Build)] = &[
    ("c", c::build),
    ("csharp", csharp::build),
    ("lua", lua::build),
    ("godot", godot::build),
    ("vscode", vscode::build),
];

/// These hold one platform, so each `--target` gets a folder `PART-TRIPLE`. The others gather them.
const OF_ONE_PLATFORM: &[&str] = &["c", "lua"];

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
        "usage: cargo xtask dist [--debug] [--attach] [--target TRIPLE].. [PART...]\n       \
         {}\nparts: {}",
        api::USAGE,
        names.join(", ")
    );
    let Some((_, options)) = arguments.split_first().filter(|(task, _)| *task == "dist") else {
        return Err(usage.into());
    };
    let mut settings = Settings { profile: "release", features: "" };
    let (mut platforms, mut chosen) = (Vec::new(), Vec::new());
    let mut options = options.iter().map(String::as_str);
    while let Some(option) = options.next() {
        match option {
            "--debug" => settings.profile = "dev",
            "--attach" => settings.features = "debug",
            "--target" => platforms.push(Platform::new(Some(options.next().ok_or(&*usage)?))?),
            part if names.contains(&part) => chosen.push(part),
            unknown => return Err(format!("there is no part `{unknown}`\n{usage}").into()),
        }
    }
    if platforms.is_empty() {
        platforms.push(Platform::new(None)?);
    }
    for &(name, build) in PARTS.iter().filter(|it| chosen.is_empty() || chosen.contains(&it.0)) {
        let is_apart = OF_ONE_PLATFORM.contains(&name);
        for together in platforms.chunks(if is_apart { 1 } else { platforms.len() }) {
            let folder = match &together[0].triple {
                Some(triple) if is_apart => format!("{name}-{triple}"),
                _ => name.into(),
            };
            let mut dist = Dist::new(&folder, together[0].clone(), settings)?;
            for platform in together {
                dist.platform = platform.clone();
                build(&dist)?;
            }
            println!("built {}", dist.folder.display());
        }
    }
    Ok(())
}
