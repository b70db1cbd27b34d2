//! Some of the agents of a window.

use std::array;

use multiversion::multiversion;

use crate::kernel::{BLOCK, BLOCKS, Block, Number, pack};
use crate::storage::set_bits;
use crate::typed::StateIndex;

/// A bit for each position.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Picks(pub [u64; BLOCKS]);

impl Picks {
    pub fn first(count: usize) -> Self {
        let lacking = |block: usize| (BLOCK * (block + 1)).saturating_sub(count) as u32;
        Self(array::from_fn(|block| u64::MAX.checked_shr(lacking(block)).unwrap_or(0)))
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.0.iter().map(|bits| bits.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, bits| any | bits) == 0
    }

    #[inline(always)]
    pub fn lowest(&self) -> Option<usize> {
        let block = self.0.iter().position(|&bits| bits != 0)?;
        Some(block * BLOCK + self.0[block].trailing_zeros() as usize)
    }

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self(array::from_fn(|block| self.0[block] & other.0[block]))
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        Self(array::from_fn(|block| self.0[block] & !other.0[block]))
    }

    #[inline(always)]
    pub fn remove(&mut self, position: usize) {
        self.0[position / BLOCK] &= !(1 << (position % BLOCK));
    }

    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        // To test each block in turn would be a guess for the processor each time.
        let blocks = (0..BLOCKS).fold(0, |blocks, at| blocks | u64::from(self.0[at] != 0) << at);
        for block in set_bits(blocks) {
            for at in set_bits(self.0[block % BLOCKS]) {
                visit(block * BLOCK + at);
            }
        }
    }
}

/// The positions at which a track holds a state.
#[multiversion(targets("x86_64+avx512vbmi2+avx512dq+avx512vl", "x86_64+avx2"))]
pub(super) fn holding(track: &[[StateIndex; BLOCK]], state: StateIndex) -> Picks {
    let mut picks = Picks::default();
    for (bits, block) in picks.0.iter_mut().zip(track) {
        *bits = pack(|agent| block[agent] == state);
    }
    picks
}

/// The positions at which a mask is true.
#[multiversion(targets("x86_64+avx512vbmi2+avx512dq+avx512vl", "x86_64+avx2"))]
pub(super) fn in_mask(mask: &[Block<u32>]) -> Picks {
    let mut picks = Picks::default();
    for (bits, block) in picks.0.iter_mut().zip(mask) {
        *bits = pack(|agent| bool::decode(block[agent].get()));
    }
    picks
}

#[multiversion(targets("x86_64+avx512vbmi2+avx512dq+avx512vl", "x86_64+avx2"))]
pub(super) fn to_mask(picks: &Picks, mask: &[Block<u32>]) {
    for (&bits, block) in picks.0.iter().zip(mask) {
        let halves = [bits as u32, (bits >> 32) as u32];
        for agent in 0..BLOCK {
            block[agent].set((halves[agent / 32] & 1 << (agent % 32) != 0).encode());
        }
    }
}
