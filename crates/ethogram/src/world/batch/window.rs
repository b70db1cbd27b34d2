//! Runs the kernels for one window of rows.
//!
//! The columns that are needed are copied into strips once, and back at the end. A state's kernel
//! then runs in one of two ways, whichever is cheaper: over the whole window with a mask, or if few
//! are in the state, over just those, packed together.

use std::ops::Range;

use super::copying::{Direction, Places, copy_packed};
use super::picks::{self, Picks};
use super::steps::Runner;
use super::workspace::{Column, Workspace};
use super::{FEWEST, Handover, Share, Surroundings};
use crate::kernel::{BLOCK, BLOCKS, Kernel, Resume, Strip, WINDOW};
use crate::typed::ROOT;

pub(super) struct Window<'a> {
    space: &'a mut Workspace,
    width: usize,
}

impl<'a> Window<'a> {
    pub fn of_neighbours(space: &'a mut Workspace, first: usize, width: usize) -> Self {
        space.first_row = Some(first);
        Self { space, width }
    }

    pub fn of_rows(space: &'a mut Workspace, rows: &[u32]) -> Self {
        space.rows[..rows.len()].copy_from_slice(rows);
        space.first_row = None;
        Self { space, width: rows.len() }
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
            return picks.for_each(|at| {
                handovers.push(Handover { row: self.space.row(at) as u32, resume })
            });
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

        let space = &*self.space;
        if around.definition.program().rate > 1 {
            let polled = |at| space.row(at) - share.rows.start;
            space.staying.for_each(|at| share.pace[polled(at)].last_poll = around.clock.now);
        }
        let handover = |at| Handover { row: space.row(at) as u32, resume: space.resumes[at] };
        picks.without(space.staying).for_each(|at| handovers.push(handover(at)));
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
            let states = &mut space.lane[..rows.len()];
            match space
                .first_row
                .map(|first| &lanes[first * lane_count..][..rows.len() * lane_count])
            {
                Some(run) if lane_count == 1 => {
                    states.copy_from_slice(run);
                    space.ahead.follow(run);
                }
                Some(run) => states
                    .iter_mut()
                    .zip(run.chunks_exact(lane_count))
                    .for_each(|(to, own)| *to = own[lane]),
                None => states
                    .iter_mut()
                    .zip(rows)
                    .for_each(|(to, &row)| *to = lanes[row as usize * lane_count + lane]),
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
            Runner {
                space: self.space,
                around,
                share,
                width: BLOCK,
                packed: false,
                active: Picks::default(),
            }
            .run(&kernel.setup, 0);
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
        Runner { space: self.space, around, share, width, packed, active }
            .run(&kernel.steps, kernel.laps);
        if packed {
            kernel
                .writes
                .iter()
                .for_each(|&column| self.repack(around, column, count, Direction::Out));
        }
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
        let Workspace { strips, ahead, rows, first_row, .. } = &mut *self.space;
        let places = match *first_row {
            Some(first) => Places::Run(first - start..first - start + self.width),
            None => Places::Rows(&rows[..self.width], start),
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
