//! The C# package: the wrapper as source, and a native library for each platform. Its folder is both
//! a .NET project and a package for Unity.

use crate::c::LIBRARY;
use crate::dist::{Dist, Result};
use crate::unity::{self, Plugin};

pub fn build(dist: &Dist) -> Result {
    let (platform, plugin) = (&dist.platform, Plugin::of(&dist.platform)?);
    let file = match plugin.is_static() {
        true => platform.static_library(LIBRARY),
        false => platform.shared_library(LIBRARY),
    };
    let built = dist.cargo_build(&["--package", "ethogram-c"])?.join(&file);
    dist.copy(built, format!("Ethogram/Plugins/{}/{file}", plugin.folder))?;
    dist.copy("bindings/csharp/Ethogram", "Ethogram")?;
    unity::write_meta_files(&dist.folder.join("Ethogram"), "")
}
