//! A piece of `.fsm` code with its type, and ECMAScript's conversions.

use ethogram::quote_name;

use super::Type;
use crate::problem::quoted;

/// The error says what is wrong.
pub(super) type Translated = Result<Code, String>;

/// Above this, a double no longer holds every whole number.
const LARGEST_EXACT: f64 = (1_u64 << 53) as f64;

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
    pub form: Form,
    pub(super) binding: Binding,
    /// Those of the `%`s in an `int`. If one is 0 the value is NaN, which is fine in a comparison, a
    /// condition, a text or a `float`. Anywhere else the division faults.
    pub(super) divisors: Vec<String>,
}

/// What is known of a value, besides its type.
#[derive(Clone, Debug)]
pub(crate) enum Form {
    Other,
    /// By its position in the scope.
    Variable(usize),
    /// The code is a text in quotes.
    Quoted,
    /// A literal with a fraction.
    Fraction(f64),
    /// A `float` that is one `int` divided by another, and so can still be used exactly.
    Quotient(Box<[Code; 2]>),
    /// A literal array.
    Items(Vec<Code>),
}

impl Code {
    pub(super) fn new(text: String, ty: Type, binding: Binding) -> Self {
        Self { text, ty, form: Form::Other, binding, divisors: Vec::new() }
    }

    pub fn atom(text: impl Into<String>, ty: Type) -> Self {
        Self::new(text.into(), ty, Binding::Atom)
    }

    pub(super) fn call<const N: usize>(name: &str, arguments: [&Self; N], ty: Type) -> Self {
        Self::atom(format!("{name}({})", arguments.map(|it| &*it.text).join(", ")), ty)
    }

