//! The rows of a table that are due in this tick, in the order of their turns.
//!
//! Agents reach each other only by mail, so no turn can make another row due, and the list is known
//! before the first. In a large table those rows lie far apart, and each would wait for memory one
//! column at a time if it were not fetched a few turns ahead.

use std::collections::VecDeque;

use super::frames::Frames;
use super::table::Rows;
use crate::kernel::Resume;
use crate::storage::{Empty, Grid, clone_in_place, prefetch_item};

/// A smaller table stays in the cache from tick to tick.
const COLD_ROWS: usize = 1 << 14;

/// How many turns ahead a row is fetched.
const TURNS_AHEAD: usize = 8;

/// Only a few variables are likely to be used, and which is not known.
const COLUMNS_FETCHED: usize = 3;

/// An agent that has left its batch, and is to finish its turn by itself.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Handover {
    pub row: u32,
    pub resume: Resume,
}

/// Empty between ticks.
#[derive(Debug, Default)]
pub(crate) struct Agenda {
    /// The last turn comes first.
    rows: Vec<u32>,
    /// Those of them that have had a part of their turn in a batch.
    pub handovers: VecDeque<Handover>,
}

clone_in_place!(Agenda { owning: rows, handovers; });

impl Empty for Agenda {
    const EMPTY: &'static Self = &Self { rows: Vec::new(), handovers: VecDeque::new() };
}

impl Agenda {
    /// The next due row, or `usize::MAX`.
    #[inline(always)]
    pub fn next(&self) -> usize {
        self.rows.last().map_or(usize::MAX, |&row| row as usize)
    }
}

impl Rows {
    #[inline(always)]
    pub fn draw_up_agenda(&mut self) {
        self.due.drain(|row| self.agenda.rows.push(row as u32));
        self.agenda.in_use().into_iter().for_each(|agenda| agenda.rows.reverse());
    }

    /// Strikes the next row off. If a batch has begun its turn, gives where that goes on.
    #[inline(always)]
    pub fn begin_due_turn(&mut self) -> Option<Resume> {
        let agenda = self.agenda.in_use()?;
        let row = agenda.rows.pop()?;
        let handover = agenda.handovers.front().filter(|it| it.row == row).copied();
        if handover.is_some() {
            agenda.handovers.pop_front();
        }
        if let Some(&later) = agenda.rows.get(agenda.rows.len().wrapping_sub(TURNS_AHEAD))
            // The processor finds neighbours by itself.
            && later - row > 2 * TURNS_AHEAD as u32
            && self.len() >= COLD_ROWS
        {
            self.fetch(later as usize, handover.is_some());
        }
        handover.map(|it| it.resume)
    }

    /// Starts to fetch the labels of an agent that will soon poll.
    #[inline(always)]
    pub fn fetch_labels_after(&self, row: usize) {
        let (Frames { threads, locals, .. }, row) = (&self.frames, row + TURNS_AHEAD);
        prefetch_item(threads.cells(), row * threads.width());
        prefetch_item(locals.cells(), row * locals.width());
        prefetch_item(locals.cells(), row * locals.width() + 6);
    }

    /// A column costs a miss whether it is used or not. So this guesses that the row is due for the
    /// same reason as the present one: to change its state after a batch, or to go on with a label.
    #[inline]
    fn fetch(&self, row: usize, after_a_batch: bool) {
        #[inline(always)]
        fn fetch<T: Copy + Default>(grid: &Grid<T>, row: usize) {
            if grid.width() > 0 {
                prefetch_item(grid.cells(), row * grid.width());
            }
        }
        let frames = &self.frames;
        prefetch_item(&self.status, row);
        fetch(&frames.threads, row);
        fetch(&frames.timers, row);
        fetch(&frames.locals, row);
        if after_a_batch || frames.timers.width() > 0 || frames.threads.width() == 0 {
            fetch(&frames.tracks, row);
            fetch(&frames.entered, row);
        }
        if !after_a_batch {
            let (wide, narrow) = (&self.variables.wide, &self.variables.narrow);
            wide.iter().take(COLUMNS_FETCHED).for_each(|column| prefetch_item(column, row));
            narrow.iter().take(COLUMNS_FETCHED).for_each(|column| prefetch_item(column, row));
            self.random.prefetch(row);
            self.time_alarms.prefetch(row);
        }
    }
}
