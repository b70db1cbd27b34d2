//! The table that the benchmarks print.

pub fn heading() {
    println!("| workload | time | beside | its time | ratio |");
    println!("|---|---|---|---|---|");
}

/// Times are in nanoseconds.
pub fn row(workload: &str, ours: f64, baseline: &str, theirs: f64) {
    let ratio = match ours < theirs {
        true => format!("{:.2} times as fast", theirs / ours),
        false => format!("{:.2} times the time", ours / theirs),
    };
    println!("| {workload} | {} | {baseline} | {} | {ratio} |", time(ours), time(theirs));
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
