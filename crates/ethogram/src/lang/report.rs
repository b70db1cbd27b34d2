//! The codes of syntax errors, and the list that collects them.

use std::ops::Range;

use super::kind::Kind;
use crate::diagnostic::{Help, Problem};
use crate::limits::{DIAGNOSTICS, NESTING};
use crate::source::Span;

pub(super) const STRAY_CHARACTER: &str = "E0001";
pub(super) const FOREIGN_QUOTES: &str = "E0002";
pub(super) const FOREIGN_COMMENT: &str = "E0003";
pub(super) const UNCLOSED_TEXT: &str = "E0004";
pub(super) const BAD_ESCAPE: &str = "E0005";
pub(super) const UNCLOSED_INTERPOLATION: &str = "E0006";
pub(super) const BAD_NUMBER: &str = "E0007";
pub(super) const NUMBER_OUT_OF_RANGE: &str = "E0008";
pub(super) const EXPECTED: &str = "E0010";
pub(crate) const UNCLOSED_BRACKET: &str = "E0011";
pub(super) const STRAY_BRACKET: &str = "E0012";
pub(super) const UNKNOWN_KEYWORD: &str = "E0013";
pub(super) const MISPLACED: &str = "E0014";
pub(super) const FOREIGN_SPELLING: &str = "E0015";
pub(super) const CHAINED_COMPARISON: &str = "E0016";
pub(super) const UNUSABLE_NAME: &str = "E0017";
pub(super) const REPEATED: &str = "E0018";
pub(super) const NEEDLESS_WAS: &str = "E0019";
pub(super) const TOO_DEEP: &str = "E0020";
pub(super) const TOO_LARGE: &str = "E0021";
pub(crate) const IMPORT_FAILED: &str = "E0022";

/// The problems found so far, and the file that is being read.
#[derive(Default)]
pub(crate) struct Report {
    pub file: u32,
    pub problems: Vec<Problem>,
    /// The start of a word that an editor asks about, and the keywords that could stand there.
    pub asked: Option<(u32, Vec<Kind>)>,
}

impl Report {
    /// One more is kept than is shown, which tells the reader that there are more.
    pub fn is_full(&self) -> bool {
        self.problems.len() > DIAGNOSTICS
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        Span { file: self.file, start: range.start as u32, end: range.end as u32 }
    }

    pub fn add(&mut self, problem: Problem) {
        if !self.is_full() {
            self.problems.push(problem);
        }
    }

    pub fn error(
        &mut self,
        code: &'static str,
        range: Range<usize>,
        message: impl Into<String>,
        help: impl Into<Help>,
    ) {
        self.add(Problem::error(code, self.span(range), message).help(help));
    }

    pub(super) fn too_deep(&mut self, what: Nested, range: Range<usize>) {
        let (things, help) = match what {
            Nested::States => ("states", "move the inner states up, or into another machine"),
            Nested::Blocks => ("blocks", "move the inner blocks into a `fn`"),
            Nested::Expressions => ("expressions", "name the inner parts with `let`"),
        };
        let message = format!("{things} are nested deeper than the limit of {NESTING}");
        self.error(TOO_DEEP, range, message, help);
    }
}

/// The things whose depth is limited, each on its own count.
#[derive(Clone, Copy)]
pub(super) enum Nested {
    States,
    Blocks,
    Expressions,
}
