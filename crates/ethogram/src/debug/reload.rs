//! A pushed reload. The game knows nothing of it and still holds the old machines, so the world
//! remembers what has become of each library.

use std::any::Any;
use std::collections::HashSet;
use std::sync::{Arc, Weak};

use super::Relinked;
use super::protocol::{File, Reloaded};
use crate::host::{Context, Lent};
use crate::library::{Machine, Machines};
use crate::program::Unit;
use crate::runtime::World;
use crate::save::Candidate;

/// For each library that has been replaced and is still held, its latest version.
#[derive(Default)]
pub(super) struct Successors(Vec<Succession>);

struct Succession {
    old: Weak<Unit>,
    new: Arc<Unit>,
    machines: Arc<dyn Any + Send + Sync>,
}

impl<H: Lent + ?Sized> World<H> {
    /// Every library is compiled before any is reloaded. They then migrate one by one, since two
    /// may have machines of the same name, with different closures.
    pub(super) fn reload_files(
        &mut self,
        files: &[File],
        host: &mut H::Data<'_, '_>,
    ) -> Result<Reloaded, String> {
        let (mut seen, mut changed) = (HashSet::new(), Vec::new());
        for (table, binding) in self.engine.tables.iter().zip(&self.bindings) {
            if seen.insert(Arc::as_ptr(&table.definition.unit))
                && let Some(new) = binding.relink(files)?
            {
                changed.push(([Candidate::of(&table.definition, &**binding)], new));
            }
        }
        let mut adjustments = Vec::new();
        for (old, Relinked { candidates, machines }) in changed {
            let migration = self.migrate(Some(&old), &candidates, host);
            adjustments.extend(Reloaded::from(migration.map_err(|it| it.to_string())?).adjustments);
            if let (Some(link), Some(new)) = (&mut self.link, candidates.first()) {
                let (old, new) = (&old[0].definition.unit, new.definition.unit.clone());
                link.has_reloaded = true;
                link.successors.add(Succession { old: Arc::downgrade(old), new, machines });
            }
        }
        Ok(Reloaded { adjustments })
    }

    fn successor(&self, unit: &Arc<Unit>) -> Option<&Succession> {
        self.link.as_ref()?.successors.0.iter().find(|it| it.old.as_ptr() == Arc::as_ptr(unit))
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

impl Successors {
    fn add(&mut self, latest: Succession) {
        for earlier in self.0.iter_mut().filter(|it| Arc::as_ptr(&it.new) == latest.old.as_ptr()) {
            (earlier.new, earlier.machines) = (latest.new.clone(), latest.machines.clone());
        }
        self.0.retain(|it| it.old.strong_count() > 0 && !it.old.ptr_eq(&latest.old));
        self.0.push(latest);
    }
}
