//! Runs the kernels for one window of rows.
//!
//! Neighbours are worked on in their columns. Scattered rows are copied into strips once,
//! and back at the end. A state's kernel then runs in one of two ways, whichever is cheaper: over the
//! whole window with a mask, or if few are in the state, over just those, packed together.

use multiversion::multiversion;

use super::copying::{Direction, copy, copy_track};
use super::picks::{self, Picks};
use super::steps::Runner;
use super::workspace::{Column, Workspace};
use super::{FEWEST, Share, Surroundings};
use crate::kernel::{BLOCK, Kernel, Number, Resume, Strip, Strips, WINDOW};
use crate::typed::ROOT;
use crate::world::data::Handover;

pub(super) struct Window<'a, 's> {
    pub space: &'a mut Workspace,
    /// Those of the whole window.
    pub strips: Strips<'a>,
    pub around: Surroundings<'a>,
    pub share: &'a mut Share<'s>,
    pub handovers: &'a mut Vec<Handover>,
    pub width: usize,
}

impl<'a, 's> Window<'a, 's> {
    pub fn run_neighbours(&mut self, first: usize, width: usize, picks: Picks) {
        (self.space.first_row, self.width) = (Some(first), width);
        self.strips.in_place = Some(first - self.share.rows.start);
        run(self, picks);
    }

    /// Empties `rows`.
    pub fn run_scattered(&mut self, rows: &mut Vec<u32>) {
        if !rows.is_empty() {
            self.space.rows[..rows.len()].copy_from_slice(rows);
            (self.space.first_row, self.width, self.strips.in_place) = (None, rows.len(), None);
            run(self, Picks::first(rows.len()));
            rows.clear();
        }
    }

    #[inline(always)]
    fn run(&mut self, picks: Picks) {
        if self.width < FEWEST {
            let resume = Resume::Update(0);
            return picks.for_each(|at| {
                self.handovers.push(Handover { row: self.space.row(at) as u32, resume })
            });
        }
        (self.strips.base, self.strips.blocks) = (self.space.bases[0], self.width.div_ceil(BLOCK));
        self.space.staying = picks;
        self.space.ahead.begin_window();
        self.find_kernels();
        for at in 0..self.space.kernels.len() {
            let (kernel, members) = self.space.kernels[at];
            let members = self.space.members[members as usize].and(self.space.staying);
            if !members.is_empty() {
                self.run_kernel(kernel as usize, members);
            }
        }
        while let Some(column) = self.space.loaded.pop() {
            let was =
                std::mem::replace(&mut self.space.columns[column as usize], Column::Untouched);
            if was == Column::Written {
                self.transfer::<u32>(column, Direction::Out);
                self.transfer::<i64>(column, Direction::Out);
            }
        }

        let (space, share) = (&*self.space, &mut *self.share);
        if self.around.definition.program().rate > 1 {
            let (start, now) = (share.rows.start, self.around.clock.now);
            space.staying.for_each(|at| share.pace[space.row(at) - start].last_poll = now);
        }
        let handover = |at| Handover { row: space.row(at) as u32, resume: space.resumes[at] };
        picks.without(space.staying).for_each(|at| self.handovers.push(handover(at)));
    }

    #[inline(always)]
    fn find_kernels(&mut self) {
        let (program, space) = (self.around.definition.program(), &mut *self.space);
        let (tracks, rows) = (self.around.rows.frames.tracks.cells(), &space.rows[..self.width]);
        let (track_count, whole) =
            (program.layout.frame.tracks as usize, self.strips.blocks * BLOCK);
        space.kernels.clear();
        space.members.clear();
        let mut add = |state, members| {
            let kernels = program.state(state).kernels.iter();
            space.kernels.extend(kernels.map(|&kernel| (kernel, space.members.len() as u32)));
            space.members.push(members);
        };
        add(ROOT, space.staying);
        let run = space.first_row.map(|first| &tracks[first * track_count..]);
        if let Some(run) = run {
            space.ahead.follow(&run[..rows.len() * track_count]);
        }
        for track in 0..track_count {
            let states = match run {
                Some(run) if track_count == 1 && run.len() >= whole => &run[..whole],
                Some(run) => {
                    copy_track(&mut space.track[..rows.len()], run, track_count, track);
                    &space.track[..whole]
                }
                None => {
                    let states = rows.iter().map(|&row| tracks[row as usize * track_count + track]);
                    space.track.iter_mut().zip(states).for_each(|(to, state)| *to = state);
                    &space.track[..whole]
                }
            };
            let mut rest = space.staying;
            while let Some(state) = rest.lowest().map(|position| states[position]) {
                let members = picks::holding(states.as_chunks().0, state).and(rest);
                rest = rest.without(members);
                if state != ROOT {
                    add(state, members);
                }
            }
        }
        space.kernels.sort_unstable();
    }

