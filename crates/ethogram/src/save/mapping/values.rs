//! Fits saved values to the present types. The fields of a record, like variants, go by name.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::Library;
use super::names::by_name;
use crate::save::model::{self, Shape};
use crate::save::report::AdjustmentKind;
use crate::typed;
use crate::value::{Holder, Sort, Symbol, Type, Value, Word};
use crate::world::Texts;

/// A value as it now is, and what the conversion has cost it.
#[derive(Clone, Copy)]
pub(in crate::save) struct Converted {
    pub word: Word,
    is_rounded: bool,
    has_lost_a_part: bool,
}

/// Many agents may hold one collection, which is then converted once.
pub(super) type Conversions = HashMap<(u64, model::Type, Type), Option<Converted>>;

impl Converted {
    pub fn losses(self) -> impl Iterator<Item = AdjustmentKind> {
        let rounded = self.is_rounded.then_some(AdjustmentKind::ValueRounded);
        rounded.into_iter().chain(self.has_lost_a_part.then_some(AdjustmentKind::PartLost))
    }

    /// Takes over the losses of a part, or notes that it is lost.
    fn with(&mut self, part: Option<Self>) -> Option<Word> {
        self.is_rounded |= part.is_some_and(|it| it.is_rounded);
        self.has_lost_a_part |= part.is_none_or(|it| it.has_lost_a_part);
        part.map(|it| it.word)
    }
}

impl<'a> Library<'a> {
    /// A saved value as one of a present type, if it can be one.
    pub fn convert(
        &self,
        word: Word,
        saved: model::Type,
        ty: Type,
        texts: &mut Texts,
    ) -> Option<Converted> {
        if !ty.is_collection() {
            let fitted = self.convert_plain(word, saved, ty)?;
            let is_rounded = matches!((word, fitted), (Word::Int(whole), Word::Float(float)) if float as i128 != whole.into());
            // The world knows the variants only of libraries that have had an agent.
            if let Type::Enum(_) = ty {
                texts.intern(self.unit.module.text(fitted.symbol()));
            }
            return Some(Converted { word: fitted, is_rounded, has_lost_a_part: false });
        }
        let Word::Collection(handle) = word else { return None };
        let known = self.conversions.borrow().get(&(handle.0, saved, ty)).copied();
        known.unwrap_or_else(|| {
            let converted = self.convert_collection(word, saved, ty, texts);
            self.conversions.borrow_mut().insert((handle.0, saved, ty), converted);
            converted
        })
    }

    pub fn convert_plain(&self, word: Word, saved: model::Type, ty: Type) -> Option<Word> {
        use model::Type::{Enum, Text, Unknown};
        let by_name = |id: u32| self.meanings[id as usize].get(&word.symbol());
        let variant = match (saved, ty) {
            (_, Type::Nothing) => return Some(word),
            (Unknown | Enum(_), Type::Enum(_)) if word.ty() != Type::Text => None,
            (Unknown, Type::Enum(id)) => by_name(id.0),
            (Enum(saved), Type::Enum(id)) => match *self.enums.get(saved as usize)? {
                Some(successor) if successor != id.0 => None,
                _ => self.variants[saved as usize].get(&word.symbol()).or_else(|| by_name(id.0)),
            },
            (Enum(_), _) | (Text, Type::Enum(_)) => None,
            _ => return self.unit.fit(word, ty),
        };
        variant.map(|&variant| Word::Text(variant))
    }

    fn convert_collection(
        &self,
        word: Word,
        saved: model::Type,
        ty: Type,
        texts: &mut Texts,
    ) -> Option<Converted> {
        let (sort, words) = (ty.sort()?, texts.contents(word).words.to_vec());
        if !self.can_become(saved, ty)
            || (!words.is_empty() && word.handle().sort().width() != sort.width())
        {
            return None;
        }
        let (module, mut whole) =
            (&self.unit.module, Converted { word, is_rounded: false, has_lost_a_part: false });
        let mut parts = Vec::new();
        if sort == Sort::Record {
            let (record, entries) = (module.record(ty), words.as_chunks().0);
            let names = Vec::from_iter(
                entries.iter().map(|&[name, _]| Arc::from(texts.get(name.symbol()))),
            );
            let mut values = vec![None; record.fields.len()];
            for ((name, &[_, value]), now) in
                names.iter().zip(entries).zip(successors(&names, record))
            {
                let saved =
                    self.saved_fields(saved).iter().find(|it| it.name == *name).map(|it| it.ty);
                let value = now.and_then(|now| {
                    self.convert(
                        value,
                        saved.unwrap_or(model::Type::Unknown),
                        record.fields[now as usize].ty,
                        texts,
                    )
                });
                if let (Some(value), Some(now)) = (whole.with(value), now) {
                    values[now as usize] = Some(value);
                }
            }
            for (field, value) in record.fields.iter().zip(values) {
                let default = || Value::of(field.default.unwrap_or(module.zero(field.ty)), module);
                parts.extend([
                    texts.intern(field.name.clone()),
                    value.unwrap_or_else(|| texts.word(default())),
                ]);
            }
        } else {
            let types = self.entry_types(saved, ty)?;
            for entry in words.chunks_exact(sort.width()) {
                let converted = entry
                    .iter()
                    .zip(types)
                    .map(|(&it, (saved, ty))| whole.with(self.convert(it, saved, ty, texts)));
                parts.extend(
                    converted.collect::<Option<smallvec::SmallVec<[_; 2]>>>().into_iter().flatten(),
                );
            }
        }
        if parts != words || word.handle().sort() != sort {
            texts.pending.extend(&parts);
            whole.word = texts.collect(sort, 0);
            // Two variants have become one.
            whole.has_lost_a_part |= texts.contents(whole.word).words.len() < parts.len();
        }
        Some(whole)
    }

