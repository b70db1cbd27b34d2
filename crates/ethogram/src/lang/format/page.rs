//! The lines being written. They are kept apart until the end, to line up their comments.

use super::atoms::Atom;
use crate::lang::kind::Kind;

/// The columns that a block may reach and stay on one line.
pub(super) const WIDTH: usize = 100;

const INDENT: usize = 4;

#[derive(Default)]
pub(super) struct Page<'a> {
    lines: Vec<Line<'a>>,
}

struct Line<'a> {
    indent: usize,
    code: String,
    /// In characters, with the indentation.
    width: usize,
    comment: Option<&'a str>,
}

impl Line<'_> {
    fn aligns(&self) -> bool {
        self.comment.is_some() && !self.code.is_empty() && self.width < WIDTH
    }
}

impl<'a> Page<'a> {
    pub fn new_line(&mut self, indent: usize) {
        self.lines.push(Line {
            indent,
            code: String::new(),
            width: indent * INDENT,
            comment: None,
        });
    }

    pub fn indent(&self) -> usize {
        self.lines.last().map_or(0, |line| line.indent)
    }

    pub fn column(&self) -> usize {
        self.lines.last().map_or(0, |line| line.width)
    }

    pub fn write(&mut self, atom: &Atom<'a>) {
        let Some(line) = self.lines.last_mut() else { return };
        if atom.kind == Kind::Comment {
            line.comment = Some(atom.text);
            return;
        }
        let space = if atom.spaced && !line.code.is_empty() { " " } else { "" };
        line.code.extend([space, atom.text]);
        line.width += space.len() + atom.text.chars().count();
    }

    pub fn finish(self) -> String {
        let mut text = String::new();
        let spaces = |count| std::iter::repeat_n(' ', count);
        for run in self.lines.chunk_by(|above, below| above.aligns() && below.aligns()) {
            let widest = run.iter().map(|line| line.width).max().unwrap_or(0);
            for line in run {
                text.extend(spaces(line.indent * INDENT));
                text += &line.code;
                if line.comment.is_some() && !line.code.is_empty() {
                    text.extend(spaces(widest - line.width + 1));
                }
                text.extend([line.comment.unwrap_or(""), "\n"]);
            }
        }
        text
    }
}
