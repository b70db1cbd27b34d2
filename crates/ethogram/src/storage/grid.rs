//! A fixed number of cells for each row.

use super::clone_in_place;
use std::ops::{Index, IndexMut, Range};

#[derive(Debug, Default)]
pub(crate) struct Grid<T> {
    cells: Vec<T>,
    width: usize,
}

clone_in_place!(Grid<T> { plain: width; owning: cells; });

impl<T: Copy + Default> Grid<T> {
    pub fn new(width: u32) -> Self {
        Self { cells: Vec::new(), width: width as usize }
    }

    pub fn push_row(&mut self) {
        self.cells.resize(self.cells.len() + self.width, T::default());
    }

    pub fn cells(&self) -> &[T] {
        &self.cells
    }

    /// Reads one cell of any row.
    #[inline]
    pub fn column(&self, cell: usize) -> impl Fn(usize) -> T {
        let (cells, width) = (&self.cells[cell..], self.width);
        move |row| cells[row * width]
    }

    pub fn retain_rows(&mut self, keep: &[bool]) {
        let mut kept = 0;
        for row in (0..keep.len()).filter(|&row| keep[row]) {
            let cells = self.range(row);
            self.cells.copy_within(cells, kept);
            kept += self.width;
        }
        self.cells.truncate(kept);
    }
}

impl<T> Grid<T> {
    #[inline]
    fn range(&self, row: usize) -> Range<usize> {
        row * self.width..(row + 1) * self.width
    }
}

impl<T> Index<usize> for Grid<T> {
    type Output = [T];

    #[inline]
    fn index(&self, row: usize) -> &[T] {
        &self.cells[self.range(row)]
    }
}

impl<T> IndexMut<usize> for Grid<T> {
    #[inline]
    fn index_mut(&mut self, row: usize) -> &mut [T] {
        let range = self.range(row);
        &mut self.cells[range]
    }
}
