//! A world: ticking it, observing it, and reading and writing its data.

use std::fmt;

use super::binding::{Binding, Lender, Observer};
use super::contexts::{Codec, Copier};
use crate::error::Error;
use crate::host::Lent;
use crate::name::{Key, Name};
use crate::storage::Cold;
use crate::trace::{Record, Report};
use crate::value::{Agent, FromValue, IntoValue, Shape, StandardFloats, composed};
use crate::world::{AgentView, Batching, Engine, Limit, Status, TimeStep};

/// Any number of agents, of any number of machines.
///
/// Each call that can run a closure takes the host's data last: a `&mut H`, or for a
/// [`Borrowed`](crate::Borrowed) the type that it names. A world can also run machines whose
/// contexts are [`Kept`](crate::Kept).
///
/// A closure that panics faults its agent. The call runs to its end, and then the panic goes on to the
/// caller. So a game that catches it has a world that can go on, and be saved.
pub struct World<H: Lent + ?Sized = ()> {
    pub(crate) engine: Engine,
    /// One for each of the engine's tables.
    pub(crate) bindings: Vec<Box<dyn Binding<H>>>,
    pub(crate) observer: Option<Observer<H>>,
    pub(crate) codecs: Cold<Vec<Codec>>,
    pub(crate) copiers: Cold<Vec<Copier>>,
    /// The names of the machines whose agents a load or a reload may drop.
    pub(crate) droppable: Cold<Vec<String>>,
    #[cfg(feature = "debug")]
    pub(crate) link: Option<Box<super::Link<H>>>,
}

impl<H: Lent + ?Sized> World<H> {
    /// An empty world. The same seed, inputs and steps always give the same run.
    pub fn new(seed: u64) -> Self {
        let (bindings, codecs, copiers, droppable) = Default::default();
        Self {
            engine: Engine::new(seed),
            bindings,
            observer: None,
            codecs,
            copiers,
            droppable,
            #[cfg(feature = "debug")]
            link: None,
        }
    }

