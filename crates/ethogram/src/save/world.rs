//! Saving, loading and reloading, as the host calls them.
//!
//! All that can fail is done to a spare world. Only then is the real one changed, and only then
//! does any of the host's code run.

use std::any::Any;
use std::sync::Arc;

use super::capture::{self, Capture};
use super::contexts::failure;
use super::model::{Model, Part, Section};
use super::restore::{Placing, Restored, restore};
use super::{MachineSet, Migration, Save, item};
use crate::error::{Error, ErrorKind};
use crate::host::Lent;
use crate::library::Machine;
use crate::limits;
use crate::runtime::{Candidate, Instance, World};
use crate::value::Agent;

/// For each machine of a save, what it has become.
type Successors<H> = Vec<Option<Candidate<H>>>;
/// For each agent of a save.
type Contexts = Vec<Option<Box<dyn Any>>>;

impl<H: Lent + ?Sized> World<H> {
    /// Saves everything in the world. It fails only if a [kept context](Self::register_for_saves)
    /// cannot be saved.
    pub fn save(&self) -> Result<Save, Error> {
        self.with_contexts(capture::world(&self.engine))
    }

    /// Saves some agents, to move them to another world with [`load_agents`](Self::load_agents).
    /// They stay in this one until they are despawned.
    pub fn save_agents(&self, agents: impl IntoIterator<Item = Agent>) -> Result<Save, Error> {
        let alive = |agent| self.engine.seat(agent).map(|_| agent);
        let agents = agents.into_iter().map(alive).collect::<Result<_, _>>()?;
        self.with_contexts(capture::agents(&self.engine, agents))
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
        let Some(world) = save.0.world() else {
            let message = "the save holds chosen agents, not a world; use `load_agents`";
            return Err(Error::new(ErrorKind::BadSave, message));
        };
        let successors = successors(&save.0, &Candidate::all(&machines));
        let mut next = Self::new(0);
        let restored = next.take_in(&save.0, &successors, Placing::AsSaved(world))?;
        let contexts = self.read_contexts(&save.0, &successors)?;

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
        let successors = successors(&save.0, &Candidate::all(&machines));
        successors.iter().flatten().try_for_each(|it| self.engine.check_shared(&it.definition))?;
        Self::new(0).take_in(&save.0, &successors, Placing::AsNewcomers)?;
        let contexts = self.read_contexts(&save.0, &successors)?;
        let restored = self.take_in(&save.0, &successors, Placing::AsNewcomers)?;
        Ok(self.resume(restored, contexts, host))
    }

    /// Moves the running agents to new versions of their machines, which are matched by name. Agents
    /// of other libraries are left alone. It is an error if the library has lost a machine that has
    /// agents.
    ///
    /// Handles, tickets and kept contexts stay, and so do the host actions of labels that go on.
    /// Those of the other labels are cancelled. On an error nothing has changed.
    pub fn reload(
        &mut self,
        machines: impl MachineSet<H>,
        host: &mut H::Data<'_, '_>,
    ) -> Result<Migration, Error> {
        self.migrate(None, &Candidate::all(&machines), host)
    }

    /// A [`reload`](Self::reload) of just the agents whose machines were linked with `old`. Other
    /// libraries may then use the same names, and a library that has lost all its machines is noticed.
    pub fn reload_only(
        &mut self,
        old: impl MachineSet<H>,
        new: impl MachineSet<H>,
        host: &mut H::Data<'_, '_>,
    ) -> Result<Migration, Error> {
        let old = Candidate::all(&old);
        #[cfg(feature = "debug")]
        let old = self.with_pushed(old);
        self.migrate(Some(&old), &Candidate::all(&new), host)
    }

    pub(crate) fn migrate(
        &mut self,
        replaced: Option<&[Candidate<H>]>,
        candidates: &[Candidate<H>],
        host: &mut H::Data<'_, '_>,
    ) -> Result<Migration, Error> {
        let (mut next, mut restored, mut capture) = self.rehearse(replaced, candidates)?;
        // An action is cancelled in the machine that started it, since the new one may not know it.
        // What the host does then must carry over too, so the agents are captured again.
        for _ in 0..limits::ROUNDS {
            let orphans = restored.orphans();
            if orphans.is_empty() {
                break;
            }
            let (engine, mut hosts) = self.lend(host);
            engine.give_up_actions(&mut hosts, &orphans);
            (next, restored, capture) = self.rehearse(replaced, candidates)?;
        }
        let seats = capture.seats.iter();
        let contexts = seats
            .map(|it| self.bindings[it.table as usize].take_context(it.row as usize))
            .collect();
        next.engine.continue_replay(&self.engine);
        self.replace_with(next);
        restored.arrivals.iter_mut().for_each(|(_, repairs)| repairs.offers_actions = false);
        Ok(self.resume(restored, contexts, host))
    }

