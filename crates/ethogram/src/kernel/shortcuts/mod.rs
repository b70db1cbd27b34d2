//! Formulas without a branch, for what a processor cannot do for several agents at a time.
//!
//! Each gives a result, and whether its arguments were such that this has exactly the bits that
//! `value` gives. They are in nearly every case that a game meets.

#[cfg(test)]
mod tests;
mod waves;

pub(super) use waves::{cos, sin};

/// To add this rounds to a whole number, and leaves that in the low bits.
const ROUNDER: f64 = 1.5 / f64::EPSILON;

/// Whether it is below 2^50 in size. A quotient of two such is never rounded to a whole number.
#[inline(always)]
fn is_small(number: i64) -> bool {
    (number.wrapping_add(1 << 50) as u64) >> 51 == 0
}

/// For small numbers. Few processors have a vector instruction for `as`.
#[inline(always)]
fn to_float(number: i64) -> f64 {
    f64::from_bits(ROUNDER.to_bits().wrapping_add_signed(number)) - ROUNDER
}

#[inline(always)]
fn to_int(whole: f64) -> i64 {
    (whole + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i64
}

#[inline(always)]
fn divide(a: i64, b: i64) -> (f64, bool) {
    (to_float(a) / to_float(b), is_small(a) & is_small(b) & (b != 0))
}

#[inline(always)]
pub(super) fn ratio(a: i64, b: i64) -> (f32, bool) {
    let (ratio, is_right) = divide(a, b);
    (ratio as f32, is_right)
}

#[inline(always)]
pub(super) fn quotient(a: i64, b: i64) -> (i64, bool) {
    let (ratio, is_right) = divide(a, b);
    (to_int(ratio.trunc()), is_right)
}

#[inline(always)]
pub(super) fn remainder(a: i64, b: i64) -> (i64, bool) {
    let (ratio, is_right) = divide(a, b);
    (to_int(to_float(a) - ratio.trunc() * to_float(b)), is_right)
}

/// A quotient of 28 bits times a divisor of 24 is exact in an `f64`.
#[inline(always)]
pub(super) fn float_remainder(a: f32, b: f32) -> (f32, bool) {
    let quotient = (f64::from(a) / f64::from(b)).trunc();
    let rest = (f64::from(a) - quotient * f64::from(b)) as f32;
    (rest.copysign(a), (quotient.abs() < f64::from(1 << 28)) & b.is_finite())
}
