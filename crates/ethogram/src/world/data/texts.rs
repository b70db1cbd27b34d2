//! The texts and collections that the words of a world stand for.
//!
//! Constants stay in the units that hold them. What scripts build or the host passes in is kept here,
//! and swept once it has doubled, so that a word can stay `Copy`.

use std::sync::Arc;

use super::heap::Heap;
use super::sweep::LastSweep;
use crate::error::{Error, ErrorKind};
use crate::limits;
use crate::name::{Key, Name};
use crate::program::{Definition, Unit};
use crate::storage::{Cold, clone_in_place, push_sparingly};
use crate::value::{
    Constant, Contents, FromValue, Handle, Holder, IntoValues, Sort, Symbol, SymbolMap, Value,
    Word, composed,
};

#[derive(Debug, Default)]
pub(crate) struct Texts {
    pub units: Vec<Arc<Unit>>,
    pub dynamic: Cold<SymbolMap<Arc<str>>>,
    pub(super) text_bytes: usize,
    pub heap: Cold<Heap>,
    pub last_sweep: Cold<LastSweep>,
    /// The words of collections that are being made, innermost last. It is empty otherwise.
    pub pending: Cold<Vec<Word>>,
}

clone_in_place!(Texts { plain: text_bytes; owning: units, dynamic, heap, last_sweep, pending; });

/// With the counts of its `Arc`, and its entry in a map that may be half empty.
pub(super) fn size_of_text(text: &str) -> usize {
    text.len() + 64
}

impl Holder for Texts {
    fn find_text(&self, symbol: Symbol) -> Option<&Arc<str>> {
        let constant = self.units.iter().find_map(|unit| unit.module.texts.get(&symbol));
        constant.or_else(|| self.dynamic.get(&symbol))
    }

    #[inline(always)]
    fn contents(&self, word: Word) -> Contents<'_> {
        match (word.handle().place(), word.handle().constant()) {
            (Some(place), _) => self.heap.contents(place),
            (_, Some(hash)) => self.constant(hash).map(|it| it.contents()).unwrap_or_default(),
            _ => Contents::default(),
        }
    }
}

impl Texts {
    pub fn add_unit(&mut self, unit: &Arc<Unit>) {
        if !self.units.iter().any(|known| Arc::ptr_eq(known, unit)) {
            push_sparingly(&mut self.units, unit.clone());
        }
    }

    /// Agents of other libraries may have been sent the constants of one that goes.
    pub fn retain_units(&mut self, keep: impl Fn(&Arc<Unit>) -> bool) {
        for unit in Vec::from_iter(self.units.extract_if(.., |unit| !keep(unit))) {
            unit.module.texts.values().for_each(|text| _ = self.intern(text.clone()));
            unit.module
                .constants
                .iter()
                .for_each(|(&hash, it)| _ = self.heap.orphans.insert(hash, it.clone()));
        }
    }

    #[cold]
    pub(super) fn constant(&self, hash: Symbol) -> Option<&Arc<Constant>> {
        let constant = self.units.iter().find_map(|unit| unit.module.constants.get(&hash));
        constant.or_else(|| self.heap.orphans.get(&hash))
    }

    pub fn get(&self, symbol: Symbol) -> &str {
        self.find_text(symbol).map_or("", |text| text)
    }

    /// Gives `Nothing`, which fits no type, if another text has the same 64-bit hash.
    pub fn intern(&mut self, text: impl AsRef<str> + Into<Arc<str>>) -> Word {
        let symbol = Symbol::of(text.as_ref());
        match self.find_text(symbol) {
            Some(known) if **known != *text.as_ref() => return Word::Nothing,
            None if symbol != Symbol::EMPTY => {
                self.text_bytes += size_of_text(text.as_ref());
                self.dynamic.insert(symbol, text.into());
            }
            _ => {}
        }
        Word::Text(symbol)
    }

    #[inline(always)]
    pub fn word(&mut self, value: Value) -> Word {
        match value.into_word() {
            Ok(word) => word,
            Err(value) => self.word_at_depth(value, 0),
        }
    }

