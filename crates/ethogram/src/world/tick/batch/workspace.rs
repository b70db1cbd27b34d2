//! The memory in which a thread runs its windows.

use super::ahead::Ahead;
use super::picks::Picks;
use crate::kernel::{BLOCKS, Batch, Resume, WINDOW};
use crate::typed::{ROOT, StateIndex};

#[derive(Debug)]
pub(super) struct Workspace {
    pub ahead: Ahead,
    /// The first row if the window's rows follow each other, and otherwise the row at each position.
    pub first_row: Option<usize>,
    pub rows: [u32; WINDOW],
    /// While a kernel runs packed, the position in the window of each of its agents.
    pub packed: [u16; WINDOW],
    /// Those who are still in the batch, and where each of the others is to go on.
    pub staying: Picks,
    pub resumes: [Resume; WINDOW],

    pub track: [StateIndex; WINDOW],
    /// The kernels of the states that anyone is in, each with an index of `members`.
    pub kernels: Vec<(u32, u32)>,
    pub members: Vec<Picks>,
    /// Whether each kernel's setup has run in this tick.
    pub set_up: Vec<bool>,
    /// What has happened to each column in this window, and those to which anything has.
    pub columns: Vec<Column>,
    pub loaded: Vec<u32>,
    /// Where the strips of the whole window start, and those for packed agents.
    pub bases: [usize; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Column {
    Untouched,
    Read,
    Written,
}

impl Default for Workspace {
    fn default() -> Self {
        Self {
            ahead: Ahead::default(),
            first_row: None,
            rows: [0; WINDOW],
            packed: [0; WINDOW],
            staying: Picks::default(),
            resumes: [Resume::Update(0); WINDOW],
            track: [ROOT; WINDOW],
            kernels: Vec::new(),
            members: Vec::new(),
            set_up: Vec::new(),
            columns: Vec::new(),
            loaded: Vec::new(),
            bases: [0; 2],
        }
    }
}

impl Workspace {
    #[inline(always)]
    pub fn row(&self, position: usize) -> usize {
        self.first_row.map_or_else(|| self.rows[position] as usize, |first| first + position)
    }

    /// Begins a tick of a machine. Gives how many blocks its strips take.
    pub fn prepare(&mut self, batch: &Batch) -> usize {
        let (uniforms, bank) = (batch.uniforms as usize, batch.strips as usize * BLOCKS);
        self.bases = [uniforms, uniforms + bank];
        self.set_up.clear();
        self.set_up.resize(batch.kernels.len(), false);
        self.columns.resize(batch.strips as usize, Column::Untouched);
        uniforms + 2 * bank
    }
}
