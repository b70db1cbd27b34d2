//! Makes a word from the host, or from another library, a value of a declared type.
//!
//! A host such as Lua has one kind of number and one kind of table. So an `int` serves as a `float`, a
//! map with texts for keys as a record and the reverse, and any empty collection as any other.

use std::fmt;

use super::texts::Texts;
use crate::diagnostic::closest;
use crate::error::{Error, ErrorKind};
use crate::limits;
use crate::name::Key;
use crate::program::{Definition, Unit};
use crate::typed;
use crate::value::{Holder, Sort, Symbol, Type, Value, Word};

/// Why a word does not fit, and where inside it: `[2].health must be of type float, not text`.
type Misfit = String;

impl Texts {
    /// `what` names the value in the error.
    #[inline]
    pub fn fit(
        &mut self,
        unit: &Unit,
        word: Word,
        ty: Type,
        what: fmt::Arguments<'_>,
    ) -> Result<Word, Error> {
        unit.fit(word, ty).map_or_else(|| self.fit_slowly(unit, word, ty, what), Ok)
    }

    #[cold]
    fn fit_slowly(
        &mut self,
        unit: &Unit,
        word: Word,
        ty: Type,
        what: fmt::Arguments<'_>,
    ) -> Result<Word, Error> {
        let fitted =
            self.convert(unit, word, ty).and_then(|word| match self.contents(word).weight {
                ..=limits::COLLECTION => Ok(word),
                _ => Err(format!(" has more than {} entries", limits::COLLECTION)),
            });
        self.pending.in_use().into_iter().for_each(Vec::clear);
        fitted.map_err(|misfit| Error::new(ErrorKind::WrongType, format_args!("{what}{misfit}")))
    }

    fn convert(&mut self, unit: &Unit, word: Word, ty: Type) -> Result<Word, Misfit> {
        let module = &unit.module;
        let (Word::Collection(handle), Some(sort)) = (word, ty.sort()) else {
            return unit.fit(word, ty).ok_or_else(|| mismatch(unit, word, ty));
        };
        let (contents, fingerprint, start) =
            (self.contents(word), module.fingerprint(ty), self.pending.len());
        let count = contents.words.len();
        if contents.fits == fingerprint {
            return Ok(word);
        } else if count > 0 && handle.sort().width() != sort.width() {
            return Err(mismatch(unit, word, ty));
        }
        if sort == Sort::Record {
            self.add_fields(unit, word, module.record(ty))?;
        }
        for at in (0..count).filter(|_| sort != Sort::Record) {
            let words = self.contents(word).words;
            let (part, key) = (words[at], words[at - at % sort.width()]);
            let fitted = match sort {
                Sort::List => self
                    .convert(unit, part, module.item_type(ty))
                    .map_err(|it| format!("[{at}]{it}")),
                _ if at % 2 == 0 => self
                    .convert(unit, part, module.entry_types(ty).0)
                    .map_err(|it| format!("'s keys{it}")),
                _ => self
                    .convert(unit, part, module.entry_types(ty).1)
                    .map_err(|it| format!("[{}]{it}", self.value(key))),
            }?;
            self.pending.push(fitted);
        }
        let is_same = handle.sort() == sort && self.pending[start..] == *self.contents(word).words;
        let fitted = if is_same { word } else { self.collect(sort, start) };
        self.pending.in_use().into_iter().for_each(|pending| pending.truncate(start));
        self.heap.in_use().into_iter().for_each(|heap| heap.note_fit(fitted, fingerprint));
        Ok(fitted)
    }

    /// Adds each field of a record to the pending words, with its value in `given` or else its default.
    fn add_fields(
        &mut self,
        unit: &Unit,
        given: Word,
        record: &typed::Record,
    ) -> Result<(), Misfit> {
        let names = || record.fields.iter().map(|it| &*it.name);
        let is_unknown = |&key: &Word| names().all(|name| key != Word::Text(Symbol::of(name)));
        if let Some(key) = self.contents(given).words.iter().step_by(2).copied().find(is_unknown) {
            let key = self.value(key).to_string();
            let hint = closest(&key, names())
                .map(|it| format!("; did you mean `{it}`?"))
                .unwrap_or_default();
            return Err(format!(" is a `{}`, which has no field `{key}`{hint}", record.name));
        }
        for field in &record.fields {
            let (name, contents) = (self.intern(field.name.clone()), self.contents(given));
            let value = match (contents.find(name).map(|at| contents.words[at + 1]), field.default)
            {
                (Some(value), _) => self
                    .convert(unit, value, field.ty)
                    .map_err(|it| format!(".{}{it}", field.name))?,
                // The world may not know the constants of this library yet.
                (None, Some(default)) => self.word(Value::of(default, &unit.module)),
                (None, None) => {
                    return Err(format!(
                        " needs a value for `{}: {}`",
                        field.name,
                        unit.type_name(field.ty)
                    ));
                }
            };
            self.pending.extend([name, value]);
        }
        Ok(())
    }

    /// Makes a payload fit an event, and adds the defaults of the fields that it leaves out. Values
    /// past the fields are left for receivers that know them.
    #[inline]
    pub fn fit_payload(
        &mut self,
        unit: &Unit,
        event: &typed::Event,
        payload: &mut Vec<Word>,
    ) -> Result<(), Error> {
        if event.fields.is_empty() { Ok(()) } else { self.fit_fields(unit, event, payload) }
    }

    #[inline(never)]
    fn fit_fields(
        &mut self,
        unit: &Unit,
        event: &typed::Event,
        payload: &mut Vec<Word>,
    ) -> Result<(), Error> {
        let name = &event.name;
        let left_out = event.fields.get(payload.len()..).unwrap_or_default();
        if let Some(missing) = left_out.iter().find(|field| field.default.is_none()) {
            let (field, ty) = (&missing.name, unit.type_name(missing.ty));
            let message = format_args!("event `{name}` needs a value for `{field}: {ty}`");
            return Err(Error::new(ErrorKind::WrongType, message));
        }
        for (word, field) in payload.iter_mut().zip(&event.fields) {
            *word =
                self.fit(unit, *word, field.ty, format_args!("`{}` of `{name}`", field.name))?;
        }
        payload.extend(left_out.iter().filter_map(|field| field.default));
        Ok(())
    }

    /// One pair for [`Definition::check_parameters`].
    pub fn argument(
        &mut self,
        definition: &Definition,
        key: Key<'_>,
        value: Value,
    ) -> Result<[Word; 2], Error> {
        let ((index, variable), word) = (definition.find_variable(key)?, self.word(value));
        let word =
            self.fit(&definition.unit, word, variable.ty, format_args!("`{}`", variable.name))?;
        Ok([Word::Int(index.into()), word])
    }
}

fn mismatch(unit: &Unit, word: Word, ty: Type) -> Misfit {
    let (module, expected) = (&unit.module, unit.type_name(ty));
    match (word, ty) {
        (Word::Text(_), Type::Enum(id)) => {
            let names = Vec::from_iter(
                module.enums[id.0 as usize].variants.iter().map(|&it| module.text(it)),
            );
            format!(" must be a variant of `{expected}`: {}", names.join(", "))
        }
        _ => format!(" must be of type {expected}, not {}", word.ty()),
    }
}
