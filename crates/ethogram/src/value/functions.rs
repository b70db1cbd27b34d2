//! The pure built-in functions: maths and conversions.
//!
//! Whatever IEEE 754 does not specify exactly comes from `libm`, not from the platform. Arguments
//! that fit no signature give `Word::Nothing`, never a panic.

use std::f32::consts::{PI, TAU};

use super::formulas::SECOND;
use super::{Type, Word, formulas};

/// The built-in constants, by name.
pub(crate) const CONSTANTS: [(&str, f32); 2] = [("PI", PI), ("TAU", TAU)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Function {
    Vec2,
    Vec3,
    Int,
    Float,
    Seconds,
    Abs,
    Sign,
    Min,
    Max,
    Clamp,
    Lerp,
    Floor,
    Ceil,
    Round,
    Sqrt,
    Pow,
    Exp,
    Ln,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Atan2,
    Length,
    Distance,
    Normalize,
    Dot,
    Cross,
    MoveToward,
}

/// The types of the parameters, and of the result.
pub(crate) type Signature = (&'static [Type], Type);

impl Function {
    /// Every function, by name.
    pub const ALL: &[(&str, Self)] = &[
        ("vec2", Self::Vec2),
        ("vec3", Self::Vec3),
        ("int", Self::Int),
        ("float", Self::Float),
        ("seconds", Self::Seconds),
        ("abs", Self::Abs),
        ("sign", Self::Sign),
        ("min", Self::Min),
        ("max", Self::Max),
        ("clamp", Self::Clamp),
        ("lerp", Self::Lerp),
        ("floor", Self::Floor),
        ("ceil", Self::Ceil),
        ("round", Self::Round),
        ("sqrt", Self::Sqrt),
        ("pow", Self::Pow),
        ("exp", Self::Exp),
        ("ln", Self::Ln),
        ("sin", Self::Sin),
        ("cos", Self::Cos),
        ("tan", Self::Tan),
        ("asin", Self::Asin),
        ("acos", Self::Acos),
        ("atan", Self::Atan),
        ("atan2", Self::Atan2),
        ("length", Self::Length),
        ("distance", Self::Distance),
        ("normalize", Self::Normalize),
        ("dot", Self::Dot),
        ("cross", Self::Cross),
        ("move_toward", Self::MoveToward),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    pub fn signatures(self) -> &'static [Signature] {
        use Type::*;
        match self {
            Self::Vec2 => &[(&[Float, Float], Vec2)],
            Self::Vec3 => &[(&[Float, Float, Float], Vec3)],
            Self::Int => &[(&[Float], Int), (&[Int], Int), (&[Bool], Int), (&[Duration], Int)],
            Self::Float => {
                &[(&[Int], Float), (&[Float], Float), (&[Bool], Float), (&[Duration], Float)]
            }
            Self::Seconds => &[(&[Float], Duration), (&[Int], Duration)],
            Self::Abs => &[(&[Float], Float), (&[Int], Int), (&[Duration], Duration)],
            Self::Sign => &[(&[Float], Float), (&[Int], Int)],
            Self::Min | Self::Max => {
                &[(&[Float; 2], Float), (&[Int; 2], Int), (&[Duration; 2], Duration)]
            }
            Self::Clamp => &[(&[Float; 3], Float), (&[Int; 3], Int), (&[Duration; 3], Duration)],
            Self::Lerp => &[
                (&[Float; 3], Float),
                (&[Duration, Duration, Float], Duration),
                (&[Vec2, Vec2, Float], Vec2),
                (&[Vec3, Vec3, Float], Vec3),
            ],
            Self::Floor
            | Self::Ceil
            | Self::Round
            | Self::Sqrt
            | Self::Exp
            | Self::Ln
            | Self::Sin
            | Self::Cos
            | Self::Tan
            | Self::Asin
            | Self::Acos
            | Self::Atan => &[(&[Float], Float)],
            Self::Pow | Self::Atan2 => &[(&[Float; 2], Float)],
            Self::Length => &[(&[Vec2], Float), (&[Vec3], Float)],
            Self::Distance | Self::Dot => &[(&[Vec2; 2], Float), (&[Vec3; 2], Float)],
            Self::Normalize => &[(&[Vec2], Vec2), (&[Vec3], Vec3)],
            Self::Cross => &[(&[Vec2; 2], Float), (&[Vec3; 2], Vec3)],
            Self::MoveToward => {
                &[(&[Float; 3], Float), (&[Vec2, Vec2, Float], Vec2), (&[Vec3, Vec3, Float], Vec3)]
            }
        }
    }

    #[cfg(feature = "edit")]
    pub fn parameter_names(self) -> &'static [&'static str] {
        let count = self.signatures()[0].0.len();
        match self {
            Self::Vec2 | Self::Vec3 => &["x", "y", "z"][..count],
            Self::Clamp => &["a", "low", "high"],
            Self::Lerp => &["a", "b", "t"],
            Self::MoveToward => &["a", "b", "step"],
            Self::Atan2 => &["y", "x"],
            _ => &["a", "b"][..count],
        }
    }

    pub fn apply(self, arguments: &[Word]) -> Word {
        self.apply_inline(arguments)
    }

    /// For a caller that knows the function and the types, and so keeps one case of it.
    #[inline(always)]
    pub fn apply_inline(self, arguments: &[Word]) -> Word {
        match *arguments {
            [Word::Float(a)] => self.of_float(a),
            [a] => self.of_one(a),
            [a, b] => self.of_two(a, b),
            [a, b, c] => self.of_three(a, b, c),
            _ => Word::Nothing,
        }
    }

    #[inline(always)]
    fn of_float(self, a: f32) -> Word {
        Word::Float(match self {
            Self::Int => return Word::Int(a as i64),
            Self::Seconds => return Word::Duration(formulas::from_seconds(a)),
            Self::Float => a,
            Self::Abs => a.abs(),
            Self::Sign => formulas::sign(a),
            Self::Floor => a.floor(),
            Self::Ceil => a.ceil(),
            Self::Round => a.round(),
            Self::Sqrt => a.sqrt(),
            Self::Exp => libm::expf(a),
            Self::Ln => libm::logf(a),
            Self::Sin => libm::sinf(a),
            Self::Cos => libm::cosf(a),
            Self::Tan => libm::tanf(a),
            Self::Asin => libm::asinf(a),
            Self::Acos => libm::acosf(a),
            Self::Atan => libm::atanf(a),
            _ => return Word::Nothing,
        })
    }

    #[inline(always)]
    fn of_one(self, a: Word) -> Word {
        use Word::*;
        match (self, a) {
            (Self::Int, Int(a)) => Int(a),
            (Self::Int, Bool(a)) => Int(a.into()),
            (Self::Int, Duration(a)) => Int(a / SECOND),
            (Self::Float, Int(a)) => Float(a as f32),
            (Self::Float, Bool(a)) => Float(a.into()),
            (Self::Float, Duration(a)) => Float(formulas::to_seconds(a)),
            (Self::Seconds, Int(a)) => Duration(a.saturating_mul(SECOND)),
            (Self::Abs, Int(a)) => Int(a.wrapping_abs()),
            (Self::Abs, Duration(a)) => Duration(a.saturating_abs()),
            (Self::Sign, Int(a)) => Int(a.signum()),
            (Self::Length, Vec2(a)) => Float(formulas::length(a)),
            (Self::Length, Vec3(a)) => Float(formulas::length(a)),
            (Self::Normalize, Vec2(a)) => Vec2(formulas::normalize(a)),
            (Self::Normalize, Vec3(a)) => Vec3(formulas::normalize(a)),
            _ => Nothing,
        }
    }

    #[inline(always)]
    fn of_two(self, a: Word, b: Word) -> Word {
        use Word::*;
        match (self, a, b) {
            (Self::Vec2, Float(x), Float(y)) => Vec2([x, y]),
            (Self::Min, Float(a), Float(b)) => Float(formulas::min(a, b)),
            (Self::Min, Int(a), Int(b)) => Int(formulas::min(a, b)),
            (Self::Min, Duration(a), Duration(b)) => Duration(formulas::min(a, b)),
            (Self::Max, Float(a), Float(b)) => Float(formulas::max(a, b)),
            (Self::Max, Int(a), Int(b)) => Int(formulas::max(a, b)),
            (Self::Max, Duration(a), Duration(b)) => Duration(formulas::max(a, b)),
            (Self::Pow, Float(a), Float(b)) => Float(libm::powf(a, b)),
            (Self::Atan2, Float(y), Float(x)) => Float(libm::atan2f(y, x)),
            (Self::Distance, Vec2(a), Vec2(b)) => Float(formulas::distance(a, b)),
            (Self::Distance, Vec3(a), Vec3(b)) => Float(formulas::distance(a, b)),
            (Self::Dot, Vec2(a), Vec2(b)) => Float(formulas::dot(a, b)),
            (Self::Dot, Vec3(a), Vec3(b)) => Float(formulas::dot(a, b)),
            (Self::Cross, Vec2(a), Vec2(b)) => Float(formulas::cross2(a, b)),
            (Self::Cross, Vec3(a), Vec3(b)) => Vec3(formulas::cross3(a, b)),
            _ => Nothing,
        }
    }

    #[inline(always)]
    fn of_three(self, a: Word, b: Word, c: Word) -> Word {
        use Word::*;
        match (self, a, b, c) {
            (Self::Vec3, Float(x), Float(y), Float(z)) => Vec3([x, y, z]),
            (Self::Clamp, Float(a), Float(b), Float(c)) => Float(formulas::clamp(a, b, c)),
            (Self::Clamp, Int(a), Int(b), Int(c)) => Int(formulas::clamp(a, b, c)),
            (Self::Clamp, Duration(a), Duration(b), Duration(c)) => {
                Duration(formulas::clamp(a, b, c))
            }
            (Self::Lerp, Float(a), Float(b), Float(c)) => Float(formulas::lerp(a, b, c)),
            (Self::Lerp, Duration(a), Duration(b), Float(c)) => {
                Duration(a.saturating_add(formulas::scale_duration(b.saturating_sub(a), c)))
            }
            (Self::Lerp, Vec2(a), Vec2(b), Float(c)) => Vec2(formulas::lerp_vector(a, b, c)),
            (Self::Lerp, Vec3(a), Vec3(b), Float(c)) => Vec3(formulas::lerp_vector(a, b, c)),
            (Self::MoveToward, Float(a), Float(b), Float(c)) => {
                Float(formulas::move_toward(a, b, c))
            }
            (Self::MoveToward, Vec2(a), Vec2(b), Float(c)) => {
                Vec2(formulas::move_vector_toward(a, b, c))
            }
            (Self::MoveToward, Vec3(a), Vec3(b), Float(c)) => {
                Vec3(formulas::move_vector_toward(a, b, c))
            }
            _ => Nothing,
        }
    }
}
