//! Moves numbers between columns and strips, for agents that cannot be worked on where they are.

use std::cell::Cell;

#[derive(Clone, Copy)]
pub(super) enum Direction {
    /// To the strips that a kernel is about to work on.
    In,
    Out,
}

/// Copies between the start of `near`, and the `places` in `far`.
#[inline(always)]
pub(super) fn copy<T: Copy>(
    near: &[Cell<T>],
    far: &[Cell<T>],
    places: impl Iterator<Item = usize>,
    way: Direction,
) {
    let pairs = near.iter().zip(places);
    match way {
        Direction::In => pairs.for_each(|(near, place)| near.set(far[place].get())),
        Direction::Out => pairs.for_each(|(near, place)| far[place].set(near.get())),
    }
}
