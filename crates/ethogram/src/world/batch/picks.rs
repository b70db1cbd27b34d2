//! Some of the agents of a window.

use std::array;

use multiversion::multiversion;

use crate::kernel::{BLOCK, BLOCKS, Block, Number, WINDOW};
use crate::typed::StateIndex;

/// A bit for each position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Picks(pub [u32; BLOCKS]);

impl Picks {
    pub fn first(count: usize) -> Self {
        let bits = |block: usize| (1_u64 << count.saturating_sub(block * BLOCK).min(BLOCK)) - 1;
        Self(array::from_fn(|block| bits(block) as u32))
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.0.iter().map(|bits| bits.count_ones() as usize).sum()
    }

    /// One past the last position.
    pub fn end(&self) -> usize {
        let last = self.0.iter().rposition(|&bits| bits != 0);
        last.map_or(0, |block| (block + 1) * BLOCK - self.0[block].leading_zeros() as usize)
    }

    #[inline]
    pub fn lowest(&self) -> Option<usize> {
        let block = self.0.iter().position(|&bits| bits != 0)?;
        Some(block * BLOCK + self.0[block].trailing_zeros() as usize)
    }

    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self(array::from_fn(|block| self.0[block] & other.0[block]))
    }

    #[inline]
    pub fn without(self, other: Self) -> Self {
        Self(array::from_fn(|block| self.0[block] & !other.0[block]))
    }

    #[inline]
    pub fn remove(&mut self, position: usize) {
        self.0[position / BLOCK] &= !(1 << (position % BLOCK));
    }

    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        for (pair, blocks) in self.0.as_chunks::<2>().0.iter().enumerate() {
            let mut bits = u64::from(blocks[0]) | u64::from(blocks[1]) << BLOCK;
            while bits != 0 {
                visit(pair * 2 * BLOCK + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
    }
}

/// The positions at which a lane holds a state.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn holding(lane: &[StateIndex; WINDOW], blocks: usize, state: StateIndex) -> Picks {
    let mut picks = Picks::default();
    for (bits, block) in picks.0[..blocks].iter_mut().zip(lane.as_chunks::<BLOCK>().0) {
        *bits = pack(|agent| block[agent] == state);
    }
    picks
}

/// The positions at which a mask is true.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn in_mask(mask: &[Block<u32>]) -> Picks {
    let mut picks = Picks::default();
    for (bits, block) in picks.0.iter_mut().zip(mask) {
        *bits = pack(|agent| bool::decode(block.0[agent]));
    }
    picks
}

/// A bit for each block in which both masks are true for anyone.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn blocks_in_both(one: &[Block<u32>], other: &[Block<u32>]) -> u32 {
    let mut blocks = 0;
    for (block, (one, other)) in one.iter().zip(other).enumerate() {
        let any = (0..BLOCK).fold(0, |any, agent| any | (one.0[agent] & other.0[agent]));
        blocks |= (any >> 31) << block;
    }
    blocks
}

/// A bit for each agent of a block for whom both masks are true.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn agents_in_both(one: &Block<u32>, other: &Block<u32>) -> u32 {
    pack(|agent| bool::decode(one.0[agent] & other.0[agent]))
}

#[multiversion(targets("x86_64+avx2"))]
pub(super) fn to_mask(picks: &Picks, mask: &mut [Block<u32>]) {
    for (bits, block) in picks.0.iter().zip(mask) {
        *block = Block(array::from_fn(|agent| (bits & 1 << agent != 0).encode()));
    }
}

#[inline(always)]
fn pack(flag: impl Fn(usize) -> bool) -> u32 {
    (0..BLOCK).fold(0, |bits, agent| bits | u32::from(flag(agent)) << agent)
}
