//! The values of numbers and of quoted text, and the way back from a name to its spelling.

use std::ops::Range;

use super::kind::Kind;
use super::lexer::first_token;
use super::report;
use crate::value::Word;

/// The units of a duration, in nanoseconds. Keyboards give either of two letters for micro.
const UNITS: [(&str, u128); 7] = [
    ("ns", 1),
    ("us", 1_000),
    ("µs", 1_000),
    ("μs", 1_000),
    ("ms", 1_000_000),
    ("s", 1_000_000_000),
    ("min", 60_000_000_000),
];

/// What is wrong with a literal.
pub(crate) struct Flaw {
    pub code: &'static str,
    /// Within the literal.
    pub range: Range<usize>,
    pub message: String,
    pub help: &'static str,
}

pub(super) fn is_unit(word: &str) -> bool {
    UNITS.iter().any(|&(unit, _)| unit == word)
}

/// The value of a number times `sign`, which is 1 or -1. The least `int` has no positive twin, so
/// its minus cannot be left for later.
pub(super) fn number(written: &str, sign: i8) -> Result<Word, Flaw> {
    let _floats = crate::value::StandardFloats::enter();
    let flaw = |code, what: &str, help| Flaw {
        code,
        range: 0..written.len(),
        message: format!("`{written}` {what}"),
        help,
    };
    let malformed = |help| flaw(report::BAD_NUMBER, "is not a number", help);
    let too_large = |what, help| flaw(report::NUMBER_OUT_OF_RANGE, what, help);
    let signed = |size: u128| i64::try_from(i128::try_from(size).ok()? * i128::from(sign)).ok();
    let integer = |digits, radix| {
        let value = u128::from_str_radix(digits, radix).ok().and_then(signed);
        let help = "an `int` is from -9223372036854775808 to 9223372036854775807";
        value.map(Word::Int).ok_or_else(|| too_large("is too large for an `int`", help))
    };

    let text = written.replace('_', "");
    if let Some(digits) = text.strip_prefix("0x") {
        if digits.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            return Err(malformed("after `0x` come the digits 0 to 9 and a to f"));
        }
        return integer(digits, 16);
    }
    let (amount, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
    if unit.is_empty() && amount.bytes().all(|digit| digit.is_ascii_digit()) {
        return integer(amount, 10);
    }
    let Ok(float) = amount.parse::<f32>() else {
        return Err(malformed("write a number such as `12`, `1.5`, `1e3`, `0xff` or `250ms`"));
    };
    if unit.is_empty() {
        return match float.is_finite() {
            true => Ok(Word::Float(float * f32::from(sign))),
            false => Err(too_large("is too large for a `float`", "the largest is about 3.4e38")),
        };
    }
    let Some(&(_, scale)) = UNITS.iter().find(|&&(name, _)| name == unit) else {
        return Err(malformed(match unit {
            "tick" | "ticks" => "put a space before `ticks`",
            "f" => "a `float` needs no suffix: write `1.0`",
            _ => "the units are `ns`, `us`, `ms`, `s` and `min`; a name cannot start with a digit",
        }));
    };
    let value = nanoseconds(amount, scale).and_then(signed);
    value.map(Word::Duration).ok_or_else(|| {
        let help = "a duration is a whole number of nanoseconds, up to about 292 years";
        too_large("does not fit a `duration`", help)
    })
}

/// `amount` times `scale`, in decimal so that nothing is rounded, if that is a whole number.
fn nanoseconds(amount: &str, scale: u128) -> Option<u128> {
    let (mantissa, exponent) = amount.split_once(['e', 'E']).unwrap_or((amount, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{whole}{fraction}");
    let significant = digits.trim_end_matches('0');
    if significant.is_empty() {
        return Some(0);
    }
    let zeros = (digits.len() - significant.len()) as i64;
    let exponent = i64::from(exponent.parse::<i32>().ok()?) + zeros - fraction.len() as i64;
    let power = 10u128.checked_pow(exponent.unsigned_abs().try_into().ok()?)?;
    let scaled = significant.parse::<u128>().ok()?.checked_mul(scale)?;
    match exponent {
        0.. => scaled.checked_mul(power),
        _ => (scaled % power == 0).then_some(scaled / power),
    }
}

/// The name that a quoted token stands for. Braces are letters like any other.
pub(crate) fn name(token: &str) -> Result<String, Flaw> {
    unquote(token, |_| Ok(1))
}

/// The text that a quoted token, or a piece of one, stands for.
pub(super) fn text(token: &str) -> Result<String, Flaw> {
    unquote(token, |at| match token.as_bytes()[at..] {
        [b'{', b'{', _, ..] | [b'}', b'}', _, ..] => Ok(2),
        // Text in other quotes has been reported, and was not searched for expressions.
        [b'{', ..] if token.starts_with('"') => Err(Flaw {
            code: report::UNCLOSED_INTERPOLATION,
            range: at..at + 1,
            message: "this `{` in a text is never closed".into(),
            help: "end the expression with `}`, or write `{{` for a brace",
        }),
        _ => Ok(1),
    })
}

/// Drops the first and last characters and resolves escapes. `brace` gives the length of the
/// spelling of the brace at an offset.
fn unquote(token: &str, brace: impl Fn(usize) -> Result<usize, Flaw>) -> Result<String, Flaw> {
    let end = token.char_indices().next_back().map_or(0, |(at, _)| at);
    let mut at = token.chars().next().map_or(0, char::len_utf8).min(end);
    let mut value = String::new();
    while let Some(next) = token[at..end].chars().next() {
        let (character, length) = match next {
            '{' | '}' => (next, brace(at)?),
            '\\' => escape(&token[at..end]).ok_or_else(|| {
                let written: String = token[at..end].chars().take(2).collect();
                Flaw {
                    code: report::BAD_ESCAPE,
                    range: at..at + written.len(),
                    message: format!("`{written}` is not a valid escape"),
                    help: r#"write `\\` for a backslash; there are also `\"`, `\n`, `\r`, `\t`, `\0` and `\u{1f98a}`"#,
                }
            })?,
            _ => (next, next.len_utf8()),
        };
        value.push(character);
        at += length;
    }
    Ok(value)
}

/// The character and the length of the escape that `text` starts with.
fn escape(text: &str) -> Option<(char, usize)> {
    let character = match text.as_bytes().get(1)? {
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        b'0' => '\0',
        &same @ (b'\\' | b'"' | b'\'' | b'{' | b'}') => same.into(),
        b'u' => {
            let (digits, _) = text[2..].strip_prefix('{')?.split_once('}')?;
            let code = u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))?;
            return Some((char::from_u32(code)?, digits.len() + 4));
        }
        _ => return None,
    };
    Some((character, 2))
}

/// Spells a name for a `.fsm` file: bare if that is safe wherever a name may stand, else quoted.
///
/// ```
/// assert_eq!(ethogram::quote_name("Patrol"), "Patrol");
/// assert_eq!(ethogram::quote_name("b1.2"), r#""b1.2""#);
/// assert_eq!(ethogram::quote_name("pop"), r#""pop""#);
/// ```
pub fn quote_name(name: &str) -> String {
    let (kind, length) = first_token(name);
    let ambiguous = matches!(kind, Kind::Pop | Kind::All | Kind::At) || kind.is_reserved();
    if kind.is_word() && length == name.len() && !ambiguous {
        return name.into();
    }
    let mut quoted = String::from('"');
    for character in name.chars() {
        match character {
            '"' | '\\' | '{' => quoted.extend(['\\', character]),
            _ if character.is_control() => quoted.extend(character.escape_default()),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}