    /// What lies deeper than any type can becomes `Nothing`.
    fn word_at_depth(&mut self, value: Value, depth: usize) -> Word {
        let start = self.pending.len();
        let mut add = |value: Value| {
            let word = self.word_at_depth(value, depth + 1);
            self.pending.push(word);
        };
        let sort = match value {
            _ if depth > limits::NESTING => return Word::Nothing,
            Value::Text(text) => return self.intern(text),
            Value::List(items) => {
                items.iter().cloned().for_each(add);
                Sort::List
            }
            Value::Map(entries) => {
                entries.iter().cloned().flat_map(<[_; 2]>::from).for_each(add);
                Sort::Map
            }
            Value::Record(fields) => {
                for (name, value) in fields.iter() {
                    add(Value::Text(composed(name).into()));
                    add(value.clone());
                }
                Sort::Record
            }
            plain => return plain.into_word().unwrap_or_default(),
        };
        self.collect(sort, start)
    }

    /// Takes the pending words from `start` on. Of a map's equal keys, the last gives the value.
    pub fn collect(&mut self, sort: Sort, start: usize) -> Word {
        if self.pending.len() == start {
            return Word::Collection(Handle::empty(sort));
        }
        let pending = std::mem::take(&mut self.pending);
        let (words, all_at_once) =
            (&pending[start..], if sort == Sort::Map { 2 } else { usize::MAX });
        let (first, entries) = words.split_at(all_at_once.min(words.len()));
        let weight = self.weigh(sort, first);
        let collection = self.heap.store(sort, first, weight);
        for &[key, value] in entries.as_chunks().0 {
            self.put(collection, key, value);
        }
        self.heap.share(collection);
        self.pending = pending;
        self.pending.truncate(start);
        collection
    }

    /// Sets the value at a key of an owned map.
    pub fn put(&mut self, map: Word, key: Word, value: Word) {
        let (contents, weight) = (self.contents(map), self.contents(value).weight);
        match contents.find(key) {
            Some(at) => {
                let growth =
                    weight as isize - self.contents(contents.words[at + 1]).weight as isize;
                self.heap.replace(map, at + 1, value, growth);
            }
            None => {
                let end = contents.words.len();
                self.heap.insert(map, end, &[key, value], 1 + weight);
            }
        }
    }

    /// The collection, or else a copy of it, in a form that its holder may change.
    #[inline(always)]
    pub fn own(&mut self, collection: Word) -> Word {
        match collection.handle().place() {
            Some(place) if self.heap.is_owned(place) => collection,
            _ => self.copy(collection.handle()),
        }
    }

    fn copy(&mut self, handle: Handle) -> Word {
        if let Some(place) = handle.place() {
            return self.heap.copy(handle.sort(), place);
        }
        let constant = handle.constant().and_then(|hash| self.constant(hash)).cloned();
        let Contents { words, weight, .. } =
            constant.as_ref().map(|it| it.contents()).unwrap_or_default();
        self.heap.store(handle.sort(), words, weight)
    }

    #[inline(always)]
    pub fn value(&self, word: Word) -> Value {
        Value::of(word, self)
    }

    /// Replaces `words` with the values.
    #[inline]
    pub fn load(&mut self, values: impl IntoValues, words: &mut Vec<Word>) {
        words.clear();
        values.give(&mut |value| words.push(self.word(value)));
    }

    /// Adds the values for a spawn to `words`, in pairs with their variables' indices.
    pub fn load_arguments(
        &mut self,
        definition: &Definition,
        values: impl IntoIterator<Item = (impl Name, Value)>,
        words: &mut Vec<Word>,
    ) -> Result<(), Error> {
        let start = words.len();
        for (name, value) in values {
            words.extend(self.argument(definition, Key::of(&name), value)?);
        }
        definition.check_parameters(&words[start..])
    }

    /// `what` names the word in the error.
    #[inline]
    pub fn read<T: FromValue>(&self, word: Word, what: &str) -> Result<T, Error> {
        Value::read(word, self).ok_or_else(|| {
            let (value, wanted) = (self.value(word), std::any::type_name::<T>());
            let message =
                format_args!("`{what}` is the {} {value}, which is no `{wanted}`", word.ty());
            Error::new(ErrorKind::WrongType, message)
        })
    }
}
