//! Reloading, as the host calls it.
//!
//! What becomes of every machine is settled, and tried on a spare world, before any of the host's
//! code runs. So nothing that an `on_cancel` does can make a reload fail.

use std::collections::HashMap;
use std::sync::Arc;

use super::capture::{self, Capture};
use super::contexts::failure;
use super::libraries::{self, Occasion};
use super::removal::Dropped;
use super::restore::Restored;
use super::world::{Successors, as_saved, units};
use super::{MachineSet, Migration};
use crate::error::Error;
use crate::host::Lent;
use crate::limits;
use crate::program::{Definition, Unit};
use crate::runtime::{Binding, Candidate, World};
use crate::world::Location;

/// By its identity, what a machine becomes: another, or nothing. One that is not here stays.
type Fates<H> = HashMap<(*const Unit, u32), Option<Candidate<H>>>;

/// A world as a reload would leave it, without its contexts.
struct Rehearsal<H: Lent + ?Sized> {
    world: World<H>,
    restored: Restored,
    /// Where each of its agents is in the real world.
    locations: Vec<Location>,
    dropped: Dropped,
}

impl<H: Lent + ?Sized> World<H> {
    /// Moves the running agents to new versions of their machines, which are matched by library and
    /// name. Agents of other libraries are left alone. It is an error if the library has lost a
    /// machine that has agents, unless they [may be dropped](Self::drop_if_removed).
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

    /// A [`reload`](Self::reload) of just the agents whose machines were linked with `old`, for
    /// when the libraries cannot be told apart by their files.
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

    /// Fails if the reload would.
    #[cfg(feature = "debug")]
    pub(crate) fn check_reload(
        &self,
        replaced: &[Candidate<H>],
        candidates: &[Candidate<H>],
    ) -> Result<(), Error> {
        self.plan(Some(replaced), candidates).map(drop)
    }

    pub(crate) fn migrate(
        &mut self,
        replaced: Option<&[Candidate<H>]>,
        candidates: &[Candidate<H>],
        host: &mut H::Data<'_, '_>,
    ) -> Result<Migration, Error> {
        let (fates, mut next) = self.plan(replaced, candidates)?;
        // An action is cancelled in the machine that started it, since the new one may not know it.
        // What the host does then must carry over too, so the agents are captured again. One that it
        // has spawned of a machine that is gone is dropped in the next round.
        let mut dropped = Dropped::default();
        for _ in 0..limits::ROUNDS {
            let (agents, orphans) =
                (Vec::from_iter(next.dropped.agents()), next.restored.orphans());
            if agents.is_empty() && orphans.is_empty() {
                break;
            }
            dropped.0.append(&mut next.dropped.0);
            let (engine, mut host) = self.lend(host);
            engine.give_up(&mut host, &agents, &orphans);
            drop(host);
            next = self.rehearse(capture::world(&self.engine), &fates, candidates)?;
        }
        let Rehearsal { mut world, mut restored, locations, dropped: last } = next;
        [dropped, last].iter().for_each(|it| it.report(&mut restored.reporter));
        let take = |it: &Location| self.bindings[it.table as usize].take_context(it.row as usize);
        let contexts = locations.iter().map(take).map(|context| Some(context?.into())).collect();
        world.engine.continue_replay(&self.engine);
        self.replace_with(world);
        restored.arrivals.iter_mut().for_each(|(_, repairs)| repairs.offers_actions = false);
        Ok(self.resume(restored, contexts, host))
    }

    /// All of a reload that can fail.
    fn plan(
        &self,
        replaced: Option<&[Candidate<H>]>,
        candidates: &[Candidate<H>],
    ) -> Result<(Fates<H>, Rehearsal<H>), Error> {
        let capture = capture::world(&self.engine);
        let fates = self.fates(&capture, replaced, candidates)?;
        for (table, binding) in self.engine.tables.iter().zip(&self.bindings) {
            if let Some(Some(new)) = fates.get(&table.definition.identity())
                && let Some(context) = lost_context(&**binding, new)
            {
                let machine = table.definition.program().name();
                return Err(failure(format!(
                    "the new `{machine}` does not keep a `{context}`, so its agents' contexts would be lost"
                )));
            }
        }
        let rehearsal = self.rehearse(capture, &fates, candidates)?;
        rehearsal.dropped.check(&self.droppable).map(|()| (fates, rehearsal))
    }

    /// For every machine of the libraries that are replaced, even one that has had no agent yet.
    fn fates(
        &self,
        capture: &Capture,
        replaced: Option<&[Candidate<H>]>,
        candidates: &[Candidate<H>],
    ) -> Result<Fates<H>, Error> {
        let is_named = |unit: &Arc<Unit>| {
            replaced.is_none_or(|old| old.iter().any(|it| Arc::ptr_eq(&it.definition.unit, unit)))
        };
        let running = libraries::captured(&self.engine, capture);
        let (units, running): (Vec<_>, Vec<_>) =
            running.into_iter().filter(|(unit, _)| is_named(unit)).unzip();
        let given = Vec::from_iter(candidates.iter().map(|it| &it.definition));
        let occasion = replaced.map_or(Occasion::Reload, |_| Occasion::ReloadOnly);
        let matched = libraries::pair(&capture.model, &running, &given, occasion)?;

        let mut fates = Fates::new();
        for (unit, matched) in units.into_iter().zip(matched) {
            if replaced.is_none() && matched.heirs.is_empty() {
                continue;
            }
            for (machine, successor) in (0..).zip(matched.successors) {
                let old = Definition { unit: unit.clone(), machine };
                // A machine that is still in its library, and was not given, stays as it is.
                let has_it =
                    |&heir: &usize| given[heir].unit.find_machine(old.program().name()).is_ok();
                if successor.is_some() || !matched.heirs.iter().any(has_it) {
                    fates.insert(old.identity(), successor.map(|it| candidates[it].clone()));
                }
            }
        }
        Ok(fates)
    }

    /// A capture is never damaged, so this fails no later if it has not failed at first.
    fn rehearse(
        &self,
        capture: Capture,
        fates: &Fates<H>,
        given: &[Candidate<H>],
    ) -> Result<Rehearsal<H>, Error> {
        let successor = |&table: &u32| {
            let old = &self.engine.tables[table as usize].definition;
            let binding = &*self.bindings[table as usize];
            match fates.get(&old.identity()) {
                Some(fate) => fate.clone().filter(|new| lost_context(binding, new).is_none()),
                None => Some(Candidate::of(old, binding)),
            }
        };
        let successors: Successors<H> = capture.tables.iter().map(successor).collect();
        let dropped = Dropped::of(&capture.model, &successors);
        let (model, mut world) = (&*dropped.out_of(&capture.model), Self::new(0));
        let restored = world.take_in(model, &successors, as_saved(model, &units(given)))?;
        let locations = model.agents.iter().map(|it| self.engine.locate(it.handle.into()));
        Ok(Rehearsal { world, restored, locations: locations.collect::<Result<_, _>>()?, dropped })
    }
}

/// The type of the old machine's kept contexts, if the new one does not keep it.
fn lost_context<H: Lent + ?Sized>(
    old: &dyn Binding<H>,
    new: &Candidate<H>,
) -> Option<&'static str> {
    let (ty, name) = old.context_type()?;
    new.binding.context_type().is_none_or(|(new, _)| new != ty).then_some(name)
}
