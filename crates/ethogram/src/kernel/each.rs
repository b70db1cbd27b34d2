//! The operations that are too costly to do for agents that do not reach them, or that can trap.
//!
//! Some have a **shortcut**, which the processor does for several agents at a time, and which says
//! for whom it gave the right bits. The others get them from `value`, an agent at a time.

use multiversion::multiversion;

use super::strips::{BLOCK, Number, Strip, Strips, pack, store};
use super::{Scalar, Step, shortcuts};
use crate::storage::set_bits;
use crate::value::{BinaryOp, Function, Type, Word, formulas};

/// For fewer agents of a block than this, a shortcut for all of them saves nothing.
const WORTH_A_SHORTCUT: u32 = 6;

pub(crate) type Each = fn(&Strips, &Step);

/// Sets `output` from the step's first and last inputs, for those in its mask. `exact` is also given
/// the agent's position. Those for whom it gives nothing are stuck.
pub(crate) fn each<A: Number, B: Number, R: Number>(
    strips: &Strips,
    step: &Step,
    output: Strip,
    exact: impl FnMut(usize, A, B) -> Option<R>,
) {
    mostly(strips, step, output, None::<fn(A, B) -> (R, bool)>, exact);
}

#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn mostly<A: Number, B: Number, R: Number>(
    strips: &Strips,
    step: &Step,
    output: Strip,
    shortcut: Option<impl Fn(A, B) -> (R, bool)>,
    exact: impl FnMut(usize, A, B) -> Option<R>,
) {
    let mut exact = exact;
    let left = strips.operand::<A>(step.inputs[0]);
    let right = strips.operand::<B>(step.inputs[step.inputs.len() - 1]);
    let (mask, outputs) = (step.mask.map(|it| strips.of::<bool>(it)), strips.operand::<R>(output));
    for block in 0..strips.blocks {
        // Only a step of the setup has no mask, and there the first agent stands for all.
        let mut to_do = 1;
        if let Some(mask) = mask {
            to_do = pack(|agent| bool::decode(mask[block][agent].get()));
        }
        if to_do == 0 {
            continue;
        }
        let (left, right) = (left.at(block), right.at(block));
        let (mut results, mut stuck) = ([R::Bits::default(); BLOCK], 0_u64);
        if let Some(shortcut) = &shortcut
            && to_do.count_ones() >= WORTH_A_SHORTCUT
        {
            let mut are_right = [0; BLOCK];
            for agent in 0..BLOCK {
                let (result, is_right) =
                    shortcut(A::decode(left[agent].get()), B::decode(right[agent].get()));
                (results[agent], are_right[agent]) = (result.encode(), is_right.encode());
            }
            to_do &= !pack(|agent| bool::decode(are_right[agent]));
        }
        for agent in set_bits(to_do).map(|agent| agent % BLOCK) {
            match exact(
                block * BLOCK + agent,
                A::decode(left[agent].get()),
                B::decode(right[agent].get()),
            ) {
                Some(result) => results[agent] = result.encode(),
                None => stuck |= 1 << agent,
            }
        }
        if output.uniform {
            results = [results[0]; BLOCK];
        }
        store(outputs.at(block), &results);
        set_bits(stuck).for_each(|agent| strips.set(Strip::STUCK, block * BLOCK + agent, true));
    }
}

/// The numbers that come out of `value`'s operations.
pub(crate) trait FromWord: Number {
    fn from_word(word: Word) -> Option<Self>;
}

impl FromWord for f32 {
    #[inline(always)]
    fn from_word(word: Word) -> Option<Self> {
        if let Word::Float(number) = word { Some(number) } else { None }
    }
}

impl FromWord for i64 {
    #[inline(always)]
    fn from_word(word: Word) -> Option<Self> {
        if let Word::Int(number) | Word::Duration(number) = word { Some(number) } else { None }
    }
}

macro_rules! each {
    (|$a:tt: $left:ty, $b:tt: $right:ty| $exact:expr) => {
        |strips, step| each(strips, step, step.outputs[0], |_, $a: $left, $b: $right| $exact)
    };
    (|$a:tt: $left:ty, $b:tt: $right:ty| $exact:expr, or $shortcut:expr) => {
        |strips, step| {
            let shortcut = Some(
                #[inline(always)]
                |$a: $left, $b: $right| $shortcut,
            );
            mostly(strips, step, step.outputs[0], shortcut, |_, $a: $left, $b: $right| $exact)
        }
    };
}

/// Gives nothing for what is too rare in a game to have a loop of its own.
pub(crate) fn loop_for(what: Scalar, parameters: &[Type]) -> Option<Each> {
    match (what, parameters) {
        (Scalar::Binary(operator), &[left, right]) => of_operator(operator, left, right),
        (Scalar::Builtin(function), &[Type::Float, ..]) => of_floats(function),
        _ => None,
    }
}

fn of_operator(operator: BinaryOp, left: Type, right: Type) -> Option<Each> {
    use BinaryOp::*;
    use Type::*;
    Some(match (operator, left, right) {
        (Remainder, Float, Float) => each!(
            |a: f32, b: f32| f32::from_word(Remainder.on_floats(a, b)),
            or shortcuts::float_remainder(a, b)
        ),
        (Divide, Int, Int) => each!(
            |a: i64, b: i64| i64::from_word(Divide.on_ints(a, b).ok()?),
            or shortcuts::quotient(a, b)
        ),
        (Remainder, Int, Int) | (Remainder, Duration, Duration) => each!(
            |a: i64, b: i64| i64::from_word(Remainder.on_ints(a, b).ok()?),
            or shortcuts::remainder(a, b)
        ),
        (Divide, Duration, Int) => each!(
            |a: i64, b: i64| i64::from_word(Divide.apply(Word::Duration(a), Word::Int(b)).ok()?),
            or shortcuts::quotient(a, b)
        ),
        (Divide, Duration, Duration) => each!(
            |a: i64, b: i64| {
                f32::from_word(Divide.apply(Word::Duration(a), Word::Duration(b)).ok()?)
            },
            or shortcuts::ratio(a, b)
        ),
        (Multiply, Duration, Float) => each!(|a: i64, b: f32| Some(formulas::scale_duration(a, b))),
        (Multiply, Float, Duration) => each!(|a: f32, b: i64| Some(formulas::scale_duration(b, a))),
        _ => return None,
    })
}

fn of_floats(function: Function) -> Option<Each> {
    Some(match function {
        Function::Sin => each!(|a: f32, _: f32| Some(libm::sinf(a)), or shortcuts::sin(a)),
        Function::Cos => each!(|a: f32, _: f32| Some(libm::cosf(a)), or shortcuts::cos(a)),
        Function::Seconds => each!(|a: f32, _: f32| Some(formulas::from_seconds(a))),
        Function::Tan => each!(|a: f32, _: f32| Some(libm::tanf(a))),
        Function::Asin => each!(|a: f32, _: f32| Some(libm::asinf(a))),
        Function::Acos => each!(|a: f32, _: f32| Some(libm::acosf(a))),
        Function::Atan => each!(|a: f32, _: f32| Some(libm::atanf(a))),
        Function::Exp => each!(|a: f32, _: f32| Some(libm::expf(a))),
        Function::Ln => each!(|a: f32, _: f32| Some(libm::logf(a))),
        Function::Pow => each!(|a: f32, b: f32| Some(libm::powf(a, b))),
        Function::Atan2 => each!(|y: f32, x: f32| Some(libm::atan2f(y, x))),
        _ => return None,
    })
}
