//! A reload from texts that the studio has pushed.

use std::collections::HashSet;
use std::sync::Arc;

use super::protocol::{File, Reloaded};
use crate::host::Lent;
use crate::runtime::{Candidate, Relinked, World};

impl<H: Lent + ?Sized> World<H> {
    /// Every library is compiled and checked before any is reloaded. They then migrate one by one, since two
    /// may have machines of the same name, with different closures.
    pub(super) fn reload_files(
        &mut self,
        files: &[File],
        host: &mut H::Data<'_, '_>,
    ) -> Result<Reloaded, String> {
        let texts = Vec::from_iter(files.iter().map(|it| (&*it.name, &*it.text)));
        let (mut seen, mut changed) = (HashSet::new(), Vec::new());
        for (table, binding) in self.engine.tables.iter().zip(&self.bindings) {
            if seen.insert(Arc::as_ptr(&table.definition.unit))
                && let Some(new) = binding.relink(&texts)?
            {
                changed.push(([Candidate::of(&table.definition, &**binding)], new));
            }
        }
        for (old, new) in &changed {
            self.check_reload(old, &new.candidates).map_err(|it| it.to_string())?;
        }
        let mut adjustments = Vec::new();
        for (old, Relinked { candidates, machines }) in changed {
            let migration = self.migrate(Some(&old), &candidates, host);
            adjustments.extend(Reloaded::from(migration.map_err(|it| it.to_string())?).adjustments);
            if let (Some(link), Some(new)) = (&mut self.link, candidates.first()) {
                link.note_reload(&old[0].definition.unit, &new.definition.unit, machines);
            }
        }
        Ok(Reloaded { adjustments })
    }
}
