//! The operations that a processor can do for several agents at a time.
//!
//! Each must give the bits that `value` gives for one agent. Whatever is not listed here is left to
//! `each`.

use std::array;

use multiversion::multiversion;

use super::strips::{BLOCK, BLOCKS, Number, Strip, Strips, pack, store};
use super::{Scalar, Step};
use crate::value::{BinaryOp, Function, Type, UnaryOp, formulas};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sweep {
    run: fn(&Strips, &Step),
    /// For a comparison, the same with a bit for each result, which then need not be stored.
    pub test: Option<Test>,
}

pub(crate) type Test = fn(&Strips, &Step) -> [u64; BLOCKS];

#[multiversion(targets("x86_64+avx512vbmi2+avx512dq+avx512vl", "x86_64+avx2"))]
fn test<N: Number>(strips: &Strips, step: &Step, holds: impl Fn(N, N) -> bool) -> [u64; BLOCKS] {
    let (left, right) = (strips.operand::<N>(step.inputs[0]), strips.operand::<N>(step.inputs[1]));
    let mut passed = [0; BLOCKS];
    for (block, bits) in passed[..strips.blocks].iter_mut().enumerate() {
        strips.fetch_ahead(block);
        let (left, right) = (left.at(block), right.at(block));
        *bits = pack(|agent| holds(N::decode(left[agent].get()), N::decode(right[agent].get())));
    }
    passed
}

/// For the formulas that nearly every kernel has, which are written out for a whole block.
///
/// It has no use for VBMI2. To ask for that leaves out the older processors that AVX-512 slows down.
#[multiversion(targets("x86_64+avx512vbmi2+avx512dq+avx512vl", "x86_64+avx2"))]
fn unrolled<A: Number, R: Number, const INPUTS: usize, const OUTPUTS: usize>(
    strips: &Strips,
    step: &Step,
    formula: impl Fn([A; INPUTS]) -> [R; OUTPUTS],
) {
    map::<A, R, INPUTS, OUTPUTS, BLOCK>(strips, step, 1, formula);
}

/// For the many others. Unrolled, they would double the time that the library takes to build.
#[multiversion(targets("x86_64+avx2"))]
fn looped<A: Number, R: Number, const INPUTS: usize, const OUTPUTS: usize>(
    strips: &Strips,
    step: &Step,
    formula: impl Fn([A; INPUTS]) -> [R; OUTPUTS],
) {
    map::<A, R, INPUTS, OUTPUTS, 16>(strips, step, std::hint::black_box(BLOCK / 16), formula);
}

/// Does each block in `parts` of `WIDTH` agents, which the compiler turns into vector instructions.
#[inline(always)]
fn map<A: Number, R: Number, const INPUTS: usize, const OUTPUTS: usize, const WIDTH: usize>(
    strips: &Strips,
    step: &Step,
    parts: usize,
    formula: impl Fn([A; INPUTS]) -> [R; OUTPUTS],
) {
    // `array::from_fn` would not be inlined here.
    let mut inputs = [strips.operand::<A>(step.inputs[0]); INPUTS];
    for (at, input) in inputs.iter_mut().enumerate().skip(1) {
        *input = strips.operand::<A>(step.inputs[at]);
    }
    // Only the inputs can be uniform in a step that has more than one block.
    let mut outputs = [&[][..]; OUTPUTS];
    for (at, output) in outputs.iter_mut().enumerate() {
        *output = &strips.of::<R>(step.outputs[at])[..strips.blocks];
    }
    let mask = &strips.of::<bool>(step.mask.unwrap_or(Strip::ACTIVE))[..strips.blocks];
    let is_masked = step.mask.is_some();

    for block in 0..strips.blocks {
        strips.fetch_ahead(block);
        let mut arguments = [inputs[0].at(block); INPUTS];
        for at in 1..INPUTS {
            arguments[at] = inputs[at].at(block);
        }
        for part in 0..parts {
            let first = part * WIDTH % BLOCK;
            let mut results = [[R::Bits::default(); WIDTH]; OUTPUTS];
            for agent in 0..WIDTH {
                let argument = |at: usize| A::decode(arguments[at][first + agent].get());
                let result = formula(array::from_fn(argument));
                for at in 0..OUTPUTS {
                    results[at][agent] = result[at].encode();
                }
            }
            for at in 0..OUTPUTS {
                let (result, output) = (&mut results[at], &outputs[at][block][first..][..WIDTH]);
                if is_masked {
                    for agent in 0..WIDTH {
                        let (mask, old) = (mask[block][first + agent].get(), output[agent].get());
                        result[agent] = R::blend(mask, result[agent], old);
                    }
                }
                store(output, result);
            }
        }
    }
}

