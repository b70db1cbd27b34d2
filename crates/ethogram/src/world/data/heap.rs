//! The collections that scripts and the host have made.
//!
//! A collection is a value, but to copy one only copies its handle. The words are copied when one of the
//! holders changes them, and that holder then owns its copy, and changes it in place until it is read
//! as a whole again. Nothing counts the holders: a sweep frees what none of them reaches.

use std::sync::Arc;

use crate::storage::{Arena, Cold, Empty, Run, clone_in_place};
use crate::value::{Constant, Contents, Handle, Sort, SymbolMap, Word};

#[derive(Debug, Default)]
pub(crate) struct Heap {
    headers: Vec<Header>,
    vacant: Vec<u32>,
    words: Arena<Word>,
    indices: Arena<u32>,
    /// The size of the collections that have not been freed.
    pub bytes: usize,
    /// The constant collections of units that have gone.
    pub orphans: Cold<SymbolMap<Arc<Constant>>>,
}

clone_in_place!(Heap { plain: bytes; owning: headers, vacant, words, indices, orphans; });

impl Empty for Heap {
    const EMPTY: &'static Self = &Self {
        headers: Vec::new(),
        vacant: Vec::new(),
        words: Arena::EMPTY,
        indices: Arena::EMPTY,
        bytes: 0,
        orphans: Cold::UNUSED,
    };
}

#[derive(Clone, Copy, Debug, Default)]
struct Header {
    words: Run,
    index: Run,
    fits: u64,
    weight: u32,
    tenure: Tenure,
    is_marked: bool,
}

/// Who may hold a collection.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Tenure {
    #[default]
    Vacant,
    /// Anyone, and so it never changes again.
    Shared,
    /// One variable, local or enclosing collection.
    Owned,
    /// Its owner, and a loop that walks it or a function that it was passed to.
    Lent,
    /// That borrower alone, since the owner has made itself a copy.
    Left,
}

impl Header {
    fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.words.capacity() * size_of::<Word>()
            + self.index.capacity() * size_of::<u32>()
    }
}

