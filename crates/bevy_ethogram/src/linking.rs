//! Linking each script whenever it changes, and moving its agents to the result.

use bevy_asset::Handle;
use bevy_ecs::system::SystemParam;
use ethogram::{Library, Machines, Migration, World};

use crate::agents::Agents;
use crate::ecs::{Ecs, Host};
use crate::events::{ScriptFailed, ScriptLinked, announce};
use crate::roots::{Files, Root};
use crate::script::Script;

impl<P: SystemParam + 'static> Agents<P> {
    /// Has a script linked and watched from now on, before any [`Behaviour`](crate::Behaviour) asks
    /// for it. [`ScriptLinked`] or [`ScriptFailed`] follows once it and its imports have loaded.
    pub fn add_script(&mut self, script: &Handle<Script>) {
        if self.root(script).is_none() {
            self.roots.push(Root::new(script.clone()));
        }
    }

    /// Whether any script, or anything that one imports, has yet to load.
    pub fn is_loading(&self) -> bool {
        self.roots.iter().any(Root::is_loading)
    }

    /// The machines of a script's last version that had no errors.
    pub fn machines(&self, script: &Handle<Script>) -> Option<&Machines<Host<P>>> {
        self.root(script)?.versions.last()
    }

    /// The machines of every script, as [`load`](Self::load) takes them.
    pub fn all_machines(&self) -> Vec<Machines<Host<P>>> {
        self.roots.iter().filter_map(|root| root.versions.last().cloned()).collect()
    }

    /// Binds more externs, as another plugin might. Scripts that are in use are linked again.
    pub fn bind(&mut self, bind: impl FnOnce(Library<Host<P>>) -> Library<Host<P>>) {
        self.bindings.library = bind(std::mem::take(&mut self.bindings.library));
        self.roots.iter_mut().for_each(|root| root.is_stale = true);
    }

    pub(crate) fn root(&self, script: &Handle<Script>) -> Option<&Root<P>> {
        self.roots.iter().find(|root| root.handle == *script)
    }

    pub(crate) fn link_changed(&mut self, files: &Files, ecs: &mut Ecs<P>) {
        for index in 0..self.roots.len() {
            let root = &mut self.roots[index];
            if !root.has_changed(files) {
                continue;
            }
            let Some(linked) = root.link(&self.bindings, files) else { continue };
            let script = root.handle.id();
            match linked.and_then(|machines| self.adopt_version(index, machines, ecs)) {
                Ok(migration) => announce(&mut ecs.after, ScriptLinked { script, migration }),
                Err(message) => {
                    log::error!("{message}");
                    announce(&mut ecs.after, ScriptFailed { script, message });
                }
            }
        }
    }

    fn adopt_version(
        &mut self,
        index: usize,
        machines: Machines<Host<P>>,
        ecs: &mut Ecs<P>,
    ) -> Result<Option<Migration>, String> {
        machines.warnings().iter().for_each(|warning| log::warn!("{warning}"));
        let old = self.roots[index].versions.clone();
        let reload =
            |world: &mut World<Host<P>>, ecs: &mut Ecs<P>| world.reload_only(&old, &machines, ecs);
        let migration = (!old.is_empty()).then(|| self.migrate(ecs, reload)).transpose();
        let migration = migration.map_err(|error| error.to_string())?;
        self.roots[index].versions.push(machines);
        Ok(migration)
    }
}
