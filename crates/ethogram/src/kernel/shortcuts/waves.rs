//! The sine and cosine without a branch, so that a batch can take several at a time.
//!
//! They give the bits that `libm` gives. The reduction and the coefficients are those of its `sinf`
//! and `cosf`, which come from FreeBSD's msun.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2};

use super::ROUNDER;

/// The first 25 bits of a quarter turn, and the rest.
const QUARTER_TURN: [f64; 2] = [1.570_796_310_901_641_8, 1.589_325_477_352_819_6e-8];

const SINE: [f64; 4] = [
    -0.166_666_666_416_265_24,
    0.008_333_329_385_889_463,
    -0.000_198_393_348_360_966_32,
    0.000_002_718_311_493_989_822,
];
const COSINE: [f64; 4] = [
    -0.499_999_997_251_031,
    0.041_666_623_323_739_06,
    -0.001_388_676_377_460_993,
    0.000_024_390_448_796_277_41,
];

/// Past this, two numbers do not hold enough of a quarter turn.
const LARGEST_ANGLE: f32 = 4e8;

#[inline(always)]
pub(crate) fn sin(angle: f32) -> (f32, bool) {
    let (sine, is_right) = wave(angle, 0);
    // A zero keeps its sign.
    (if angle == 0.0 { angle } else { sine }, is_right)
}

#[inline(always)]
pub(crate) fn cos(angle: f32) -> (f32, bool) {
    wave(angle, 1)
}

/// The sine of an angle that is `ahead` quarter turns larger.
#[inline(always)]
fn wave(angle: f32, ahead: u64) -> (f32, bool) {
    let wide = f64::from(angle);
    let rounded = wide * FRAC_2_PI + ROUNDER;
    let (quarters, quadrant) = (rounded - ROUNDER, rounded.to_bits().wrapping_add(ahead));
    let x = match quarters.abs() <= 4.0 {
        true => wide - quarters * FRAC_PI_2,
        false => wide - quarters * QUARTER_TURN[0] - quarters * QUARTER_TURN[1],
    };
    let square = x * x;
    let (cube, fourth) = (square * x, square * square);
    let sine =
        (x + cube * (SINE[0] + square * SINE[1])) + cube * fourth * (SINE[2] + square * SINE[3]);
    let cosine = ((1.0 + square * COSINE[0]) + fourth * COSINE[1])
        + (fourth * square) * (COSINE[2] + square * COSINE[3]);
    let unsigned = if quadrant & 1 == 0 { sine } else { cosine };
    let result = f64::from_bits(unsigned.to_bits() ^ (quadrant & 2) << 62);
    (result as f32, angle.abs() < LARGEST_ANGLE)
}
