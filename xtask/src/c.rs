//! The C and C++ package: headers, the libraries, and the files that CMake's `find_package` reads.

use std::fs;

use crate::dist::{Dist, Result};

pub const LIBRARY: &str = "ethogram_c";

pub fn build(dist: &Dist) -> Result {
    let (built, platform) = (dist.cargo_build(&["--package", "ethogram-c"])?, &dist.platform);
    let (archive, shared) = (platform.static_library(LIBRARY), platform.shared_library(LIBRARY));
    let import = platform.import_library(LIBRARY);
    for file in [&archive, &shared].into_iter().chain(&import) {
        dist.copy(built.join(file), format!("lib/{file}"))?;
    }
    dist.copy("crates/ethogram-c/include", "include")?;
    dist.copy("crates/ethogram-c/examples", "examples")?;
    dist.copy("crates/ethogram-c/cmake", "lib/cmake/ethogram")?;

    // What Rust's standard library needs of the system, as a CMake list.
    let system_libraries = match &*platform.os {
        "windows" => "kernel32;ntdll;userenv;ws2_32;dbghelp",
        "linux" => "pthread;dl;m",
        "android" => "dl;m",
        _ => "m",
    };
    let facts = [
        ("version", env!("CARGO_PKG_VERSION")),
        ("static", &archive),
        ("shared", &shared),
        ("import", import.as_ref().unwrap_or(&shared)),
        ("system_libraries", system_libraries),
    ];
    let facts = facts.map(|(name, value)| format!("set(_ethogram_{name} \"{value}\")\n"));
    Ok(fs::write(dist.folder.join("lib/cmake/ethogram/ethogram-build.cmake"), facts.concat())?)
}
