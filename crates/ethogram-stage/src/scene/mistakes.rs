//! What is wrong with a scene, shown as the mistakes in a machine are.

use std::collections::HashSet;
use std::fmt;
use std::ops::Range;

use ethogram::{Diagnostic, Error};

use super::written::Text;

/// The file is not TOML, or has a key that is unknown, missing or of the wrong type.
pub(super) const MALFORMED: &str = "E1100";
pub(super) const UNKNOWN_NAME: &str = "E1101";
pub(super) const WRONG_VALUE: &str = "E1102";
pub(super) const UNREADABLE: &str = "E1103";

/// Each diagnostic costs a pass over the file, and a generated scene may repeat one mistake in
/// every agent.
const SHOWN: usize = 20;

/// Gathers mistakes, so that one pass reports them all.
pub(super) struct Mistakes<'a> {
    name: &'a str,
    text: &'a str,
    found: Vec<Diagnostic>,
}

impl<'a> Mistakes<'a> {
    pub fn new(name: &'a str, text: &'a str) -> Self {
        Self { name, text, found: Vec::new() }
    }

    pub fn add(&mut self, code: &'static str, at: Range<usize>, message: impl fmt::Display) {
        if self.found.len() < SHOWN {
            let (name, text, message) = (self.name, self.text, message.to_string());
            // The library's errors give their remedy after a semicolon, and so do those here.
            let (message, help) = match message.split_once("; ") {
                Some((message, help)) => (message, Some(help)),
                None => (&*message, None),
            };
            self.found.push(Diagnostic::error_in(name, text, at, code, message, help));
        }
    }

    /// The result's value, or else a mistake.
    pub fn take<T>(
        &mut self,
        code: &'static str,
        at: Range<usize>,
        result: Result<T, impl fmt::Display>,
    ) -> Option<T> {
        result.map_err(|error| self.add(code, at, error)).ok()
    }

    /// Checks that names are neither blank nor shared. `sort` is their plural.
    pub fn names<'n>(&mut self, sort: &str, names: impl Iterator<Item = &'n Text>) {
        let mut taken = HashSet::new();
        for name in names {
            if name.get_ref().trim().is_empty() {
                self.add(WRONG_VALUE, name.span(), "a name cannot be blank; write one");
            } else if !taken.insert(name.get_ref()) {
                let message = format_args!("two {sort} are called `{name}`; rename one");
                self.add(WRONG_VALUE, name.span(), message);
            }
        }
    }

    /// The value, or else the mistakes in the order of their lines.
    pub fn or<T>(mut self, value: T) -> Result<T, Error> {
        self.found.sort_by_key(|it| it.place().map(|place| place.line()));
        if self.found.is_empty() { Ok(value) } else { Err(Error::from_diagnostics(self.found)) }
    }
}
