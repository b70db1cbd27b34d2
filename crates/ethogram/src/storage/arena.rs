//! Many small growable arrays in one vector.

use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;

use super::{clone_in_place, reserve_sparingly};

/// To merge unused runs is not worth it for fewer cells.
const WORTH_MERGING: usize = 1 << 16;

/// One array of an [`Arena`]. The default is empty, and takes no room.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Run {
    start: u32,
    len: u32,
    /// Zero, or a power of two.
    capacity: u32,
}

impl Run {
    #[inline(always)]
    pub fn len(self) -> usize {
        self.len as usize
    }

    pub fn capacity(self) -> usize {
        self.capacity as usize
    }

    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len as u32);
    }
}

#[derive(Debug)]
pub(crate) struct Arena<T> {
    cells: Vec<T>,
    /// For each power of two, where the unused runs of that capacity start.
    free: Vec<Vec<u32>>,
    /// How many cells those have.
    unused: usize,
    /// Unused runs that have been merged, by length and start. Arrays that all grow leave many small
    /// runs behind, and would otherwise never use them again.
    gaps: BinaryHeap<(u32, u32)>,
}

clone_in_place!(Arena<T> { plain: unused; owning: cells, gaps; nested: free; });

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<T> Arena<T> {
    pub const EMPTY: Self =
        Self { cells: Vec::new(), free: Vec::new(), unused: 0, gaps: BinaryHeap::new() };

    fn merge_unused_runs(&mut self) {
        let mut runs = Vec::from_iter(self.gaps.drain());
        for (class, starts) in self.free.iter_mut().enumerate() {
            runs.extend(starts.drain(..).map(|start| (1 << class, start)));
        }
        runs.sort_unstable_by_key(|&(_, start)| start);
        let stretches = runs.chunk_by(|(len, start), (_, next)| start + len == *next);
        self.gaps.extend(stretches.map(|runs| (runs.iter().map(|(len, _)| len).sum(), runs[0].1)));
        self.unused = 0;
    }

    fn cut_from_a_gap(&mut self, cells: u32) -> Option<u32> {
        let mut longest = self.gaps.peek_mut().filter(|gap| gap.0 >= cells)?;
        let (len, start) = *longest;
        *longest = (len - cells, start + cells);
        if len == cells {
            PeekMut::pop(longest);
        }
        Some(start)
    }
}

impl<T: Copy> Arena<T> {
    #[inline(always)]
    pub fn get(&self, run: Run) -> &[T] {
        &self.cells[run.start as usize..][..run.len()]
    }

    #[inline(always)]
    pub fn get_mut(&mut self, run: Run) -> &mut [T] {
        &mut self.cells[run.start as usize..][..run.len()]
    }

    /// An empty run with room for `len` items. New cells are filled with `filler`.
    fn allocate(&mut self, len: usize, filler: T) -> Run {
        let capacity = len.next_power_of_two();
        let start = match self.free.get_mut(capacity.ilog2() as usize).and_then(Vec::pop) {
            Some(start) => {
                self.unused -= capacity;
                start
            }
            None => self.find_room(capacity as u32, filler),
        };
        Run { start, len: 0, capacity: capacity as u32 }
    }

    #[cold]
    fn find_room(&mut self, cells: u32, filler: T) -> u32 {
        if self.unused > WORTH_MERGING.max(self.cells.len() / 4) {
            self.merge_unused_runs();
        }
        self.cut_from_a_gap(cells).unwrap_or_else(|| {
            reserve_sparingly(&mut self.cells, cells as usize);
            self.cells.resize(self.cells.len() + cells as usize, filler);
            u32::try_from(self.cells.len()).expect("memory ends before 32 bits do") - cells
        })
    }

    pub fn store(&mut self, items: &[T]) -> Run {
        let Some(&first) = items.first() else { return Run::default() };
        let run = Run { len: items.len() as u32, ..self.allocate(items.len(), first) };
        self.get_mut(run).copy_from_slice(items);
        run
    }

    /// With the same room.
    pub fn copy(&mut self, run: Run) -> Run {
        match self.get(run).first() {
            Some(&filler) => self.copy_with_room(run, run.capacity(), filler),
            None => Run::default(),
        }
    }

    fn copy_with_room(&mut self, run: Run, room: usize, filler: T) -> Run {
        let copy = Run { len: run.len, ..self.allocate(room, filler) };
        let start = run.start as usize;
        self.cells.copy_within(start..start + run.len(), copy.start as usize);
        copy
    }

    #[inline]
    pub fn push(&mut self, run: &mut Run, item: T) {
        if run.len == run.capacity {
            let larger = self.copy_with_room(*run, run.len() + 1, item);
            self.free(std::mem::replace(run, larger));
        }
        self.cells[(run.start + run.len) as usize] = item;
        run.len += 1;
    }

    pub fn free(&mut self, run: Run) {
        if let Some(class) = run.capacity.checked_ilog2().map(|class| class as usize) {
            self.free.resize_with(self.free.len().max(class + 1), Vec::new);
            self.free[class].push(run.start);
            self.unused += run.capacity();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrays_that_grow_as_others_go_reuse_the_room_and_keep_their_items() {
        let (mut arena, mut runs) = (Arena::EMPTY, vec![Run::default(); 1 << 12]);
        while runs.len() > 1 {
            for (number, run) in runs.iter_mut().enumerate() {
                (0..run.len().max(64)).for_each(|_| arena.push(run, number));
            }
            assert!((0..).zip(&runs).all(|(at, &run)| arena.get(run).iter().all(|&it| it == at)));
            runs.drain(runs.len() / 2..).for_each(|run| arena.free(run));
        }
        assert!(arena.cells.len() <= 2 * (64 << 12), "{}", arena.cells.len());
    }
}