    pub(super) fn number(digits: &str) -> Translated {
        let is_octal = matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..]);
        let number = match digits.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).ok().map(|it| it as f64),
            None => digits.parse::<f64>().ok().filter(|_| !is_octal),
        };
        match number.filter(|&it| (it as f32).is_finite()) {
            Some(it) if it.fract() == 0.0 && it <= LARGEST_EXACT => Ok(Self::int(it as i64)),
            Some(it) => Ok(Self {
                form: Form::Fraction(it),
                ..Self::atom(format!("{:?}", it as f32), Type::Float)
            }),
            None => Err(format!("the number {} is not supported", quoted(digits))),
        }
    }

    pub(super) fn int(whole: i64) -> Self {
        let binding = if whole < 0 { Binding::Unary } else { Binding::Atom };
        Self::new(whole.to_string(), Type::Int, binding)
    }

    /// A text is escaped as a name is, but for `}`. The space makes sure that it is given quotes.
    pub fn string(text: &str) -> Self {
        let escape = |part| {
            let quoted = quote_name(&format!(" {part}"));
            quoted[2..quoted.len() - 1].to_owned()
        };
        Self::quote(&Vec::from_iter(text.split('}').map(escape)).join("\\}"))
    }

    pub(super) fn quote(inside: &str) -> Self {
        Self { form: Form::Quoted, ..Self::atom(format!("\"{inside}\""), Type::Text) }
    }

    /// Its value, if it is a literal `int`.
    pub fn whole(&self) -> Option<i64> {
        self.text.parse().ok().filter(|_| self.ty == Type::Int)
    }

    /// In brackets, unless it binds at least so tightly.
    pub(super) fn within(&self, binding: Binding) -> String {
        if self.binding >= binding { self.text.clone() } else { format!("({})", self.text) }
    }

    /// As it can stand on the right of `*`.
    pub fn factor(&self) -> String {
        self.within(Binding::Unary)
    }

    /// A `bool`, as one that is `otherwise` where an operand of it is NaN.
    pub(super) fn unless_nan(self, otherwise: bool) -> Self {
        let (test, binding) = match otherwise {
            _ if self.divisors.is_empty() => return self,
            true => ("== 0 ||", Binding::Or),
            false => ("!= 0 &&", Binding::And),
        };
        let tests: String = self.divisors.iter().map(|it| format!("{it} {test} ")).collect();
        Self::new(tests + &self.text, Type::Bool, binding)
    }

    /// The code for `value`, or else for `nan` where this is NaN.
    fn or_nan(&self, value: String, nan: &str) -> String {
        if self.divisors.is_empty() {
            return value;
        }
        let tests = Vec::from_iter(self.divisors.iter().map(|it| format!("{it} == 0")));
        format!("(if {} {{ {nan} }} else {{ {value} }})", tests.join(" || "))
    }

    /// A `bool`: whether it is truthy.
    pub fn condition(self) -> Self {
        let text = match self.ty {
            Type::Bool | Type::Truth => return Self::new(self.text, Type::Bool, self.binding),
            Type::List(_) => return Self::atom("true", Type::Bool),
            Type::Int | Type::Text | Type::Unknown => {
                format!("{} != {}", self.text, self.ty.zero())
            }
            // NaN is falsy.
            Type::Float => format!("abs({}) > 0", self.text),
        };
        let test = Self::new(text, Type::Bool, Binding::Comparison);
        Self { divisors: self.divisors, ..test }.unless_nan(false)
    }

    pub fn value(self) -> Translated {
        match self.ty {
            Type::Truth => {
                Err("`&&` and `||` of other values than booleans are supported only as a condition"
                    .into())
            }
            _ => Ok(self),
        }
    }

    /// An `int` or a `float`.
    pub fn numeric(self) -> Translated {
        match self.ty {
            Type::Bool => Ok(Self::call("int", [&self], Type::Int)),
            Type::Unknown => Ok(Self { ty: Type::Int, ..self }),
            Type::Text | Type::List(_) => {
                Err(format!("{} are not supported as numbers", self.ty.plural()))
            }
            _ => self.value(),
        }
    }

    /// The nearest `float`, for arithmetic whose result is a fraction anyway.
    pub(super) fn float(self) -> Translated {
        self.convert("float")
    }

    fn convert(self, function: &str) -> Translated {
        let code = self.numeric()?;
        Ok(match (code.ty, code.whole()) {
            (Type::Float, _) => code,
            (_, Some(whole)) => Self::new(format!("{whole}.0"), Type::Float, code.binding),
            _ => {
                let converted = format!("{function}({})", code.text);
                Self::atom(code.or_nan(converted, "0.0 / 0.0"), Type::Float)
            }
        })
    }

    /// The same value in a type that is at least as wide. A whole number loses no digit unnoticed.
    pub fn widen(self, ty: Type) -> Translated {
        match (self.value()?, ty) {
            (Self { form: Form::Items(items), .. }, Type::List(&item)) => {
                let items = items.into_iter().map(|it| it.widen(item));
                Ok(Self::list(items.collect::<Result<_, _>>()?, ty))
            }
            (code, _) if code.ty == ty => Ok(code),
            (code, _) if code.ty.settled() != code.ty => Ok(Self { ty, ..code }),
            (code @ Self { ty: Type::Int, .. }, Type::Float) => match code.whole() {
                Some(whole) if whole as f32 as i64 != whole => Err(format!(
                    "{whole} has too many digits for a `float`, which it must be to mix with fractions"
                )),
                _ => code.convert("to_float"),
            },
            (code, _) => Err(mixed(ty, code.ty)),
        }
    }

    /// The items have its type already.
    pub(super) fn list(items: Vec<Self>, ty: Type) -> Self {
        let text = format!("[{}]", Vec::from_iter(items.iter().map(|it| &*it.text)).join(", "));
        Self { form: Form::Items(items), ..Self::atom(text, ty) }
    }

    /// What stands for it between the quotes of a text.
    pub fn in_text(self) -> Result<String, String> {
        let code = self.value()?;
        let value = match &code.form {
            Form::Quoted => return Ok(code.text[1..code.text.len() - 1].into()),
            Form::Items(items) if items.is_empty() => return Ok("[]".into()),
            Form::Quotient(parts) if parts.iter().all(|it| it.divisors.is_empty()) => {
                Self::call("quotient_text", parts.each_ref(), Type::Text).text
            }
            _ if code.divisors.is_empty() => code.text,
            _ => code.or_nan(format!("\"{{{}}}\"", code.text), "\"NaN\""),
        };
        Ok(format!("{{{value}}}"))
    }
}

pub(super) fn mixed(one: Type, other: Type) -> String {
    format!("{} cannot be mixed with {}", one.plural(), other.plural())
}

/// The narrowest type that holds them all.
pub(super) fn common_type<'a>(codes: impl IntoIterator<Item = &'a Code>) -> Result<Type, String> {
    codes.into_iter().try_fold(Type::Unknown, |ty, code| {
        let other = code.clone().value()?.ty;
        ty.widen(other).ok_or_else(|| mixed(ty, other))
    })
}
