//! Finds what serde has changed in silence, by comparing a saved context with what was made of it.
//!
//! Serde tells no one of the fields that it passes over inside a tagged enum or a flattened struct,
//! and it casts any number to a float.

use std::collections::{HashMap, HashSet};

use rmpv::Value;

use super::survey::Sign;

/// Both are whole values within the limit on depth. The fields that are gone are added to `lost`.
pub(super) fn check(
    mut saved: &[u8],
    mut now: &[u8],
    lost: &mut Vec<String>,
) -> Result<(), String> {
    if saved == now {
        return Ok(());
    }
    let parse = |bytes: &mut &[u8]| rmpv::decode::read_value(bytes).map_err(|it| it.to_string());
    compare(&parse(&mut saved)?, &parse(&mut now)?, lost)?;
    compare_signs(saved.as_chunks().0, now.as_chunks().0)
}

/// A number has changed if it is gone, and its bits have come with the other sign.
fn compare_signs(saved: &[Sign], now: &[Sign]) -> Result<(), String> {
    let mut gains = HashMap::<Sign, isize>::new();
    saved.iter().for_each(|&it| *gains.entry(it).or_default() -= 1);
    now.iter().for_each(|&it| *gains.entry(it).or_default() += 1);
    let has_turned = |&&sign: &&Sign| {
        let mut opposite = sign;
        opposite[0] ^= 1;
        gains[&sign] < 0 && gains.get(&opposite) > Some(&0)
    };
    match saved.iter().find(has_turned) {
        None => Ok(()),
        Some(&[0, ref bytes @ ..]) => Err(misfit(u128::from_be_bytes(*bytes))),
        Some(&[_, ref bytes @ ..]) => Err(misfit(i128::from_be_bytes(*bytes))),
    }
}

fn misfit(number: impl std::fmt::Display) -> String {
    format!("the number {number} does not fit its new type")
}

fn compare(saved: &Value, now: &Value, lost: &mut Vec<String>) -> Result<(), String> {
    let fits = match (saved, now) {
        (Value::Map(saved), Value::Map(now)) => return compare_maps(saved, now, lost),
        (Value::Array(saved), Value::Array(now)) => {
            // A set may come back in another order.
            let kept: HashSet<_> = now.iter().map(bytes).collect();
            let mut changed = saved.iter().zip(now).filter(|(it, _)| !kept.contains(&bytes(it)));
            return changed.try_for_each(|(saved, now)| compare(saved, now, lost));
        }
        (Value::Integer(whole), Value::F32(_) | Value::F64(_)) => {
            let whole = whole.as_i64().map(i128::from).or(whole.as_u64().map(i128::from));
            whole == now.as_f64().map(|float| float as i128)
        }
        (Value::F64(wide), Value::F32(narrow)) => wide.is_finite() == narrow.is_finite(),
        // A number of 128 bits is written as bytes, which do not say whether it has kept its sign.
        (Value::Integer(whole), Value::Binary(_)) => whole.is_u64(),
        _ => true,
    };
    if fits { Ok(()) } else { Err(misfit(saved)) }
}

type Entry = (Value, Value);

fn compare_maps(saved: &[Entry], now: &[Entry], lost: &mut Vec<String>) -> Result<(), String> {
    let mut unmatched: HashMap<_, _> = now.iter().map(|(key, it)| (bytes(key), it)).collect();
    let mut missing = Vec::new();
    for (key, value) in saved {
        match unmatched.remove(&bytes(key)) {
            Some(now) => compare(value, now, lost)?,
            None => missing.push((key, value)),
        }
    }
    // With no key in common, the type has converted it to another shape.
    if missing.len() < saved.len() {
        // A value that is there under a new key has been renamed, with `alias`.
        let renamed: HashSet<_> = unmatched.into_values().map(bytes).collect();
        let gone = missing.into_iter().filter(|(_, value)| !renamed.contains(&bytes(value)));
        lost.extend(gone.filter_map(|(key, _)| key.as_str().map(str::to_owned)));
    }
    Ok(())
}

/// A value has no hash of its own.
fn bytes(value: &Value) -> Vec<u8> {
    let mut bytes = Vec::new();
    rmpv::encode::write_value(&mut bytes, value).expect("a `Vec` takes any bytes");
    bytes
}
