//! Each agent's own stream of random numbers, and what scripts draw from it.
//!
//! Every draw takes one 64-bit number and turns it into its result with integer arithmetic or exact
//! scaling. The stream and these mappings are part of what stays the same in every release.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::common::Common;
use super::table::Rows;
use crate::value::Word;

/// Streams of one generator that start at neighbouring states are alike, so the start is hashed.
pub(crate) fn random_stream(seed: u64, serial: u64) -> Pcg32 {
    Pcg32::new(xxhash_rust::xxh3::xxh3_64_with_seed(&serial.to_le_bytes(), seed), serial)
}

/// In `0..1`, and exact as an `f32`.
#[inline]
pub(crate) fn fraction(bits: u64) -> f32 {
    (bits >> 40) as f32 / (1 << 24) as f32
}

/// In `low..low + count`.
#[inline]
fn scale(bits: u64, low: i64, count: u128) -> i64 {
    low.wrapping_add(((u128::from(bits) * count) >> 64) as i64)
}

/// Ends that are the wrong way round are swapped.
#[inline]
pub(crate) fn between(bits: u64, low: Word, high: Word) -> Word {
    match (low, high) {
        (Word::Int(a), Word::Int(b)) => {
            Word::Int(scale(bits, a.min(b), u128::from(a.abs_diff(b)) + 1))
        }
        (Word::Duration(a), Word::Duration(b)) => {
            Word::Duration(scale(bits, a.min(b), a.abs_diff(b).into()))
        }
        (Word::Float(a), Word::Float(b)) => {
            let (low, high) = if b < a { (b, a) } else { (a, b) };
            let (start, width) = (f64::from(low), f64::from(high) - f64::from(low));
            let value = (start + f64::from(fraction(bits)) * width) as f32;
            // Rounding can reach the end that is excluded.
            Word::Float(if value < high { value } else { low })
        }
        _ => low,
    }
}

#[inline]
pub(crate) fn happens(bits: u64, probability: f64) -> bool {
    f64::from(fraction(bits)) < probability
}

impl Rows {
    /// The next number of an agent's stream.
    #[inline]
    pub fn draw(&mut self, row: usize, common: &Common) -> u64 {
        if let Some(Some(random)) = self.random.get_mut(row) {
            return random.next_u64();
        }
        self.first_draw(row, common)
    }

    #[cold]
    fn first_draw(&mut self, row: usize, common: &Common) -> u64 {
        let serial = common.directory.slots[self.slots[row] as usize].serial;
        self.random.entry(row).insert(random_stream(common.seed, serial)).next_u64()
    }
}
