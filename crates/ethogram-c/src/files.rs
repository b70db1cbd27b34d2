//! Reading `.fsm` files, and the bytes of any source.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use ethogram::{Import, Source};

/// A byte more than a source may have, so that an endless file is refused too.
const TOO_LARGE: u64 = (16 << 20) + 1;

/// The name of each file that has been read, by its canonical path. A library knows a file by its
/// name, so however a file is reached it keeps its first.
#[derive(Default)]
pub struct Files(HashMap<PathBuf, String>);

impl Files {
    pub fn read(&mut self, path: &Path) -> Result<Source, String> {
        let cannot = |error: std::io::Error| format!("cannot read `{}`: {error}", path.display());
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|it| it.take(TOO_LARGE).read_to_end(&mut bytes))
            .map_err(cannot)?;
        let name = self.0.entry(path.canonicalize().map_err(cannot)?);
        source(name.or_insert_with(|| path.display().to_string()), &bytes)
    }

    pub fn import(&mut self, import: &Import<'_>) -> Result<Source, String> {
        match import.is_module() {
            true => Err("the only module is `engine`".into()),
            false => self.read(import.path().as_ref()),
        }
    }
}

pub fn source(name: &str, bytes: &[u8]) -> Result<Source, String> {
    if bytes.len() as u64 >= TOO_LARGE {
        return Err(format!("`{name}` is past the limit of 16 MiB"));
    }
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(Source::new(name, text)),
        (text, encoding, true) => {
            let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
            let (line, encoding) = (before.split('\n').count(), encoding.name());
            Err(format!("line {line} of `{name}` is not {encoding}; save the file as UTF-8"))
        }
    }
}
