//! Numbers that start on a line of the cache, so that no vector of them lies across two.

use std::ops::{Deref, DerefMut};

use aligned_vec::{AVec, ConstAlign};

use super::{Footprint, LINE, sparing_growth};

#[derive(Debug)]
pub(crate) struct Aligned<T>(AVec<T, ConstAlign<LINE>>);

impl<T> Default for Aligned<T> {
    fn default() -> Self {
        Self(AVec::new(LINE))
    }
}

impl<T: Copy + Default> Aligned<T> {
    /// Adds zeros until it has at least this many.
    #[inline]
    pub fn grow_to(&mut self, len: usize) {
        if len > self.0.capacity() {
            self.0.reserve_exact(sparing_growth(self.len(), len - self.len()));
        }
        if len > self.len() {
            self.0.resize(len, T::default());
        }
    }

    pub fn retain_rows(&mut self, keep: &[bool]) {
        let mut kept = 0;
        for row in (0..keep.len()).filter(|&row| keep[row]) {
            self[kept] = self[row];
            kept += 1;
        }
        self.0.truncate(kept);
    }
}

impl<T: Copy> Clone for Aligned<T> {
    fn clone(&self) -> Self {
        let mut copy = Self(AVec::with_capacity(LINE, self.len()));
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clear();
        self.0.extend_from_slice(source);
    }
}

impl<T> Footprint for Aligned<T> {
    fn footprint(&self) -> usize {
        size_of_val(&self[..])
    }
}

impl<T> Deref for Aligned<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}
