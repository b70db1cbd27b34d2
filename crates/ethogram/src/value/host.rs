//! A value as the host sees it, and the Rust types that stand for one.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::{Agent, Symbol, Type, Word};

/// A value of any of the language's types.
///
/// Most of the API takes and gives plain Rust types instead; see [`IntoValue`] and [`FromValue`].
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
}

impl Value {
    /// `text` finds what a symbol stands for.
    #[inline]
    pub(crate) fn of<'a>(word: Word, text: impl FnOnce(Symbol) -> Option<&'a Arc<str>>) -> Self {
        match word {
            Word::Nothing => Self::Nothing,
            Word::Bool(value) => Self::Bool(value),
            Word::Int(value) => Self::Int(value),
            Word::Float(value) => Self::Float(value),
            Word::Duration(value) => Self::Duration(value),
            Word::Vec2(value) => Self::Vec2(value),
            Word::Vec3(value) => Self::Vec3(value),
            Word::Text(symbol) => Self::Text(text(symbol).cloned().unwrap_or_default()),
            Word::Agent(agent) => Self::Agent(agent),
        }
    }

    /// Gives a text back, since only a world or a module can make a word of one.
    #[inline]
    pub(crate) fn into_word(self) -> Result<Word, Arc<str>> {
        Ok(match self {
            Self::Nothing => Word::Nothing,
            Self::Bool(value) => Word::Bool(value),
            Self::Int(value) => Word::Int(value),
            Self::Float(value) => Word::Float(value),
            Self::Duration(value) => Word::Duration(value),
            Self::Vec2(value) => Word::Vec2(value),
            Self::Vec3(value) => Word::Vec3(value),
            Self::Text(text) => return Err(text),
            Self::Agent(agent) => Word::Agent(agent),
        })
    }

    /// Its type. A variant of an enum counts as [`Type::Text`].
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
        }
    }
}

/// As `log` writes it, except that a value alone does not know an agent's name.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nothing => f.write_str("nothing"),
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value}"),
            Self::Duration(nanoseconds) => write_duration(f, *nanoseconds),
            Self::Vec2([x, y]) => write!(f, "({x}, {y})"),
            Self::Vec3([x, y, z]) => write!(f, "({x}, {y}, {z})"),
            Self::Text(text) => f.write_str(text),
            Self::Agent(None) => f.write_str("none"),
            Self::Agent(Some(agent)) => write!(f, "agent {}v{}", agent.slot, agent.generation),
        }
    }
}

/// Exactly, in the largest unit that it fills.
fn write_duration(f: &mut fmt::Formatter<'_>, nanoseconds: i64) -> fmt::Result {
    let size = nanoseconds.unsigned_abs();
    let (digits, unit) = match size {
        1..1_000 => (0, "ns"),
        1_000..1_000_000 => (3, "us"),
        1_000_000..1_000_000_000 => (6, "ms"),
        _ => (9, "s"),
    };
    let (sign, scale) = (if nanoseconds < 0 { "-" } else { "" }, 10_u64.pow(digits as u32));
    let fraction = format!(".{:0digits$}", size % scale);
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    write!(f, "{sign}{}{fraction}{unit}", size / scale)
}

/// The engine's count of a time. It ends after 292 years.
pub(crate) fn nanoseconds(duration: Duration) -> i64 {
    i64::try_from(duration.as_nanos()).unwrap_or(i64::MAX)
}

/// A time that is before its start counts as none.
pub(crate) fn duration(nanoseconds: i64) -> Duration {
    Duration::from_nanos(u64::try_from(nanoseconds).unwrap_or(0))
}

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
/// | any | [`Value`] |
#[diagnostic::on_unimplemented(
    message = "a machine has no type for `{Self}`",
    note = "it takes `bool`, `i64`, `i32`, `u32`, `f32`, `f64`, `Duration`, `[f32; 2]`, `[f32; 3]`, strings and `Agent`"
)]
pub trait IntoValue {
    /// The type of every value that it gives, or `None` if that is only known when it does.
    const TYPE: Option<Type>;

    /// Converts it.
    fn into_value(self) -> Value;
}

/// A Rust type that can be read from a machine. The types are those of [`IntoValue`], but for `&str`.
///
/// A negative `duration` becomes [`Duration::ZERO`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be read from a machine",
    note = "it gives `bool`, `i64`, `i32`, `u32`, `f32`, `f64`, `Duration`, `[f32; 2]`, `[f32; 3]`, `String`, `Arc<str>` and `Agent`"
)]
pub trait FromValue: Sized {
    /// The type that it is read from, or `None` if it takes any.
    const TYPE: Option<Type>;

    /// Converts a value, if it is of the right type and in range.
    fn from_value(value: Value) -> Option<Self>;
}

macro_rules! convert {
    ($($rust:ty: $variant:ident, |$it:ident| $into:expr, $from:expr;)*) => {$(
        impl IntoValue for $rust {
            const TYPE: Option<Type> = Some(Type::$variant);

            #[inline]
            fn into_value(self) -> Value {
                let $it = self;
                Value::$variant($into)
            }
        }

        impl From<$rust> for Value {
            fn from(value: $rust) -> Self {
                value.into_value()
            }
        }

        impl FromValue for $rust {
            const TYPE: Option<Type> = Some(Type::$variant);

            #[inline]
            fn from_value(value: Value) -> Option<Self> {
                if let Value::$variant($it) = value { $from } else { None }
            }
        }
    )*};
}

convert! {
    bool: Bool, |it| it, Some(it);
    i64: Int, |it| it, Some(it);
    i32: Int, |it| it.into(), it.try_into().ok();
    u32: Int, |it| it.into(), it.try_into().ok();
    f32: Float, |it| it, Some(it);
    f64: Float, |it| it as f32, Some(it.into());
    Duration: Duration, |it| nanoseconds(it), Some(duration(it));
    [f32; 2]: Vec2, |it| it, Some(it);
    [f32; 3]: Vec3, |it| it, Some(it);
    Arc<str>: Text, |it| it, Some(it);
    String: Text, |it| it.into(), Some(it.to_string());
    Agent: Agent, |it| Some(it), it;
    Option<Agent>: Agent, |it| it, Some(it);
}

impl IntoValue for &str {
    const TYPE: Option<Type> = Some(Type::Text);

    fn into_value(self) -> Value {
        Value::Text(self.into())
    }
}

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

    #[inline]
    fn from_value(value: Value) -> Option<Self> {
        Some(value)
    }
}
