//! A text or a name, reduced to its hash.
//!
//! A hash means the same in every machine, world and build, so mail crosses between machines that
//! were built apart, and a handle outlives a reload, with no table to translate through.

use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use unicode_normalization::UnicodeNormalization;

/// A name in NFC, as each is put when it comes in from a file or the host. An accent may be stored
/// with its letter or after it, and no reader can tell.
#[inline]
pub(crate) fn composed(name: &str) -> Cow<'_, str> {
    #[cold]
    fn compose(name: &str) -> Cow<'_, str> {
        if unicode_normalization::is_nfc(name) { name.into() } else { name.nfc().collect() }
    }
    if name.is_ascii() { name.into() } else { compose(name) }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Symbol(pub u64);

impl Symbol {
    /// The empty text, and so the zero of its type.
    pub const EMPTY: Self = Self(0);

    pub fn of(text: &str) -> Self {
        if text.is_empty() {
            Self::EMPTY
        } else {
            Self(xxhash_rust::xxh3::xxh3_64(text.as_bytes()))
        }
    }
}

pub(crate) type SymbolMap<T> = HashMap<Symbol, T, BuildHasherDefault<Prehashed>>;

/// Passes on a key that is already a hash.
#[derive(Default)]
pub(crate) struct Prehashed(u64);

impl Hasher for Prehashed {
    fn write(&mut self, _: &[u8]) {
        unreachable!("a symbol hashes as one u64")
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
