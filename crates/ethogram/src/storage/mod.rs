//! Containers that hold something for each row of a table.
//!
//! Each is a few flat vectors with no pointers between them, so that it can be copied as it lies,
//! and each reuses its space, so that a steady tick allocates nothing. Those that many machines
//! never need take no memory until they are written.

mod alarms;
mod aligned;
mod arena;
mod cold;
mod grid;
mod heaps;
mod in_place;
mod lists;
mod piles;
mod processor;
mod row_set;
mod sparse;

pub(crate) use alarms::Alarms;
pub(crate) use aligned::Aligned;
pub(crate) use arena::{Arena, Run};
pub(crate) use cold::{Cold, Empty};
pub(crate) use grid::{Grid, RareGrid};
pub(crate) use heaps::Heaps;
pub(crate) use in_place::{Footprint, clone_in_place};
pub(crate) use lists::{Lists, Node};
pub(crate) use piles::{Found, Piles};
pub(crate) use processor::{LINE, prefetch, prefetch_item, top_bits};
pub(crate) use row_set::RowSet;
pub(crate) use sparse::Sparse;

/// The places of the bits that are set, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// Drops the rows that `keep` marks false, and keeps the order of the others.
pub(crate) fn retain_rows<T>(column: &mut Vec<T>, keep: &[bool]) {
    let mut keep = keep.iter();
    column.retain(|_| keep.next() == Some(&true));
}

/// Grows by an eighth, where a `Vec` would double. A column is most of what an agent costs, and most
/// lists of an `Instance` never get a second item.
fn sparing_growth(len: usize, more: usize) -> usize {
    more + len / 8
}

#[inline]
pub(crate) fn reserve_sparingly<T>(items: &mut Vec<T>, more: usize) {
    if items.capacity() - items.len() < more {
        items.reserve_exact(sparing_growth(items.len(), more));
    }
}

#[inline]
pub(crate) fn push_sparingly<T>(items: &mut Vec<T>, item: T) {
    reserve_sparingly(items, 1);
    items.push(item);
}
