//! A value as the host sees it.

use std::sync::Arc;
use std::time::Duration;

use super::{Agent, FromValue, Holder, Sort, Symbol, Type, Word};

/// A value of any of the language's types.
///
/// Most of the API takes and gives plain Rust types instead; see [`IntoValue`](crate::IntoValue) and
/// [`FromValue`](crate::FromValue).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// The result of a function or action that gives none.
    #[default]
    Nothing,
    /// A `bool`.
    Bool(bool),
    /// An `int`.
    Int(i64),
    /// A `float`.
    Float(f32),
    /// A `duration` in nanoseconds. Unlike [`Duration`], it may be negative.
    Duration(i64),
    /// A `vec2`.
    Vec2([f32; 2]),
    /// A `vec3`.
    Vec3([f32; 3]),
    /// A `text`, or the name of an enum's variant.
    Text(Arc<str>),
    /// An `agent`, or `none`.
    Agent(Option<Agent>),
    /// A list.
    List(Arc<[Value]>),
    /// A map's keys and values, in the order of insertion.
    Map(Arc<[(Value, Value)]>),
    /// The names and values of a record's fields.
    Record(Arc<[(Arc<str>, Value)]>),
}

impl Value {
    #[inline(always)]
    pub(crate) fn of(word: Word, holder: &impl Holder) -> Self {
        Self::read(word, holder).unwrap_or_default()
    }

    /// Each arm converts by itself, so that those of other types fold away. To join them first would
    /// copy the value in pieces, which stalls the processor.
    #[inline(always)]
    pub(crate) fn read<T: FromValue>(word: Word, holder: &impl Holder) -> Option<T> {
        match word {
            Word::Nothing => T::from_value(Self::Nothing),
            Word::Bool(value) => T::from_value(Self::Bool(value)),
            Word::Int(value) => T::from_value(Self::Int(value)),
            Word::Float(value) => T::from_value(Self::Float(value)),
            Word::Duration(value) => T::from_value(Self::Duration(value)),
            Word::Vec2(value) => T::from_value(Self::Vec2(value)),
            Word::Vec3(value) => T::from_value(Self::Vec3(value)),
            Word::Text(symbol) => T::from_value(Self::Text(text_of(symbol, holder))),
            Word::Agent(agent) => T::from_value(Self::Agent(agent)),
            Word::Collection(handle) => T::from_value(Self::of_collection(
                handle.sort(),
                holder.contents(word).words,
                holder,
            )),
        }
    }

    #[inline(never)]
    fn of_collection(sort: Sort, words: &[Word], holder: &impl Holder) -> Self {
        let (of, pairs) = (|word| Self::of(word, holder), words.as_chunks().0.iter());
        let name = |word: Word| text_of(word.symbol(), holder);
        match sort {
            Sort::List => Self::List(words.iter().copied().map(of).collect()),
            Sort::Map => Self::Map(pairs.map(|&[key, value]| (of(key), of(value))).collect()),
            Sort::Record => {
                Self::Record(pairs.map(|&[key, value]| (name(key), of(value))).collect())
            }
        }
    }

    /// A record of these fields. Those that have defaults may be left out.
    pub fn record<N: Into<Arc<str>>>(fields: impl IntoIterator<Item = (N, Value)>) -> Self {
        Self::Record(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }

    /// The value of a field, if this is a record that has it.
    pub fn field(&self, name: &str) -> Option<&Value> {
        let Self::Record(fields) = self else { return None };
        fields.iter().find(|(it, _)| **it == *name).map(|(_, value)| value)
    }

    /// Gives a text or a collection back, since only a world or a module can make a word of one.
    #[inline(always)]
    pub(crate) fn into_word(self) -> Result<Word, Self> {
        let word = match self {
            Self::Nothing => Word::Nothing,
            Self::Bool(value) => Word::Bool(value),
            Self::Int(value) => Word::Int(value),
            Self::Float(value) => Word::Float(value),
            Self::Duration(value) => Word::Duration(value),
            Self::Vec2(value) => Word::Vec2(value),
            Self::Vec3(value) => Word::Vec3(value),
            Self::Agent(agent) => Word::Agent(agent),
            Self::Text(_) | Self::List(_) | Self::Map(_) | Self::Record(_) => return Err(self),
        };
        // It owns nothing, and to drop it would cost a call.
        std::mem::forget(self);
        Ok(word)
    }

    /// Its type. A variant of an enum counts as [`Type::Text`], and the type of a collection has no
    /// [`Shape`](crate::Shape).
    pub fn ty(&self) -> Type {
        match self {
            Self::Nothing => Type::Nothing,
            Self::Bool(_) => Type::Bool,
            Self::Int(_) => Type::Int,
            Self::Float(_) => Type::Float,
            Self::Duration(_) => Type::Duration,
            Self::Vec2(_) => Type::Vec2,
            Self::Vec3(_) => Type::Vec3,
            Self::Text(_) => Type::Text,
            Self::Agent(_) => Type::Agent,
            Self::List(_) => Type::of_sort(Sort::List),
            Self::Map(_) => Type::of_sort(Sort::Map),
            Self::Record(_) => Type::of_sort(Sort::Record),
        }
    }
}

#[inline(never)]
fn text_of(symbol: Symbol, holder: &impl Holder) -> Arc<str> {
    holder.find_text(symbol).cloned().unwrap_or_default()
}

/// The engine's count of a time. It ends after 292 years.
pub(crate) fn nanoseconds(duration: Duration) -> i64 {
    i64::try_from(duration.as_nanos()).unwrap_or(i64::MAX)
}

/// A time that is before its start counts as none.
pub(crate) fn duration(nanoseconds: i64) -> Duration {
    Duration::from_nanos(u64::try_from(nanoseconds).unwrap_or(0))
}
