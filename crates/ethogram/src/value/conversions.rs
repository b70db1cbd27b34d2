//! The Rust types that stand for a value.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, Hash};
use std::mem::forget;
use std::sync::Arc;
use std::time::Duration;

use super::{Agent, Shape, Type, Value, duration, nanoseconds};

/// A Rust type that can be handed to a machine.
///
/// | language | Rust |
/// |---|---|
/// | `bool` | `bool` |
/// | `int` | `i64`, `i32`, `u32` |
/// | `float` | `f32`, `f64` |
/// | `duration` | [`Duration`] |
/// | `vec2`, `vec3` | `[f32; 2]`, `[f32; 3]` |
/// | `text`, an enum | `&str`, `String`, `Arc<str>` |
/// | `agent` | [`Agent`], `Option<Agent>` |
/// | a list | `Vec<T>` |
/// | a map | `BTreeMap<K, V>`, `HashMap<K, V>` |
/// | a record, an enum | a struct or an enum with `#[derive(Value)]` |
/// | any | [`Value`](enum@Value) |
///
/// A `HashMap` has no order that is the same in each run, so its entries go in the order of their keys.
#[diagnostic::on_unimplemented(
    message = "a machine has no type for `{Self}`",
    note = "it takes `bool`, `i64`, `i32`, `u32`, `f32`, `f64`, `Duration`, `[f32; 2]`, `[f32; 3]`, strings, `Agent`, vectors and maps of those, and what has `#[derive(ethogram::Value)]`"
)]
pub trait IntoValue {
    /// The type of every value that it gives, or `None` for a collection, or if that is only known
    /// when it does.
    const TYPE: Option<Type>;

    /// All that is known of its type, which [`link`](crate::Library::link) checks.
    fn shape() -> Shape {
        Self::TYPE.map_or(Shape::Any, Shape::Plain)
    }

    /// Converts it.
    fn into_value(self) -> Value;
}

/// A Rust type that can be read from a machine. The types are those of [`IntoValue`], but for `&str`.
///
/// A negative `duration` becomes [`Duration::ZERO`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be read from a machine",
    note = "it gives `bool`, `i64`, `i32`, `u32`, `f32`, `f64`, `Duration`, `[f32; 2]`, `[f32; 3]`, `String`, `Arc<str>`, `Agent`, vectors and maps of those, and what has `#[derive(ethogram::Value)]`"
)]
pub trait FromValue: Sized {
    /// The type that it is read from, or `None` for a collection, or if it takes any.
    const TYPE: Option<Type>;

    /// All that is known of that type, which [`link`](crate::Library::link) checks.
    fn shape() -> Shape {
        Self::TYPE.map_or(Shape::Any, Shape::Plain)
    }

    /// Converts a value, if it is of the right type and in range.
    fn from_value(value: Value) -> Option<Self>;
}

/// A type of which a `Vec` is a list. [`Value`](enum@Value) is not one, since a `Vec<Value>` is several
/// [arguments](crate::IntoValues).
pub trait Element {}

macro_rules! convert {
    ($($rust:ty: $variant:ident, |$it:ident| $into:expr, $from:expr $(, $end:path)?;)*) => {$(
        impl IntoValue for $rust {
            const TYPE: Option<Type> = Some(Type::$variant);

            #[inline]
            fn into_value(self) -> Value {
                let $it = self;
                Value::$variant($into)
            }
        }

        impl Element for $rust {}

        impl From<$rust> for Value {
            fn from(value: $rust) -> Self {
                value.into_value()
            }
        }

        impl FromValue for $rust {
            const TYPE: Option<Type> = Some(Type::$variant);

            #[inline(always)]
            fn from_value(value: Value) -> Option<Self> {
                let Value::$variant($it) = value else { return None };
                $($end(value);)?
                $from
            }
        }
    )*};
}

// To drop a value that owns nothing would still cost a call, since a `Value` can hold others.
convert! {
    bool: Bool, |it| it, Some(it), forget;
    i64: Int, |it| it, Some(it), forget;
    i32: Int, |it| it.into(), it.try_into().ok(), forget;
    u32: Int, |it| it.into(), it.try_into().ok(), forget;
    f32: Float, |it| it, Some(it), forget;
    f64: Float, |it| it as f32, Some(it.into()), forget;
    Duration: Duration, |it| nanoseconds(it), Some(duration(it)), forget;
    [f32; 2]: Vec2, |it| it, Some(it), forget;
    [f32; 3]: Vec3, |it| it, Some(it), forget;
    Arc<str>: Text, |it| it, Some(it);
    String: Text, |it| it.into(), Some(it.to_string());
    Agent: Agent, |it| Some(it), it, forget;
    Option<Agent>: Agent, |it| it, Some(it), forget;
}

impl IntoValue for &str {
    const TYPE: Option<Type> = Some(Type::Text);

    fn into_value(self) -> Value {
        Value::Text(self.into())
    }
}

impl Element for &str {}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        text.into_value()
    }
}

impl IntoValue for Value {
    const TYPE: Option<Type> = None;

    #[inline]
    fn into_value(self) -> Value {
        self
    }
}

impl FromValue for Value {
    const TYPE: Option<Type> = None;

    #[inline(always)]
    fn from_value(value: Value) -> Option<Self> {
        Some(value)
    }
}

impl<T: Element> Element for Vec<T> {}

impl<T: IntoValue + Element> IntoValue for Vec<T> {
    const TYPE: Option<Type> = None;

    fn shape() -> Shape {
        Shape::List(T::shape().into())
    }

    fn into_value(self) -> Value {
        Value::List(self.into_iter().map(T::into_value).collect())
    }
}

impl<T: IntoValue + Element> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        items.into_value()
    }
}

impl<T: FromValue + Element> FromValue for Vec<T> {
    const TYPE: Option<Type> = None;

    fn shape() -> Shape {
        Shape::List(T::shape().into())
    }

    fn from_value(value: Value) -> Option<Self> {
        let Value::List(items) = value else { return None };
        items.iter().cloned().map(T::from_value).collect()
    }
}

macro_rules! convert_maps {
    ($($map:ident<$($hasher:ident)?>: $($key:ident),*;)*) => {$(
        impl<K, V, $($hasher)?> Element for $map<K, V, $($hasher)?> {}

        impl<K: IntoValue + Ord, V: IntoValue, $($hasher)?> IntoValue for $map<K, V, $($hasher)?> {
            const TYPE: Option<Type> = None;

            fn shape() -> Shape {
                Shape::Map(K::shape().into(), V::shape().into())
            }

            fn into_value(self) -> Value {
                let entries = BTreeMap::from_iter(self).into_iter();
                Value::Map(entries.map(|(key, value)| (key.into_value(), value.into_value())).collect())
            }
        }

        impl<K: FromValue $(+ $key)*, V: FromValue, $($hasher: BuildHasher + Default)?> FromValue
            for $map<K, V, $($hasher)?>
        {
            const TYPE: Option<Type> = None;

            fn shape() -> Shape {
                Shape::Map(K::shape().into(), V::shape().into())
            }

            fn from_value(value: Value) -> Option<Self> {
                let Value::Map(entries) = value else { return None };
                let entries = entries.iter().cloned();
                entries.map(|(key, value)| K::from_value(key).zip(V::from_value(value))).collect()
            }
        }
    )*};
}

convert_maps! {
    BTreeMap<>: Ord;
    HashMap<S>: Eq, Hash;
}
