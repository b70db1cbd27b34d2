//! Linking each script whenever it changes, and moving its agents to the result.

use bevy_asset::Handle;
use bevy_ecs::system::{Commands, SystemParam};
use ethogram::{Error, Library, Machines, Migration, World};

use crate::agents::Agents;
use crate::behaviour::{Notes, Origin};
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

    pub(crate) fn add_scripts_of(&mut self, notes: &Notes<P>) {
        for (_, behaviour) in notes.waiting() {
            if let Origin::Script(script) = &behaviour.origin {
                self.add_script(script);
            }
        }
    }

    pub(crate) fn link_changed(&mut self, files: &Files, ecs: &mut Ecs<P>) {
        for index in 0..self.roots.len() {
            let Some(linked) = self.roots[index].link_if_changed(&self.bindings, files) else {
                continue;
            };
            let adopted = linked.and_then(|machines| {
                let migration = self.move_agents(index, &machines, ecs);
                Ok((machines, migration.map_err(|error| error.to_string())?))
            });
            self.roots[index].conclude(adopted, &mut ecs.after);
        }
    }

    /// Links only the scripts that have no agents to move, and so runs no closure.
    pub(crate) fn link_new(&mut self, files: &Files, commands: &mut Commands) {
        for root in self.roots.iter_mut().filter(|root| root.versions.is_empty()) {
            if let Some(linked) = root.link_if_changed(&self.bindings, files) {
                root.conclude(linked.map(|machines| (machines, None)), commands);
            }
        }
    }

    fn move_agents(
        &mut self,
        index: usize,
        machines: &Machines<Host<P>>,
        ecs: &mut Ecs<P>,
    ) -> Result<Option<Migration>, Error> {
        let old = self.roots[index].versions.clone();
        let reload =
            |world: &mut World<Host<P>>, ecs: &mut Ecs<P>| world.reload_only(&old, machines, ecs);
        (!old.is_empty()).then(|| self.migrate(ecs, reload)).transpose()
    }
}

impl<P: SystemParam + 'static> Root<P> {
    /// Takes on a new version, or tells why there is none.
    fn conclude(
        &mut self,
        outcome: Result<(Machines<Host<P>>, Option<Migration>), String>,
        commands: &mut Commands,
    ) {
        let script = self.handle.id();
        match outcome {
            Ok((machines, migration)) => {
                machines.warnings().iter().for_each(|warning| log::warn!("{warning}"));
                self.versions.push(machines);
                announce(commands, ScriptLinked { script, migration });
            }
            Err(message) => {
                log::error!("{message}");
                announce(commands, ScriptFailed { script, message });
            }
        }
    }
}
