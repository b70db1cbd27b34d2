//! The turns of one table's agents in a tick, each by the cheapest way that fits it.

use std::hint::black_box;

use super::actor::Actor;
use super::host::Host;
use super::table::Rows;
use crate::storage::RowSet;

/// A smaller table stays in the cache from tick to tick.
const COLD_ROWS: usize = 1 << 14;

/// About as many rows as a processor can be fetching at once.
const ROWS_TO_WARM: usize = 16;

impl Rows {
    /// The first row at or after `from` that still has a turn to take.
    #[inline(always)]
    pub(super) fn next_turn(&self, from: usize) -> Option<usize> {
        match self.steady_rows_wait {
            true => RowSet::first_in_any([&self.due, &self.polling, &self.steady], from),
            false => RowSet::first_in_any([&self.due, &self.polling], from),
        }
    }

    /// Reads a little of each column for the next few due rows. In a large table those lie far apart,
    /// and their turns would otherwise wait for memory one column at a time.
    fn warm(&mut self, from: usize) {
        let (mut rows, mut count) = ([0; ROWS_TO_WARM], 0);
        let due = std::iter::successors(Some(from), |row| self.due.first_from(row + 1));
        rows.iter_mut().zip(due).for_each(|(slot, row)| (*slot, count) = (row, count + 1));
        let rows = &rows[..count];
        self.warm_until = rows[count - 1] + 1;
        if self.warm_until - from < 4 * count {
            return;
        }
        fn touch<T: Copy>(rows: &[usize], cells: &[T], width: usize) {
            rows.iter()
                .filter_map(|row| cells.get(row * width))
                .for_each(|&cell| _ = black_box(cell));
        }
        touch(rows, &self.status, 1);
        let frames = &self.frames;
        touch(rows, frames.lanes.cells(), frames.lanes.width());
        touch(rows, frames.threads.cells(), frames.threads.width());
        touch(rows, frames.timers.cells(), frames.timers.width());
        touch(rows, frames.locals.cells(), frames.locals.width());
        if self.handovers.is_empty() {
            // Only a few variables are likely to be used, and which is not known.
            self.variables.wide.iter().take(4).for_each(|column| touch(rows, column, 1));
            self.variables.narrow.iter().take(4).for_each(|column| touch(rows, column, 1));
            rows.iter().for_each(|&row| _ = black_box(self.random.get(row).cloned()));
        } else {
            touch(rows, frames.entered.cells(), frames.entered.width());
            touch(rows, frames.marks.cells(), frames.marks.width());
        }
    }
}

impl Actor<'_> {
    /// Takes this row's turn, and perhaps those of later rows that were spawned before `rival`.
    #[inline]
    pub(super) fn take_turns(&mut self, host: &mut dyn Host, rival: Option<u64>) {
        let (rows, row) = (&mut *self.rows, self.row);
        if rows.due.contains(row) {
            if row >= rows.warm_until && rows.len() >= COLD_ROWS {
                rows.warm(row);
            }
            rows.due.remove(row);
            self.visit(host, Actor::take_turn);
        } else if self.program.has.closure_routines && rows.steady.contains(row) {
            let run = self.steady_run(rival);
            self.run_closure_routines(host, row, run);
        } else {
            self.take_quiet_turn(host);
        }
    }

    /// A bit for this row and each steady one after it in its word, up to the first that needs more.
    fn steady_run(&self, rival: Option<u64>) -> u64 {
        let (rows, row) = (&*self.rows, self.row);
        let others = rows.due.word_from(row) | rows.polling.word_from(row);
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
