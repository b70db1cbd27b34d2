//! The extension for Visual Studio Code, as a `.vsix`. It needs Node.js, and is the same for every platform.

use std::process::Command;

use crate::dist::{Dist, Result};

pub fn build(dist: &Dist) -> Result {
    let npm = || {
        let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
        npm.args(["--prefix", "editors/vscode"]);
        npm
    };
    dist.run(npm().args(["ci", "--no-audit", "--no-fund", "--prefer-offline"]))?;
    dist.run(npm().args(["run", "package", "--", "--out"]).arg(dist.folder.join("ethogram.vsix")))
}
