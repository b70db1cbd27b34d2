//! The operators: which types each takes, and what it computes.
//!
//! Operands of types that an operator does not take give `Word::Nothing`, never a panic.

use super::formulas::{as_printed, componentwise, nearest_duration, scale_duration};
use super::{Type, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UnaryOp {
    Negate,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    /// `&&`. Whoever evaluates it skips the right side when the left is false.
    And,
    /// `||`. Whoever evaluates it skips the right side when the left is true.
    Or,
}

/// Why an operation has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trap {
    DivisionByZero,
}

impl std::fmt::Display for Trap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("division by zero")
    }
}

impl UnaryOp {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Negate => "-",
            Self::Not => "!",
        }
    }

    /// The type of the result, if the operator takes this type.
    pub fn result(self, operand: Type) -> Option<Type> {
        use Type::*;
        let takes = match self {
            Self::Negate => matches!(operand, Int | Float | Duration | Vec2 | Vec3),
            Self::Not => matches!(operand, Bool | Int),
        };
        takes.then_some(operand)
    }

    #[inline(always)]
    pub fn apply(self, operand: Word) -> Word {
        use Word::*;
        match (self, operand) {
            (Self::Negate, Float(a)) => Float(-a),
            (Self::Negate, Int(a)) => Int(a.wrapping_neg()),
            (Self::Negate, Duration(a)) => Duration(a.saturating_neg()),
            (Self::Negate, Vec2(a)) => Vec2(a.map(|a| -a)),
            (Self::Negate, Vec3(a)) => Vec3(a.map(|a| -a)),
            (Self::Not, Bool(a)) => Bool(!a),
            (Self::Not, Int(a)) => Int(!a),
            _ => Nothing,
        }
    }
}

