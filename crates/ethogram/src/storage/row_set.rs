//! A set of rows that is walked in order, at a cost that follows its members, not the table.

use super::clone_in_place;

#[derive(Debug, Default)]
pub(crate) struct RowSet {
    /// A bit for each row.
    words: Vec<u64>,
    /// A bit for each word that is not zero.
    summary: Vec<u64>,
}

clone_in_place!(RowSet { owning: words, summary; });

#[inline]
fn bit(index: usize) -> u64 {
    1 << (index % 64)
}

impl RowSet {
    #[inline]
    pub fn contains(&self, row: usize) -> bool {
        self.words.get(row / 64).is_some_and(|word| word & bit(row) != 0)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.summary.iter().all(|&bits| bits == 0)
    }

    /// A bit for each of the 32 rows from `first`, which is a multiple of that.
    #[inline]
    pub fn block(&self, first: usize) -> u32 {
        self.words.get(first / 64).map_or(0, |word| (word >> (first % 64)) as u32)
    }

    #[inline]
    pub fn insert(&mut self, row: usize) {
        self.add_word(row / 64, bit(row));
    }

    #[inline]
    fn add_word(&mut self, index: usize, bits: u64) {
        if index >= self.words.len() {
            self.words.resize(index + 1, 0);
            self.summary.resize(index / 64 + 1, 0);
        }
        self.words[index] |= bits;
        self.summary[index / 64] |= bit(index);
    }

    #[inline]
    pub fn remove(&mut self, row: usize) {
        if let Some(word) = self.words.get_mut(row / 64) {
            *word &= !bit(row);
            if *word == 0 {
                self.summary[row / 64 / 64] &= !bit(row / 64);
            }
        }
    }

    #[inline]
    pub fn set(&mut self, row: usize, member: bool) {
        if member { self.insert(row) } else { self.remove(row) }
    }

    pub fn add_all(&mut self, other: &Self) {
        let mut from = 0;
        while let Some(index) = other.first_word(from) {
            self.add_word(index, other.words[index]);
            from = index + 1;
        }
    }

    /// The first member at or after `row`.
    #[inline]
    pub fn first_from(&self, row: usize) -> Option<usize> {
        let rest = self.words.get(row / 64)? >> (row % 64);
        if rest != 0 {
            return Some(row + rest.trailing_zeros() as usize);
        }
        let index = self.first_word(row / 64 + 1)?;
        Some(index * 64 + self.words[index].trailing_zeros() as usize)
    }

    fn first_word(&self, from: usize) -> Option<usize> {
        let rest = self.summary.get(from / 64)? >> (from % 64);
        if rest != 0 {
            return Some(from + rest.trailing_zeros() as usize);
        }
        let later = self.summary.iter().enumerate().skip(from / 64 + 1);
        later
            .filter(|&(_, &bits)| bits != 0)
            .map(|(at, bits)| at * 64 + bits.trailing_zeros() as usize)
            .next()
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

    fn members(set: &RowSet) -> Vec<usize> {
        std::iter::successors(set.first_from(0), |row| set.first_from(row + 1)).collect()
    }

    #[test]
    fn members_come_in_order_across_words_and_summaries() {
        let (mut set, mut other) = (RowSet::default(), RowSet::default());
        [70_000, 63, 0, 4096, 64].into_iter().for_each(|row| set.insert(row));
        [4095, 64, 300_000].into_iter().for_each(|row| other.insert(row));
        set.remove(4096);
        set.add_all(&other);
        assert_eq!(members(&set), [0, 63, 64, 4095, 70_000, 300_000]);
    }
}
