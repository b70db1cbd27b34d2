//! What is wrong with a document, and where.

use ethogram::Diagnostic;

use crate::limits;

/// The file is not XML, or its root is not `<scxml>`.
pub(crate) const MALFORMED: &str = "E1200";
pub(crate) const UNSUPPORTED: &str = "E1201";
/// The document breaks a rule of SCXML's, or makes no legal chart.
pub(crate) const INVALID: &str = "E1202";
pub(crate) const PAST_LIMIT: &str = "E1203";
pub(crate) const BAD_EXPRESSION: &str = "E1204";
pub(crate) const ANNOTATION: &str = "W1200";
pub(crate) const NO_VALUE: &str = "W1201";
pub(crate) const NO_TYPE: &str = "W1202";

/// The byte at which an element or attribute starts.
pub(crate) type Offset = usize;

type Found = (Offset, String, &'static str);

/// Gathers problems. Each diagnostic costs a pass over the file, so only those that are shown get one.
pub(crate) struct Report<'a> {
    file: &'a str,
    text: &'a str,
    errors: Vec<Found>,
    warnings: Vec<Found>,
}

impl<'a> Report<'a> {
    pub fn new(file: &'a str, text: &'a str) -> Self {
        Self { file, text, errors: Vec::new(), warnings: Vec::new() }
    }

    pub fn error(&mut self, code: &'static str, at: Offset, message: impl Into<String>) {
        self.errors.push((at, message.into(), code));
    }

    pub fn warning(&mut self, code: &'static str, at: Offset, message: String) {
        self.warnings.push((at, message, code));
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    pub fn errors(self) -> Vec<Diagnostic> {
        diagnostics(self.file, self.text, self.errors)
    }

    pub fn warnings(self) -> Vec<Diagnostic> {
        let found = diagnostics(self.file, self.text, self.warnings);
        found.into_iter().map(Diagnostic::into_warning).collect()
    }
}

fn diagnostics(file: &str, text: &str, mut found: Vec<Found>) -> Vec<Diagnostic> {
    found.sort();
    found.dedup();
    if let Some((_, message, _)) = found.get_mut(limits::PROBLEMS) {
        *message = format!("only {} problems are shown; more were left out", limits::PROBLEMS);
        found.truncate(limits::PROBLEMS + 1);
    }
    let diagnostic = |(at, message, code): Found| {
        let is_end = |it: char| it.is_whitespace() || "=/>".contains(it);
        let word = text.get(at..).and_then(|rest| rest.split(is_end).next()).unwrap_or_default();
        Diagnostic::error_in(file, text, at..at + word.len(), code, &message, None)
    };
    found.into_iter().map(diagnostic).collect()
}

/// A document's own text in a message: in backticks, and cut short if it is huge.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((cut, _)) => format!("`{}...`", &text[..cut]),
        None => format!("`{text}`"),
    }
}
