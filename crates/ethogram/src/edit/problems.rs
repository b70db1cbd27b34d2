//! The errors and warnings of a draft, which are those that loading it would give.

use serde::Serialize;

use super::{Draft, Spot};
use crate::diagnostic::{Diagnostic, Excerpt, Severity};
use crate::{lang, library};

/// An error or a warning.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub struct Problem {
    pub is_error: bool,
    pub code: String,
    pub message: String,
    pub help: Option<String>,
    /// It may be in a file that this one imports.
    pub spot: Option<Spot>,
    /// Code that carries out the help, in the place of what is at the spot.
    pub replacement: Option<String>,
    /// Another spot that explains this one, and how.
    pub related: Option<(Spot, String)>,
}

impl Draft {
    /// The errors and warnings of this text, and of those that were loaded with it.
    pub fn diagnose(&self) -> Vec<Problem> {
        let (chart, problems) = (&self.chart, self.problems.clone());
        let diagnostics = if problems.iter().any(lang::is_missing_file) {
            Diagnostic::all(problems, &chart.sources)
        } else {
            library::build(chart, problems).map_or_else(|it| it.diagnostics().into(), |it| it.1)
        };
        diagnostics.iter().map(Problem::of).collect()
    }
}

impl Problem {
    /// An error that is at no line.
    pub fn placeless(message: String) -> Self {
        Self { is_error: true, message, ..Self::default() }
    }

    /// What the checker, or a scene, has found.
    pub fn of(diagnostic: &Diagnostic) -> Self {
        let spot = |excerpt: &Excerpt| {
            let start = excerpt.place();
            Spot { file: start.file.into(), start: (start.line, start.column), end: excerpt.end }
        };
        Self {
            is_error: diagnostic.severity() == Severity::Error,
            code: diagnostic.code().into(),
            message: diagnostic.message().into(),
            help: diagnostic.help().map(Into::into),
            spot: diagnostic.excerpt.as_ref().map(spot),
            replacement: diagnostic.replacement.clone(),
            related: diagnostic.related.as_ref().map(|(at, note)| (spot(at), note.clone())),
        }
    }
}
