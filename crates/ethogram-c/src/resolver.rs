//! Asking the host for the text of an `import`.

use std::ffi::{c_char, c_void};

use ethogram::{Import, Source};

use crate::files::source;
use crate::input::{EthoBool, EthoString};
use crate::output::Output;
use crate::user::EthoUser;
use crate::value::EthoBytes;

/// An `import` whose text the host must find. It may gain fields.
#[repr(C)]
pub struct EthoImport {
    /// What follows `import`, without quotes.
    name: *const c_char,
    /// The name of the source that has the `import`.
    importer: *const c_char,
    /// A file's name joined to its importer's folder, with `..` resolved; or a module's name.
    path: *const c_char,
    /// 1 for `import tools`, and 0 for `import "tools.fsm"`.
    is_module: EthoBool,
}

/// A resolver's answer, which starts as all null. What it points to must last until the resolver is
/// next called or destroyed. It may gain fields.
#[repr(C)]
pub struct EthoSource {
    /// If it stays null, there is no such source.
    text: EthoBytes,
    /// A source is read once for each name. If it stays null, it is the import's `path`.
    name: EthoString,
}

/// Finds imports. It must return: no exception and no `longjmp`.
#[repr(C)]
pub struct EthoResolver {
    function: Option<
        unsafe extern "C" fn(data: *mut c_void, wanted: *const EthoImport, found: *mut EthoSource),
    >,
    user: EthoUser,
}

impl EthoResolver {
    pub fn resolve(&self, wanted: &Import<'_>) -> Result<Source, String> {
        let function = self.function.ok_or("the text was added with no resolver")?;
        let mut output = Output::default();
        let path = if wanted.is_module() { wanted.name().into() } else { wanted.path() };
        let import = EthoImport {
            path: output.string(&path),
            name: output.string(wanted.name()),
            importer: output.string(wanted.importer()),
            is_module: wanted.is_module().into(),
        };
        let mut found = EthoSource { text: EthoBytes::NULL, name: EthoString::NULL };
        // SAFETY: C made the resolver for this call, and promises that it returns.
        unsafe { function(self.user.data(), &import, &mut found) };
        let EthoSource { text, name } = found;
        if text.is_null() {
            return Err("the host has no such source".into());
        }
        let name = name.optional("its name").map_err(|it| it.message)?.unwrap_or(&path);
        source(name, text.read("its text").map_err(|it| it.message)?)
    }
}
