//! A priority queue for each row: binary heaps in one arena.

use super::{Arena, Run, Sparse, clone_in_place};

/// Items come out in the order of their keys, and of their arrival where those are equal.
#[derive(Debug)]
pub(crate) struct Heaps<K, T> {
    runs: Sparse<Run>,
    entries: Arena<((K, u64), T)>,
    arrivals: u64,
}

clone_in_place!(Heaps<K, T> { plain: arrivals; owning: runs, entries; });

impl<K, T> Default for Heaps<K, T> {
    fn default() -> Self {
        Self { runs: Sparse::default(), entries: Arena::EMPTY, arrivals: 0 }
    }
}

impl<K: Copy + Ord, T: Copy> Heaps<K, T> {
    #[inline]
    pub fn len(&self, row: usize) -> usize {
        self.runs.value(row).len()
    }

    #[inline]
    pub fn peek(&self, row: usize) -> Option<(K, T)> {
        self.entries.get(self.runs.value(row)).first().map(|&((key, _), item)| (key, item))
    }

    pub fn in_order(&self, row: usize) -> impl Iterator<Item = (K, T)> + use<K, T> {
        let mut entries = self.entries.get(self.runs.value(row)).to_vec();
        entries.sort_unstable_by_key(|&(order, _)| order);
        entries.into_iter().map(|((key, _), item)| (key, item))
    }

    pub fn push(&mut self, row: usize, key: K, item: T) {
        self.arrivals += 1;
        let run = self.runs.entry(row);
        self.entries.push(run, ((key, self.arrivals), item));
        let (heap, mut at) = (self.entries.get_mut(*run), run.len() - 1);
        while at > 0 && heap[at].0 < heap[(at - 1) / 2].0 {
            heap.swap(at, (at - 1) / 2);
            at = (at - 1) / 2;
        }
    }

    pub fn pop(&mut self, row: usize) -> Option<(K, T)> {
        let (first, run) = (self.peek(row)?, self.runs.entry(row));
        self.entries.get_mut(*run).swap(0, run.len() - 1);
        run.truncate(run.len() - 1);
        sink(self.entries.get_mut(*run), 0);
        Some(first)
    }

    /// Keeps the items for which `keep` is true. It may change their keys.
    pub fn retain(&mut self, row: usize, mut keep: impl FnMut(&mut K, T) -> bool) {
        let Some(run) = self.runs.get_mut(row) else { return };
        let (heap, mut kept) = (self.entries.get_mut(*run), 0);
        for at in 0..heap.len() {
            let ((key, _), item) = &mut heap[at];
            if keep(key, *item) {
                heap.swap(kept, at);
                kept += 1;
            }
        }
        (0..kept / 2).rev().for_each(|at| sink(&mut heap[..kept], at));
        run.truncate(kept);
    }

    pub fn clear(&mut self, row: usize) {
        self.entries.free(self.runs.take(row));
    }

    /// The rows that go must have been cleared.
    pub fn retain_rows(&mut self, keep: &[bool]) {
        self.runs.retain_rows(keep);
    }
}

fn sink<K: Ord + Copy, T>(heap: &mut [(K, T)], mut at: usize) {
    while let Some(child) = (2 * at + 1..heap.len().min(2 * at + 3)).min_by_key(|&it| heap[it].0)
        && heap[child].0 < heap[at].0
    {
        heap.swap(at, child);
        at = child;
    }
}
