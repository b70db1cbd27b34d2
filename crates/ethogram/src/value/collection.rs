//! Lists, maps and records, as the engine holds them.
//!
//! Each is a row of words: a list's items, a map's keys and values by turns, or a record's field names
//! and values by turns. So one can be shown, saved or sent to another library with no type at hand.

use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3;

use super::{Symbol, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    List,
    Map,
    Record,
}

impl Sort {
    /// How many words an entry takes.
    #[inline(always)]
    pub fn width(self) -> usize {
        if self == Self::List { 1 } else { 2 }
    }
}

/// Finds the words of a collection. From the lowest bit: two for its sort, one that marks a constant,
/// and then the hash of that constant, or its place in a world's heap counted from 1, or 0 if it is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Handle(pub u64);

impl Handle {
    const CONSTANT: u64 = 4;

    pub fn empty(sort: Sort) -> Self {
        Self(sort as u64)
    }

    pub fn in_heap(sort: Sort, place: usize) -> Self {
        Self((place as u64 + 1) << 3 | sort as u64)
    }

    /// Like a [`Symbol`], it means the same in every library and world.
    pub fn of_constant(sort: Sort, words: &[Word]) -> Self {
        let mut hash = Xxh3::new();
        for &word in words {
            hash.update(format!("{word:?}").as_bytes());
        }
        Self(hash.digest() << 3 | Self::CONSTANT | sort as u64)
    }

    #[inline(always)]
    pub fn sort(self) -> Sort {
        match self.0 & 3 {
            0 => Sort::List,
            1 => Sort::Map,
            _ => Sort::Record,
        }
    }

    #[inline(always)]
    pub fn place(self) -> Option<usize> {
        ((self.0 >> 3) as usize).checked_sub(1).filter(|_| self.0 & Self::CONSTANT == 0)
    }

    #[inline(always)]
    pub fn constant(self) -> Option<Symbol> {
        // A map wants the low bits of its keys to differ.
        (self.0 & Self::CONSTANT != 0).then_some(Symbol(self.0.rotate_right(3)))
    }
}

/// What a collection holds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Contents<'a> {
    pub words: &'a [Word],
    /// For a large map, a hash table of the numbers of its entries, counted from 1.
    pub index: &'a [u32],
    /// How many entries it has, with those of the collections inside it.
    pub weight: usize,
    /// The fingerprint of a type that it is known to be of, or 0.
    pub fits: u64,
}

impl Contents<'_> {
    /// Up to this many entries, a map is searched faster than it is hashed.
    const FEW: usize = 16;

    /// Where in `words` a map has a key.
    #[inline(always)]
    pub fn find(self, key: Word) -> Option<usize> {
        match key {
            Word::Int(key) => {
                self.search(key as u64, |it| matches!(*it, Word::Int(it) if it == key))
            }
            Word::Text(key) => self.search(key.0, |it| matches!(*it, Word::Text(it) if it == key)),
            Word::Agent(agent) => {
                self.search(key.bits(), |it| matches!(*it, Word::Agent(it) if it == agent))
            }
            _ => self.search(key.bits(), |it| it.bits() == key.bits()),
        }
    }

    #[inline(always)]
    fn search(self, bits: u64, is_key: impl Fn(&Word) -> bool) -> Option<usize> {
        if self.index.is_empty() {
            return Some(2 * self.words.as_chunks().0.iter().position(|[it, _]| is_key(it))?);
        }
        let entries = probes(bits, self.index.len()).map_while(|at| self.index[at].checked_sub(1));
        entries.map(|entry| 2 * entry as usize).find(|&at| is_key(&self.words[at]))
    }

    /// The size of the index for a map of this many entries.
    pub fn index_size(entries: usize) -> usize {
        if entries > Self::FEW { (2 * entries).next_power_of_two() } else { 0 }
    }

    /// Adds the entries of a map, from the one numbered `first` on, to its index.
    pub fn add_to_index(words: &[Word], first: usize, index: &mut [u32]) {
        for entry in first..words.len() / 2 {
            if let Some(at) =
                probes(words[2 * entry].bits(), index.len()).find(|&at| index[at] == 0)
            {
                index[at] = entry as u32 + 1;
            }
        }
    }
}

/// The places of an index at which a key may be, in order.
fn probes(key: u64, size: usize) -> impl Iterator<Item = usize> {
    let first = xxhash_rust::xxh3::xxh3_64(&key.to_le_bytes()) as usize;
    (0..size).map(move |step| first.wrapping_add(step) & (size - 1))
}

/// A collection that a module spells out.
#[derive(Debug)]
pub(crate) struct Constant {
    words: Box<[Word]>,
    index: Box<[u32]>,
    weight: usize,
    fits: u64,
}

impl Constant {
    pub fn new(sort: Sort, words: Vec<Word>, weight: usize, fits: u64) -> Self {
        let entries = if sort == Sort::Map { words.len() / 2 } else { 0 };
        let mut index = vec![0; Contents::index_size(entries)];
        Contents::add_to_index(&words, 0, &mut index);
        Self { words: words.into(), index: index.into(), weight, fits }
    }

    pub fn contents(&self) -> Contents<'_> {
        Contents { words: &self.words, index: &self.index, weight: self.weight, fits: self.fits }
    }
}

/// A module or a world: what knows the texts and collections that words stand for.
pub(crate) trait Holder {
    fn find_text(&self, symbol: Symbol) -> Option<&Arc<str>>;

    /// Any other word holds nothing.
    fn contents(&self, word: Word) -> Contents<'_>;

    /// The weight of a collection of these words.
    fn weigh(&self, sort: Sort, words: &[Word]) -> usize {
        let inside = words.iter().map(|&word| self.contents(word).weight);
        inside.fold(words.len() / sort.width(), usize::saturating_add)
    }

    /// As `==` has it. The order of a map's keys does not count.
    fn are_equal(&self, left: Word, right: Word) -> bool {
        let Word::Collection(handle) = left else { return left == right };
        let (left, right) = (self.contents(left), self.contents(right));
        let has_entry = |&[key, value]: &[Word; 2]| {
            right.find(key).is_some_and(|at| self.are_equal(value, right.words[at + 1]))
        };
        left.words.len() == right.words.len()
            && match handle.sort() {
                Sort::Map => left.words.as_chunks().0.iter().all(has_entry),
                _ => left.words.iter().zip(right.words).all(|(&a, &b)| self.are_equal(a, b)),
            }
    }
}
