//! The addon, in the Asset Library's layout, and around it the demo as a project to open.

use std::fs::File;
use std::io::Write;

use crate::dist::{Dist, Result};
use crate::platform::Platform;

const ADDON: &str = "addons/ethogram";

pub fn build(dist: &Dist) -> Result {
    let (tags, Platform { os, arch, .. }) = (tags(&dist.platform)?, &dist.platform);
    let library = dist.platform.shared_library("ethogram_godot");
    let built = dist.cargo_build(&["--package", "ethogram-godot"])?.join(&library);
    let extension = dist.folder.join(ADDON).join("ethogram.gdextension");
    if !extension.exists() {
        copy_sources(dist)?;
    }
    let path = format!("bin/{os}-{arch}/{library}");
    dist.copy(built, format!("{ADDON}/{path}"))?;
    // The file ends with its `[libraries]`.
    Ok(writeln!(File::options().append(true).open(extension)?, "{tags} = \"{path}\"")?)
}

fn copy_sources(dist: &Dist) -> Result {
    for part in [ADDON, "benchmark", "demo", "project.godot"] {
        dist.copy(format!("bindings/godot/{part}"), part)?;
    }
    for file in ["attacks.fsm", "enemy.fsm", "roster.fsm"] {
        dist.copy(format!("examples/roster/{file}"), format!("demo/roster/{file}"))?;
    }
    ["LICENSE-APACHE", "LICENSE-MIT"]
        .iter()
        .try_for_each(|it| dist.copy(it, format!("{ADDON}/{it}")))
}

/// Godot's feature tags for a platform.
fn tags(Platform { os, arch, .. }: &Platform) -> Result<String> {
    let processor = match &**arch {
        "x86_64" => Some("x86_64"),
        "x86" => Some("x86_32"),
        "aarch64" => Some("arm64"),
        "arm" => Some("arm32"),
        _ => None,
    };
    match (&**os, processor) {
        ("linux" | "windows" | "macos" | "android" | "ios", Some(it)) => Ok(format!("{os}.{it}")),
        _ => Err(format!("the Godot addon has no place for {os} on {arch}").into()),
    }
}
