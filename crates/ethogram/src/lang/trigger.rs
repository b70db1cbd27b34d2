//! A transition's trigger as a caption.

use super::kind::Kind;
use super::lexer::lex;
use super::report::Report;

/// All before the `->`, on one line and without comments.
pub(crate) fn trigger_of(transition: &str) -> String {
    let mut line = String::new();
    for token in lex(transition, &mut Report::default()) {
        match token.kind {
            Kind::Arrow => break,
            kind if !kind.is_trivia() => line += &transition[token.range()],
            _ if line.ends_with(' ') => {}
            _ => line.push(' '),
        }
    }
    line.trim_end().into()
}
