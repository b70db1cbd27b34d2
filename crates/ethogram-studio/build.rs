//! Builds the page with npm, in a copy of `web/` under `OUT_DIR`, so the source tree stays clean.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

const LOCK: &str = "package-lock.json";
const INPUTS: [&str; 6] =
    [LOCK, "package.json", "index.html", "tsconfig.json", "vite.config.ts", "src"];

fn main() -> ExitCode {
    build().map_or_else(
        |error| {
            eprintln!("cannot build the studio's page: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn build() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it")).join("web");
    fs::create_dir_all(out.join("src"))?;
    fs::remove_dir_all(out.join("src"))?;
    for input in INPUTS {
        println!("cargo::rerun-if-changed=web/{input}");
        copy(&Path::new("web").join(input), &out.join(input))?;
    }
    // Written last, so an install that was cut short is done again.
    let installed = out.join("node_modules").join("installed-from.json");
    if fs::read(&installed).ok() != Some(fs::read(out.join(LOCK))?) {
        let quietly = ["--no-audit", "--no-fund", "--prefer-offline"];
        npm(&out, &[&["ci", "--omit=dev", "--ignore-scripts"], &quietly[..]].concat())?;
        fs::copy(out.join(LOCK), installed)?;
    }
    npm(&out, &["run", "build"])
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        return fs::copy(from, to).map(drop);
    }
    fs::create_dir_all(to)?;
    fs::read_dir(from)?.try_for_each(|entry| {
        let name = entry?.file_name();
        copy(&from.join(&name), &to.join(&name))
    })
}

fn npm(folder: &Path, arguments: &[&str]) -> io::Result<()> {
    const NEEDS: &str = "it needs Node.js 20.19 or later, from https://nodejs.org";
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    // Cargo reads this script's standard output as instructions.
    match Command::new(program).args(arguments).current_dir(folder).stdout(io::stderr()).status() {
        Ok(status) if status.success() => Ok(()),
        Ok(_) => Err(io::Error::other(format!("`npm {}` failed; {NEEDS}", arguments.join(" ")))),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            Err(io::Error::other(format!("`npm` was not found; {NEEDS}")))
        }
        Err(error) => Err(error),
    }
}
