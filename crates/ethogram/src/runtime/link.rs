//! What a world keeps for a studio that may attach.
//!
//! The game knows nothing of a reload that the studio pushes, and still holds the old machines. So
//! the world remembers what has become of each library.

use std::any::Any;
use std::sync::{Arc, Weak};

use super::{Candidate, World};
use crate::host::{Context, Lent};
use crate::library::{Machine, Machines};
use crate::program::Unit;

/// The world's end of a connection.
pub(crate) trait Studio<H: Lent + ?Sized>: Send + Sync {
    fn address(&self) -> String;

    /// Whether a tick of one group, or of all, may run now.
    fn admits_tick(&self, world: &World<H>, group: Option<&str>) -> bool;

    /// Does what the studio has asked for since the last call, if anything.
    fn attend(&self, world: &mut World<H>, host: &mut H::Data<'_, '_>);
}

pub(crate) struct Link<H: Lent + ?Sized> {
    pub studio: Arc<dyn Studio<H>>,
    /// Since the game last asked.
    pub has_reloaded: bool,
    successions: Vec<Succession>,
}

/// The latest version of a library that has been replaced and is still held.
struct Succession {
    old: Weak<Unit>,
    new: Arc<Unit>,
    machines: Arc<dyn Any + Send + Sync>,
}

impl<H: Lent + ?Sized> Link<H> {
    pub fn new(studio: Arc<dyn Studio<H>>) -> Box<Self> {
        Box::new(Self { studio, has_reloaded: false, successions: Vec::new() })
    }

    /// `machines` are the `Machines` of `new`.
    pub fn note_reload(
        &mut self,
        old: &Arc<Unit>,
        new: &Arc<Unit>,
        machines: Arc<dyn Any + Send + Sync>,
    ) {
        for earlier in self.successions.iter_mut().filter(|it| Arc::ptr_eq(&it.new, old)) {
            (earlier.new, earlier.machines) = (new.clone(), machines.clone());
        }
        let old = Arc::downgrade(old);
        self.successions.retain(|it| it.old.strong_count() > 0 && !it.old.ptr_eq(&old));
        self.successions.push(Succession { old, new: new.clone(), machines });
        self.has_reloaded = true;
    }
}

impl<H: Lent + ?Sized> World<H> {
    #[inline]
    pub(crate) fn check_for_studio(&mut self, host: &mut H::Data<'_, '_>) {
        if let Some(studio) = self.link.as_ref().map(|link| link.studio.clone()) {
            studio.attend(self, host);
        }
    }

    /// Answers the studio as a tick begins, and says whether that is to be skipped. What the studio
    /// asks here holds from the next tick, so that the game can know beforehand which will run.
    #[inline]
    pub(crate) fn is_held(&mut self, group: Option<&str>, host: &mut H::Data<'_, '_>) -> bool {
        let is_held = self.link.as_ref().is_some_and(|it| !it.studio.admits_tick(self, group));
        self.check_for_studio(host);
        is_held
    }

    fn successor(&self, unit: &Arc<Unit>) -> Option<&Succession> {
        self.link.as_ref()?.successions.iter().find(|it| it.old.as_ptr() == Arc::as_ptr(unit))
    }

    /// Has a new agent run what the studio last pushed, like those that were there already.
    #[inline]
    pub(crate) fn supersede<C: Context + ?Sized>(&self, machine: &mut Machine<C>) {
        let successor = self.successor(&machine.definition.unit);
        let Some(machines) = successor.and_then(|it| it.machines.downcast_ref::<Machines<C>>())
        else {
            return;
        };
        let was = |it: &Machine<C>| {
            it.definition.typed().states[0].was.iter().any(|was| &**was == machine.name())
        };
        if let Some(newer) = machines.get(machine.name()).ok().or_else(|| machines.iter().find(was))
        {
            *machine = newer;
        }
    }

    /// A game that reloads a library itself also means what the studio has made of it.
    pub(crate) fn with_pushed(&self, mut old: Vec<Candidate<H>>) -> Vec<Candidate<H>> {
        let pushed = old.iter().filter_map(|it| {
            let new = &self.successor(&it.definition.unit)?.new;
            let mut tables = self.engine.tables.iter().zip(&self.bindings);
            let (table, binding) = tables.find(|(it, _)| Arc::ptr_eq(&it.definition.unit, new))?;
            Some(Candidate::of(&table.definition, &**binding))
        });
        old.extend(Vec::from_iter(pushed));
        old
    }
}
