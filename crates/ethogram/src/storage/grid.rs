//! A fixed number of cells for each row.

use super::clone_in_place;
use std::ops::{Index, IndexMut};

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
        super::reserve_sparingly(&mut self.cells, self.width);
        self.cells.resize(self.cells.len() + self.width, T::default());
    }

    pub fn width(&self) -> usize {
        self.width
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
            self.cells.copy_within(row * self.width..(row + 1) * self.width, kept);
            kept += self.width;
        }
        self.cells.truncate(kept);
    }
}

impl<T> Index<usize> for Grid<T> {
    type Output = [T];

    #[inline(always)]
    fn index(&self, row: usize) -> &[T] {
        &self.cells[row * self.width..][..self.width]
    }
}

impl<T> IndexMut<usize> for Grid<T> {
    #[inline(always)]
    fn index_mut(&mut self, row: usize) -> &mut [T] {
        &mut self.cells[row * self.width..][..self.width]
    }
}

/// A row, and a cell of it.
impl<T> Index<(usize, usize)> for Grid<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, (row, cell): (usize, usize)) -> &T {
        debug_assert!(cell < self.width);
        &self.cells[row * self.width + cell]
    }
}

impl<T> IndexMut<(usize, usize)> for Grid<T> {
    #[inline(always)]
    fn index_mut(&mut self, (row, cell): (usize, usize)) -> &mut T {
        debug_assert!(cell < self.width);
        &mut self.cells[row * self.width + cell]
    }
}

/// A grid that most machines have no cells in. It then takes one word.
#[derive(Debug, Default)]
pub(crate) struct RareGrid<T>(Option<Box<Grid<T>>>);

clone_in_place!(RareGrid<T> { nested: 0; });

impl<T: Copy + Default> RareGrid<T> {
    pub fn new(width: u32) -> Self {
        Self((width > 0).then(|| Box::new(Grid::new(width))))
    }

    pub fn push_row(&mut self) {
        self.0.iter_mut().for_each(|grid| grid.push_row());
    }

    pub fn retain_rows(&mut self, keep: &[bool]) {
        self.0.iter_mut().for_each(|grid| grid.retain_rows(keep));
    }
}

impl<T> Index<usize> for RareGrid<T> {
    type Output = [T];

    #[inline(always)]
    fn index(&self, row: usize) -> &[T] {
        self.0.as_ref().map_or(&[], |grid| &grid[row])
    }
}

impl<T> IndexMut<usize> for RareGrid<T> {
    #[inline(always)]
    fn index_mut(&mut self, row: usize) -> &mut [T] {
        self.0.as_mut().map_or(&mut [], |grid| &mut grid[row])
    }
}
