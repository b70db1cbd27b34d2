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
    /// Code that carries out the help, in the place of the span.
    pub replacement: Option<String>,
    /// Another place that explains this one, such as the earlier of two declarations.
    pub related: Option<Box<(Span, String)>>,
}

/// What to do about a problem. Any text is one.
pub(crate) struct Help {
    text: String,
    replacement: Option<String>,
}

impl Help {
    /// Help that an editor can carry out, by putting `code` in the place of the problem's span.
    pub fn replacing(text: impl Into<String>, code: impl Into<String>) -> Self {
        Self { text: text.into(), replacement: Some(code.into()) }
    }

    /// A name that needs quotes is only suggested, since this does not know how to write it.
    pub fn did_you_mean(name: &str) -> Self {
        let is_bare = name.chars().all(|it| it.is_alphanumeric() || it == '_')
            && !name.starts_with(char::is_numeric);
        Self { text: format!("did you mean `{name}`?"), replacement: is_bare.then(|| name.into()) }
    }

    /// Says to write `code` instead.
    pub fn write(code: &str) -> Self {
        Self::replacing(format!("write `{code}`"), code)
    }
}

impl<T: Into<String>> From<T> for Help {
    fn from(text: T) -> Self {
        Self { text: text.into(), replacement: None }
    }
}

impl Problem {
    pub fn error(code: &'static str, span: Span, message: impl Into<String>) -> Self {
        let (severity, message) = (Severity::Error, message.into());
        Self { severity, code, span, message, help: None, replacement: None, related: None }
    }

    pub fn warning(code: &'static str, span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, span, message) }
    }

    pub fn help(self, help: impl Into<Help>) -> Self {
        let Help { text, replacement } = help.into();
        Self { help: Some(text), replacement, ..self }
    }

    /// Says where it is. A call to the builder has no text to show, so the message must tell.
    pub fn within(mut self, sort: &str, name: &str, state: Option<&str>) -> Self {
        self.message += &match state {
            Some(state) => format!(" (in state `{state}` of {sort} `{name}`)"),
            None => format!(" (in {sort} `{name}`)"),
        };
        self
    }

    pub fn related(self, span: Span, note: impl Into<String>) -> Self {
        Self { related: Some(Box::new((span, note.into()))), ..self }
    }
}
