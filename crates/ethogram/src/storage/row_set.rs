//! A set of rows that is walked in order, at a cost that follows its members, not the table.

use std::ops::Range;

use super::{Cold, Empty, clone_in_place, push_sparingly, set_bits};

#[derive(Debug, Default)]
pub(crate) struct RowSet(Cold<Bits>);

#[derive(Debug, Default)]
struct Bits {
    /// One for each row.
    words: Vec<u64>,
    /// One for each word that is not zero.
    summary: Vec<u64>,
}

clone_in_place!(RowSet { owning: 0; });
clone_in_place!(Bits { owning: words, summary; });

impl Empty for Bits {
    const EMPTY: &'static Self = &Self { words: Vec::new(), summary: Vec::new() };
}

impl Bits {
    #[cold]
    fn grow(&mut self, words: usize) {
        while self.words.len() < words {
            if self.words.len().is_multiple_of(64) {
                push_sparingly(&mut self.summary, 0);
            }
            push_sparingly(&mut self.words, 0);
        }
    }
}

#[inline]
fn bit(index: usize) -> u64 {
    1 << (index % 64)
}

impl RowSet {
    #[inline]
    pub fn contains(&self, row: usize) -> bool {
        self.0.words.get(row / 64).is_some_and(|word| word & bit(row) != 0)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.summary.iter().all(|&bits| bits == 0)
    }

    #[inline(always)]
    pub fn insert(&mut self, row: usize) {
        let (bits, index) = (&mut *self.0, row / 64);
        if index >= bits.words.len() {
            bits.grow(index + 1);
        }
        bits.words[index] |= bit(row);
        bits.summary[index / 64] |= bit(index);
    }

    /// Empties it, in order.
    #[inline]
    pub fn drain(&mut self, mut take: impl FnMut(usize)) {
        let Some(Bits { words, summary }) = self.0.in_use() else { return };
        for (first, in_use) in (0..).step_by(64).zip(summary) {
            for index in set_bits(std::mem::take(in_use)).map(|at| first + at) {
                set_bits(std::mem::take(&mut words[index])).for_each(|at| take(index * 64 + at));
            }
        }
    }

    #[inline]
    pub fn remove(&mut self, row: usize) {
        if let Some(Bits { words, summary }) = self.0.in_use()
            && let Some(word) = words.get_mut(row / 64)
        {
            *word &= !bit(row);
            if *word == 0 {
                summary[row / 64 / 64] &= !bit(row / 64);
            }
        }
    }

    #[inline(always)]
    pub fn set(&mut self, row: usize, member: bool) {
        if member != self.contains(row) {
            if member { self.insert(row) } else { self.remove(row) }
        }
    }

    /// A bit for `row` and each one after it, as far as its word goes.
    #[inline]
    pub fn word_from(&self, row: usize) -> u64 {
        self.0.words.get(row / 64).map_or(0, |word| word >> (row % 64))
    }

    /// A bit for the word of `row` and each one after it that has members, as far as one summary goes.
    #[inline]
    pub fn words_from(&self, row: usize) -> u64 {
        self.0.summary.get(row / 64 / 64).map_or(0, |summary| summary >> (row / 64 % 64))
    }

    /// The first member at or after `row`.
    #[inline]
    pub fn first_from(&self, row: usize) -> Option<usize> {
        Self::first_in_any([self], row..usize::MAX)
    }

    /// The first member of any of the sets from the start of `rows` on. Past their end it may give up.
    #[inline(always)]
    pub fn first_in_any<const N: usize>(sets: [&Self; N], rows: Range<usize>) -> Option<usize> {
        let word_from = |row| sets.iter().fold(0, |word, set| word | set.word_from(row));
        let rest = word_from(rows.start);
        if rest != 0 {
            return Some(rows.start + rest.trailing_zeros() as usize);
        }
        let mut word = rows.start / 64 + 1;
        let summaries = sets.iter().fold(0, |most, set| most.max(set.0.summary.len()));
        while word / 64 < summaries && word * 64 < rows.end {
            let summary =
                sets.iter().fold(0, |bits, set| bits | set.0.summary.get(word / 64).unwrap_or(&0));
            match summary >> (word % 64) {
                0 => word = (word / 64 + 1) * 64,
                rest => {
                    let first = (word + rest.trailing_zeros() as usize) * 64;
                    return Some(first + word_from(first).trailing_zeros() as usize);
                }
            }
        }
        None
    }

    pub fn retain_rows(&mut self, keep: &[bool]) {
        for (new, old) in (0..keep.len()).filter(|&row| keep[row]).enumerate() {
            if self.contains(old) {
                self.remove(old);
                self.insert(new);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn members(sets: [&RowSet; 2]) -> Vec<usize> {
        let first_from = |row| RowSet::first_in_any(sets, row..usize::MAX);
        std::iter::successors(first_from(0), |row| first_from(row + 1)).collect()
    }

    #[test]
    fn members_come_in_order_across_words_and_summaries() {
        let (mut set, mut other) = (RowSet::default(), RowSet::default());
        [70_000, 63, 0, 4096, 64].into_iter().for_each(|row| set.insert(row));
        [4095, 64, 300_000].into_iter().for_each(|row| other.insert(row));
        set.remove(4096);
        assert_eq!(members([&set, &other]), [0, 63, 64, 4095, 70_000, 300_000]);
    }
}
