//! Adding agents to a world.

use std::cell::Cell;
use std::num::NonZeroU32;

use super::World;
use super::binding::{Binding, Bound};
use crate::error::{Error, ErrorKind};
use crate::host::{Lent, RunsIn};
use crate::library::Spawn;
use crate::name::Key;
use crate::storage::{Sparse, push_sparingly};
use crate::value::{Agent, Word};
use crate::world::{Location, Newcomer};

impl<H: Lent + ?Sized> World<H> {
    /// Adds an agent and enters its first states.
    ///
    /// If it faults as it starts, it is spawned all the same, and the next tick reports the fault.
    pub fn spawn<C: RunsIn<H> + ?Sized>(
        &mut self,
        spawn: impl Into<Spawn<C>>,
        host: &mut H::Data<'_, '_>,
    ) -> Result<Agent, Error> {
        let (mut spawn, mut values) = (spawn.into(), Vec::new());
        if !spawn.links.is_empty() {
            return Ok(self.spawn_all([spawn], host)?[0]);
        }
        self.check(&mut spawn, &mut values)?;
        let (agent, location) = self.admit(spawn);
        let (engine, mut host) = self.lend(host);
        engine.start(&mut host, location, &values);
        engine.conclude(&mut host);
        Ok(agent)
    }

    /// Adds several agents, or on an error none. All of them start before any mail is delivered, so
    /// what the first broadcasts as it starts reaches the last.
    pub fn spawn_all<C: RunsIn<H> + ?Sized>(
        &mut self,
        spawns: impl IntoIterator<Item: Into<Spawn<C>>>,
        host: &mut H::Data<'_, '_>,
    ) -> Result<Vec<Agent>, Error> {
        let (mut values, mut checked, mut links) = (Vec::new(), Vec::new(), Vec::new());
        let last_linked = Cell::new(None);
        for spawn in spawns {
            let (mut spawn, start) = (spawn.into(), values.len());
            // The values are checked before any agent has a handle.
            for (at, link) in std::mem::take(&mut spawn.links) {
                spawn.values[at].1 = link(&|index| {
                    last_linked.set(last_linked.get().max(Some(index)));
                    Agent { slot: index as u32, generation: NonZeroU32::MAX }
                });
                links.push((
                    start + 2 * at,
                    spawn.machine.definition.clone(),
                    spawn.values[at].0.clone(),
                    link,
                ));
            }
            self.check(&mut spawn, &mut values)?;
            checked.push((spawn, start..values.len()));
        }
        if let Some(to) = last_linked.get().filter(|&to| to >= checked.len()) {
            let message = format!("a link is to index {to}, past the last agent of its spawn");
            return Err(Error::new(ErrorKind::UnknownName, message));
        }
        let admitted: Vec<_> = checked.into_iter().map(|(it, own)| (self.admit(it), own)).collect();
        for (at, definition, variable, link) in links {
            let value = link(&|index| admitted[index].0.0);
            let pair = self.engine.common.texts.argument(&definition, Key::of(&variable), value);
            values[at..at + 2].copy_from_slice(&pair.expect("a link makes a value of one type"));
        }
        let (engine, mut host) = self.lend(host);
        engine.common.in_hand.extend_from_slice(&values);
        for ((_, location), own) in &admitted {
            engine.start(&mut host, *location, &values[own.clone()]);
        }
        engine.conclude(&mut host);
        Ok(admitted.into_iter().map(|((agent, _), _)| agent).collect())
    }

    /// Moves the spawn's values to the end of `values`.
    fn check<C: RunsIn<H> + ?Sized>(
        &mut self,
        spawn: &mut Spawn<C>,
        values: &mut Vec<Word>,
    ) -> Result<(), Error> {
        #[cfg(feature = "debug")]
        self.supersede(&mut spawn.machine);
        let Spawn { machine, context, .. } = &spawn;
        let lifecycle = &machine.closures.machines[machine.definition.machine as usize];
        if C::KEPT && context.is_none() && lifecycle.new_context.is_none() {
            let message =
                format!("`{}` needs a context: spawn `machine.with(context)`", machine.name());
            return Err(Error::new(ErrorKind::WrongType, message));
        }
        self.engine.check_shared(&machine.definition)?;
        let given = std::mem::take(&mut spawn.values);
        self.engine.common.texts.load_arguments(&spawn.machine.definition, given, values)
    }

    fn admit<C: RunsIn<H> + ?Sized>(&mut self, spawn: Spawn<C>) -> (Agent, Location) {
        let Spawn { machine, name, key, group, history, context, .. } = spawn;
        let table = self.engine.table(&machine.definition, group.as_deref(), || {
            let binding = Bound::new(&machine);
            let validated = Binding::<H>::is_validated(&*binding);
            push_sparingly(&mut self.bindings, binding);
            validated
        });
        let (agent, location) = self.engine.admit(Newcomer { table, name, key, history });
        if context.is_some() {
            let contexts = self.bindings[table as usize].contexts_mut();
            let contexts = contexts.downcast_mut::<Sparse<Option<C::Own>>>();
            *contexts.expect("a table has one machine").entry(location.row as usize) = context;
        }
        (agent, location)
    }
}
