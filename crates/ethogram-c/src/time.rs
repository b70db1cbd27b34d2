//! Times in seconds, as engines give them.

/// The nanoseconds in a number of seconds. One that is exactly a `float` means the decimal that it
/// prints as, so 0.7f is 700 ms. The result saturates, and is 0 for NaN.
#[unsafe(no_mangle)]
pub extern "C" fn etho_nanoseconds_in(seconds: f64) -> i64 {
    let short = seconds as f32;
    let meant = match f64::from(short) == seconds {
        true => ryu::Buffer::new().format(short).parse().unwrap_or(seconds),
        false => seconds,
    };
    (meant * 1e9).round() as i64
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use ethogram::TimeStep;

    use super::etho_nanoseconds_in;

    #[test]
    fn an_nth_of_a_second_keeps_time_like_that_rate() {
        let drifts = |&(rate, seconds): &(u32, f64)| {
            let step = TimeStep::from(Duration::from_nanos(etho_nanoseconds_in(seconds) as u64));
            step.times(u64::from(rate) * 3600) != Duration::from_secs(3600)
        };
        let steps = (1..=1000)
            .flat_map(|rate| [(rate, 1.0 / f64::from(rate)), (rate, (1.0 / rate as f32).into())]);
        assert_eq!(Vec::from_iter(steps.filter(drifts)), []);
    }

    #[test]
    fn a_float_means_its_decimal_and_a_double_itself() {
        let seconds = [0.7_f32.into(), 0.7, 0.699_999_988, -0.25, f64::NAN, f64::INFINITY, 1e300];
        assert_eq!(
            seconds.map(|it| etho_nanoseconds_in(it)),
            [700_000_000, 700_000_000, 699_999_988, -250_000_000, 0, i64::MAX, i64::MAX]
        );
    }
}
