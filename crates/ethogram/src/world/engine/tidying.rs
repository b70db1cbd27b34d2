//! Gives back the memory of what is gone: rows, texts, tables, groups and libraries.

use std::collections::HashSet;
use std::sync::Arc;

use super::{DEFAULT_GROUP, Engine};
use crate::limits;
use crate::storage::retain_rows;
use crate::world::rules::Host;

impl Engine {
    /// Ends each call from the host that ran an agent: delivers the mail, and tidies up.
    #[inline]
    pub fn conclude(&mut self, host: &mut dyn Host) {
        if !self.common.outbox.posted.letters.is_empty() {
            self.deliver_mail(host);
        }
        self.common.in_hand.in_use().into_iter().for_each(Vec::clear);
        self.common.budget.in_use().into_iter().for_each(|budget| budget.renew());
        if self.common.directory.has_released && !self.common.ticking {
            self.close_gaps(host);
        }
        self.tidy_texts();
    }

    #[inline]
    pub fn tidy_texts(&mut self) {
        if self.common.needs_sweep() {
            self.sweep();
        }
        self.common.texts.last_sweep.in_use().into_iter().for_each(|it| it.is_fresh = false);
    }

    #[cold]
    fn sweep(&mut self) {
        self.common.sweep(|roots| roots.add_all(self.tables.iter(), &self.shared));
    }

    #[cold]
    pub(super) fn close_gaps(&mut self, host: &mut dyn Host) {
        self.common.directory.has_released = false;
        for (index, table) in self.tables.iter_mut().enumerate() {
            if table.rows.has_many_gaps() {
                table.rows.close_gaps(&mut self.buffers.keep, &mut self.common.directory);
                host.retain_rows(index, &self.buffers.keep);
            }
        }
        let in_use = self.tables.iter().filter(|table| table.rows.living() > 0).count();
        if self.tables.len().max(self.groups.len()) > 2 * in_use + limits::EMPTY_TABLES {
            self.drop_empty_tables(host);
            self.drop_empty_groups();
        }
    }

    fn drop_empty_tables(&mut self, host: &mut dyn Host) {
        let keep = Vec::from_iter(self.tables.iter().map(|table| table.rows.living() > 0));
        retain_rows(&mut self.tables, &keep);
        retain_rows(&mut self.common.machines, &keep);
        host.retain_tables(&keep);
        let units: HashSet<_> = self.tables.iter().map(|it| it.definition.identity().0).collect();
        self.common.texts.retain_units(|unit| units.contains(&Arc::as_ptr(unit)));
        self.groups.iter_mut().for_each(|group| group.tables.clear());
        for (index, rows) in (0..).zip(self.tables.iter_mut().map(|table| &mut table.rows)) {
            self.groups[rows.group as usize].tables.push(index);
            if std::mem::replace(&mut rows.table, index) != index {
                for row in (0..rows.len()).filter(|&row| rows.is_living(row)) {
                    self.common.directory.slots[rows.slots[row] as usize].location.table = index;
                }
            }
        }
    }

    /// A group that a machine names keeps its clock, and its place in the order.
    fn drop_empty_groups(&mut self) {
        let named: HashSet<_> = self.common.declared_groups().chain([DEFAULT_GROUP]).collect();
        self.groups.retain(|group| !group.tables.is_empty() || named.contains(&*group.name));
        for (index, group) in (0..).zip(&self.groups) {
            group.tables.iter().for_each(|&table| self.tables[table as usize].rows.group = index);
        }
    }
}
