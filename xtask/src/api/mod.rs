//! Holds each API to its listing in `api/`.

mod listing;
mod rust;

use std::io;
use std::path::Path;

pub use rust::{is_rustdoc, rustdoc};

use crate::dist::Result;

pub const USAGE: &str = "cargo xtask api [--compare LISTING] [--update]";

/// Checks the Rust crates, or with `--compare`, the entries on standard input.
pub fn run(options: &[String]) -> Result {
    let update = options.iter().any(|it| it == "--update");
    match Vec::from_iter(options.iter().map(String::as_str).filter(|&it| it != "--update"))[..] {
        [] => rust::check(|file, entries| Ok(listing::compare(file, entries, update)?)),
        ["--compare", file] => {
            Ok(listing::compare(Path::new(file), &io::read_to_string(io::stdin())?, update)?)
        }
        _ => Err(format!("usage: {USAGE}").into()),
    }
}
