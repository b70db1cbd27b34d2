//! A column that ends at the last row that was written. The rows after it hold the default.

use super::{Cold, clone_in_place, prefetch_item};

#[derive(Debug)]
pub(crate) struct Sparse<T>(Cold<Vec<T>>);

clone_in_place!(Sparse<T> { owning: 0; });

impl<T> Default for Sparse<T> {
    fn default() -> Self {
        Self(Cold::default())
    }
}

impl<T: Default + 'static> Sparse<T> {
    pub const EMPTY: Self = Self(Cold::UNUSED);

    #[inline]
    pub fn get(&self, row: usize) -> Option<&T> {
        self.0.get(row)
    }

    #[inline]
    pub fn get_mut(&mut self, row: usize) -> Option<&mut T> {
        self.0.in_use()?.get_mut(row)
    }

    #[inline]
    pub fn value(&self, row: usize) -> T
    where
        T: Copy,
    {
        self.0.get(row).copied().unwrap_or_default()
    }

    #[inline(always)]
    pub fn prefetch(&self, row: usize) {
        if row < self.0.len() {
            prefetch_item(&self.0, row);
        }
    }

    /// Grows the column as far as the row.
    #[inline]
    pub fn entry(&mut self, row: usize) -> &mut T {
        if row >= self.0.len() {
            self.0.resize_with(row + 1, T::default);
        }
        &mut self.0[row]
    }

    /// The rows up to the last that was written.
    pub fn written_mut(&mut self) -> &mut [T] {
        self.0.in_use().map_or(&mut [], Vec::as_mut_slice)
    }

    pub fn take(&mut self, row: usize) -> T {
        self.get_mut(row).map(std::mem::take).unwrap_or_default()
    }

    pub fn retain_rows(&mut self, keep: &[bool]) {
        self.0.in_use().into_iter().for_each(|rows| super::retain_rows(rows, keep));
    }
}
