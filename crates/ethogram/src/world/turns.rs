//! The turns of one table's agents in a tick, each by the cheapest way that fits it.

use std::ops::Range;

use super::actor::Actor;
use super::host::Host;
use super::table::Rows;
use crate::storage::RowSet;

impl Rows {
    /// The first row at or after `from` that still has a turn to take.
    #[inline(always)]
    pub(super) fn next_turn(&self, from: usize) -> Option<usize> {
        let due = self.agenda.next();
        Some(self.next_polled(from..due).min(due)).filter(|&row| row != usize::MAX)
    }

    /// The first of `rows` that has a turn whether it is due or not. If none has, some later number.
    #[inline(always)]
    fn next_polled(&self, rows: Range<usize>) -> usize {
        let first = match self.steady_rows_wait {
            true => RowSet::first_in_any([&self.polling, &self.steady], rows),
            false => RowSet::first_in_any([&self.polling], rows),
        };
        first.unwrap_or(usize::MAX)
    }
}

impl Actor<'_> {
    /// Takes this row's turn, and perhaps those of later rows that were spawned before `rival`.
    #[inline]
    pub(super) fn take_turns(&mut self, host: &mut dyn Host, rival: Option<u64>) {
        let (rows, row) = (&*self.rows, self.row);
        if rows.agenda.next() == row {
            let end = if rival.is_some() { row } else { rows.next_polled(row + 1..usize::MAX) };
            self.take_due_turns(host, end);
        } else if self.program.has.closure_routines && rows.steady.contains(row) {
            let run = self.steady_run(rival);
            self.run_closure_routines(host, run);
        } else {
            self.take_quiet_turn(host);
        }
    }

    /// Takes this row's turn, and those of the due rows before `end`.
    fn take_due_turns(&mut self, host: &mut dyn Host, end: usize) {
        loop {
            let begun = self.rows.begin_due_turn();
            self.take_due_turn(host, begun);
            match self.rows.agenda.next() {
                row if row < end => self.row = row,
                _ => return,
            }
        }
    }

    /// A bit for this row and each steady one after it in its word, up to the first that needs more.
    fn steady_run(&self, rival: Option<u64>) -> u64 {
        let (rows, row) = (&*self.rows, self.row);
        let due = u32::try_from(rows.agenda.next() - row).ok().and_then(|at| 1_u64.checked_shl(at));
        let others = due.unwrap_or(0) | rows.polling.word_from(row);
        let mut run = rows.steady.word_from(row) & (others ^ others.wrapping_sub(1)) & !others;
        if let Some(rival) = rival {
            let serial = |bit: u32| {
                self.common.directory.slots[rows.slots[row + bit as usize] as usize].serial
            };
            let mut later = run;
            while later != 0 && serial(later.trailing_zeros()) < rival {
                later &= later - 1;
            }
            run &= !later;
        }
        run
    }
}
