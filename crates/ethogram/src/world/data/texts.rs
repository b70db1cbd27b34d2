//! The text behind each symbol in a world.
//!
//! Constants stay in the units that hold them. Texts that scripts build or the host passes in are
//! kept here, and swept once they have doubled in number, so that a word can stay `Copy`.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::roots::Roots;
use crate::error::{Error, ErrorKind};
use crate::name::{Key, Name};
use crate::program::{Definition, Unit};
use crate::storage::{Cold, Empty, clone_in_place, push_sparingly};
use crate::value::{FromValue, IntoValues, Symbol, SymbolMap, Value, Word};

#[derive(Debug, Default)]
pub(crate) struct Texts {
    pub units: Vec<Arc<Unit>>,
    pub dynamic: Cold<SymbolMap<Arc<str>>>,
    bytes: usize,
    last_sweep: Cold<Sweep>,
}

clone_in_place!(Texts { plain: bytes; owning: units, dynamic, last_sweep; });

#[derive(Debug, Default)]
struct Sweep {
    /// What it kept, in texts and in bytes, and how many words it had to search.
    kept: (usize, usize),
    searched: usize,
    /// If that was more than the limit, the tables that held much of it.
    hoarders: Vec<u32>,
    /// Whether it was in the present call from the host.
    is_fresh: bool,
}

clone_in_place!(Sweep { plain: kept, searched, is_fresh; owning: hoarders; });

impl Empty for Sweep {
    const EMPTY: &'static Self =
        &Self { kept: (0, 0), searched: 0, hoarders: Vec::new(), is_fresh: false };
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
        }
    }

    fn find(&self, symbol: Symbol) -> Option<&Arc<str>> {
        let constant = self.units.iter().find_map(|unit| unit.module.texts.get(&symbol));
        constant.or_else(|| self.dynamic.get(&symbol))
    }

    pub fn get(&self, symbol: Symbol) -> &str {
        self.find(symbol).map_or("", |text| text)
    }

    /// Gives `Nothing`, which fits no type, if another text has the same 64-bit hash.
    pub fn intern(&mut self, text: impl AsRef<str> + Into<Arc<str>>) -> Word {
        let symbol = Symbol::of(text.as_ref());
        match self.find(symbol) {
            Some(known) if **known != *text.as_ref() => return Word::Nothing,
            None if symbol != Symbol::EMPTY => {
                self.bytes += text.as_ref().len();
                self.dynamic.insert(symbol, text.into());
            }
            _ => {}
        }
        Word::Text(symbol)
    }

    #[inline]
    pub fn word(&mut self, value: Value) -> Word {
        value.into_word().unwrap_or_else(|text| self.intern(text))
    }

    #[inline]
    pub fn value(&self, word: Word) -> Value {
        Value::of(word, |symbol| self.find(symbol))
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
            words.extend(definition.argument(Key::of(&name), self.word(value))?);
        }
        definition.check_parameters(&words[start..])
    }

    /// `what` names the word in the error.
    #[inline]
    pub fn read<T: FromValue>(&self, word: Word, what: &str) -> Result<T, Error> {
        T::from_value(self.value(word)).ok_or_else(|| {
            let (value, wanted) = (self.value(word), std::any::type_name::<T>());
            let message =
                format_args!("`{what}` is the {} {value}, which is no `{wanted}`", word.ty());
            Error::new(ErrorKind::WrongType, message)
        })
    }

    /// A sweep reads every agent, so it waits until there is as much to gain.
    #[inline]
    pub fn needs_sweep(&self, agents: usize) -> bool {
        let ((texts, bytes), cost) = (self.last_sweep.kept, agents.max(self.last_sweep.searched));
        self.dynamic.len() > 2 * texts + cost + 256
            || self.bytes > 2 * bytes + (cost << 4) + (1 << 20)
    }

    /// Whether too much is held, and much of it by the agents of a table.
    #[inline]
    pub fn is_hoarder(&self, table: u32) -> bool {
        self.last_sweep.hoarders.contains(&table)
    }

    pub fn is_freshly_swept(&self) -> bool {
        self.last_sweep.is_fresh
    }

    #[inline]
    pub fn end_call(&mut self) {
        self.last_sweep.in_use().into_iter().for_each(|sweep| sweep.is_fresh = false);
    }

    /// Keeps the texts that the roots name.
    pub fn sweep(&mut self, roots: &Roots, limit: u64, is_small: impl Fn(usize) -> bool) {
        let (mut all, mut held) = (std::mem::take(&mut self.dynamic), BTreeMap::<_, usize>::new());
        for &(word, table) in &roots.words {
            if let Some((symbol, text)) = all.remove_entry(&word.symbol()) {
                *held.entry(table).or_default() += text.len();
                self.dynamic.insert(symbol, text);
            }
        }
        self.bytes = held.values().sum();
        held.retain(|_, &mut bytes| self.bytes as u64 > limit && !is_small(bytes));
        let (kept, hoarders) =
            ((self.dynamic.len(), self.bytes), held.into_keys().flatten().collect());
        *self.last_sweep = Sweep { kept, searched: roots.searched, hoarders, is_fresh: true };
    }
}
