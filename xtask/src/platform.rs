//! A platform to build for, and what its libraries are called.

use std::process::Command;

use crate::dist::Result;

/// Its facts are spelt as in Rust's `cfg`.
#[derive(Clone)]
pub struct Platform {
    /// For Cargo's `--target`. This machine's own platform has none.
    pub triple: Option<String>,
    /// Such as `linux`, `windows` or `macos`.
    pub os: String,
    /// Such as `x86_64` or `aarch64`.
    pub arch: String,
    /// Such as `gnu` or `msvc`.
    pub env: String,
}

impl Platform {
    pub fn new(triple: Option<&str>) -> Result<Self> {
        let target = triple.map(|triple| format!("--target={triple}"));
        let printed = Command::new("rustc").arg("--print=cfg").args(target).output()?;
        if !printed.status.success() {
            return Err(String::from_utf8(printed.stderr)?.trim_start_matches("error: ").into());
        }
        let cfg = String::from_utf8(printed.stdout)?;
        let fact = |key: &str| {
            let quoted = cfg.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('='));
            quoted.unwrap_or_default().trim_matches('"').to_owned()
        };
        let [os, arch, env] = ["target_os", "target_arch", "target_env"].map(fact);
        Ok(Self { triple: triple.map(String::from), os, arch, env })
    }

    /// The file that Cargo makes of a `cdylib` of this name.
    pub fn shared_library(&self, name: &str) -> String {
        match &*self.os {
            "windows" => format!("{name}.dll"),
            "macos" | "ios" => format!("lib{name}.dylib"),
            _ if self.arch == "wasm32" => format!("{name}.wasm"),
            _ => format!("lib{name}.so"),
        }
    }

    /// What a program links with in order to load that, if it is another file.
    pub fn import_library(&self, name: &str) -> Option<String> {
        match (&*self.os, &*self.env) {
            ("windows", "msvc") => Some(format!("{name}.dll.lib")),
            ("windows", _) => Some(format!("lib{name}.dll.a")),
            _ => None,
        }
    }

    /// The file that Cargo makes of a `staticlib`.
    pub fn static_library(&self, name: &str) -> String {
        if self.env == "msvc" { format!("{name}.lib") } else { format!("lib{name}.a") }
    }
}