/// The sweep of a formula whose arguments are all of one type, with one result or an array of them.
macro_rules! sweep {
    ($way:ident $ty:ty, |$($argument:ident),*| [..$results:expr]) => {
        Sweep {
            run: |strips, step| $way(strips, step, |[$($argument),*]: [$ty; [$(stringify!($argument)),*].len()]| $results),
            test: None,
        }
    };
    (unrolled $ty:ty, |$($argument:ident),*| $result:expr) => {
        sweep!(unrolled $ty, |$($argument),*| [..[$result]])
    };
    ($ty:ty, |$($argument:ident),*| [..$results:expr]) => {
        sweep!(looped $ty, |$($argument),*| [..$results])
    };
    ($ty:ty, |$($argument:ident),*| $result:expr) => {
        sweep!(looped $ty, |$($argument),*| [..[$result]])
    };
}

/// What kernels do with masks, beyond the operators of the language.
#[derive(Clone, Copy)]
pub(crate) enum BoolLogic {
    And,
    AndNot,
    Or,
}

impl Sweep {
    #[inline]
    pub fn run(self, strips: &Strips, step: &Step) {
        (self.run)(strips, step);
    }

    /// Copies one strip of a value of this type.
    pub fn copy(ty: Type) -> Self {
        if ty.is_wide() { sweep!(i64, |a| a) } else { sweep!(unrolled u32, |a| a) }
    }

    /// Adds one to a count of draws.
    pub fn count() -> Self {
        sweep!(u32, |a| a.wrapping_add(1))
    }

    pub fn logic(logic: BoolLogic) -> Self {
        match logic {
            BoolLogic::And => sweep!(u32, |a, b| a & b),
            BoolLogic::AndNot => sweep!(u32, |a, b| a & !b),
            BoolLogic::Or => sweep!(u32, |a, b| a | b),
        }
    }

    pub fn of(what: Scalar, parameters: &[Type]) -> Option<Self> {
        match (what, parameters) {
            (Scalar::Unary(operator), &[ty]) => unary(operator, ty),
            (Scalar::Binary(operator), &[left, right]) if left == right => binary(operator, left),
            (
                Scalar::Binary(BinaryOp::Multiply),
                [Type::Duration, Type::Int] | [Type::Int, Type::Duration],
            ) => Some(sweep!(i64, |a, b| a.saturating_mul(b))),
            (Scalar::Builtin(function), &[Type::Vec2, ..]) => of_vec2(function),
            (Scalar::Builtin(function), &[Type::Vec3, ..]) => of_vec3(function),
            (Scalar::Builtin(function), &[ty, ..]) => of_numbers(function, ty),
            _ => None,
        }
    }
}

fn unary(operator: UnaryOp, ty: Type) -> Option<Sweep> {
    Some(match (operator, ty) {
        (UnaryOp::Negate, Type::Float) => sweep!(f32, |a| -a),
        (UnaryOp::Negate, Type::Int) => sweep!(i64, |a| a.wrapping_neg()),
        (UnaryOp::Not, Type::Bool) => sweep!(u32, |a| !a),
        (UnaryOp::Not, Type::Int) => sweep!(i64, |a| !a),
        _ => return None,
    })
}

fn binary(operator: BinaryOp, ty: Type) -> Option<Sweep> {
    use BinaryOp::*;
    use Type::*;
    Some(match (operator, ty) {
        (Add, Float) => sweep!(unrolled f32, |a, b| a + b),
        (Subtract, Float) => sweep!(unrolled f32, |a, b| a - b),
        (Multiply, Float) => sweep!(unrolled f32, |a, b| a * b),
        (Divide, Float) => sweep!(f32, |a, b| a / b),
        (_, Float) => return comparison::<f32>(operator),

        (Add, Int) => sweep!(i64, |a, b| a.wrapping_add(b)),
        (Subtract, Int) => sweep!(i64, |a, b| a.wrapping_sub(b)),
        (Multiply, Int) => sweep!(i64, |a, b| a.wrapping_mul(b)),
        (BitAnd, Int) => sweep!(i64, |a, b| a & b),
        (BitOr, Int) => sweep!(i64, |a, b| a | b),
        (BitXor, Int) => sweep!(i64, |a, b| a ^ b),
        (ShiftLeft, Int) => sweep!(i64, |a, b| a.wrapping_shl(b as u32)),
        (ShiftRight, Int) => sweep!(i64, |a, b| a.wrapping_shr(b as u32)),
        (Add, Duration) => sweep!(i64, |a, b| a.saturating_add(b)),
        (Subtract, Duration) => sweep!(i64, |a, b| a.saturating_sub(b)),
        _ if ty.is_wide() => return comparison::<i64>(operator),

        (And | BitAnd, Bool) => Sweep::logic(BoolLogic::And),
        (Or | BitOr, Bool) => Sweep::logic(BoolLogic::Or),
        (NotEqual | BitXor, Bool) => sweep!(u32, |a, b| a ^ b),
        (Equal, Bool) => sweep!(u32, |a, b| !(a ^ b)),

        (Equal, Vec2) => sweep!(f32, |x, y, u, v| (x == u) & (y == v)),
        (NotEqual, Vec2) => sweep!(f32, |x, y, u, v| (x != u) | (y != v)),
        (Equal, Vec3) => sweep!(f32, |x, y, z, u, v, w| (x == u) & (y == v) & (z == w)),
        (NotEqual, Vec3) => sweep!(f32, |x, y, z, u, v, w| (x != u) | (y != v) | (z != w)),
        _ => return None,
    })
}

