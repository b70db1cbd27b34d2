//! The piece of a line that a diagnostic shows. Only that piece is read, however long the line.

use std::ops::Range;

use super::printable::visible;
use crate::source::{Place, Sources, Span};

/// Characters shown before the span. Twice as many are shown from its start.
const REACH: usize = 60;

#[derive(Clone, Debug)]
pub(crate) struct Excerpt {
    file: String,
    line: u32,
    column: u32,
    /// The line and column at which the span ends.
    #[cfg_attr(not(feature = "edit"), allow(dead_code, reason = "only an editor reads it"))]
    pub end: (u32, u32),
    /// The text, and the range of it to underline. A call to the builder has none.
    pub shown: Option<(String, Range<usize>)>,
}

impl Excerpt {
    pub fn new(span: Span, sources: &Sources) -> Self {
        let Place { file, line, column } = sources.place(span);
        let shown = sources.text(span.file).map(|text| cut(text, span));
        Self { file: file.into(), line, column, end: sources.end(span), shown }
    }

    pub fn place(&self) -> Place<'_> {
        Place { file: &self.file, line: self.line, column: self.column }
    }
}

fn cut(text: &str, span: Span) -> (String, Range<usize>) {
    let (before, rest) = text.split_at(span.start as usize);
    let on_line = |character: &char| *character != '\n';
    let mut before = before.chars().rev().take_while(on_line);
    let lead: Vec<char> = before.by_ref().take(REACH).collect();
    let mut shown =
        String::from(if lead.len() == REACH && before.next().is_some() { "..." } else { "" });
    shown.extend(lead.into_iter().rev().map(visible));

    let mut marked = shown.len()..shown.len();
    for (count, (at, character)) in rest.char_indices().take_while(|(_, c)| on_line(c)).enumerate()
    {
        if count == 2 * REACH {
            shown.push_str("...");
            break;
        }
        shown.push(visible(character));
        if at < (span.end - span.start) as usize {
            marked.end = shown.len();
        }
    }
    (shown, marked)
}
