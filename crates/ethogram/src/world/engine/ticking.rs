//! A tick of a group: each agent's turn in spawn order, then rounds of mail.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::{DEFAULT_GROUP, Engine};
use crate::storage::Empty;
use crate::trace::{Report, unknown_name};
use crate::value::Symbol;
use crate::world::data::{Common, Location, Rows, Table, TimeStep};
use crate::world::rules::{Actor, Host};

/// Space that is kept from tick to tick, and holds nothing between them.
#[derive(Debug, Default)]
pub(crate) struct Buffers {
    /// For each table that has more to do, the spawn number of its next agent, and that agent's location.
    heads: BinaryHeap<Reverse<(u64, u32, u32)>>,
    pub keep: Vec<bool>,
    report: Report,
    /// During a restore, the tick that each group had reached.
    pub reached: Vec<(Arc<str>, i64)>,
}

impl Empty for Buffers {
    const EMPTY: &'static Self = &Self {
        heads: BinaryHeap::new(),
        keep: Vec::new(),
        report: Report::NONE,
        reached: Vec::new(),
    };
}

impl Engine {
    pub fn tick_all(&mut self, step: TimeStep, host: &mut dyn Host) -> Report {
        // A group that a script starts during the tick has its first tick with the next.
        self.clock.advance(step);
        self.fill_board();
        (0..self.groups.len()).for_each(|group| self.tick(group, step, host));
        self.end_tick(host)
    }

    pub fn tick_group(&mut self, name: &str, step: TimeStep, host: &mut dyn Host) -> Report {
        let group = self.group(name) as usize;
        if self.groups[group].tables.is_empty() {
            self.check_group_name(group);
        }
        self.fill_board();
        self.tick(group, step, host);
        self.end_tick(host)
    }

    #[inline]
    fn fill_board(&mut self) {
        let Common { board, directory, texts, .. } = &mut self.common;
        board.in_use().into_iter().for_each(|board| board.clear());
        for Table { definition, rows } in &self.tables {
            if !definition.program().public.is_empty() {
                board.post(definition.program(), rows, directory, texts);
            }
        }
    }

    #[cold]
    fn check_group_name(&mut self, group: usize) {
        let (name, units) = (&*self.groups[group].name, &self.common.texts.units);
        let in_use = self.groups.iter().filter(|it| !it.tables.is_empty()).map(|it| &*it.name);
        let known = || units.iter().flat_map(|unit| unit.declared_groups()).chain([DEFAULT_GROUP]);
        if !units.is_empty() && known().all(|it| it != name) {
            let message = || unknown_name("group", name, known().chain(in_use));
            self.common.notes.warn(("group", Symbol::of(name)), None, message);
        }
    }

    /// A value may be set before its machine is spawned, so it is not judged until there has been a tick.
    #[cold]
    fn check_shared_names(&mut self) {
        let units = &self.common.texts.units;
        let known = || units.iter().flat_map(|unit| &unit.module.shared).map(|it| &*it.name);
        for name in self.unclaimed.drain(..).filter(|name| known().all(|it| it != &**name)) {
            let message = || unknown_name("shared value", &name, known());
            self.common.notes.warn(("shared", Symbol::of(&name)), None, message);
        }
    }

    #[inline]
    fn end_tick(&mut self, host: &mut dyn Host) -> Report {
        if self.common.directory.has_released {
            self.close_gaps(host);
        }
        if !self.unclaimed.is_empty() && !self.tables.is_empty() {
            self.check_shared_names();
        }
        if self.common.notes.is_empty() {
            return Report::NONE;
        }
        self.common.notes.publish(&mut self.buffers.report)
    }

    #[inline(always)]
    fn tick(&mut self, index: usize, step: TimeStep, host: &mut dyn Host) {
        let group = &mut self.groups[index];
        let before = group.clock;
        group.clock.advance(step);
        for &table in &group.tables {
            let table = &mut self.tables[table as usize];
            table.rows.wake(
                table.definition.program(),
                &before,
                &group.clock,
                &mut self.alarm_nodes,
            );
            table.run_batches(&group.clock, &self.common, self.batching, &mut self.workers);
            table.rows.draw_up_agenda();
        }
        self.common.ticking = true;
        self.in_spawn_order(
            index,
            host,
            #[inline(always)]
            |rows, from| rows.next_turn(from),
            #[inline(always)]
            |actor, host, until| actor.take_turns(host, until),
        );
        self.conclude(host);
        self.common.ticking = false;
    }

    /// Works on the rows that `next` finds, merging the group's tables by spawn number. `work` is told
    /// the spawn number at which another table goes on, and may do later rows before that.
    #[inline(always)]
    pub(super) fn in_spawn_order(
        &mut self,
        group: usize,
        host: &mut dyn Host,
        next: impl Fn(&Rows, usize) -> Option<usize>,
        mut work: impl FnMut(&mut Actor<'_>, &mut dyn Host, Option<u64>),
    ) {
        let [table] = self.groups[group].tables[..] else {
            return self.merge_tables(group, host, next, work);
        };
        let (mut actor, mut from) = (self.actor(Location { table, row: 0 }), 0);
        while let Some(row) = next(actor.rows, from) {
            actor.row = row;
            work(&mut actor, host, None);
            from = actor.row + 1;
        }
    }

    #[inline(never)]
    fn merge_tables(
        &mut self,
        group: usize,
        host: &mut dyn Host,
        next: impl Fn(&Rows, usize) -> Option<usize>,
        mut work: impl FnMut(&mut Actor<'_>, &mut dyn Host, Option<u64>),
    ) {
        let mut heads = std::mem::take(&mut self.buffers.heads);
        for &table in &self.groups[group].tables {
            let rows = &self.tables[table as usize].rows;
            if let Some(row) = next(rows, 0) {
                let serial = self.common.directory.slots[rows.slots[row] as usize].serial;
                heads.push(Reverse((serial, table, row as u32)));
            }
        }
        while let Some(Reverse((_, table, row))) = heads.pop() {
            let until = heads.peek().map(|Reverse((serial, ..))| *serial);
            let mut actor = self.actor(Location { table, row });
            loop {
                work(&mut actor, host, until);
                let Some(row) = next(actor.rows, actor.row + 1) else { break };
                actor.row = row;
                if until.is_some_and(|until| until < actor.serial()) {
                    heads.push(Reverse((actor.serial(), table, row as u32)));
                    break;
                }
            }
        }
        self.buffers.heads = heads;
    }
}
