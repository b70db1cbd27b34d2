//! Every floating-point formula that is more than one IEEE operation.
//!
//! Results must agree bit for bit on every platform, and between one agent and a batch of them.
//! So each formula is written once, with its order of operations fixed. Nothing here fuses a
//! multiplication with an addition, or uses the standard `min`, `max` and `signum`, whose answers
//! for zeros and NaN vary.

use std::array;

pub(crate) const SECOND: i64 = 1_000_000_000;
const NANOSECONDS_IN_A_SECOND: f64 = SECOND as f64;

/// `a`, unless `b` is less.
#[inline]
pub(crate) fn min<T: PartialOrd>(a: T, b: T) -> T {
    if b < a { b } else { a }
}

/// `a`, unless `b` is greater.
#[inline]
pub(crate) fn max<T: PartialOrd>(a: T, b: T) -> T {
    if b > a { b } else { a }
}

/// If the bounds cross, `high` wins.
#[inline]
pub(crate) fn clamp<T: PartialOrd>(value: T, low: T, high: T) -> T {
    min(max(value, low), high)
}

/// Zero for either zero, and for NaN.
#[inline]
pub(crate) fn sign(value: f32) -> f32 {
    f32::from(i8::from(value > 0.0) - i8::from(value < 0.0))
}

#[inline]
pub(crate) fn lerp(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

#[inline]
pub(crate) fn move_toward(from: f32, to: f32, step: f32) -> f32 {
    let gap = to - from;
    if gap.abs() <= step { to } else { from + sign(gap) * step }
}

#[inline]
pub(crate) fn componentwise<const N: usize>(
    a: [f32; N],
    b: [f32; N],
    operation: impl Fn(f32, f32) -> f32,
) -> [f32; N] {
    array::from_fn(|axis| operation(a[axis], b[axis]))
}

/// Sums from the first component to the last.
#[inline]
pub(crate) fn dot<const N: usize>(a: [f32; N], b: [f32; N]) -> f32 {
    (1..N).fold(a[0] * b[0], |sum, axis| sum + a[axis] * b[axis])
}

#[inline]
pub(crate) fn length<const N: usize>(vector: [f32; N]) -> f32 {
    dot(vector, vector).sqrt()
}

#[inline]
pub(crate) fn distance<const N: usize>(a: [f32; N], b: [f32; N]) -> f32 {
    length(componentwise(a, b, |a, b| b - a))
}

/// Zero stays zero.
#[inline]
pub(crate) fn normalize<const N: usize>(vector: [f32; N]) -> [f32; N] {
    let length = length(vector);
    if length == 0.0 { [0.0; N] } else { vector.map(|component| component / length) }
}

#[inline]
pub(crate) fn cross2(a: [f32; 2], b: [f32; 2]) -> f32 {
    a[0] * b[1] - a[1] * b[0]
}

#[inline]
pub(crate) fn cross3(a: [f32; 3], b: [f32; 3]) -> [f32; 3] {
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| cross2([a[i], a[j]], [b[i], b[j]]))
}

#[inline]
pub(crate) fn lerp_vector<const N: usize>(from: [f32; N], to: [f32; N], share: f32) -> [f32; N] {
    componentwise(from, to, |from, to| lerp(from, to, share))
}

#[inline]
pub(crate) fn move_vector_toward<const N: usize>(
    from: [f32; N],
    to: [f32; N],
    step: f32,
) -> [f32; N] {
    let gap = distance(from, to);
    if gap <= step || gap == 0.0 {
        to
    } else {
        componentwise(from, to, |from, to| from + (to - from) / gap * step)
    }
}

/// The decimal that a float prints as. The float nearest to 0.2 is a little more, and as a time it
/// would last a tick too long.
pub(crate) fn as_printed(number: f32) -> f64 {
    ryu::Buffer::new().format(number).parse().expect("a float prints as a number")
}

/// The nearest whole number of nanoseconds. It saturates, and NaN gives zero.
#[inline]
pub(crate) fn nearest_duration(nanoseconds: f64) -> i64 {
    libm::round(nanoseconds) as i64
}

#[inline]
pub(crate) fn scale_duration(nanoseconds: i64, factor: f32) -> i64 {
    nearest_duration(nanoseconds as f64 * as_printed(factor))
}

#[inline]
pub(crate) fn from_seconds(seconds: f32) -> i64 {
    nearest_duration(as_printed(seconds) * NANOSECONDS_IN_A_SECOND)
}

#[inline]
pub(crate) fn to_seconds(nanoseconds: i64) -> f32 {
    (nanoseconds as f64 / NANOSECONDS_IN_A_SECOND) as f32
}
