//! The native module for each Lua ABI, and the definitions for editors.

use std::fs;

use crate::dist::{Dist, Result};

pub fn build(dist: &Dist) -> Result {
    // What `require` looks for, on macOS too.
    let suffix = if dist.platform.os == "windows" { "dll" } else { "so" };
    for (version, features) in [("5.1", "module,lua51"), ("5.4", "module,lua54")] {
        let arguments =
            ["--package", "ethogram-lua", "--no-default-features", "--features", features];
        let library =
            dist.cargo_build(&arguments)?.join(dist.platform.shared_library("ethogram_lua"));
        let module = |name| dist.folder.join(format!("{version}/{name}.{suffix}"));
        dist.copy(library, module("ethogram"))?;
        // The one library opens all three modules, and `require` finds each by its file's name.
        for name in ["fsm2", "FSM"] {
            fs::hard_link(module("ethogram"), module(name))
                .or_else(|_| dist.copy(module("ethogram"), module(name)))?;
        }
    }
    dist.copy("crates/ethogram-lua/lua/types", "types")
}
