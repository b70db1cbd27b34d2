//! Many small growable arrays in one vector.

use super::clone_in_place;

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
}

clone_in_place!(Arena<T> { owning: cells; nested: free; });

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<T> Arena<T> {
    pub const EMPTY: Self = Self { cells: Vec::new(), free: Vec::new() };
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
        let unused = self.free.get_mut(capacity.ilog2() as usize).and_then(Vec::pop);
        let start = unused.unwrap_or_else(|| {
            self.cells.resize(self.cells.len() + capacity, filler);
            let end = u32::try_from(self.cells.len()).expect("memory ends before 32 bits do");
            end - capacity as u32
        });
        Run { start, len: 0, capacity: capacity as u32 }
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
        }
    }
}