    fn saved_shape(&self, saved: model::Type) -> Option<&'a Shape> {
        let model::Type::Collection(position) = saved else { return None };
        self.saved.shapes.get(position as usize)
    }

    fn saved_fields(&self, saved: model::Type) -> &'a [model::Field] {
        if let Some(Shape::Record(_, fields)) = self.saved_shape(saved) { fields } else { &[] }
    }

    /// The saved and present types of a map's keys and of its values, or twice those of a list's items.
    fn entry_types(&self, saved: model::Type, ty: Type) -> Option<[(model::Type, Type); 2]> {
        let (module, is_unknown) = (&self.unit.module, saved == model::Type::Unknown);
        let (old, new) = match (self.saved_shape(saved), ty) {
            (Some(&Shape::List(item)), Type::List(_)) => ([item; 2], [module.item_type(ty); 2]),
            (Some(&Shape::Map(key, value)), Type::Map(_)) => {
                ([key, value], module.entry_types(ty).into())
            }
            (_, Type::List(_)) if is_unknown => ([saved; 2], [module.item_type(ty); 2]),
            (_, Type::Map(_)) if is_unknown => ([saved; 2], module.entry_types(ty).into()),
            _ => return None,
        };
        Some([(old[0], new[0]), (old[1], new[1])])
    }

    /// Whether the one type is the other's earlier self, though it may have lost variants or fields.
    pub fn can_become(&self, saved: model::Type, ty: Type) -> bool {
        match (saved, ty) {
            (model::Type::Unknown, _) | (model::Type::Int, Type::Float) => true,
            (model::Type::Enum(saved), Type::Enum(id)) => self
                .enums
                .get(saved as usize)
                .is_some_and(|successor| successor.is_none_or(|it| it == id.0)),
            (_, Type::List(_)) => self
                .entry_types(saved, ty)
                .is_some_and(|[(saved, ty), _]| self.can_become(saved, ty)),
            (_, Type::Map(_)) => self
                .entry_types(saved, ty)
                .is_some_and(|it| it.iter().all(|it| self.can_become(it.0, it.1))),
            (_, Type::Record(_)) => {
                let (Some(Shape::Record(name, _)), module) =
                    (self.saved_shape(saved), &self.unit.module)
                else {
                    return false;
                };
                let is_heir = |it: &typed::Record| it.name == *name || it.was.contains(name);
                is_heir(module.record(ty)) || !module.records.iter().any(is_heir)
            }
            _ => saved == ty.into(),
        }
    }

    /// If every value of a saved type can be converted whole, whether an `int` in it becomes a
    /// `float`. If not, a variant or a field that is gone, if that is why.
    pub fn convert_all(&self, saved: model::Type, ty: Type) -> Result<bool, Option<&'a Arc<str>>> {
        let (mut pending, mut seen) = (vec![(saved, ty)], HashSet::new());
        while let Some((saved, ty)) = pending.pop() {
            match (saved, ty) {
                _ if !seen.insert((saved, ty)) => {}
                (model::Type::Enum(position), Type::Enum(_)) => {
                    let fails = |it: &&Arc<str>| {
                        self.convert_plain(Word::Text(Symbol::of(it)), saved, ty).is_none()
                    };
                    self.saved.enums[position as usize]
                        .variants
                        .iter()
                        .find(fails)
                        .map_or(Ok(()), |it| Err(Some(it)))?;
                }
                _ if !self.can_become(saved, ty) => return Err(None),
                (_, Type::Record(_)) => {
                    let (fields, record) = (self.saved_fields(saved), self.unit.module.record(ty));
                    for (field, now) in
                        fields.iter().zip(successors(fields.iter().map(|it| &it.name), record))
                    {
                        pending.push((
                            field.ty,
                            record.fields[now.ok_or(Some(&field.name))? as usize].ty,
                        ));
                    }
                }
                (_, Type::Map(_)) if self.merges_keys(saved, ty) => return Err(None),
                _ => pending.extend(self.entry_types(saved, ty).into_iter().flatten()),
            }
        }
        Ok(seen.contains(&(model::Type::Int, Type::Float)))
    }

    /// Whether two variants that were a map's keys have become one.
    fn merges_keys(&self, saved: model::Type, ty: Type) -> bool {
        let Some([(key @ model::Type::Enum(position), now), _]) = self.entry_types(saved, ty)
        else {
            return false;
        };
        let variants = self.saved.enums[position as usize].variants.iter();
        let mut met = HashSet::new();
        variants
            .filter_map(|it| self.convert_plain(Word::Text(Symbol::of(it)), key, now))
            .any(|it| !met.insert(it.symbol()))
    }
}

/// The field that each saved one has become.
fn successors<'n>(
    saved: impl IntoIterator<Item = &'n Arc<str>>,
    record: &'n typed::Record,
) -> Vec<Option<u32>> {
    by_name(saved, record.fields.iter().map(|it| (&it.name, &it.was)))
}
