//! Moves numbers between columns and strips.

use std::ops::Range;

use multiversion::multiversion;

use super::ahead::Ahead;
use crate::kernel::{BLOCK, Block, WINDOW};

#[derive(Clone, Copy)]
pub(super) enum Direction {
    /// To the strips that a kernel is about to work on.
    In,
    Out,
}

impl Direction {
    #[inline(always)]
    fn copy<T: Copy>(self, near: &mut T, far: &mut T) {
        match self {
            Self::In => *near = *far,
            Self::Out => *far = *near,
        }
    }
}

/// Where a window's agents are in a share of a column.
pub(super) enum Places<'a> {
    Run(Range<usize>),
    /// With the share's first row.
    Rows(&'a [u32], usize),
}

impl Places<'_> {
    pub fn copy<T: Copy>(
        self,
        strip: &mut [Block<T>],
        column: &mut [T],
        way: Direction,
        ahead: &mut Ahead,
    ) {
        match self {
            Self::Run(run) => {
                if matches!(way, Direction::In) {
                    ahead.follow(&column[run.clone()]);
                }
                copy_run(strip, &mut column[run], way);
            }
            Self::Rows(rows, start) => {
                for (block, rows) in strip.iter_mut().zip(rows.chunks(BLOCK)) {
                    for (near, &row) in block.0.iter_mut().zip(rows) {
                        way.copy(near, &mut column[row as usize - start]);
                    }
                }
            }
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn copy_run<T: Copy>(strip: &mut [Block<T>], run: &mut [T], way: Direction) {
    let (whole, rest) = run.as_chunks_mut::<BLOCK>();
    if let Some(last) = strip.get_mut(whole.len()) {
        last.0.iter_mut().zip(rest).for_each(|(near, far)| way.copy(near, far));
    }
    for (near, far) in strip.iter_mut().zip(whole) {
        way.copy(&mut near.0, far);
    }
}

/// `banks` are the blocks of one strip for the whole window, and for the agents at `positions`.
pub(super) fn copy_packed<T: Copy>(
    all: &mut [Block<T>],
    banks: [Range<usize>; 2],
    positions: &[u16],
    way: Direction,
) {
    let [whole, packed] = all.get_disjoint_mut(banks).expect("the banks lie apart");
    for (block, positions) in packed.iter_mut().zip(positions.chunks(BLOCK)) {
        for (near, &position) in block.0.iter_mut().zip(positions) {
            let position = usize::from(position) % WINDOW;
            way.copy(near, &mut whole[position / BLOCK].0[position % BLOCK]);
        }
    }
}
