//! Times, as SCXML and `.fsm` spell them.

use crate::problem::quoted;

pub(crate) const UNITS: [(&str, i64); 5] = [
    ("ms", 1_000_000),
    ("s", 1_000_000_000),
    ("m", 60_000_000_000),
    ("h", 3_600_000_000_000),
    ("d", 86_400_000_000_000),
];

/// Of a time as SCXML's schema spells it.
pub(crate) fn nanoseconds(time: &str) -> Result<i64, String> {
    let refusal = || format!("the delay {} is not a time such as `250ms` or `1.5s`", quoted(time));
    parse(time).ok_or_else(refusal)
}

fn parse(time: &str) -> Option<i64> {
    if time == "0" {
        return Some(0);
    }
    let (number, unit) =
        UNITS.iter().find_map(|&(name, unit)| Some((time.strip_suffix(name)?, unit)))?;
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let digits: u128 = format!("{whole}{fraction}").parse().ok()?;
    let scale = 10_u128.checked_pow(fraction.len().try_into().ok()?)?;
    digits.checked_mul(unit as u128)?.div_ceil(scale).try_into().ok()
}

pub(crate) fn duration(nanoseconds: i64) -> String {
    match nanoseconds {
        _ if nanoseconds % 1_000_000_000 == 0 => format!("{}s", nanoseconds / 1_000_000_000),
        _ if nanoseconds % 1_000_000 == 0 => format!("{}ms", nanoseconds / 1_000_000),
        _ => format!("{nanoseconds}ns"),
    }
}
