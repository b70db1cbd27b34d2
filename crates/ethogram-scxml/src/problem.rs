//! What is wrong with a document, and where.

use std::fmt;

use crate::limits;

/// Something in a document that is wrong, unsupported or doubtful.
///
/// It displays on one line, as `file:line:column: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    file: String,
    line: u32,
    column: u32,
    message: String,
}

impl Problem {
    /// The line, from 1.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> u32 {
        self.column
    }

    /// What is wrong. The wording may change between versions.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, line, column, message } = self;
        write!(f, "{file}:{line}:{column}: {message}")
    }
}

impl std::error::Error for Problem {}

/// The byte at which an element or attribute starts.
pub(crate) type Offset = usize;

/// Gathers problems. Only those that are shown are given a line and a column.
pub(crate) struct Report<'a> {
    file: &'a str,
    text: &'a str,
    errors: Vec<(Offset, String)>,
    warnings: Vec<(Offset, String)>,
}

impl<'a> Report<'a> {
    pub fn new(file: &'a str, text: &'a str) -> Self {
        Self { file, text, errors: Vec::new(), warnings: Vec::new() }
    }

    pub fn error(&mut self, at: Offset, message: impl Into<String>) {
        self.errors.push((at, message.into()));
    }

    pub fn warning(&mut self, at: Offset, message: String) {
        self.warnings.push((at, message));
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    pub fn errors(mut self) -> Vec<Problem> {
        let errors = std::mem::take(&mut self.errors);
        self.place(errors)
    }

    pub fn warnings(mut self) -> Vec<Problem> {
        let warnings = std::mem::take(&mut self.warnings);
        self.place(warnings)
    }

    fn place(&self, mut found: Vec<(Offset, String)>) -> Vec<Problem> {
        found.sort();
        found.dedup();
        if let Some((_, message)) = found.get_mut(limits::PROBLEMS) {
            *message = format!("only {} problems are shown; more were left out", limits::PROBLEMS);
            found.truncate(limits::PROBLEMS + 1);
        }
        let (mut line, mut column) = (1, 1);
        let mut characters = self.text.char_indices().peekable();
        let place = |(offset, message): (Offset, String)| {
            while let Some((at, character)) = characters.next_if(|&(at, _)| at < offset) {
                match character {
                    '\n' if self.text[..at].ends_with('\r') => {}
                    '\n' | '\r' => (line, column) = (line + 1, 1),
                    '\u{feff}' => {}
                    _ => column += 1,
                }
            }
            Problem { file: printable(self.file), line, column, message: printable(&message) }
        };
        found.into_iter().map(place).collect()
    }
}

/// A document's own text in a message: in backticks, and cut short if it is huge.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((cut, _)) => format!("`{}...`", &text[..cut]),
        None => format!("`{text}`"),
    }
}

/// A terminal would obey control characters.
fn printable(text: &str) -> String {
    let shown = |character: char| match character {
        '"' | '\'' | '\\' => character.to_string(),
        _ => character.escape_debug().to_string(),
    };
    text.chars().map(shown).collect()
}