    #[inline]
    pub(crate) fn lend<'a, 'w, 's>(
        &'a mut self,
        lent: &'a mut H::Data<'w, 's>,
    ) -> (&'a mut Engine, Lender<'a, 'w, 's, H>) {
        let Self { engine, bindings, observer, .. } = self;
        let floats = StandardFloats::enter();
        (engine, Lender { bindings, observer, lent, panic: None, floats })
    }

    /// Ticks every group, in the order in which they were first used.
    pub fn tick(&mut self, step: impl Into<TimeStep>, host: &mut H::Data<'_, '_>) -> Report {
        #[cfg(feature = "debug")]
        if self.is_held(None, host) {
            return Report::NONE;
        }
        let (engine, mut host) = self.lend(host);
        engine.tick_all(step.into().under(&host.floats), &mut host)
    }

    /// Ticks one group. The clocks of the others stand still. A machine that names no group is in
    /// `"default"`.
    pub fn tick_group(
        &mut self,
        group: impl Name,
        step: impl Into<TimeStep>,
        host: &mut H::Data<'_, '_>,
    ) -> Report {
        #[cfg(feature = "debug")]
        if self.is_held(Some(group.name()), host) {
            return Report::NONE;
        }
        let (engine, mut host) = self.lend(host);
        engine.tick_group(group.name(), step.into().under(&host.floats), &mut host)
    }

    /// Has everything that happens reported to a closure, in place of any earlier one. To observe
    /// changes nothing about a run.
    pub fn set_observer(
        &mut self,
        observer: impl FnMut(&mut H::Data<'_, '_>, &Record<'_>) + Send + Sync + 'static,
    ) {
        self.observer = Some(Box::new(observer));
        self.engine.common.observed = true;
    }

    /// Drops the observer.
    pub fn clear_observer(&mut self) {
        self.observer = None;
        self.engine.common.observed = false;
        #[cfg(feature = "debug")]
        {
            self.engine.common.observed = self.engine.common.tap.is_some();
        }
    }

    /// Has an agent keep its last 100 changes from now on, for [`AgentView::history`].
    pub fn keep_history(&mut self, agent: Agent) -> Result<(), Error> {
        self.engine.locate(agent).map(|_| self.engine.keep_history(agent))
    }

    /// Chooses how crowds are run. Every choice gives the same results.
    pub fn set_batching(&mut self, batching: Batching) {
        self.engine.batching = batching;
    }

    /// Raises or lowers one of the bounds that stop a runaway script. Peers must agree on them, and
    /// neither a save nor a snapshot holds them.
    pub fn set_limit(&mut self, limit: Limit, to: u64) {
        self.engine.common.budget.set_limit(limit, to);
    }

    /// Has an agent stand still, or go on. While it is suspended it has no turns, its clock, timers
    /// and waits stop, and its mail waits. Calls such as [`dispatch`](Self::dispatch) still run it.
    pub fn set_suspended(&mut self, agent: Agent, is_suspended: bool) -> Result<(), Error> {
        self.engine.set_suspended(agent, is_suspended)
    }

    /// How many agents there are.
    pub fn len(&self) -> usize {
        self.engine.common.directory.alive
    }

    /// Whether there are no agents.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// What the steps of [`tick`](Self::tick) have added up to. A group or an agent may have another time.
    pub fn now(&self) -> std::time::Duration {
        crate::value::duration(self.engine.clock.now)
    }

    /// Whether any agent has yet to end, fault or despawn.
    pub fn is_running(&self) -> bool {
        self.engine.tables.iter().any(|table| table.rows.first_listening(0).is_some())
    }

    /// An agent, to read.
    #[inline]
    pub fn agent(&self, agent: Agent) -> Result<AgentView<'_>, Error> {
        self.engine.view(agent)
    }

    /// Every agent, in spawn order.
    pub fn agents(&self) -> impl Iterator<Item = AgentView<'_>> {
        self.engine.agents()
    }

    /// Where an agent is in its life. This alone takes a stale handle without an error.
    pub fn status(&self, agent: Agent) -> Status {
        match self.engine.common.directory.get(agent) {
            Some(slot) => {
                self.engine.tables[slot.location.table as usize].rows.status
                    [slot.location.row as usize]
            }
            None => Status::Despawned,
        }
    }

    /// Reads a variable or a parameter. A state's data is named like `Patrol.laps`.
    #[inline]
    pub fn get<T: FromValue>(&self, agent: Agent, variable: impl Name) -> Result<T, Error> {
        self.agent(agent)?.get(variable)
    }

    /// Writes a variable. Nothing runs: guards see it in the agent's next turn.
    #[inline]
    pub fn set(
        &mut self,
        agent: Agent,
        variable: impl Name,
        value: impl IntoValue,
    ) -> Result<(), Error> {
        self.engine.set(agent, Key::of(&variable), value.into_value())
    }

    /// Reads one variable of many agents, faster than [`get`](Self::get) for each.
    pub fn get_each<T: FromValue>(
        &self,
        variable: impl Name,
        agents: impl IntoIterator<Item = Agent>,
    ) -> impl Iterator<Item = Result<T, Error>> {
        let mut known = None;
        agents.into_iter().map(move |agent| self.engine.get_known(agent, &variable, &mut known))
    }

    /// Writes one variable of many agents, faster than [`set`](Self::set) for each. It stops at the
    /// first that fails.
    pub fn set_each<T: IntoValue>(
        &mut self,
        variable: impl Name,
        values: impl IntoIterator<Item = (Agent, T)>,
    ) -> Result<(), Error> {
        let result = self.engine.set_each(&variable, values.into_iter());
        self.engine.tidy_texts();
        result
    }

    /// Reads a `shared` value.
    pub fn shared<T: FromValue>(&self, name: impl Name) -> Result<T, Error> {
        self.engine.common.texts.read(self.engine.get_shared(name.name())?, name.name())
    }

    /// The type of a `shared` value, if a library of the world's declares it.
    pub fn shared_shape(&self, name: impl Name) -> Option<Shape> {
        let (name, mut modules) =
            (composed(name.name()), self.engine.tables.iter().map(|it| &it.definition.unit.module));
        modules.find_map(|module| {
            Some(module.shape(module.shared.iter().find(|it| *it.name == *name)?.ty))
        })
    }

    /// Writes a `shared` value for every machine that declares it, including those yet to be spawned.
    pub fn set_shared(&mut self, name: impl Name, value: impl IntoValue) -> Result<(), Error> {
        self.engine.set_shared(name.name(), value.into_value())
    }

    /// Renames an agent.
    pub fn set_name(&mut self, agent: Agent, name: &str) -> Result<(), Error> {
        self.engine.locate(agent)?;
        *self.engine.common.directory.names.entry(agent.slot as usize) = Some(name.into());
        Ok(())
    }

    /// Changes the number that ties an agent to the game's own object.
    pub fn set_key(&mut self, agent: Agent, key: u64) -> Result<(), Error> {
        let location = self.engine.locate(agent)?;
        *self.engine.tables[location.table as usize].rows.keys.entry(location.row as usize) = key;
        Ok(())
    }
}

impl<H: Lent + ?Sized> fmt::Debug for World<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World").field("agents", &self.len()).finish_non_exhaustive()
    }
}