    /// This world as a reload would leave it, without its contexts. Unless they are given, the
    /// libraries that are replaced are those of which some machine has a successor.
    fn rehearse(
        &self,
        replaced: Option<&[Candidate<H>]>,
        candidates: &[Candidate<H>],
    ) -> Result<(Self, Restored, Capture), Error> {
        let capture = capture::world(&self.engine);
        let mut successors = successors(&capture.model, candidates);
        let definition = |table: u32| &self.engine.tables[table as usize].definition;
        let succeeded = capture.tables.iter().zip(&successors).filter(|(_, it)| it.is_some());
        let replaced: Vec<_> = match replaced {
            Some(machines) => machines.iter().map(|it| &it.definition.unit).collect(),
            None => succeeded.map(|(&table, _)| &definition(table).unit).collect(),
        };
        for (&table, successor) in capture.tables.iter().zip(&mut successors) {
            let (old, binding) = (definition(table), &*self.bindings[table as usize]);
            // A machine that its library has lost gets no successor, which is an error if it has agents.
            let is_listed =
                |it: &Candidate<H>| it.definition.unit.find_machine(old.program().name()).is_ok();
            if !replaced.iter().any(|unit| Arc::ptr_eq(unit, &old.unit)) {
                *successor = None;
            } else if successor.is_none() && !candidates.iter().any(is_listed) {
                continue;
            }
            let new = successor.get_or_insert_with(|| Candidate::of(old, binding));
            if let Some((ty, name)) = binding.context_type()
                && new.binding.context_type().is_none_or(|(new, _)| new != ty)
            {
                let machine = old.program().name();
                return Err(failure(format!(
                    "the new `{machine}` does not keep a `{name}`, so its agents' contexts would be lost"
                )));
            }
        }
        let (model, mut next) = (&capture.model, Self::new(0));
        let world = model.world().expect("the whole world was captured");
        let restored = next.take_in(model, &successors, Placing::AsSaved(world))?;
        Ok((next, restored, capture))
    }

    fn with_contexts(&self, Capture { mut model, seats, .. }: Capture) -> Result<Save, Error> {
        for (agent, seat) in model.agents.iter_mut().zip(seats) {
            let binding = &*self.bindings[seat.table as usize];
            if let Some(context) = binding.context(seat.row as usize) {
                let machine = self.engine.definition(seat).program().name();
                agent.parts.push(Part::Context(self.write_context(machine, binding, context)?));
            }
        }
        Ok(Save(model))
    }

    fn read_contexts(&self, model: &Model, successors: &Successors<H>) -> Result<Contexts, Error> {
        let read = |agent: &super::model::Agent| {
            let machine = item(&model.crowds, agent.crowd, "machine")?.machine;
            let successor = item(successors, machine, "machine")?.as_ref();
            let bytes = agent.parts.iter().find_map(|part| match part {
                Part::Context(bytes) => Some(bytes),
                _ => None,
            });
            let Some((it, bytes)) = successor.zip(bytes) else { return Ok(None) };
            self.read_context(it.definition.program().name(), &*it.binding, bytes).map(Some)
        };
        model.agents.iter().map(read).collect()
    }

    fn take_in(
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

    fn replace_with(&mut self, next: Self) {
        self.engine.replace_contents(next.engine);
        self.bindings = next.bindings;
    }

    fn resume(
        &mut self,
        restored: Restored,
        contexts: Contexts,
        host: &mut H::Data<'_, '_>,
    ) -> Migration {
        let Restored { reporter, arrivals } = restored;
        for (&(_, agent), context) in reporter.migration.agents.iter().zip(contexts) {
            if let (Some(context), Ok(seat)) = (context, self.engine.seat(agent)) {
                self.bindings[seat.table as usize].put_context(seat.row as usize, context);
            }
        }
        let (engine, mut hosts) = self.lend(host);
        engine.repair(&mut hosts, &arrivals);
        reporter.migration
    }
}

fn successors<H: Lent + ?Sized>(model: &Model, candidates: &[Candidate<H>]) -> Successors<H> {
    model.machines.iter().map(|it| Candidate::find(candidates, &it.name, it.source)).collect()
}

impl Save {
    /// What a load into these machines would report. No code runs and no kept context is read, so it
    /// needs nothing of the game that made the save.
    #[doc(hidden)]
    pub fn preview<H: Lent + ?Sized>(
        &self,
        machines: impl MachineSet<H>,
    ) -> Result<Migration, Error> {
        let successors = successors(&self.0, &Candidate::all(&machines));
        let placing = self.0.world().map_or(Placing::AsNewcomers, Placing::AsSaved);
        Ok(World::new(0).take_in(&self.0, &successors, placing)?.reporter.migration)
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
