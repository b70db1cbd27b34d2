//! The text of a library, and of all that it imports.

use std::path::{Component, Path, PathBuf};

use ethogram::{Import, Source};
use mlua::prelude::*;

use crate::boundary::{describe, unexpected};

/// A string that holds a file, in UTF-8 or in UTF-16 with a byte-order mark.
pub struct SourceBytes(LuaString);

impl FromLua for SourceBytes {
    fn from_lua(value: LuaValue, _: &Lua) -> LuaResult<Self> {
        value.as_string().cloned().map(Self).ok_or_else(|| unexpected("a string", &value))
    }
}

impl SourceBytes {
    pub fn named(&self, name: &str) -> Result<Source, String> {
        match encoding_rs::UTF_8.decode(&self.0.as_bytes()) {
            (text, _, false) => Ok(Source::new(normal(Path::new(name)), text)),
            (_, encoding, true) => {
                Err(format!("`{name}` is not {}; save the file as UTF-8", encoding.name()))
            }
        }
    }
}

/// Files are read by the script's own function, so a sandbox or an archive stays in charge.
pub fn import(import: &Import, read: Option<&LuaFunction>) -> Result<Source, String> {
    if import.is_module() {
        return Err("the only module is `engine`".into());
    }
    let read = read.ok_or("use `ethogram.load`, or give a `read` function")?;
    let path = import.path();
    match read.call::<(Option<SourceBytes>, LuaValue)>(&*path).map_err(describe)? {
        (Some(text), _) => text.named(&path),
        (None, LuaValue::String(reason)) => Err(reason.to_string_lossy()),
        (None, _) => Err(format!("`read` gave nothing for `{path}`")),
    }
}

/// A file is loaded once for each name, so the first must be named as an import of it would be.
fn normal(path: &Path) -> String {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            _ => normal.push(part),
        }
    }
    normal.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
