//! Moves numbers between columns and strips, for agents that cannot be worked on where they are.

use std::cell::Cell;

use multiversion::multiversion;

use crate::typed::StateIndex;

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

/// Copies one track from rows of `count` tracks each.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn copy_track(to: &mut [StateIndex], rows: &[StateIndex], count: usize, track: usize) {
    #[inline(always)]
    fn strided(to: &mut [StateIndex], rows: &[StateIndex], count: usize, track: usize) {
        let Some((last, most)) = to.split_last_mut() else { return };
        *last = rows[most.len() * count + track];
        most.iter_mut().zip(rows[track..].chunks_exact(count)).for_each(|(to, row)| *to = row[0]);
    }
    // With a stride that it knows, the compiler moves many at a time.
    match count {
        2 => strided(to, rows, 2, track),
        3 => strided(to, rows, 3, track),
        4 => strided(to, rows, 4, track),
        5 => strided(to, rows, 5, track),
        6 => strided(to, rows, 6, track),
        _ => strided(to, rows, count, track),
    }
}