impl Heap {
    /// How many collections there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.headers.len() - self.vacant.len()
    }

    #[inline(always)]
    pub fn contents(&self, place: usize) -> Contents<'_> {
        let Header { words, index, fits, weight, .. } = self.headers[place];
        let index = if index.len() == 0 { &[] } else { self.indices.get(index) };
        Contents { words: self.words.get(words), index, weight: weight as usize, fits }
    }

    #[inline(always)]
    fn header(&mut self, word: Word) -> Option<&mut Header> {
        // A register that is no longer in use may hold any handle.
        self.headers.get_mut(word.handle().place()?)
    }

    fn add(&mut self, sort: Sort, header: Header) -> Word {
        self.bytes += header.bytes();
        let place = self.vacant.pop().map_or(self.headers.len(), |place| place as usize);
        self.headers.resize(self.headers.len().max(place + 1), header);
        self.headers[place] = header;
        Word::Collection(Handle::in_heap(sort, place))
    }

    /// A new collection, which the caller owns. The keys of a map are all different.
    pub fn store(&mut self, sort: Sort, words: &[Word], weight: usize) -> Word {
        let (words, weight) = (self.words.store(words), weight.try_into().unwrap_or(u32::MAX));
        let stored =
            self.add(sort, Header { words, weight, tenure: Tenure::Owned, ..Header::default() });
        self.edit(stored, |_| ());
        stored
    }

    #[inline(always)]
    pub fn is_owned(&self, place: usize) -> bool {
        self.headers[place].tenure == Tenure::Owned
    }

    /// The item at an index of a list, or the value at a key of a map, if that collection is owned.
    #[inline(always)]
    pub fn entry(&mut self, collection: Handle, key: &Word) -> Option<&mut Word> {
        let place = collection.place()?;
        if !self.is_owned(place) {
            return None;
        }
        let contents = self.contents(place);
        let at = match collection.sort() {
            Sort::List => usize::try_from(key.int()).ok()?,
            _ => contents.find(*key)? + 1,
        };
        self.words.get_mut(self.headers[place].words).get_mut(at)
    }

    /// A copy that the caller owns, for a holder that drops the original.
    pub fn copy(&mut self, sort: Sort, place: usize) -> Word {
        let original = self.headers[place];
        if original.tenure == Tenure::Lent {
            self.headers[place].tenure = Tenure::Left;
        }
        for &word in self.words.get(original.words) {
            word.handle()
                .place()
                .into_iter()
                .for_each(|inner| self.headers[inner].tenure = Tenure::Shared);
        }
        let (words, index) = (self.words.copy(original.words), self.indices.copy(original.index));
        self.add(sort, Header { words, index, tenure: Tenure::Owned, ..original })
    }

    /// Notes that a word is about to have another holder.
    #[inline]
    pub fn share(&mut self, word: Word) {
        self.header(word).into_iter().for_each(|header| header.tenure = Tenure::Shared);
    }

    /// The same for a loop or a call, which is to [`give_back`](Self::give_back) what it has had.
    #[inline]
    pub fn lend(&mut self, word: Word) {
        if let Some(Header { tenure, .. }) = self.header(word) {
            *tenure = if *tenure == Tenure::Owned { Tenure::Lent } else { Tenure::Shared };
        }
    }

    /// A borrower that ends without this only costs the owner a copy.
    #[inline]
    pub fn give_back(&mut self, word: Word) {
        match self.header(word) {
            Some(Header { tenure: tenure @ Tenure::Lent, .. }) => *tenure = Tenure::Owned,
            Some(Header { tenure: Tenure::Left, .. }) => self.free(word),
            _ => {}
        }
    }

    /// Nothing else may hold it.
    pub fn free(&mut self, word: Word) {
        word.handle().place().into_iter().for_each(|place| self.free_place(place));
    }

    fn free_place(&mut self, place: usize) {
        let header = std::mem::take(&mut self.headers[place]);
        self.bytes -= header.bytes();
        self.words.free(header.words);
        self.indices.free(header.index);
        self.vacant.push(place as u32);
    }

    pub fn note_fit(&mut self, word: Word, fingerprint: u64) {
        self.header(word).into_iter().for_each(|header| header.fits = fingerprint);
    }

    /// Replaces a word of an owned collection that is no key. `growth` is what that adds to its weight.
    #[inline(always)]
    pub fn replace(&mut self, owned: Word, at: usize, word: Word, growth: isize) {
        let header = &mut self.headers[owned.handle().place().expect("it is owned")];
        header.weight = header.weight.saturating_add_signed(growth as i32);
        self.words.get_mut(header.words)[at] = word;
    }

    /// Adds an entry, which has this weight, to an owned collection. A map only gains them at its end.
    pub fn insert(&mut self, owned: Word, at: usize, entry: &[Word], weight: usize) {
        self.edit(owned, |(header, words)| {
            entry.iter().for_each(|&word| words.push(&mut header.words, word));
            words.get_mut(header.words)[at..].rotate_right(entry.len());
            header.weight = header.weight.saturating_add(weight as u32);
        });
    }

    /// Takes some words, which have this weight, out of an owned collection.
    pub fn remove(&mut self, owned: Word, range: std::ops::Range<usize>, weight: usize) {
        self.edit(owned, |(header, words)| {
            words.get_mut(header.words).copy_within(range.end.., range.start);
            header.words.truncate(header.words.len() - range.len());
            header.index.truncate(0);
            header.weight -= weight as u32;
        });
    }

    /// Keeps `bytes` right, and the index of a map that has gained one entry or has lost its index.
    fn edit(&mut self, owned: Word, edit: impl FnOnce((&mut Header, &mut Arena<Word>))) {
        let handle = owned.handle();
        let header = &mut self.headers[handle.place().expect("it is owned")];
        self.bytes -= header.bytes();
        edit((header, &mut self.words));
        let entries = header.words.len() / 2;
        if let (Sort::Map, size @ 1..) = (handle.sort(), Contents::index_size(entries)) {
            let mut first = entries - 1;
            if header.index.len() != size {
                header.index.truncate(0);
                (0..size).for_each(|_| self.indices.push(&mut header.index, 0));
                first = 0;
            }
            Contents::add_to_index(
                self.words.get(header.words),
                first,
                self.indices.get_mut(header.index),
            );
        }
        self.bytes += header.bytes();
    }

    /// Spares a collection in the next sweep. If it was not spared already, gives its size and words.
    pub fn mark(&mut self, word: Word) -> Option<(usize, &[Word])> {
        let header = self.header(word).filter(|it| !it.is_marked && it.tenure != Tenure::Vacant)?;
        header.is_marked = true;
        let header = *header;
        Some((header.bytes(), self.words.get(header.words)))
    }

    pub fn sweep(&mut self) {
        for place in (0..self.headers.len()).rev() {
            let header = &mut self.headers[place];
            if !std::mem::take(&mut header.is_marked) && header.tenure != Tenure::Vacant {
                self.free_place(place);
            }
        }
    }
}
