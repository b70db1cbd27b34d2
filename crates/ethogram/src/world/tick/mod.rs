//! The turns of one table's agents in a tick.
//!
//! An agent that is **due**, for mail or a deadline, takes a whole [`turn`]. Any other only
//! [`poll`]s, if its states have anything to poll. Where that is nothing but hooks and guards it runs
//! **in bulk**: in a [`batch`] before the turns begin, or through a [`chain`] of closures.

mod batch;
mod chain;
mod poll;
mod schedule;
mod turn;

use std::ops::Range;

pub use self::batch::Batching;
pub(crate) use self::batch::Worker;
use crate::storage::{RowSet, set_bits};
use crate::world::data::Rows;
use crate::world::rules::{Actor, Host};

impl Rows {
    /// The first row at or after `from` that still has a turn to take.
    #[inline(always)]
    pub fn next_turn(&self, from: usize) -> Option<usize> {
        let due = (from < self.len()).then(|| self.agenda.next())?;
        Some(self.next_polled(from..due).min(due)).filter(|&row| row != usize::MAX)
    }

    /// The first of `rows` that has a turn whether it is due or not. If none has, some later number.
    #[inline(always)]
    fn next_polled(&self, rows: Range<usize>) -> usize {
        let first = match self.bulk_rows_wait {
            true => RowSet::first_in_any([&self.polling, &self.bulk], rows),
            false => RowSet::first_in_any([&self.polling], rows),
        };
        first.unwrap_or(usize::MAX)
    }
}

impl Actor<'_> {
    /// Takes this row's turn, and perhaps those of later rows that were spawned before `until`.
    #[inline(always)]
    pub fn take_turns(&mut self, host: &mut dyn Host, until: Option<u64>) {
        let (rows, row) = (&*self.rows, self.row);
        if rows.agenda.next() == row {
            let end = if until.is_some() { row } else { rows.next_polled(row + 1..usize::MAX) };
            return self.take_due_turns(host, end);
        }
        let polling = rows.polling.word_from(row);
        let bulk = if rows.bulk_rows_wait { rows.bulk.word_from(row) } else { 0 };
        match (self.program.has.chains, bulk & 1 == 1) {
            (true, true) => self.run_chains(host, self.run_of(bulk, polling, until)),
            (true, false) => self.take_quiet_turns(host, self.run_of(polling, bulk, until)),
            (false, _) => self.take_quiet_turns(host, self.run_of(polling | bulk, 0, until)),
        }
    }

    /// Takes this row's turn, and those of the due rows before `end`.
    #[inline(never)]
    fn take_due_turns(&mut self, host: &mut dyn Host, end: usize) {
        loop {
            let begun = self.rows.begin_due_turn();
            self.take_turn(host, begun);
            match self.rows.agenda.next() {
                row if row < end => self.row = row,
                _ => return,
            }
        }
    }

    /// Each set has a bit for each row from this one. Gives those of `members` that come before any
    /// other turn: that of one of `others`, of a due row, or of the agent spawned as `until`.
    #[inline(always)]
    fn run_of(&self, members: u64, others: u64, until: Option<u64>) -> u64 {
        let (rows, row) = (&*self.rows, self.row);
        let due = u32::try_from(rows.agenda.next() - row).ok().and_then(|at| 1_u64.checked_shl(at));
        let others = due.unwrap_or(0) | others;
        let run = members & others.wrapping_sub(1) & !others;
        let Some(until) = until else { return run };
        let serial = |at: usize| self.common.directory.slots[rows.slots[row + at] as usize].serial;
        set_bits(run).find(|&at| serial(at) > until).map_or(run, |at| run & ((1 << at) - 1))
    }
}
