//! Cuts a range of rows into windows.

use std::array;

use super::picks::Picks;
use super::window::Window;
use super::workspace::Workspace;
use super::{Handover, Share, Surroundings};
use crate::kernel::{BLOCK, WINDOW};

/// Neighbouring rows are copied together, gaps and all, if at least one in this many takes part.
const SPARSEST: usize = 6;

/// What one thread needs to run batches. It holds nothing of consequence between ticks.
#[derive(Debug, Default)]
pub(crate) struct Worker {
    workspace: Box<Workspace>,
    /// Rows that lie too far apart, until there are enough of them for a window.
    scattered: Vec<u32>,
    /// How many agents it has run, and in row order those that it has handed over.
    pub(super) took_part: usize,
    pub(super) handovers: Vec<Handover>,
}

impl Worker {
    /// The share starts at a multiple of `WINDOW`.
    pub(super) fn run(&mut self, around: Surroundings<'_>, mut share: Share<'_>) {
        self.workspace.prepare(&around.definition.program().batch);
        let (steady, end) = (&around.rows.steady, share.rows.end);
        let mut from = share.rows.start;
        while let Some(row) = steady.first_from(from).filter(|&row| row < end) {
            let first = row - row % WINDOW;
            let picks = taking_part(around, &share, first);
            let (count, width) = (picks.count(), picks.end());
            self.took_part += count;
            if count >= super::FEWEST && count * SPARSEST >= width {
                self.run_scattered(around, &mut share);
                let window = Window::of_neighbours(&mut self.workspace, first, width);
                window.run(around, &mut share, picks, &mut self.handovers);
            } else {
                if self.scattered.len() + count > WINDOW {
                    self.run_scattered(around, &mut share);
                }
                picks.for_each(|position| self.scattered.push((first + position) as u32));
            }
            from = first + WINDOW;
        }
        self.run_scattered(around, &mut share);
    }

    fn run_scattered(&mut self, around: Surroundings<'_>, share: &mut Share<'_>) {
        if !self.scattered.is_empty() {
            let window = Window::of_rows(&mut self.workspace, &self.scattered);
            window.run(around, share, Picks::first(self.scattered.len()), &mut self.handovers);
            self.scattered.clear();
        }
    }
}

/// The steady rows from `first` on that are not due, and whose `rate` has them poll in this tick.
fn taking_part(around: Surroundings<'_>, share: &Share<'_>, first: usize) -> Picks {
    let Surroundings { definition, rows, clock, .. } = around;
    let bits = |row| rows.steady.word_from(row) & !rows.due.word_from(row);
    let mut picks = Picks(array::from_fn(|block| bits(first + block * BLOCK)));
    let rate = definition.program().rate;
    if rate > 1 {
        let (phase, paces) = (clock.polling_phase(rate), &share.pace[first - share.rows.start..]);
        for (bits, paces) in picks.0.iter_mut().zip(paces.chunks(BLOCK)) {
            *bits &= paces.iter().rfold(0, |bits, pace| bits << 1 | u64::from(pace.phase == phase));
        }
    }
    picks
}
