//! What a pass found, before its span is turned into a line and an excerpt.

use crate::source::Span;

/// Whether a diagnostic stops the build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The machine cannot be built.
    Error,
    /// The machine builds, but part of it is probably a mistake.
    Warning,
}

#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub severity: Severity,
    /// Stable, and listed in `docs/errors.md`.
    pub code: &'static str,
    pub span: Span,
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// Another place that explains this one, such as the earlier of two declarations.
    pub related: Option<(Span, String)>,
}

impl Problem {
    pub fn error(code: &'static str, span: Span, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { severity: Severity::Error, code, span, message, help: None, related: None }
    }

    pub fn warning(code: &'static str, span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, span, message) }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Says where it is. A call to the builder has no text to show, so the message must tell.
    pub fn within(mut self, machine: &str, state: Option<&str>) -> Self {
        self.message += &match state {
            Some(state) => format!(" (in state `{state}` of machine `{machine}`)"),
            None => format!(" (in machine `{machine}`)"),
        };
        self
    }

    pub fn related(self, span: Span, note: impl Into<String>) -> Self {
        Self { related: Some((span, note.into())), ..self }
    }
}
