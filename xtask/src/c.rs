//! The C and C++ package: headers, both libraries, and the files that CMake's `find_package` reads.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;

use crate::dist::{Dist, Result};

const STATIC: &str = if cfg!(target_env = "msvc") { "ethogram_c.lib" } else { "libethogram_c.a" };

/// What Rust's standard library needs of the system, as a CMake list.
const SYSTEM_LIBRARIES: &str = match () {
    () if cfg!(windows) => "kernel32;ntdll;userenv;ws2_32;dbghelp",
    () if cfg!(target_vendor = "apple") => "m",
    () => "pthread;dl;m",
};

pub fn shared_library() -> String {
    format!("{DLL_PREFIX}ethogram_c{DLL_SUFFIX}")
}

pub fn build(dist: &Dist) -> Result {
    let (built, shared) = (dist.cargo_build(&["--package", "ethogram-c"])?, shared_library());
    let import_library = cfg!(target_env = "msvc").then(|| format!("{shared}.lib"));
    for file in [STATIC, &shared].into_iter().chain(import_library.as_deref()) {
        dist.copy(built.join(file), format!("lib/{file}"))?;
    }
    dist.copy("crates/ethogram-c/include", "include")?;
    dist.copy("crates/ethogram-c/examples", "examples")?;
    dist.copy("crates/ethogram-c/cmake", "lib/cmake/ethogram")?;

    let facts = [
        ("version", env!("CARGO_PKG_VERSION")),
        ("static", STATIC),
        ("shared", &shared),
        ("system_libraries", SYSTEM_LIBRARIES),
    ];
    let facts = facts.map(|(name, value)| format!("set(_ethogram_{name} \"{value}\")\n"));
    Ok(fs::write(dist.folder.join("lib/cmake/ethogram/ethogram-build.cmake"), facts.concat())?)
}