fn comparison<N: Number + PartialOrd>(operator: BinaryOp) -> Option<Sweep> {
    macro_rules! compare {
        ($operator:tt) => {
            Sweep {
                test: Some(|strips, step| test(strips, step, |a: N, b| a $operator b)),
                ..sweep!(N, |a, b| a $operator b)
            }
        };
    }
    Some(match operator {
        BinaryOp::Equal => compare!(==),
        BinaryOp::NotEqual => compare!(!=),
        BinaryOp::Less => compare!(<),
        BinaryOp::LessOrEqual => compare!(<=),
        BinaryOp::Greater => compare!(>),
        BinaryOp::GreaterOrEqual => compare!(>=),
        _ => return None,
    })
}

fn of_numbers(function: Function, ty: Type) -> Option<Sweep> {
    use Function as F;
    use Type::*;
    Some(match (function, ty) {
        (F::Abs, Float) => sweep!(f32, |a| a.abs()),
        (F::Sign, Float) => sweep!(f32, |a| formulas::sign(a)),
        (F::Floor, Float) => sweep!(f32, |a| a.floor()),
        (F::Ceil, Float) => sweep!(f32, |a| a.ceil()),
        (F::Round, Float) => sweep!(f32, |a| a.round()),
        (F::Sqrt, Float) => sweep!(f32, |a| a.sqrt()),
        (F::Lerp, Float) => sweep!(f32, |a, b, c| formulas::lerp(a, b, c)),
        (F::MoveToward, Float) => sweep!(f32, |a, b, c| formulas::move_toward(a, b, c)),
        (F::Abs, Int) => sweep!(i64, |a| a.wrapping_abs()),
        (F::Abs, Duration) => sweep!(i64, |a| a.saturating_abs()),
        (F::Sign, Int) => sweep!(i64, |a| a.signum()),

        (F::Int, Float) => sweep!(f32, |a| a as i64),
        (F::Int, Duration) => sweep!(i64, |a| a / formulas::SECOND),
        (F::Seconds, Int) => sweep!(i64, |a| a.saturating_mul(formulas::SECOND)),
        (F::Int, Bool) => sweep!(bool, |a| i64::from(a)),
        (F::Float, Int) => sweep!(i64, |a| a as f32),
        (F::Float, Bool) => sweep!(bool, |a| f32::from(a)),
        (F::Float, Duration) => sweep!(i64, |a| formulas::to_seconds(a)),
        (_, Float) => return bound::<f32>(function),
        (_, Int | Duration) => return bound::<i64>(function),
        _ => return None,
    })
}

fn bound<N: Number + PartialOrd>(function: Function) -> Option<Sweep> {
    Some(match function {
        Function::Min => sweep!(N, |a, b| formulas::min(a, b)),
        Function::Max => sweep!(N, |a, b| formulas::max(a, b)),
        Function::Clamp => sweep!(N, |a, b, c| formulas::clamp(a, b, c)),
        _ => return None,
    })
}

/// The functions of a vector, whose components and those of a second have these names.
macro_rules! of_vectors {
    ($function:expr, [$($a:ident),*], [$($b:ident),*], $cross:expr) => {
        Some(match $function {
            Function::Length => sweep!(f32, |$($a),*| formulas::length([$($a),*])),
            Function::Normalize => sweep!(f32, |$($a),*| [..formulas::normalize([$($a),*])]),
            Function::Dot => sweep!(f32, |$($a,)* $($b),*| formulas::dot([$($a),*], [$($b),*])),
            Function::Cross => sweep!(f32, |$($a,)* $($b),*| [..$cross([$($a),*], [$($b),*])]),
            Function::Distance => {
                sweep!(f32, |$($a,)* $($b),*| formulas::distance([$($a),*], [$($b),*]))
            }
            Function::Lerp => sweep!(f32, |$($a,)* $($b,)* share|
                [..formulas::lerp_vector([$($a),*], [$($b),*], share)]),
            Function::MoveToward => sweep!(f32, |$($a,)* $($b,)* step|
                [..formulas::move_vector_toward([$($a),*], [$($b),*], step)]),
            _ => return None,
        })
    };
}

fn of_vec2(function: Function) -> Option<Sweep> {
    of_vectors!(function, [x, y], [u, v], |a, b| [formulas::cross2(a, b)])
}

fn of_vec3(function: Function) -> Option<Sweep> {
    of_vectors!(function, [x, y, z], [u, v, w], formulas::cross3)
}
