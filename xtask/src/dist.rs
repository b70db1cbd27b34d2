//! What every part needs: the folders, Cargo, and copying.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::platform::Platform;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The workspace.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the workspace")
}

pub fn target() -> Result<PathBuf> {
    let target = env::var_os("CARGO_TARGET_DIR").map_or(root().join("target"), PathBuf::from);
    Ok(std::path::absolute(target)?)
}

pub fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
}

/// Runs a command in the workspace.
pub fn run(command: &mut Command) -> Result {
    let status = command.current_dir(root()).status();
    match status.map_err(|error| format!("cannot run {:?}: {error}", command.get_program()))? {
        status if status.success() => Ok(()),
        status => Err(format!("{command:?} failed: {status}").into()),
    }
}

/// How every part is built.
#[derive(Clone, Copy)]
pub struct Settings {
    pub profile: &'static str,
    /// Those that every package is given.
    pub features: &'static str,
}

/// The build of one part, for one platform at a time.
pub struct Dist {
    /// The workspace.
    pub root: PathBuf,
    /// `target/dist/PART`, which starts with only the licences.
    pub folder: PathBuf,
    pub platform: Platform,
    target: PathBuf,
    settings: Settings,
}

impl Dist {
    pub fn new(part: &str, platform: Platform, settings: Settings) -> Result<Self> {
        let target = target()?;
        let folder = target.join("dist").join(part);
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir_all(&folder)?;
        let dist = Self { root: root().to_owned(), folder, platform, target, settings };
        ["LICENSE-APACHE", "LICENSE-MIT"].iter().try_for_each(|file| dist.copy(file, file))?;
        Ok(dist)
    }

    /// Runs `cargo build` with these arguments, and gives the folder of its results.
    pub fn cargo_build(&self, arguments: &[&str]) -> Result<PathBuf> {
        let (Settings { profile, features }, mut cargo) = (self.settings, cargo());
        let mut built = self.target.clone();
        cargo.args(["build", "--profile", profile, "--target-dir"]).arg(&self.target);
        if let Some(triple) = &self.platform.triple {
            cargo.args(["--target", triple]);
            built.push(triple);
        }
        self.run(cargo.args(["--features", features]).args(arguments))?;
        Ok(built.join(if profile == "dev" { "debug" } else { profile }))
    }

    /// Runs a command in the workspace.
    pub fn run(&self, command: &mut Command) -> Result {
        run(command)
    }

    /// Copies a file or a folder, from a path in the workspace to one in the part's folder.
    pub fn copy(&self, from: impl AsRef<Path>, to: impl AsRef<Path>) -> Result {
        let (from, to) = (self.root.join(from), self.folder.join(to));
        if from.is_dir() {
            return fs::read_dir(&from)?.try_for_each(|entry| {
                let name = entry?.file_name();
                self.copy(from.join(&name), to.join(name))
            });
        }
        to.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::copy(&from, to).map_err(|error| format!("cannot copy {}: {error}", from.display()))?;
        Ok(())
    }
}
