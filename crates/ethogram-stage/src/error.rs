//! The crate's one error type.

use std::fmt;

use ethogram::Diagnostic;

/// Why a scene cannot be used, or why the stage cannot do as it was asked. Its wording is not stable.
#[derive(Clone)]
pub struct StageError {
    message: String,
    diagnostics: Vec<Diagnostic>,
}

impl StageError {
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self { message: message.to_string(), diagnostics: Vec::new() }
    }

    pub(crate) fn of(diagnostics: Vec<Diagnostic>) -> Self {
        let message = Vec::from_iter(diagnostics.iter().map(Diagnostic::to_string)).join("\n\n");
        Self { message, diagnostics }
    }

    /// If the mistakes are in a scene or a machine, each with its line. Of a scene's, the first twenty.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl From<ethogram::Error> for StageError {
    fn from(error: ethogram::Error) -> Self {
        Self { message: error.to_string(), diagnostics: error.diagnostics().to_vec() }
    }
}

impl fmt::Display for StageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl fmt::Debug for StageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for StageError {}

/// Says that there is no `sort` called `name`, and what there is instead.
pub(crate) fn unknown<'a>(sort: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    const LISTED: usize = 12;
    let mut known = Vec::from_iter(known.take(LISTED + 1));
    if let Some(last) = known.get_mut(LISTED) {
        *last = "...";
    }
    match known[..] {
        [] => format!("there is no {sort} `{name}`, nor any other"),
        _ => format!("there is no {sort} `{name}`; there are: {}", known.join(", ")),
    }
}
