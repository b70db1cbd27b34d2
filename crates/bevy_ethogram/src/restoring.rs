//! Snapshots and saves, and finding each agent its entity afterwards.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::mem::take;

use bevy_ecs::system::SystemParam;
use ethogram::{Agent, Error, MachineSet, Machines, Migration, Save, World};

use crate::agents::Agents;
use crate::behaviour::{Behaviour, Notes, Origin};
use crate::ecs::{Ecs, Host};
use crate::ties::{Identity, Offers, Tie, Ties};

/// All the agents at one moment, with the entity of each. It holds none of their components.
pub struct Snapshot<P: SystemParam + 'static = ()> {
    world: ethogram::Snapshot<Host<P>>,
    ties: Ties,
}

impl<P: SystemParam + 'static> Agents<P> {
    /// Copies all the agents, for [`restore`](Self::restore).
    pub fn snapshot(&self) -> Result<Snapshot<P>, Error> {
        Ok(Snapshot { world: self.world.snapshot()?, ties: self.ties.clone() })
    }

    /// Goes back to a snapshot. Each agent has the entity that it had then, or a new one if that is
    /// gone. An entity whose agent came later is treated as if that had despawned.
    pub fn restore(&mut self, snapshot: &Snapshot<P>, ecs: &mut Ecs<P>) {
        self.run(ecs, |world, ecs| {
            let order = ties_in_order(world, ecs);
            let before = take(&mut ecs.call.ties);
            world.restore(&snapshot.world);
            for view in world.agents() {
                let tie = snapshot.ties.tie(view.agent());
                let Some(tie) = tie.filter(|tie| ecs.entities.contains(tie.entity)) else {
                    continue;
                };
                ecs.tie(view.agent(), tie);
                if before.agent(tie.entity).is_none() {
                    ecs.notes.take(tie.entity);
                    let behaviour = Behaviour::<P>::of(view.machine(), Origin::Adopted);
                    ecs.before.entity(tie.entity).try_insert_if_new(behaviour);
                    ecs.announce_spawn(tie.entity, view.machine(), false);
                }
            }
            pair_the_rest(world, order, ecs);
        });
    }

    /// Saves all the agents. A save names no entities, so any other binding can load it.
    pub fn save(&self) -> Result<Save, Error> {
        self.world.save()
    }

    /// Replaces all the agents with those of a save. On an error nothing has changed.
    ///
    /// Each takes the entity whose agent, or waiting [`Behaviour`], has its machine, from the same
    /// file, and its key, or with no key its name. If there is none it gets a new entity. An entity that is left without
    /// the agent that it had is treated as if that had despawned.
    pub fn load(
        &mut self,
        save: &Save,
        machines: impl MachineSet<Host<P>>,
        ecs: &mut Ecs<P>,
    ) -> Result<Migration, Error> {
        let files = HashMap::from_iter(save.files(&machines)?);
        // An entity that has lost its behaviour is not on offer.
        self.run(ecs, |_, _| ());
        ecs.call.offers = self.offers(save, files, &ecs.notes);
        self.run(ecs, |world, ecs| {
            let order = ties_in_order(world, ecs);
            let before = take(&mut ecs.call.ties);
            let loaded = world.load(save, machines, ecs);
            match loaded {
                Ok(_) => pair_the_rest(world, order, ecs),
                Err(_) => ecs.call.ties = before,
            }
            ecs.call.offers = Offers::default();
            loaded
        })
    }
}

fn ties_in_order<P: SystemParam + 'static>(world: &World<Host<P>>, ecs: &Ecs<P>) -> Vec<Tie> {
    world.agents().filter_map(|view| ecs.call.ties.tie(view.agent())).collect()
}

impl<P: SystemParam + 'static> Agents<P> {
    /// The entities that the agents of a save may take, given the file of each.
    fn offers(&self, save: &Save, files: HashMap<Agent, String>, notes: &Notes<P>) -> Offers {
        let saved = save.agents().map(|(agent, machine, key, name)| {
            (agent, Identity::new(machine, key, name.unwrap_or_default()))
        });
        let saved = HashMap::<_, _>::from_iter(saved);
        let scripts = self.all_machines();
        let scripts = scripts.iter().flat_map(Machines::iter).map(|it| it.file().to_owned());
        let current = HashSet::<_>::from_iter(scripts.chain(files.values().cloned()));
        let if_current = |file: &str| current.get(file).cloned();

        let mut offers = Offers { files, ..Offers::default() };
        for view in self.world.agents() {
            let (agent, file) = (view.agent(), if_current(view.file()));
            let Some(tie) = self.ties.tie(agent) else { continue };
            let identity = Identity::new(view.machine(), view.key(), &view.name());
            let has_its_file = file.is_none() || offers.files.get(&agent) == file.as_ref();
            if has_its_file && saved.get(&agent) == Some(&identity) {
                offers.by_handle.insert(agent, tie);
            } else {
                offers.by_identity.entry((identity, file)).or_default().push_back(tie);
            }
        }
        for (entity, behaviour) in notes.waiting() {
            let options = &behaviour.options;
            let name = options.name.as_deref().unwrap_or_default();
            let identity = Identity::new(behaviour.machine(), options.key, name);
            let file = self.machine_of(behaviour).and_then(|it| if_current(it.ok()?.file()));
            let tie = Tie { entity, keeps_entity: options.keeps_entity };
            offers.by_identity.entry((identity, file)).or_default().push_back(tie);
        }
        offers
    }
}

/// Finds an entity for each agent that has none, and retires those of `before` that have no agent.
fn pair_the_rest<P: SystemParam + 'static>(
    world: &World<Host<P>>,
    before: Vec<Tie>,
    ecs: &mut Ecs<P>,
) {
    for view in world.agents() {
        // Its entity may have been disabled when it was saved.
        ecs.call.ties.resting.push(view.agent());
        if ecs.entity_of(view.agent()).is_none() {
            ecs.welcome(view.agent(), view.machine(), view.key(), &view.name());
        }
    }
    for tie in before {
        if ecs.agent_of(tie.entity).is_none() {
            ecs.retire(tie);
        }
    }
}

impl<P: SystemParam + 'static> Clone for Snapshot<P> {
    fn clone(&self) -> Self {
        Self { world: self.world.clone(), ties: self.ties.clone() }
    }
}

impl<P: SystemParam + 'static> fmt::Debug for Snapshot<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.world.fmt(f)
    }
}
