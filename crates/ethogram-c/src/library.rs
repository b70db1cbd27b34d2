//! Libraries: adding text, binding externs, and linking.

use std::sync::{Arc, Mutex};

use ethogram::{Library, Machines, Progress, Value};

use crate::call::{EthoCallback, Host};
use crate::files::{Files, source};
use crate::handle::{self, Object};
use crate::hook::{ETHO_HOOK_DESPAWN, ETHO_HOOK_SPAWN, ETHO_HOOK_VALID_WHILE, EthoHook};
use crate::input::{EthoString, required};
use crate::resolver::EthoResolver;
use crate::status::{
    ETHO_ERROR_FILE, ETHO_ERROR_INVALID, EthoStatus, Result, boundary, fail, giving,
};
use crate::value::EthoBytes;

/// Definitions of machines, and the callbacks for the externs that they declare.
pub struct EthoLibrary(Mutex<Contents>);

#[derive(Default)]
pub struct Contents {
    library: Library<Host>,
    files: Files,
}

impl Contents {
    pub fn change(&mut self, change: impl FnOnce(Library<Host>) -> Library<Host>) {
        self.library = change(std::mem::take(&mut self.library));
    }
}

impl Object for EthoLibrary {
    const KIND: &str = "library";
}

/// Machines that are ready to run. They never change, so any worlds and threads may share them.
pub struct EthoMachines(pub Machines<Host>);

impl Object for EthoMachines {
    const KIND: &str = "set of machines";
}

pub fn with_library(
    library: *mut EthoLibrary,
    body: impl FnOnce(&mut Contents) -> Result,
) -> EthoStatus {
    boundary(|| body(&mut *handle::lock(&handle::find(library)?.0, EthoLibrary::KIND)?))
}

/// Makes a library with no machines.
#[unsafe(no_mangle)]
pub extern "C" fn etho_library_new(library: Option<&mut *mut EthoLibrary>) -> EthoStatus {
    boundary(|| handle::give(library, EthoLibrary(Mutex::default())))
}

/// Reads and checks a file and all that it imports, each from beside its importer. On a failure the
/// library is unchanged.
#[unsafe(no_mangle)]
pub extern "C" fn etho_library_add_file(library: *mut EthoLibrary, path: EthoString) -> EthoStatus {
    with_library(library, |it| {
        let root = it
            .files
            .read(path.read("the path")?.as_ref())
            .or_else(|why| fail(ETHO_ERROR_FILE, why))?;
        it.library = it.library.clone().include([root], |import| Ok(it.files.import(import)?))?;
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
        let root = root.or_else(|why| fail(ETHO_ERROR_FILE, why))?;
        it.library = it.library.clone().include([root], |import| Ok(resolver.resolve(import)?))?;
        Ok(())
    })
}

/// Binds an `extern fn`, in place of any earlier callback. The text may be added before or after.
#[unsafe(no_mangle)]
pub extern "C" fn etho_library_bind_function(
    library: *mut EthoLibrary,
    name: EthoString,
    function: EthoCallback,
) -> EthoStatus {
    with_library(library, |contents| {
        let (name, function) = (name.read("the name")?, function.required()?);
        contents.change(|library| {
            library.function(name, move |host, cx, given: Vec<Value>| {
                function.call(host, cx, &given).0
            })
        });
        Ok(())
    })
}

/// Binds an `extern action`. The one callback gets every `EthoPhase`.
#[unsafe(no_mangle)]
pub extern "C" fn etho_library_bind_action(
    library: *mut EthoLibrary,
    name: EthoString,
    action: EthoCallback,
) -> EthoStatus {
    with_library(library, |contents| {
        let (name, action) = (name.read("the name")?, Arc::new(action.required()?));
        let cancel = action.clone();
        contents.change(|library| {
            library
                .action(name, move |host, cx, given: Vec<Value>| {
                    match action.call(host, cx, &given) {
                        (_, Progress::Running) => Progress::Running,
                        (_, Progress::Waiting) => Progress::Waiting,
                        (result, _) => Progress::Done(result),
                    }
                })
                .on_cancel(name, move |host, cx| _ = cancel.call(host, cx, &[]))
        });
        Ok(())
    })
}

/// Sets `ETHO_HOOK_SPAWN`, `ETHO_HOOK_DESPAWN` or `ETHO_HOOK_VALID_WHILE` for each machine that has none of its own.
#[unsafe(no_mangle)]
pub extern "C" fn etho_library_hook(
    library: *mut EthoLibrary,
    hook: EthoHook,
    callback: EthoCallback,
) -> EthoStatus {
    with_library(library, |contents| {
        let callback = callback.required()?;
        match hook {
            ETHO_HOOK_SPAWN => contents.change(|it| it.on_spawn(callback.hook())),
            ETHO_HOOK_DESPAWN => contents.change(|it| it.on_despawn(callback.hook())),
            ETHO_HOOK_VALID_WHILE => contents.change(|it| it.valid_while(callback.condition())),
            _ => return fail(ETHO_ERROR_INVALID, format_args!("a library has no hook {hook}")),
        }
        Ok(())
    })
}

/// Makes the library's machines ready to run. The library is unchanged, and may be freed.
#[unsafe(no_mangle)]
pub extern "C" fn etho_library_link(
    library: *mut EthoLibrary,
    machines: Option<&mut *mut EthoMachines>,
) -> EthoStatus {
    with_library(library, |it| handle::give(machines, EthoMachines(it.library.clone().link()?)))
}

/// Gives what is probably a mistake in the machines' definitions, as text to print, or "".
#[unsafe(no_mangle)]
pub extern "C" fn etho_machines_warnings(
    machines: *const EthoMachines,
    text: Option<&mut *const std::ffi::c_char>,
) -> EthoStatus {
    giving(|output| {
        let machines = handle::find(machines)?;
        let warnings = Vec::from_iter(machines.0.warnings().iter().map(ToString::to_string));
        *required(text, "`text`")? = output.string(&warnings.join("\n\n"));
        Ok(())
    })
}
