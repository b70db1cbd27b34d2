//! Saving and loading, as the host calls them.
//!
//! All that can fail is done to a spare world. Only then is the real one changed, and only then
//! does any of the host's code run.

use super::capture::{self, Capture};
use super::contexts::{Contexts, Newcomers};
use super::forecast::lost_machine;
use super::libraries::{self, Occasion};
use super::model::{Model, Section};
use super::removal::Dropped;
use super::restore::{Placing, Restored, restore};
use super::{MachineSet, Migration, Save};
use crate::error::{Error, ErrorKind};
use crate::host::Lent;
use crate::library::Machine;
use crate::program::Unit;
use crate::runtime::{Candidate, Instance, World};
use crate::value::Agent;

/// For each machine of a save, what it has become.
pub(super) type Successors<H> = Vec<Option<Candidate<H>>>;

impl<H: Lent + ?Sized> World<H> {
    /// Saves everything in the world. It fails only if a [kept context](Self::register_for_saves)
    /// cannot be saved.
    pub fn save(&self) -> Result<Save, Error> {
        self.complete(capture::world(&self.engine))
    }

    /// Saves some agents, to move them to another world with [`load_agents`](Self::load_agents).
    /// They stay in this one until they are despawned.
    pub fn save_agents(&self, agents: impl IntoIterator<Item = Agent>) -> Result<Save, Error> {
        let alive = |agent| self.engine.locate(agent).map(|_| agent);
        let agents = agents.into_iter().map(alive).collect::<Result<_, _>>()?;
        self.complete(capture::agents(&self.engine, agents))
    }

    /// Replaces all that is in the world with a save. Its handles and tickets are valid again, and
    /// with unchanged machines it goes on exactly as the saved world would have.
    ///
    /// No hook runs, except for a state that has to be entered in place of a lost one. Each pending
    /// action is called with [`Phase::Restored`](crate::Phase::Restored). The agents that were here
    /// are forgotten, with no `exit` and no `cancel`. On an error nothing has changed.
    pub fn load(
        &mut self,
        save: &Save,
        machines: impl MachineSet<H>,
        host: &mut H::Data<'_, '_>,
    ) -> Result<Migration, Error> {
        if save.0.world().is_none() {
            let message = "the save holds chosen agents, not a world; use `load_agents`";
            return Err(Error::new(ErrorKind::BadSave, message));
        }
        let given = Candidate::all(&machines);
        let (successors, dropped) = self.successors(&save.0, &given)?;
        let (model, mut next) = (&*dropped.out_of(&save.0), Self::new(0));
        let mut restored = next.take_in(model, &successors, as_saved(model, &units(&given)))?;
        let contexts = self.read_contexts(model, &successors, None)?;
        dropped.report(&mut restored.reporter);

        // A ticket that was given out after the save must not match one that is given out again.
        let (old, new) = (&mut self.engine.common, &mut next.engine.common);
        if old.tickets > 0 {
            new.epoch = old.epoch.max(new.epoch).wrapping_add(1);
        }
        old.notes = std::mem::take(&mut new.notes);
        self.replace_with(next);
        Ok(self.resume(restored, contexts, host))
    }

    /// Adds the agents of a save to those that are here. [`Migration::agents`] has their new
    /// handles. Each keeps its own clock, and its timers have as long left as they had.
    ///
    /// Their handles to each other are translated, and any other becomes `none`. Pending actions
    /// get new tickets. All else is as for [`load`](Self::load).
    pub fn load_agents(
        &mut self,
        save: &Save,
        machines: impl MachineSet<H>,
        host: &mut H::Data<'_, '_>,
    ) -> Result<Migration, Error> {
        let (successors, dropped) = self.successors(&save.0, &Candidate::all(&machines))?;
        successors.iter().flatten().try_for_each(|it| self.engine.check_shared(&it.definition))?;
        // The spare world gives out the tickets that this one will.
        let (model, mut spare, own) =
            (&*dropped.out_of(&save.0), Self::new(0), &self.engine.common);
        (spare.engine.common.tickets, spare.engine.common.epoch) = (own.tickets, own.epoch);
        let tickets = spare.take_in(model, &successors, Placing::AsNewcomers)?.tickets;
        let handles = model.agents.iter().map(|it| it.handle.into()).zip(own.directory.upcoming());
        let newcomers = Newcomers::new(handles.collect(), tickets);
        let contexts = self.read_contexts(model, &successors, Some(newcomers))?;
        let mut restored = self.take_in(model, &successors, Placing::AsNewcomers)?;
        dropped.report(&mut restored.reporter);
        Ok(self.resume(restored, contexts, host))
    }

    /// What a save's machines have become, and the agents of those that are gone.
    pub(super) fn successors(
        &self,
        model: &Model,
        candidates: &[Candidate<H>],
    ) -> Result<(Successors<H>, Dropped), Error> {
        let given = Vec::from_iter(candidates.iter().map(|it| &it.definition));
        let (saved, mut successors) = (libraries::saved(model)?, vec![None; model.machines.len()]);
        let matched = libraries::pair(model, &saved, &given, Occasion::Load)?;
        for (library, matched) in saved.iter().zip(matched) {
            for (&(_, machine), successor) in library.machines.iter().zip(matched.successors) {
                if let Some((machine, successor)) = machine.zip(successor) {
                    successors[machine as usize] = Some(candidates[successor].clone());
                }
            }
        }
        let dropped = Dropped::of(model, &successors);
        dropped.check(&self.droppable).map(|()| (successors, dropped))
    }

