//! Runs the kernels for one window of rows.
//!
//! The columns that are needed are copied into strips once, and back at the end. A state's kernel
//! then runs in one of two ways, whichever is cheaper: over the whole window with a mask, or if few
//! are in the state, over just those, packed together.

use std::ops::Range;

use super::ahead::Ahead;
use super::copying::{Direction, Places, copy_packed};
use super::picks::{self, Picks};
use super::steps::Runner;
use super::{FEWEST, Handover, Share, Surroundings};
use crate::kernel::{BLOCK, BLOCKS, Batch, Kernel, Resume, Strip, Strips, WINDOW};
use crate::typed::{ROOT, StateIndex};

#[derive(Debug)]
pub(super) struct Workspace {
    pub strips: Strips,
    pub ahead: Ahead,
    /// The row at each position.
    pub rows: [u32; WINDOW],
    /// While a kernel runs packed, the position in the window of each of its agents.
    pub packed: [u16; WINDOW],
    /// Those who are still in the batch, and where each of the others is to go on.
    pub staying: Picks,
    pub resumes: [Resume; WINDOW],

    lane: [StateIndex; WINDOW],
    /// The kernels of the states that anyone is in, each with an index of `members`.
    kernels: Vec<(u32, u32)>,
    members: Vec<Picks>,
    /// Whether each kernel's setup has run in this tick.
    set_up: Vec<bool>,
    /// What has happened to each column in this window, and those to which anything has.
    columns: Vec<Column>,
    loaded: Vec<u32>,
    /// Where the strips of the whole window start, and those for packed agents.
    bases: [usize; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Column {
    Untouched,
    Read,
    Written,
}

impl Default for Workspace {
    fn default() -> Self {
        Self {
            strips: Strips::default(),
            ahead: Ahead::default(),
            rows: [0; WINDOW],
            packed: [0; WINDOW],
            staying: Picks::default(),
            resumes: [Resume::Update(0); WINDOW],
            lane: [ROOT; WINDOW],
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
    /// Begins a tick of a machine.
    pub fn prepare(&mut self, batch: &Batch) {
        let (uniforms, bank) = (batch.uniforms as usize, batch.strips as usize * BLOCKS);
        self.bases = [uniforms, uniforms + bank];
        self.strips.grow(uniforms + 2 * bank);
        self.set_up.clear();
        self.set_up.resize(batch.kernels.len(), false);
        self.columns.resize(batch.strips as usize, Column::Untouched);
    }
}

pub(super) struct Window<'a> {
    space: &'a mut Workspace,
    width: usize,
    /// Whether its rows follow each other.
    neighbours: bool,
}

impl<'a> Window<'a> {
    pub fn of_neighbours(space: &'a mut Workspace, first: usize, width: usize) -> Self {
        space.rows[..width]
            .iter_mut()
            .enumerate()
            .for_each(|(at, row)| *row = (first as u32).wrapping_add(at as u32));
        Self { space, width, neighbours: true }
    }

    pub fn of_rows(space: &'a mut Workspace, rows: &[u32]) -> Self {
        space.rows[..rows.len()].copy_from_slice(rows);
        Self { space, width: rows.len(), neighbours: false }
    }

    fn blocks(&self) -> usize {
        self.width.div_ceil(BLOCK)
    }

    pub fn run(
        mut self,
        around: Surroundings<'_>,
        share: &mut Share<'_>,
        picks: Picks,
        handovers: &mut Vec<Handover>,
    ) {
        if self.width < FEWEST {
            let resume = Resume::Update(0);
            return picks
                .for_each(|at| handovers.push(Handover { row: self.space.rows[at], resume }));
        }
        self.space.staying = picks;
        self.space.ahead.forget();
        self.find_kernels(around);
        for at in 0..self.space.kernels.len() {
            let (kernel, members) = self.space.kernels[at];
            let members = self.space.members[members as usize].and(self.space.staying);
            if members.lowest().is_some() {
                self.run_kernel(around, share, kernel as usize, members);
            }
        }
        while let Some(column) = self.space.loaded.pop() {
            let was =
                std::mem::replace(&mut self.space.columns[column as usize], Column::Untouched);
            if was == Column::Written {
                self.transfer(around, share, column, Direction::Out);
            }
        }

        let Workspace { rows, staying, resumes, .. } = &*self.space;
        if around.definition.program().rate > 1 {
            let polled = |at: usize| rows[at] as usize - share.rows.start;
            staying.for_each(|at| share.pace[polled(at)].last_poll = around.clock.now);
        }
        let left = picks.without(*staying);
        left.for_each(|at| handovers.push(Handover { row: rows[at], resume: resumes[at] }));
    }

    fn find_kernels(&mut self, around: Surroundings<'_>) {
        let (program, blocks, space) =
            (around.definition.program(), self.blocks(), &mut *self.space);
        let (lanes, rows) = (around.rows.frames.lanes.cells(), &space.rows[..self.width]);
        let lane_count = program.layout.frame.lanes as usize;
        space.kernels.clear();
        space.members.clear();
        let mut add = |state, members| {
            let kernels = program.state(state).kernels.iter();
            space.kernels.extend(kernels.map(|&kernel| (kernel, space.members.len() as u32)));
            space.members.push(members);
        };
        add(ROOT, space.staying);
        for lane in 0..lane_count {
            if self.neighbours && lane_count == 1 {
                let run = &lanes[rows[0] as usize..][..rows.len()];
                space.lane[..rows.len()].copy_from_slice(run);
                space.ahead.follow(run);
            } else {
                let state = |row: u32| lanes[row as usize * lane_count + lane];
                space.lane.iter_mut().zip(rows).for_each(|(to, &row)| *to = state(row));
            }
            let mut rest = space.staying;
            while let Some(state) = rest.lowest().map(|position| space.lane[position]) {
                let members = picks::holding(&space.lane, blocks, state).and(rest);
                rest = rest.without(members);
                if state != ROOT {
                    add(state, members);
                }
            }
        }
        space.kernels.sort_unstable();
    }

    fn run_kernel(
        &mut self,
        around: Surroundings<'_>,
        share: &mut Share<'_>,
        index: usize,
        members: Picks,
    ) {
        let kernel = &around.definition.program().batch.kernels[index];
        for &column in &kernel.reads {
            if self.space.columns[column as usize] == Column::Untouched {
                self.space.columns[column as usize] = Column::Read;
                self.space.loaded.push(column);
                self.transfer(around, share, column, Direction::In);
            }
        }
        kernel.writes.iter().for_each(|&it| self.space.columns[it as usize] = Column::Written);
        if !std::mem::replace(&mut self.space.set_up[index], true) {
            self.space.strips.blocks = 1;
            self.runner(around, share, BLOCK, false).run(&kernel.setup, 0);
        }

        let count = members.count();
        let packed = is_worth_packing(kernel, count, self.blocks());
        let width = if packed { count } else { self.width };
        let strips = &mut self.space.strips;
        (strips.base, strips.blocks) =
            (self.space.bases[usize::from(packed)], width.div_ceil(BLOCK));
        let active = if packed { Picks::first(count) } else { members };
        picks::to_mask(&active, strips.mask_mut(Strip::ACTIVE));
        if packed {
            let mut next = 0;
            members.for_each(|position| {
                self.space.packed[next % WINDOW] = position as u16;
                next += 1;
            });
            kernel
                .reads
                .iter()
                .for_each(|&column| self.repack(around, column, count, Direction::In));
        }
        self.runner(around, share, width, packed).run(&kernel.steps, kernel.laps);
        if packed {
            kernel
                .writes
                .iter()
                .for_each(|&column| self.repack(around, column, count, Direction::Out));
        }
    }

    fn runner<'r, 's>(
        &'r mut self,
        around: Surroundings<'r>,
        share: &'r mut Share<'s>,
        width: usize,
        packed: bool,
    ) -> Runner<'r, 's> {
        Runner { space: self.space, around, share, width, packed }
    }

    /// The blocks of a column's strip, for the whole window or for packed agents.
    fn blocks_of(&self, column: u32, bank: usize) -> Range<usize> {
        let first = self.space.bases[bank] + Strip::of_column(column).index as usize * BLOCKS;
        first..first + BLOCKS
    }

    /// Copies between a column and its strip.
    fn transfer(
        &mut self,
        around: Surroundings<'_>,
        share: &mut Share<'_>,
        column: u32,
        way: Direction,
    ) {
        let (blocks, start) = (self.blocks_of(column, 0), share.rows.start);
        let Workspace { strips, ahead, rows, .. } = &mut *self.space;
        let rows = &rows[..self.width];
        let places = match self.neighbours {
            true => Places::Run(rows[0] as usize - start..rows[0] as usize - start + rows.len()),
            false => Places::Rows(rows, start),
        };
        match column.checked_sub(around.definition.program().layout.narrow_columns) {
            None => places.copy(
                &mut strips.narrow[blocks],
                share.variables.narrow(column as usize),
                way,
                ahead,
            ),
            Some(wide) => places.copy(
                &mut strips.wide[blocks],
                share.variables.wide(wide as usize),
                way,
                ahead,
            ),
        }
    }

    /// Copies between a column's strip and that for the packed agents.
    fn repack(&mut self, around: Surroundings<'_>, column: u32, count: usize, way: Direction) {
        let banks = [0, 1].map(|bank| self.blocks_of(column, bank));
        let (strips, positions) = (&mut self.space.strips, &self.space.packed[..count]);
        match column < around.definition.program().layout.narrow_columns {
            true => copy_packed(&mut strips.narrow, banks, positions, way),
            false => copy_packed(&mut strips.wide, banks, positions, way),
        }
    }
}

/// Whether to move the agents together costs less than the blocks that it saves. A step takes about
/// as long for a block as it takes to move six numbers.
fn is_worth_packing(kernel: &Kernel, count: usize, blocks: usize) -> bool {
    let moved = count * (kernel.reads.len() + kernel.writes.len() + 2);
    moved < 6 * kernel.steps.len() * (blocks - count.div_ceil(BLOCK))
}
