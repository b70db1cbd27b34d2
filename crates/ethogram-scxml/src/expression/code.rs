//! A piece of `.fsm` code with its type, and ECMAScript's conversions.

use ethogram::quote_name;

use crate::problem::quoted;

/// The error says what is wrong.
pub(super) type Translated = Result<Code, String>;

/// Above this, a double no longer holds every whole number.
const LARGEST_EXACT: f64 = (1_u64 << 53) as f64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Bool,
    Int,
    Float,
    /// The code is what stands between the quotes of a text.
    Text,
    /// `&&` or `||` of numbers, which gives one of them. The code tells only whether that is truthy.
    Truth,
    /// A datum whose type has not been inferred yet.
    Unknown,
}

/// How tightly code holds together, in `.fsm`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Binding {
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Unary,
    Atom,
}

#[derive(Clone, Debug)]
pub(crate) struct Code {
    pub text: String,
    pub ty: Type,
    pub(super) binding: Binding,
}

impl Code {
    pub(super) fn atom(text: impl Into<String>, ty: Type) -> Self {
        Self { text: text.into(), ty, binding: Binding::Atom }
    }

    pub(super) fn number(digits: &str) -> Translated {
        let is_octal = matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..]);
        let number = match digits.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).ok().map(|it| it as f64),
            None => digits.parse::<f64>().ok().filter(|_| !is_octal),
        };
        match number.filter(|&it| (it as f32).is_finite()) {
            Some(it) if it.fract() == 0.0 && it <= LARGEST_EXACT => {
                Ok(Self::atom(it.to_string(), Type::Int))
            }
            Some(it) => Ok(Self::atom(format!("{:?}", it as f32), Type::Float)),
            None => Err(format!("the number {} is not supported", quoted(digits))),
        }
    }

    /// A text is escaped as a name is, but for `}`. The space makes sure that it is given quotes.
    pub fn string(text: &str) -> Self {
        let escape = |part| {
            let quoted = quote_name(&format!(" {part}"));
            quoted[2..quoted.len() - 1].to_owned()
        };
        Self::atom(Vec::from_iter(text.split('}').map(escape)).join("\\}"), Type::Text)
    }

    /// Its value, if it is a literal `int`.
    pub(super) fn whole(&self) -> Option<i64> {
        self.text.parse().ok().filter(|_| self.ty == Type::Int)
    }

    /// In brackets, unless it binds at least so tightly.
    pub(super) fn within(self, binding: Binding) -> String {
        if self.binding >= binding { self.text } else { format!("({})", self.text) }
    }

    /// A `bool`: whether it is truthy.
    pub fn condition(self) -> Translated {
        let text = match self.ty {
            Type::Bool | Type::Truth => return Ok(Self { ty: Type::Bool, ..self }),
            Type::Int | Type::Unknown => format!("{} != 0", self.text),
            // NaN is falsy.
            Type::Float => format!("abs({}) > 0", self.text),
            Type::Text => return self.value(),
        };
        Ok(Self { text, ty: Type::Bool, binding: Binding::Comparison })
    }

    /// A number or a `bool`.
    pub fn value(self) -> Translated {
        match self.ty {
            Type::Text => Err("strings are supported only in <log>, joined with `+`".into()),
            Type::Truth => Err("`&&` and `||` of numbers are supported only as a condition".into()),
            _ => Ok(self),
        }
    }

    /// An `int` or a `float`.
    pub(super) fn numeric(self) -> Translated {
        match self.ty {
            Type::Bool => Ok(Self::atom(format!("int({})", self.text), Type::Int)),
            Type::Unknown => Ok(Self { ty: Type::Int, ..self }),
            _ => self.value(),
        }
    }

    pub fn float(self) -> Translated {
        match (self.ty, self.whole()) {
            (Type::Float, _) => Ok(self),
            (_, Some(whole)) => Ok(Self { text: format!("{whole}.0"), ty: Type::Float, ..self }),
            _ => Ok(Self::atom(format!("float({})", self.value()?.text), Type::Float)),
        }
    }

    /// What stands for it between the quotes of a text.
    pub fn in_text(self) -> Result<String, String> {
        if self.ty == Type::Text {
            Ok(self.text)
        } else {
            Ok(format!("{{{}}}", self.value()?.text))
        }
    }
}