    #[inline(always)]
    fn run_kernel(&mut self, index: usize, members: Picks) {
        let kernel = &self.around.batch().kernels[index];
        for &column in &kernel.reads {
            if self.space.columns[column as usize] == Column::Untouched {
                self.space.columns[column as usize] = Column::Read;
                self.space.loaded.push(column);
                self.transfer::<u32>(column, Direction::In);
                self.transfer::<i64>(column, Direction::In);
            }
        }
        kernel.writes.iter().for_each(|&it| self.space.columns[it as usize] = Column::Written);
        if !std::mem::replace(&mut self.space.set_up[index], true) {
            let strips = Strips { blocks: 1, ..self.strips };
            self.runner(strips, BLOCK, Picks::default()).run(&kernel.setup, 0);
        }

        let count = members.count();
        if !is_worth_packing(kernel, count, self.strips.blocks) {
            picks::to_mask(&members, self.strips.of::<bool>(Strip::ACTIVE));
            return self.runner(self.strips, self.width, members).run(&kernel.steps, kernel.laps);
        }
        let (base, blocks) = (self.space.bases[1], count.div_ceil(BLOCK));
        let (packed, mut next) = (Strips { base, blocks, in_place: None, ..self.strips }, 0);
        members.for_each(|position| {
            self.space.packed[next % WINDOW] = position as u16;
            next += 1;
        });
        picks::to_mask(&Picks::first(count), packed.of::<bool>(Strip::ACTIVE));
        self.repack(&packed, count, &kernel.reads, Direction::In);
        Runner { packed: true, ..self.runner(packed, count, Picks::first(count)) }
            .run(&kernel.steps, kernel.laps);
        self.repack(&packed, count, &kernel.writes, Direction::Out);
    }

    fn runner<'r>(&'r mut self, strips: Strips<'a>, width: usize, active: Picks) -> Runner<'r, 's> {
        let Self { space, around, share, .. } = self;
        Runner { space, strips, around: *around, share, width, packed: false, active }
    }

    /// Gets a column ready for kernels, or takes their results back, if it has numbers of this width.
    fn transfer<N: Number>(&mut self, column: u32, way: Direction) {
        let (strip, start) = (Strip::of_column(column), self.share.rows.start);
        let Some(column) = N::bank(&self.strips).column(strip) else { return };
        match (self.strips.in_place, way) {
            (Some(first), Direction::In) => self.space.ahead.follow(&column[first..][..self.width]),
            (Some(_), Direction::Out) => {}
            (None, _) => {
                let rows = self.space.rows[..self.width].iter().map(|&row| row as usize - start);
                copy(self.strips.of::<N>(strip).as_flattened(), column, rows, way);
            }
        }
    }

    /// Copies between the columns' strips and those for the packed agents.
    fn repack(&self, packed: &Strips, count: usize, columns: &[u32], way: Direction) {
        let places = || self.space.packed[..count].iter().map(|&position| usize::from(position));
        for strip in columns.iter().map(|&column| Strip::of_column(column)) {
            if self.strips.narrow.column(strip).is_some() {
                let [near, far] = [packed, &self.strips].map(|it| it.of::<u32>(strip));
                copy(near.as_flattened(), far.as_flattened(), places(), way);
            } else {
                let [near, far] = [packed, &self.strips].map(|it| it.of::<i64>(strip));
                copy(near.as_flattened(), far.as_flattened(), places(), way);
            }
        }
    }
}

/// Lets the work on `Picks`, which is inlined here, use these instructions.
#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn run(window: &mut Window<'_, '_>, picks: Picks) {
    window.run(picks);
}

/// Whether to move the agents together costs less than the blocks that it saves. A step takes about
/// as long for a block as it takes to move six numbers.
fn is_worth_packing(kernel: &Kernel, count: usize, blocks: usize) -> bool {
    let moved = count * (kernel.reads.len() + kernel.writes.len() + 2);
    moved < 6 * kernel.steps.len() * (blocks - count.div_ceil(BLOCK))
}
