//! The turns of one table's agents in a tick, each by the cheapest way that fits it.

use super::actor::Actor;
use super::host::Host;
use super::table::Rows;
use crate::storage::{Grid, RowSet, prefetch_item};

/// A smaller table stays in the cache from tick to tick.
const COLD_ROWS: usize = 1 << 14;

/// How many turns ahead a row is fetched.
const ROWS_AHEAD: usize = 6;

impl Rows {
    /// The first row at or after `from` that still has a turn to take.
    #[inline(always)]
    pub(super) fn next_turn(&self, from: usize) -> Option<usize> {
        match self.steady_rows_wait {
            true => RowSet::first_in_any([&self.due, &self.polling, &self.steady], from),
            false => RowSet::first_in_any([&self.due, &self.polling], from),
        }
    }

    /// Fetches what the next few due rows will need. In a large table those lie far apart, and their
    /// turns would otherwise wait for memory one column at a time.
    #[inline(never)]
    fn fetch_ahead(&mut self, row: usize) {
        let count = if self.fetched_until <= row { ROWS_AHEAD } else { 1 };
        for _ in 0..count {
            let Some(next) = self.due.first_from(self.fetched_until.max(row + 1)) else {
                return self.fetched_until = self.len();
            };
            self.fetched_until = next + 1;
            // The processor finds neighbours by itself.
            if next > row + 2 * ROWS_AHEAD {
                self.fetch(next);
            }
        }
    }

    #[inline]
    fn fetch(&self, row: usize) {
        fn fetch<T: Copy + Default>(grid: &Grid<T>, row: usize) {
            if grid.width() > 0 {
                prefetch_item(grid.cells(), row * grid.width());
            }
        }
        let frames = &self.frames;
        prefetch_item(&self.status, row);
        fetch(&frames.lanes, row);
        fetch(&frames.threads, row);
        fetch(&frames.timers, row);
        fetch(&frames.locals, row);
        if frames.threads.width() == 0 || !self.handovers.is_empty() {
            fetch(&frames.entered, row);
        }
        if self.handovers.is_empty() {
            // Only a few variables are likely to be used, and which is not known.
            self.variables.wide.iter().take(3).for_each(|column| prefetch_item(column, row));
            self.variables.narrow.iter().take(3).for_each(|column| prefetch_item(column, row));
            self.random
                .get(row)
                .into_iter()
                .for_each(|it| prefetch_item(std::slice::from_ref(it), 0));
            self.time_alarms.prefetch(row);
        }
    }
}

impl Actor<'_> {
    /// Takes this row's turn, and perhaps those of later rows that were spawned before `rival`.
    #[inline]
    pub(super) fn take_turns(&mut self, host: &mut dyn Host, rival: Option<u64>) {
        let (rows, row) = (&mut *self.rows, self.row);
        if rows.due.contains(row) {
            if rows.len() >= COLD_ROWS && rows.fetched_until < rows.len() {
                rows.fetch_ahead(row);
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
