//! Cuts a range of rows into windows.

use std::cell::Cell;
use std::ops::DerefMut;

use multiversion::multiversion;

use super::picks::Picks;
use super::window::Window;
use super::workspace::Workspace;
use super::{Share, Surroundings};
use crate::kernel::{BLOCK, BLOCKS, Bank, Strips, WINDOW, cells};
use crate::storage::{Aligned, set_bits};
use crate::world::data::Handover;

/// Neighbouring rows run together, gaps and all, if at least one in this many takes part.
const SPARSEST: usize = 6;

/// What one thread needs to run batches. It holds nothing of consequence between ticks.
///
/// Workers lie side by side, and are aligned so that no two threads write to one pair of cache lines.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(crate) struct Worker {
    workspace: Box<Workspace>,
    narrow: Room<u32>,
    wide: Room<i64>,
    /// Rows that lie too far apart, until there are enough of them for a window.
    scattered: Vec<u32>,
    /// How many agents it has run, and in row order those that it has handed over.
    pub(super) took_part: usize,
    pub(super) handovers: Vec<Handover>,
}

/// The memory of a [`Bank`].
#[derive(Debug, Default)]
struct Room<T: 'static> {
    scratch: Aligned<T>,
    /// Always empty.
    columns: Vec<&'static [T]>,
}

impl<T> Room<T> {
    fn list<'a>(&mut self, columns: &'a mut [impl DerefMut<Target = [T]>]) -> Vec<&'a [Cell<T>]> {
        let mut list = recycled(std::mem::take(&mut self.columns));
        list.extend(columns.iter_mut().map(|column| cells(column)));
        list
    }
}

/// An empty list in the memory of another, whose items have the same layout. That `collect` reuses
/// it is held by the test that a steady tick allocates nothing.
fn recycled<A, B>(list: Vec<A>) -> Vec<B> {
    list.into_iter().filter_map(|_| None).collect()
}

impl Worker {
    /// The share starts at a multiple of `WINDOW`, and so does each of its columns.
    pub(super) fn run(
        &mut self,
        around: Surroundings<'_>,
        mut share: Share<'_>,
        narrow: &mut [impl DerefMut<Target = [u32]>],
        wide: &mut [impl DerefMut<Target = [i64]>],
    ) {
        let blocks = self.workspace.prepare(around.batch());
        let (narrow, wide) = (self.narrow.list(narrow), self.wide.list(wide));
        let strips = Strips {
            narrow: Bank::new(&mut self.narrow.scratch, blocks, &narrow, 0),
            wide: Bank::new(&mut self.wide.scratch, blocks, &wide, narrow.len() as u32),
            base: 0,
            blocks: 0,
            in_place: None,
            ahead: None,
        };
        let (space, handovers) = (&mut *self.workspace, &mut self.handovers);
        let mut window = Window { space, strips, around, share: &mut share, handovers, width: 0 };
        self.took_part += cut(&mut window, &mut self.scattered);
        (self.narrow.columns, self.wide.columns) = (recycled(narrow), recycled(wide));
    }
}

/// Gives how many agents took part.
#[multiversion(targets("x86_64+bmi1+lzcnt+popcnt"))]
fn cut(window: &mut Window<'_, '_>, scattered: &mut Vec<u32>) -> usize {
    let (bulk, end) = (&window.around.rows.bulk, window.share.rows.end);
    let (mut from, mut took_part) = (window.share.rows.start, 0);
    while let Some(row) = bulk.first_from(from).filter(|&row| row < end) {
        let first = row - row % WINDOW;
        let blocks = bulk.words_from(first) & ((1 << BLOCKS) - 1);
        let (mut picks, mut count, mut width) = (Picks::default(), 0, 0);
        for block in set_bits(blocks).map(|block| block % BLOCKS) {
            let bits = taking_part(window.around, window.share, first + block * BLOCK);
            (picks.0[block], count) = (bits, count + bits.count_ones() as usize);
            width = bits.checked_ilog2().map_or(width, |last| block * BLOCK + last as usize + 1);
        }
        took_part += count;
        if count >= super::FEWEST && count * SPARSEST >= width {
            window.run_scattered(scattered);
            window.run_neighbours(first, width, picks);
        } else {
            if scattered.len() + count > WINDOW {
                window.run_scattered(scattered);
            }
            for block in set_bits(blocks).map(|block| block % BLOCKS) {
                let row = |at| (first + block * BLOCK + at) as u32;
                set_bits(picks.0[block]).for_each(|at| scattered.push(row(at)));
            }
        }
        from = first + WINDOW;
    }
    window.run_scattered(scattered);
    took_part
}

/// The bulk rows of the block at `first` that are not due, and whose `rate` has them poll in this tick.
#[inline(always)]
fn taking_part(around: Surroundings<'_>, share: &Share<'_>, first: usize) -> u64 {
    let Surroundings { definition, rows, clock, .. } = around;
    let (bits, rate) =
        (rows.bulk.word_from(first) & !rows.due.word_from(first), definition.program().rate);
    if rate <= 1 {
        return bits;
    }
    let (phase, paces) = (clock.polling_phase(rate), &share.pace[first - share.rows.start..]);
    let paces = paces.iter().take(BLOCK);
    bits & paces.rfold(0, |bits, pace| bits << 1 | u64::from(pace.phase == phase))
}
