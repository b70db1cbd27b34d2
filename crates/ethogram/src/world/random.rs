//! Each agent's own stream of random numbers, and what scripts draw from it.
//!
//! Every draw takes one 64-bit number and turns it into its result with integer arithmetic or exact
//! scaling. The stream and these mappings are part of what stays the same in every release.

use std::ops::Range;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::actor::Actor;
use crate::program::{Address, ChooseArm};
use crate::value::Word;

/// Streams of one generator that start at neighbouring states are alike, so the start is hashed.
pub(crate) fn stream(seed: u64, serial: u64) -> Pcg32 {
    Pcg32::new(xxhash_rust::xxh3::xxh3_64_with_seed(&serial.to_le_bytes(), seed), serial)
}

/// In `0..1`, and exact as an `f32`.
#[inline]
fn fraction(bits: u64) -> f32 {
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

impl Actor<'_> {
    #[inline]
    fn draw(&mut self) -> u64 {
        if let Some(Some(random)) = self.rows.random.get_mut(self.row) {
            return random.next_u64();
        }
        self.first_draw()
    }

    #[cold]
    fn first_draw(&mut self) -> u64 {
        let random = stream(self.common.seed, self.serial());
        self.rows.random.entry(self.row).insert(random).next_u64()
    }

    #[inline]
    pub fn random_between(&mut self, low: Word, high: Word) -> Word {
        between(self.draw(), low, high)
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        happens(self.draw(), probability)
    }

    /// Picks an arm by the weights in the registers, and returns where to go on.
    pub fn choose(&mut self, index: u32, weights: Range<usize>) -> Address {
        let (choose, roll) = (&self.program.chooses[index as usize], self.draw());
        let weights = &self.common.visit.registers[weights];
        let counters = match choose.counters {
            Some(first) => &mut self.rows.counters[self.row][first as usize..][..weights.len()],
            None => &mut [],
        };
        let arms = Arms { arms: &choose.arms, weights, counters };
        let picked = (arms.most_overdue())
            .or_else(|| arms.weighted(roll, |arm| !arms.is_at_streak(arm)))
            .or_else(|| arms.weighted(roll, |_| choose.otherwise.is_none()));

        for (arm, (counter, &weight)) in counters.iter_mut().zip(weights).enumerate() {
            *counter = match weight {
                _ if picked == Some(arm) => (*counter).max(0).saturating_add(1),
                Word::Bool(false) => (*counter).min(0),
                _ => (*counter).min(0).saturating_sub(1),
            };
        }
        picked.map_or(choose.otherwise.unwrap_or(choose.end), |arm| choose.arms[arm].body)
    }
}

/// The arms of a `choose`, as they stand.
struct Arms<'a> {
    arms: &'a [ChooseArm],
    weights: &'a [Word],
    counters: &'a [i32],
}

impl Arms<'_> {
    /// Those whose guard holds.
    fn open(&self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        (0..self.arms.len()).filter(|&arm| self.weights[arm] != Word::Bool(false))
    }

    fn is_at_streak(&self, arm: usize) -> bool {
        let picks = || i64::from(self.counters[arm]).max(0);
        self.arms[arm].streak.is_some_and(|most| picks() >= i64::from(most))
    }

    fn most_overdue(&self) -> Option<usize> {
        let overdue = |arm: usize| {
            let drought = i64::from(self.arms[arm].drought?);
            let by = (-i64::from(self.counters[arm])).max(0) - drought;
            (by >= 0).then_some((by, arm))
        };
        self.open().rev().filter_map(overdue).max_by_key(|&(by, _)| by).map(|(_, arm)| arm)
    }

    fn weighted(&self, roll: u64, may_win: impl Fn(usize) -> bool + Clone) -> Option<usize> {
        let weight = |arm: usize| self.weights[arm].number();
        let mut arms = self.open().filter(move |&arm| weight(arm) > 0.0 && may_win(arm));
        let mut rest = arms.clone().map(weight).sum::<f64>() * f64::from(fraction(roll));
        let last = arms.next_back()?;
        let hit = |&arm: &usize| {
            rest -= weight(arm);
            rest < 0.0
        };
        Some(arms.find(hit).unwrap_or(last))
    }
}
