//! A tick of a group: each agent's turn in spawn order, then rounds of mail.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::Engine;
use crate::storage::Empty;
use crate::trace::Report;
use crate::value::Word;
use crate::world::data::{Letter, Location, Rows, TimeStep};
use crate::world::rules::{Actor, Host};

/// Space that is kept from tick to tick, and holds nothing between them.
#[derive(Debug, Default)]
pub(crate) struct Buffers {
    /// For each table that has more to do, the spawn number of its next agent, and that agent's location.
    heads: BinaryHeap<Reverse<(u64, u32, u32)>>,
    pub letters: Vec<Letter>,
    pub words: Vec<Word>,
    keep: Vec<bool>,
    report: Report,
    /// During a restore, the tick that each group had reached.
    pub reached: Vec<(Arc<str>, i64)>,
}

impl Empty for Buffers {
    const EMPTY: &'static Self = &Self {
        heads: BinaryHeap::new(),
        letters: Vec::new(),
        words: Vec::new(),
        keep: Vec::new(),
        report: Report::NONE,
        reached: Vec::new(),
    };
}

impl Engine {
    pub fn tick_all(&mut self, step: TimeStep, host: &mut dyn Host) -> Report {
        // A group that a script starts during the tick has its first tick with the next.
        self.clock.advance(step);
        (0..self.groups.len()).for_each(|group| self.tick(group, step, host));
        self.report()
    }

    pub fn tick_group(&mut self, name: &str, step: TimeStep, host: &mut dyn Host) -> Report {
        let group = self.group(name) as usize;
        self.tick(group, step, host);
        self.report()
    }

    #[inline]
    fn report(&mut self) -> Report {
        if self.common.notes.is_empty() {
            return Report::NONE;
        }
        self.common.notes.publish(&mut self.buffers.report)
    }

    #[inline(always)]
    fn tick(&mut self, index: usize, step: TimeStep, host: &mut dyn Host) {
        let group = &mut self.groups[index];
        group.clock.advance(step);
        for &table in &group.tables {
            let table = &mut self.tables[table as usize];
            table.rows.wake(&group.clock, &mut self.alarm_nodes);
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

    /// Ends each call from the host that ran an agent: delivers the mail, and tidies up.
    #[inline]
    pub fn conclude(&mut self, host: &mut dyn Host) {
        if !self.common.outbox.letters.is_empty() {
            self.deliver_mail(host);
        }
        if self.common.directory.has_released {
            self.close_gaps(host);
        }
        self.tidy_texts();
    }

    #[inline]
    pub fn tidy_texts(&mut self) {
        if self.common.texts.needs_sweep(self.common.directory.slots.len()) {
            self.sweep_texts();
        }
    }

    #[cold]
    fn close_gaps(&mut self, host: &mut dyn Host) {
        self.common.directory.has_released = false;
        for (index, table) in self.tables.iter_mut().enumerate() {
            if table.rows.has_many_gaps() {
                table.rows.close_gaps(&mut self.buffers.keep, &mut self.common.directory);
                host.retain_rows(index, &self.buffers.keep);
            }
        }
    }
}
