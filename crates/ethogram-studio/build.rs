//! Builds the page with npm, in a copy of `web/` under `OUT_DIR`, so the source tree stays clean.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs, io};

const LOCK: &str = "package-lock.json";
const INPUTS: [&str; 6] =
    [LOCK, "package.json", "index.html", "tsconfig.json", "vite.config.ts", "src"];

const NEEDS: &str =
    "it needs Node.js 20.19 or a later 20, or 22.12 or later, from https://nodejs.org";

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
    check_node()?;
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it")).join("web");
    fs::create_dir_all(out.join("src"))?;
    fs::remove_dir_all(out.join("src"))?;
    for input in INPUTS {
        println!("cargo::rerun-if-changed=web/{input}");
        copy(&Path::new("web").join(input), &out.join(input))?;
    }
    // Written last, so an install that was cut short is done again.
    let installed = out.join("node_modules").join("installed-lock.json");
    if fs::read(&installed).ok() != Some(fs::read(out.join(LOCK))?) {
        let quietly = ["--no-audit", "--no-fund", "--prefer-offline"];
        npm(&out, &[&["ci", "--omit=dev", "--ignore-scripts"], &quietly[..]].concat())?;
        fs::copy(out.join(LOCK), installed)?;
    }
    npm(&out, &["run", "build"])
}

/// With another Node, npm leaves out Vite's native parts and still reports success.
fn check_node() -> io::Result<()> {
    let printed = Command::new("node").arg("--version").output();
    let printed = printed.map_err(|error| cannot_run("node", &error))?.stdout;
    let version = String::from_utf8_lossy(&printed);
    let mut numbers = version.split(['v', '.']).filter_map(|part| part.parse::<u32>().ok());
    match (numbers.next(), numbers.next()) {
        (Some(20), Some(19..)) | (Some(22), Some(12..)) | (Some(23..), _) => Ok(()),
        _ => Err(io::Error::other(format!("`node` is {}; {NEEDS}", version.trim()))),
    }
}

fn cannot_run(program: &str, error: &io::Error) -> io::Error {
    io::Error::other(format!("cannot run `{program}`: {error}; {NEEDS}"))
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
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    // Cargo reads this script's standard output as instructions.
    match Command::new(program).args(arguments).current_dir(folder).stdout(io::stderr()).status() {
        Ok(status) if status.success() => Ok(()),
        Ok(_) => Err(io::Error::other(format!("`npm {}` failed", arguments.join(" ")))),
        Err(error) => Err(cannot_run("npm", &error)),
    }
}
