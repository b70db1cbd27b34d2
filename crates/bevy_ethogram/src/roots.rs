//! From a script and its imports to machines.
//!
//! A script remembers what it found in each file that it last read, and is stale once one of them
//! differs. A first load, an edit, a failure and its repair are then all the same case.

use std::collections::HashMap;

use bevy_asset::{AssetPath, AssetServer, Assets, Handle, LoadState};
use bevy_ecs::system::{Res, SystemParam};
use ethogram::{Import, Library, Machines, Source};

use crate::ecs::Host;
use crate::script::Script;

#[derive(Clone)]
enum Contents {
    Loading,
    Failed(String),
    Loaded(Script),
}

impl PartialEq for Contents {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Loading, Self::Loading) => true,
            (Self::Failed(one), Self::Failed(other)) => one == other,
            (Self::Loaded(one), Self::Loaded(other)) => one.is(other),
            _ => false,
        }
    }
}

/// The app's scripts. It has neither resource without an `AssetPlugin`.
#[derive(SystemParam)]
pub(crate) struct Files<'w> {
    server: Option<Res<'w, AssetServer>>,
    scripts: Option<Res<'w, Assets<Script>>>,
}

impl Files<'_> {
    fn contents(&self, handle: &Handle<Script>) -> Contents {
        let state = self.server.as_ref().and_then(|server| server.get_load_state(handle));
        match (state, self.scripts.as_ref().and_then(|scripts| scripts.get(handle))) {
            (Some(LoadState::Failed(error)), _) => Contents::Failed(error.to_string()),
            (_, Some(script)) => Contents::Loaded(script.clone()),
            (Some(LoadState::Loading | LoadState::NotLoaded), None) => Contents::Loading,
            (_, None) => Contents::Failed("the handle is of no script".to_owned()),
        }
    }

    /// A file that is `known` is not asked for again, since that would retry a failed one for ever.
    fn find(&self, import: &Import<'_>, known: &[Reading]) -> Result<Handle<Script>, String> {
        let path = AssetPath::try_parse(import.importer())
            .and_then(|importer| importer.resolve_embed_str(&import.name().replace('\\', "/")))
            .map_err(|error| error.to_string())?;
        if path.is_unapproved() {
            return Err("it is outside the asset folder".to_owned());
        }
        match known.iter().find(|(handle, _)| handle.path() == Some(&path)) {
            Some((handle, _)) => Ok(handle.clone()),
            None => Ok(self.server.as_ref().ok_or("the app has no `AssetPlugin`")?.load(path)),
        }
    }
}

type Reading = (Handle<Script>, Contents);
type Linked<P> = Result<Machines<Host<P>>, String>;

/// A script that agents are spawned from, as opposed to one that is only imported.
pub(crate) struct Root<P: SystemParam + 'static> {
    pub handle: Handle<Script>,
    /// Itself and its imports. These handles keep the imports loaded and watched.
    readings: Vec<Reading>,
    /// The bindings have changed, or it has never been read.
    pub is_stale: bool,
    /// Each version that had no errors. A restore can bring back the agents of any.
    pub versions: Vec<Machines<Host<P>>>,
}

impl<P: SystemParam + 'static> Root<P> {
    pub fn new(handle: Handle<Script>) -> Self {
        Self { handle, readings: Vec::new(), is_stale: true, versions: Vec::new() }
    }

    pub fn is_loading(&self) -> bool {
        self.is_stale || self.readings.iter().any(|(_, it)| *it == Contents::Loading)
    }

    fn has_changed(&self, files: &Files) -> bool {
        self.is_stale || self.readings.iter().any(|(handle, was)| files.contents(handle) != *was)
    }

    /// Gives nothing while a file has yet to load.
    pub fn link_if_changed(&mut self, bindings: &Bindings<P>, files: &Files) -> Option<Linked<P>> {
        if !self.has_changed(files) {
            return None;
        }
        let known = std::mem::take(&mut self.readings);
        let mut read = |handle: Handle<Script>| {
            let contents = files.contents(&handle);
            self.readings.push((handle, contents.clone()));
            match contents {
                Contents::Loaded(script) => Ok(script.source()),
                Contents::Failed(reason) => Err(reason),
                Contents::Loading => Err("it is loading".to_owned()),
            }
        };
        let linked = read(self.handle.clone()).and_then(|root| {
            let mut resolve = |import: &Import<'_>| match import.is_module() {
                true => bindings.module(import.name()),
                false => read(files.find(import, &known)?),
            };
            let library = bindings.library.clone().include([root], |import| Ok(resolve(import)?));
            library.and_then(Library::link).map_err(|error| error.to_string())
        });
        self.is_stale = false;
        (!self.is_loading()).then_some(linked)
    }
}

/// What every script is linked with.
pub(crate) struct Bindings<P: SystemParam + 'static> {
    pub library: Library<Host<P>>,
    pub modules: HashMap<String, Source>,
}

impl<P: SystemParam + 'static> Bindings<P> {
    fn module(&self, name: &str) -> Result<Source, String> {
        let missing = || "the plugin has no such module; add it with `module`".to_owned();
        self.modules.get(name).cloned().ok_or_else(missing)
    }
}
