//! `.fsm` files as resources.

use std::sync::{Arc, OnceLock};

use godot::prelude::*;

use crate::linking::Linked;
use crate::report::{Result, strings};
use crate::{libraries, runtime, sources};

/// The machines of a `.fsm` file, and of all that it imports.
///
/// The editor imports each `.fsm` file as one of these. Give it to an `EthogramAgent`.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub struct EthogramBehaviour {
    /// The path of its `.fsm` file. Two behaviours with one path are versions of each other.
    #[var(usage_flags = [STORAGE, EDITOR, READ_ONLY])]
    pub file: GString,
    /// The bytes of that file and of each import, by path. Setting this moves the running agents
    /// to the new version.
    #[var(set, usage_flags = [STORAGE])]
    pub sources: VarDictionary,
    linked: OnceLock<std::result::Result<Arc<Linked>, String>>,
    base: Base<Resource>,
}

#[godot_api]
impl EthogramBehaviour {
    /// Reads a file that has not been imported, such as a mod's. Look at `get_errors()` afterwards.
    #[func]
    fn from_file(path: GString) -> Gd<Self> {
        let contents = sources::read(&path.to_string());
        Self::gather(path, contents)
    }

    /// Compiles a text as if it were the file at `path`. Its imports are read from beside that.
    #[func]
    fn from_text(text: GString, path: GString) -> Gd<Self> {
        Self::gather(path, text.to_utf8_buffer().to_variant())
    }

    #[func]
    fn set_sources(&mut self, sources: VarDictionary) {
        (self.sources, self.linked) = (sources, OnceLock::new());
        let id = self.base().instance_id();
        if let Some(runtime) = runtime::existing() {
            runtime.later(move |world, runtime| libraries::follow(world, runtime, id));
        }
        // Those who listen will want to read this, which is bound until it returns.
        self.base_mut().call_deferred("emit_changed", &[]);
    }

    /// Every error, with its file and line. It is empty if the machines can run.
    #[func]
    fn get_errors(&self) -> GString {
        self.linked().err().map(|error| GString::from(&error.to_string())).unwrap_or_default()
    }

    /// What is probably a mistake, each with its file and line.
    #[func]
    fn get_warnings(&self) -> PackedStringArray {
        let linked = self.linked();
        strings(linked.iter().flat_map(|it| it.machines.warnings()).map(ToString::to_string))
    }

    /// The names of its machines, those of its own file first.
    #[func]
    pub fn get_machines(&self) -> PackedStringArray {
        strings(
            self.linked().iter().flat_map(|it| it.machines.iter()).map(|it| it.name().to_owned()),
        )
    }
}

impl EthogramBehaviour {
    fn gather(file: GString, contents: Variant) -> Gd<Self> {
        let mut sources = VarDictionary::new();
        sources.set(&file, &contents);
        let linked = link(&file, |path| {
            sources.get(path).unwrap_or_else(|| {
                let contents = sources::read(path);
                sources.set(path, &contents);
                contents
            })
        });
        Gd::from_init_fn(|base| Self { file, sources, linked: linked.into(), base })
    }

    pub fn linked(&self) -> Result<Arc<Linked>> {
        let stored = |path: &str| self.sources.get(path).unwrap_or_default();
        Ok(self.linked.get_or_init(|| link(&self.file, stored)).clone()?)
    }
}

fn link(
    file: &GString,
    contents: impl FnMut(&str) -> Variant,
) -> std::result::Result<Arc<Linked>, String> {
    let linked = sources::load(&file.to_string(), contents).and_then(Linked::new);
    linked.map(Arc::new).map_err(|error| error.to_string())
}