    /// Adds what a reload has no need to write down.
    fn complete(&self, capture: Capture) -> Result<Save, Error> {
        let libraries = libraries::captured(&self.engine, &capture);
        let Capture { mut model, locations, .. } = capture;
        model.sections.extend(libraries.into_iter().map(|(_, it)| Section::Library(it)));
        for (agent, location) in model.agents.iter_mut().zip(locations) {
            let binding = &*self.bindings[location.table as usize];
            if let Some(context) = binding.context(location.row as usize) {
                let machine = self.engine.definition(location).program().name();
                agent.parts.push(self.write_context(machine, binding, context)?);
            }
        }
        Ok(Save(model))
    }

    pub(super) fn take_in(
        &mut self,
        model: &Model,
        successors: &Successors<H>,
        placing: Placing<'_>,
    ) -> Result<Restored, Error> {
        let definitions: Vec<_> =
            successors.iter().map(|it| Some(&it.as_ref()?.definition)).collect();
        let mut bind = |machine: usize| {
            let it = successors[machine].as_ref().expect("a table is made only for a definition");
            self.bindings.push(it.binding.sibling(it.definition.machine));
            it.binding.is_validated()
        };
        restore(model, &definitions, placing, &mut self.engine, &mut bind)
    }

    pub(super) fn replace_with(&mut self, next: Self) {
        self.engine.replace_contents(next.engine);
        self.bindings = next.bindings;
    }

    pub(super) fn resume(
        &mut self,
        restored: Restored,
        contexts: Contexts,
        host: &mut H::Data<'_, '_>,
    ) -> Migration {
        let Restored { mut reporter, arrivals, .. } = restored;
        self.put_contexts(contexts, &mut reporter);
        let (engine, mut host) = self.lend(host);
        engine.repair(&mut host, &arrivals);
        reporter.migration
    }
}

pub(super) fn as_saved<'a>(model: &'a Model, given: &'a [&'a Unit]) -> Placing<'a> {
    Placing::AsSaved(model.world().expect("the model is of a whole world"), given)
}

pub(super) fn units<H: Lent + ?Sized>(candidates: &[Candidate<H>]) -> Vec<&Unit> {
    candidates.iter().map(|it| &*it.definition.unit).collect()
}

impl Save {
    /// What a load into these machines would report, if the agents of any that are gone may be
    /// dropped. No code runs and no kept context is read, so it needs nothing of the game.
    pub fn preview<H: Lent + ?Sized>(
        &self,
        machines: impl MachineSet<H>,
    ) -> Result<Migration, Error> {
        let mut spare = World::new(0);
        spare.droppable.extend(self.0.machines.iter().map(|it| it.name.to_string()));
        let given = Candidate::all(&machines);
        let (successors, dropped) = spare.successors(&self.0, &given)?;
        let (model, given) = (&*dropped.out_of(&self.0), units(&given));
        let placing = model.world().map_or(Placing::AsNewcomers, |it| Placing::AsSaved(it, &given));
        let mut reporter = spare.take_in(model, &successors, placing)?.reporter;
        for (agent, machine) in &dropped.0 {
            reporter.add(machine, &lost_machine(machine, None), Some(*agent));
        }
        Ok(reporter.migration)
    }
}

impl<C: Lent + ?Sized> Machine<C> {
    /// [`Instance::load`] into a new world, with this machine and those that it was linked with.
    pub fn load(
        &self,
        save: &Save,
        host: &mut C::Data<'_, '_>,
    ) -> Result<(Instance<C>, Migration), Error> {
        Instance::load(World::new(0), save, self.machines(), host)
    }
}

impl<C: Lent + ?Sized> Instance<C> {
    /// [`World::save`], for its world.
    pub fn save(&self) -> Result<Save, Error> {
        let mut save = self.world.save()?;
        save.0.sections.push(Section::Instance(self.agent.into()));
        Ok(save)
    }

    /// Makes an instance from what [`save`](Self::save) gave, by [`World::load`] into a world that
    /// may already have its observer.
    pub fn load(
        mut world: World<C>,
        save: &Save,
        machines: impl MachineSet<C>,
        host: &mut C::Data<'_, '_>,
    ) -> Result<(Self, Migration), Error> {
        let not_one = || {
            Error::new(
                ErrorKind::BadSave,
                "the save is not of an `Instance`; load it into a `World`",
            )
        };
        let agent = save.0.instance().ok_or_else(not_one)?.into();
        let migration = world.load(save, machines, host)?;
        Ok((Self { world, agent }, migration))
    }

    /// [`World::reload`].
    pub fn reload(
        &mut self,
        machines: impl MachineSet<C>,
        host: &mut C::Data<'_, '_>,
    ) -> Result<Migration, Error> {
        self.world.reload(machines, host)
    }
}
