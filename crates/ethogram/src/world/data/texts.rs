//! The text behind each symbol in a world.
//!
//! Constants stay in the units that hold them. Texts that scripts build or the host passes in are
//! kept here, and swept once they have doubled in number, so that a word can stay `Copy`.

use std::sync::Arc;

use crate::error::{Error, ErrorKind};
use crate::name::{Key, Name};
use crate::program::{Definition, Unit};
use crate::storage::{Cold, clone_in_place, push_sparingly};
use crate::value::{FromValue, IntoValues, Symbol, SymbolMap, Value, Word};

#[derive(Debug, Default)]
pub(crate) struct Texts {
    pub units: Vec<Arc<Unit>>,
    pub dynamic: Cold<SymbolMap<Arc<str>>>,
    /// What the last sweep kept: its texts, and their bytes.
    kept: (usize, usize),
    bytes: usize,
}

clone_in_place!(Texts { plain: kept, bytes; owning: units, dynamic; });

impl Texts {
    pub fn add_unit(&mut self, unit: &Arc<Unit>) {
        if !self.units.iter().any(|known| Arc::ptr_eq(known, unit)) {
            push_sparingly(&mut self.units, unit.clone());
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
    pub fn needs_sweep(&self, agents: usize) -> bool {
        let (texts, bytes) = self.kept;
        self.dynamic.len() > 2 * texts + agents + 256
            || self.bytes > 2 * bytes + (agents << 6) + (1 << 20)
    }

    /// Keeps the texts that `in_use` names.
    pub fn sweep(&mut self, in_use: impl Iterator<Item = Symbol>) {
        let mut all = std::mem::take(&mut self.dynamic);
        self.dynamic.extend(in_use.filter_map(|symbol| all.remove_entry(&symbol)));
        self.bytes = self.dynamic.values().map(|text| text.len()).sum();
        self.kept = (self.dynamic.len(), self.bytes);
    }
}
