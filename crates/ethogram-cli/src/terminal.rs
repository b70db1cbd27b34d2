//! Text for people: messages on standard error, and users' text made safe to show.
//!
//! Colours are always written, and `anstream` drops them unless a terminal wants them.

use std::fmt::Display;
use std::io::Write;

use anstyle::{AnsiColor, Style};
use ethogram::{Diagnostic, Value};

pub const ERROR: Style = AnsiColor::BrightRed.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();

/// With standard error closed there is nowhere left to complain, so a failure is let go.
pub fn say(line: impl Display) {
    _ = writeln!(anstream::stderr(), "{line}");
}

pub fn error(message: impl Display) {
    say(format_args!("{ERROR}error{ERROR:#}: {}", harmless(message)));
}

pub fn warning(message: impl Display) {
    say(format_args!("{WARNING}warning{WARNING:#}: {}", harmless(message)));
}

pub fn diagnostic(diagnostic: &Diagnostic) {
    say(format_args!("{}\n", diagnostic.colored()));
}

/// The text on one line, with whatever a terminal would obey spelled as in a `.fsm` file.
pub fn harmless(text: impl Display) -> String {
    let mut shown = String::new();
    for character in text.to_string().chars() {
        // These break a line, or reorder what follows them.
        let is_layout = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        match character.is_control() || is_layout {
            true => shown.extend(character.escape_default()),
            false => shown.push(character),
        }
    }
    shown
}

/// As in `1 file` and `2 files`.
pub fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// A value among others, where a text needs its quotes and a vector its name.
pub fn literal(value: &Value) -> String {
    match value {
        Value::Text(text) => format!("\"{text}\""),
        Value::Vec2(_) | Value::Vec3(_) => format!("{}{value}", value.ty()),
        _ => value.to_string(),
    }
}
