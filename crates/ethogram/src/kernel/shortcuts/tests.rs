use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::*;

/// `stride` picks among all floats.
fn waves_agree_with_libm(stride: usize) {
    let edges = [0.0, -0.0, f32::INFINITY, f32::NAN, f32::MIN_POSITIVE];
    let eighths = (-80..=80).map(|it| (it as f32 * std::f32::consts::FRAC_PI_4).to_bits());
    let near_eighths = eighths.flat_map(|bits| bits.saturating_sub(4)..bits + 4);
    for angle in (0..=u32::MAX).step_by(stride).chain(near_eighths).map(f32::from_bits).chain(edges)
    {
        let ((sine, has_sine), (cosine, has_cosine)) = (sin(angle), cos(angle));
        assert_eq!([has_sine, has_cosine], [angle.abs() < 4e8; 2], "{angle:e}");
        if has_sine {
            let expected = [libm::sinf(angle), libm::cosf(angle)];
            assert_eq!([sine, cosine].map(f32::to_bits), expected.map(f32::to_bits), "{angle:e}");
        }
    }
}

#[test]
fn waves_have_the_bits_of_libm() {
    waves_agree_with_libm(10_007);
}

#[test]
#[ignore = "takes a minute in a release build; run it when `libm` or `waves` changes"]
fn waves_have_the_bits_of_libm_for_every_float() {
    waves_agree_with_libm(1);
}

#[test]
fn whole_numbers_divide_exactly() {
    let mut random = Pcg32::new(1, 1);
    let mut of_any_size = || random.next_u64() as i64 >> (random.next_u32() % 64);
    let mut taken = 0;
    for _ in 0..50_000 {
        let (a, b) = (of_any_size(), of_any_size());
        // Rounding would show next to a multiple.
        let multiple = a.checked_div(b).unwrap_or(0).wrapping_mul(b);
        for a in [a, multiple, multiple.wrapping_sub(1), multiple.wrapping_add(1), i64::MIN] {
            if let ((whole, true), (rest, true), (share, true)) =
                (quotient(a, b), remainder(a, b), ratio(a, b))
            {
                let expected = (a / b, a % b, ((a as f64 / b as f64) as f32).to_bits());
                assert_eq!((whole, rest, share.to_bits()), expected, "{a} by {b}");
                taken += 1;
            }
        }
    }
    assert!(taken > 100_000, "{taken}");
}

#[test]
fn floats_leave_the_remainder_of_libm() {
    let mut random = Pcg32::new(2, 2);
    let edges = [0.0, -0.0, 1.0, 1e-45, f32::MAX, f32::INFINITY, f32::NAN];
    let mut pairs = Vec::from_iter(edges.into_iter().flat_map(|a| edges.map(|b| (a, b))));
    for _ in 0..50_000 {
        let [a, b] = [(); 2].map(|()| f32::from_bits(random.next_u32()));
        let multiple = b * (random.next_u32() >> (random.next_u32() % 32)) as f32;
        pairs.extend([a, multiple, multiple.next_down(), -multiple.next_up()].map(|a| (a, b)));
    }
    pairs.retain(|&(a, b)| float_remainder(a, b).1);
    assert!(pairs.len() > 100_000, "{}", pairs.len());
    for (a, b) in pairs {
        assert_eq!(float_remainder(a, b).0.to_bits(), libm::fmodf(a, b).to_bits(), "{a:e} % {b:e}");
    }
}
