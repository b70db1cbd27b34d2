//! The table that the benchmarks print.

/// What a ratio is held to.
#[derive(Clone, Copy)]
pub enum Goal {
    /// The baseline's time over ours.
    TimesAsFast(f64),
    /// Our time over the baseline's.
    AtMost(f64),
    None,
}

pub fn heading() {
    println!("| workload | time | beside | its time | ratio | goal |");
    println!("|---|---|---|---|---|---|");
}

/// Times are in nanoseconds.
pub fn row(workload: &str, ours: f64, baseline: &str, theirs: f64, goal: Goal) {
    let verdict = |met| if met { "met" } else { "MISSED" };
    let (speed, cost) = (theirs / ours, ours / theirs);
    let (ratio, goal) = match goal {
        Goal::TimesAsFast(least) => (
            format!("{speed:.2} times as fast"),
            format!("{least} or more: {}", verdict(speed >= least)),
        ),
        Goal::AtMost(most) => (
            format!("{cost:.2} times the time"),
            format!("{most} or less: {}", verdict(cost <= most)),
        ),
        Goal::None => (format!("{cost:.2} times the time"), String::new()),
    };
    println!("| {workload} | {} | {baseline} | {} | {ratio} | {goal} |", time(ours), time(theirs));
}

fn time(nanoseconds: f64) -> String {
    let (value, unit) = match nanoseconds {
        ..1e3 => (nanoseconds, "ns"),
        ..1e6 => (nanoseconds / 1e3, "µs"),
        _ => (nanoseconds / 1e6, "ms"),
    };
    let decimals = if value < 10.0 { 2 } else { usize::from(value < 100.0) };
    format!("{value:.decimals$} {unit}")
}
