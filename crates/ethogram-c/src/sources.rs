//! Adding `.fsm` text to a library: from files, or from wherever the host keeps it.

use std::collections::HashMap;
use std::ffi::{c_char, c_void};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use ethogram::{Import, Source};

use crate::call::EthoUser;
use crate::input::{EthoBool, EthoString};
use crate::library::{EthoLibrary, with_library};
use crate::output::Output;
use crate::status::{ETHO_FILE, EthoStatus, fail};
use crate::value::EthoBytes;

/// A byte more than a source may have, so that an endless file is refused too.
const TOO_LARGE: u64 = (16 << 20) + 1;

/// The name of each file that has been read, by its canonical path. A library knows a file by its
/// name, so however a file is reached it keeps its first.
#[derive(Default)]
pub struct Files(HashMap<PathBuf, String>);

impl Files {
    fn read(&mut self, path: &Path) -> Result<Source, String> {
        let cannot = |error: std::io::Error| format!("cannot read `{}`: {error}", path.display());
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|it| it.take(TOO_LARGE).read_to_end(&mut bytes))
            .map_err(cannot)?;
        let name = self.0.entry(path.canonicalize().map_err(cannot)?);
        source(name.or_insert_with(|| path.display().to_string()), &bytes)
    }

    fn import(&mut self, import: &Import<'_>) -> Result<Source, String> {
        match import.is_module() {
            true => Err("the only module is `engine`".into()),
            false => {
                let folder = Path::new(import.importer()).parent().unwrap_or(Path::new(""));
                self.read(&folder.join(import.name()))
            }
        }
    }
}

fn source(name: &str, bytes: &[u8]) -> Result<Source, String> {
    match str::from_utf8(bytes) {
        _ if bytes.len() as u64 >= TOO_LARGE => {
            Err(format!("`{name}` is past the limit of 16 MiB"))
        }
        Ok(text) => Ok(Source::new(name, text)),
        Err(error) => {
            let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
            Err(format!("line {line} of `{name}` is not UTF-8; save the file as UTF-8"))
        }
    }
}

/// An `import` whose text the host must find.
#[repr(C)]
pub struct EthoImport {
    /// What follows `import`, without quotes.
    name: *const c_char,
    /// The name of the source that has the `import`.
    importer: *const c_char,
    /// 1 for `import tools`, and 0 for `import "tools.fsm"`.
    is_module: EthoBool,
}

/// Finds imports. It sets `text`, and may set `name` to tell apart sources that are imported alike;
/// both must last until it is next called or destroyed. If it leaves `text` null, there is none.
#[repr(C)]
pub struct EthoResolver {
    function: Option<
        unsafe extern "C" fn(
            data: *mut c_void,
            import: *const EthoImport,
            name: *mut EthoString,
            text: *mut EthoBytes,
        ),
    >,
    user: EthoUser,
}

impl EthoResolver {
    fn resolve(&self, wanted: &Import<'_>) -> Result<Source, String> {
        let function = self.function.ok_or("the text was added with no resolver")?;
        let mut output = Output::default();
        let import = EthoImport {
            name: output.string(wanted.name()),
            importer: output.string(wanted.importer()),
            is_module: wanted.is_module().into(),
        };
        let (mut name, mut text) = (EthoString::NULL, EthoBytes::NULL);
        // SAFETY: C made the resolver for this call, and promises that it returns.
        unsafe { function(self.user.data(), &import, &mut name, &mut text) };
        if text.is_null() {
            return Err("the host has no such source".into());
        }
        let name = name.optional("its name").map_err(|it| it.message)?.unwrap_or(wanted.name());
        source(name, text.read("its text").map_err(|it| it.message)?)
    }
}

/// Reads and checks a file and all that it imports, each from beside its importer. On a failure the
/// library is unchanged.
#[unsafe(no_mangle)]
pub extern "C" fn etho_library_add_file(library: *mut EthoLibrary, path: EthoString) -> EthoStatus {
    with_library(library, |it| {
        let root =
            it.files.read(path.read("the path")?.as_ref()).or_else(|why| fail(ETHO_FILE, why))?;
        it.library = it.library.clone().include([root], |import| it.files.import(import))?;
        Ok(())
    })
}

/// The same for a text in memory, which diagnostics call `name`. It touches no file. If it imports
/// only `engine`, the resolver may be all null.
#[unsafe(no_mangle)]
pub extern "C" fn etho_library_add_text(
    library: *mut EthoLibrary,
    name: EthoString,
    text: EthoBytes,
    resolver: EthoResolver,
) -> EthoStatus {
    with_library(library, |it| {
        let root = source(name.read("the name")?, text.read("the text")?);
        let root = root.or_else(|why| fail(ETHO_FILE, why))?;
        it.library = it.library.clone().include([root], |import| resolver.resolve(import))?;
        Ok(())
    })
}