impl BinaryOp {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::BitAnd => "&",
            Self::BitOr => "|",
            Self::BitXor => "^",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::And => "&&",
            Self::Or => "||",
        }
    }

    /// The type of the result, if the operator takes these types.
    pub fn result(self, left: Type, right: Type) -> Option<Type> {
        use BinaryOp::*;
        use Type::*;
        match (self, left, right) {
            (Multiply | Divide, Duration | Vec2 | Vec3, Int | Float) => Some(left),
            (Multiply, Int | Float, Duration | Vec2 | Vec3) => Some(right),
            _ if left != right || left == Nothing => None,
            (Equal | NotEqual, ..)
            | (Less | LessOrEqual | Greater | GreaterOrEqual, Int | Float | Duration, _)
            | (And | Or, Bool, _) => Some(Bool),
            (Divide, Duration, _) => Some(Float),
            (Add | Subtract | Multiply | Divide | Remainder, Int | Float, _)
            | (Add | Subtract | Remainder, Duration, _)
            | (Add | Subtract | Multiply, Vec2 | Vec3, _)
            | (BitAnd | BitOr | BitXor, Int | Bool, _)
            | (ShiftLeft | ShiftRight, Int, _) => Some(left),
            _ => None,
        }
    }

    pub fn apply(self, left: Word, right: Word) -> Result<Word, Trap> {
        self.apply_inline(left, right)
    }

    /// For a caller that knows the operator and the types, and so keeps one case of it.
    #[inline(always)]
    pub fn apply_inline(self, left: Word, right: Word) -> Result<Word, Trap> {
        match (left, right) {
            (Word::Float(a), Word::Float(b)) => Ok(self.on_floats(a, b)),
            (Word::Int(a), Word::Int(b)) => self.on_ints(a, b),
            _ => self.on_others(left, right),
        }
    }

    #[inline(always)]
    pub fn on_floats(self, a: f32, b: f32) -> Word {
        Word::Float(match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Remainder => libm::fmodf(a, b),
            _ => return self.compare(a, b),
        })
    }

    #[inline(always)]
    pub fn on_ints(self, a: i64, b: i64) -> Result<Word, Trap> {
        Ok(Word::Int(match self {
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::Divide => a.wrapping_div(divisor(b)?),
            Self::Remainder => a.wrapping_rem(divisor(b)?),
            Self::BitAnd => a & b,
            Self::BitOr => a | b,
            Self::BitXor => a ^ b,
            Self::ShiftLeft => a.wrapping_shl(b as u32),
            Self::ShiftRight => a.wrapping_shr(b as u32),
            _ => return Ok(self.compare(a, b)),
        }))
    }

    #[inline(always)]
    fn compare<T: PartialOrd>(self, a: T, b: T) -> Word {
        Word::Bool(match self {
            Self::Equal => a == b,
            Self::NotEqual => a != b,
            Self::Less => a < b,
            Self::LessOrEqual => a <= b,
            Self::Greater => a > b,
            Self::GreaterOrEqual => a >= b,
            _ => return Word::Nothing,
        })
    }

    #[inline(always)]
    fn on_others(self, left: Word, right: Word) -> Result<Word, Trap> {
        use BinaryOp::*;
        use Word::*;
        Ok(match (self, left, right) {
            (Equal, ..) => Bool(left == right),
            (NotEqual, ..) => Bool(left != right),
            (And | BitAnd, Bool(a), Bool(b)) => Bool(a & b),
            (Or | BitOr, Bool(a), Bool(b)) => Bool(a | b),
            (BitXor, Bool(a), Bool(b)) => Bool(a ^ b),
            (_, Vec2(a), Vec2(b)) => self.on_vectors(a, b).map_or(Nothing, Vec2),
            (_, Vec3(a), Vec3(b)) => self.on_vectors(a, b).map_or(Nothing, Vec3),
            (_, Duration(a), Duration(b)) => self.on_durations(a, b)?,
            (Multiply, scaled, factor @ (Int(_) | Float(_)))
            | (Multiply, factor @ (Int(_) | Float(_)), scaled) => multiply(scaled, factor),
            (Divide, ..) => divide(left, right)?,
            _ => Nothing,
        })
    }

    #[inline(always)]
    fn on_vectors<const N: usize>(self, a: [f32; N], b: [f32; N]) -> Option<[f32; N]> {
        match self {
            Self::Add => Some(componentwise(a, b, |a, b| a + b)),
            Self::Subtract => Some(componentwise(a, b, |a, b| a - b)),
            Self::Multiply => Some(componentwise(a, b, |a, b| a * b)),
            _ => None,
        }
    }

    #[inline(always)]
    fn on_durations(self, a: i64, b: i64) -> Result<Word, Trap> {
        Ok(match self {
            Self::Add => Word::Duration(a.saturating_add(b)),
            Self::Subtract => Word::Duration(a.saturating_sub(b)),
            Self::Divide => Word::Float((a as f64 / divisor(b)? as f64) as f32),
            Self::Remainder => Word::Duration(a.wrapping_rem(divisor(b)?)),
            _ => self.compare(a, b),
        })
    }
}

#[inline]
fn divisor<T: Default + PartialEq>(value: T) -> Result<T, Trap> {
    if value == T::default() { Err(Trap::DivisionByZero) } else { Ok(value) }
}

#[inline(always)]
fn multiply(scaled: Word, factor: Word) -> Word {
    match (scaled, factor) {
        (Word::Duration(a), Word::Int(b)) => Word::Duration(a.saturating_mul(b)),
        (Word::Duration(a), Word::Float(b)) => Word::Duration(scale_duration(a, b)),
        _ => scale_vector(scaled, factor, |a, b| a * b),
    }
}

#[inline(always)]
fn divide(scaled: Word, by: Word) -> Result<Word, Trap> {
    Ok(match (scaled, by) {
        // Rounds toward zero, so that a wait of `1s / 60` is over after one tick at 60 Hz.
        (Word::Duration(a), Word::Int(b)) => Word::Duration(a.saturating_div(divisor(b)?)),
        (Word::Duration(a), Word::Float(b)) => {
            Word::Duration(nearest_duration(a as f64 / as_printed(divisor(b)?)))
        }
        _ => scale_vector(scaled, by, |a, b| a / b),
    })
}

#[inline(always)]
fn scale_vector(vector: Word, number: Word, operation: impl Fn(f32, f32) -> f32) -> Word {
    let number = match number {
        Word::Float(number) => number,
        Word::Int(number) => number as f32,
        _ => return Word::Nothing,
    };
    match vector {
        Word::Vec2(vector) => Word::Vec2(vector.map(|a| operation(a, number))),
        Word::Vec3(vector) => Word::Vec3(vector.map(|a| operation(a, number))),
        _ => Word::Nothing,
    }
}
