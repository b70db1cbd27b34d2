//! What the parser knows of lines and brackets before it starts.
//!
//! Knowing which brackets never close, and how each line is indented, lets it blame the right one
//! and go on as if that were mended. Indentation means nothing in a file whose brackets pair up.

use std::num::NonZeroU32;

use super::kind::Kind;
use super::lexer::Token;

/// A token that is neither a space nor a comment.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub token: Token,
    pub starts_line: bool,
    /// The indentation of its line.
    pub indent: u16,
    /// For an opening bracket or a [`Kind::TextStart`], the index of what closes it.
    closer: Option<NonZeroU32>,
}

impl Placed {
    pub fn closer(self) -> Option<usize> {
        self.closer.map(|index| index.get() as usize)
    }
}

pub(super) fn place(text: &str, tokens: &[Token]) -> Vec<Placed> {
    let mut placed = Vec::new();
    let (mut starts_line, mut indent) = (true, 0);
    for &token in tokens {
        match token.kind {
            Kind::LineEnd => (starts_line, indent) = (true, 0),
            Kind::Space if starts_line => {
                let widths = text[token.range()].chars().map(|c| if c == '\t' { 4 } else { 1 });
                indent = widths.fold(0, u16::saturating_add);
            }
            Kind::Space | Kind::Comment => {}
            _ => {
                placed.push(Placed { token, starts_line, indent, closer: None });
                starts_line = false;
            }
        }
    }
    pair(&mut placed);
    placed
}

/// Braces and texts outrank other brackets: those still open inside one end with it, unclosed.
fn pair(placed: &mut [Placed]) {
    let mut open: Vec<usize> = Vec::new();
    for index in 0..placed.len() {
        let kind_at = |index: usize| placed[index].token.kind;
        let opener = match kind_at(index) {
            Kind::OpenParen | Kind::OpenSquare | Kind::OpenBrace | Kind::TextStart => {
                open.push(index);
                None
            }
            Kind::CloseParen => open.pop_if(|&mut top| kind_at(top) == Kind::OpenParen),
            Kind::CloseSquare => open.pop_if(|&mut top| kind_at(top) == Kind::OpenSquare),
            Kind::CloseBrace | Kind::TextEnd => std::iter::from_fn(|| open.pop())
                .find(|&top| matches!(kind_at(top), Kind::OpenBrace | Kind::TextStart)),
            _ => None,
        };
        if let Some(opener) = opener {
            placed[opener].closer = NonZeroU32::new(index as u32);
        }
    }
}

/// How many more braces open than close, if the indentation can be trusted to tell which; else 0.
pub(super) fn unclosed_braces(placed: &[Placed]) -> isize {
    /// More than this is no slip of the hand.
    const PLAUSIBLE: isize = 16;
    let count = |kind| placed.iter().filter(|each| each.token.kind == kind).count() as isize;
    let unclosed = count(Kind::OpenBrace) - count(Kind::CloseBrace);
    let indented = placed.iter().any(|each| each.indent > 0 && each.token.kind != Kind::End);
    if indented && unclosed.abs() <= PLAUSIBLE { unclosed } else { 0 }
}
