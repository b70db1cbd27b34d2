//! Text to tokens.
//!
//! logos finds the words, numbers and signs. Quotes are followed here, because a text holds
//! expressions that hold texts. Another language's comments and quotes are reported and then read
//! as their author meant them, so that nothing after them goes wrong.

use std::ops::Range;

use logos::Logos;

use super::kind::Kind;
use super::report::{self, Nested, Report};
use crate::diagnostic::Help;
use crate::limits::NESTING;

#[derive(Clone, Copy)]
pub(super) struct Token {
    pub kind: Kind,
    pub start: u32,
    pub end: u32,
}

impl Token {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The tokens cover the text without a gap, and the last is [`Kind::End`].
pub(super) fn lex(text: &str, report: &mut Report) -> Vec<Token> {
    let mut lexer = Lexer { text, at: 0, tokens: Vec::new(), brackets: 0, plain_until: 0, report };
    while lexer.at < text.len() {
        match lexer.look() {
            (Kind::Quoted, _) => lexer.quoted(),
            (Kind::Unknown, _) => lexer.foreign(),
            (Kind::Slash, _) if lexer.rest().starts_with("/*") => lexer.block_comment(),
            (Kind::Comment, length) => lexer.comment(length),
            (kind, length) => lexer.take(kind, length),
        }
    }
    lexer.take(Kind::End, 0);
    lexer.tokens
}

/// The kind and length of the token that `text` starts with.
pub(super) fn first_token(text: &str) -> (Kind, usize) {
    let mut lexer = Kind::lexer(text);
    match lexer.next() {
        None => (Kind::End, 0),
        Some(Ok(Kind::Word)) => (Kind::of_word(lexer.slice()), lexer.span().end),
        Some(Ok(kind)) => (kind, lexer.span().end),
        Some(Err(())) => (Kind::Unknown, text.chars().next().map_or(0, char::len_utf8)),
    }
}

struct Lexer<'a> {
    text: &'a str,
    at: usize,
    tokens: Vec<Token>,
    /// How many `(` and `[` are open.
    brackets: usize,
    /// Where the last failed search for the end of a text stopped. Searching that stretch again
    /// from each of its quotes would be quadratic.
    plain_until: usize,
    report: &'a mut Report,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn rest_of_line(&self) -> &'a str {
        self.rest().split('\n').next().unwrap_or_default()
    }

    fn look(&self) -> (Kind, usize) {
        first_token(self.rest())
    }

    fn take(&mut self, kind: Kind, length: usize) {
        self.tokens.push(Token { kind, start: self.at as u32, end: (self.at + length) as u32 });
        self.at += length;
        match kind {
            Kind::OpenParen | Kind::OpenSquare => self.brackets += 1,
            Kind::CloseParen | Kind::CloseSquare => self.brackets = self.brackets.saturating_sub(1),
            _ => {}
        }
    }

    fn error(&mut self, code: &'static str, length: usize, message: &str, help: impl Into<Help>) {
        self.report.error(code, self.at..self.at + length, message, help);
    }

    fn quoted(&mut self) {
        if self.at >= self.plain_until && !self.expects_name() {
            let (start, count, brackets) = (self.at, self.tokens.len(), self.brackets);
            let Err(depth) = self.text_with_expressions() else {
                // Only now is it certain that these tokens are code.
                for token in self.tokens[count..].iter().filter(|t| t.kind == Kind::Unknown) {
                    report_stray(self.text, token.range(), self.report);
                }
                return;
            };
            self.plain_until = self.at;
            (self.at, self.brackets) = (start, brackets);
            self.tokens.truncate(count);
            if depth > NESTING {
                self.report.too_deep(Nested::Expressions, start..start + 1);
                return self.abandon_line();
            }
        }
        if let Some(length) = quoted_length(self.rest(), &['"']) {
            return self.take(Kind::Quoted, length);
        }
        let help = match self.rest_of_line().contains(['“', '”']) {
            true => "end it with a straight `\"`, not a curly one",
            false => "end it with `\"` on the same line; `\\n` is a line break",
        };
        self.error(report::UNCLOSED_TEXT, 1, "this quote is never closed", help);
        self.abandon_line();
    }

    /// Whether a name may stand here, but never a text.
    fn expects_name(&self) -> bool {
        use Kind::*;
        let mut before = self.tokens.iter().rev().map(|token| token.kind).filter(|&it| it != Space);
        match before.next() {
            Some(Log | Return | If | When | Until | While | Expect | Match) | None => false,
            Some(OpenParen) => before.next() == Some(In),
            Some(Comma) => self.brackets == 0,
            Some(kind) => kind.is_word() || matches!(kind, Arrow | Dot),
        }
    }

    /// Takes a text and all that is inside it. If the line ends first, gives the depth reached.
    fn text_with_expressions(&mut self) -> Result<(), usize> {
        // For each expression that is open, how many braces are open inside it.
        let mut open: Vec<usize> = Vec::new();
        loop {
            let (kind, length) = self.look();
            match (kind, open.last_mut()) {
                (Kind::LineEnd | Kind::End, _) => return Err(open.len()),
                (Kind::Quoted, _) | (Kind::CloseBrace, Some(0)) => {
                    let length = piece_length(self.rest()).map_err(|searched| {
                        self.at += searched;
                        open.len()
                    })?;
                    let piece = match (kind, self.rest()[..length].ends_with('{')) {
                        (Kind::Quoted, false) => Kind::Quoted,
                        (Kind::Quoted, true) => Kind::TextStart,
                        (_, true) => Kind::TextMiddle,
                        (_, false) => Kind::TextEnd,
                    };
                    self.take(piece, length);
                    match piece {
                        Kind::TextStart => open.push(0),
                        Kind::TextEnd => open.truncate(open.len() - 1),
                        _ => {}
                    }
                    if open.is_empty() {
                        return Ok(());
                    }
                    continue;
                }
                (Kind::OpenBrace, Some(braces)) => *braces += 1,
                (Kind::CloseBrace, Some(braces)) => *braces -= 1,
                _ => {}
            }
            self.take(kind, length);
        }
    }

    /// Gives up on the line, except for the brackets at its end, which other lines pair with.
    fn abandon_line(&mut self) {
        let mut line = self.rest_of_line().trim_end();
        while let Some(shorter) = [" {", " }", ")"].iter().find_map(|end| line.strip_suffix(end)) {
            line = shorter.trim_end();
        }
        self.take(Kind::Unknown, line.len());
    }

    /// Some editors break a line at these, and would show the rest of the comment as code.
    fn comment(&mut self, length: usize) {
        let comment = self.rest()[..length].trim_end();
        if let Some((at, mark)) = comment.match_indices(['\u{85}', '\u{2028}', '\u{2029}']).next() {
            report_stray(self.text, self.at + at..self.at + at + mark.len(), self.report);
        }
        self.take(Kind::Comment, length);
    }

    fn block_comment(&mut self) {
        let help = "start each line of the comment with `//`";
        self.error(report::FOREIGN_COMMENT, 2, "there are no `/* */` comments", help);
        let length = self.rest()[2..].find("*/").map_or(self.rest().len(), |end| end + 4);
        self.take(Kind::Comment, length);
    }

    fn foreign(&mut self) {
        let Some(first) = self.rest().chars().next() else { return };
        let closers: &[char] = match first {
            '#' => {
                let message = "`#` does not start a comment";
                self.error(report::FOREIGN_COMMENT, 1, message, Help::write("//"));
                return self.take(Kind::Comment, self.rest_of_line().len());
            }
            // Editors put these marks of direction around names in right-to-left scripts.
            '\u{200e}' | '\u{200f}' | '\u{61c}' => return self.take(Kind::Space, first.len_utf8()),
            '«' | '»' => &['»', '«'],
            '「' => &['」'],
            '＂' => &['＂', '"'],
            '“' | '”' | '„' => &['”', '“', '"'],
            '‘' | '’' => &['’', '\''],
            '\'' => &['\''],
            _ => return self.stray(first),
        };
        let message = match first {
            '\'' => "single quotes do not make a text",
            '«' | '»' | '「' | '＂' => "these quotes do not make a text",
            _ => "curly quotes do not make a text",
        };
        let help = "write straight double quotes: `\"`";
        self.error(report::FOREIGN_QUOTES, first.len_utf8(), message, help);
        match quoted_length(self.rest(), closers) {
            Some(length) => self.take(Kind::Quoted, length),
            None => self.abandon_line(),
        }
    }

    fn stray(&mut self, character: char) {
        let length = self.rest().len() - self.rest().trim_start_matches(character).len();
        report_stray(self.text, self.at..self.at + length, self.report);
        self.take(Kind::Unknown, length);
    }
}

/// The length of `text` from its opening quote to the first of `closers` on its line.
fn quoted_length(text: &str, closers: &[char]) -> Option<usize> {
    let mut characters = text.char_indices().skip(1).take_while(|&(_, next)| next != '\n');
    while let Some((at, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if closers.contains(&character) {
            return Some(at + character.len_utf8());
        }
    }
    None
}

/// The length of a piece of text, from its `"` or `}` to its `"` or `{`; or else of its line.
fn piece_length(text: &str) -> Result<usize, usize> {
    let mut at = 1;
    loop {
        at += match text.as_bytes()[at..] {
            [] | [b'\n', ..] => return Err(at),
            [b'\\', b'u', b'{', ..] => 3,
            [b'\\', b'\\' | b'"' | b'{', ..] | [b'{', b'{', ..] => 2,
            [b'"' | b'{', ..] => return Ok(at + 1),
            _ => 1,
        };
    }
}

/// Reports a character that is no part of any token.
fn report_stray(text: &str, range: Range<usize>, report: &mut Report) {
    let Some(character) = text[range.start..].chars().next().filter(|_| !report.is_full()) else {
        return;
    };
    let meant = match character {
        '–' | '—' | '−' | '‐' | '‑' => Some("-".into()),
        '→' | '⟶' => Some("->".into()),
        '⇒' => Some("=>".into()),
        '×' => Some("*".into()),
        '≤' => Some("<=".into()),
        '≥' => Some(">=".into()),
        '≠' => Some("!=".into()),
        '、' => Some(",".into()),
        // The full-width forms are in the order of ASCII.
        '！'..='～' => char::from_u32(character as u32 - 0xfee0).map(String::from),
        _ => None,
    };
    let help = match (meant, character) {
        (Some(meant), _) => Help::write(&meant),
        (_, '\0' | '\u{fffd}') => {
            "the file seems to be in another encoding; save it as UTF-8".into()
        }
        (_, '\u{85}' | '\u{2028}' | '\u{2029}') => {
            "it looks like a line end, and is none; type one in its place".into()
        }
        (
            _,
            '\u{1a}'
            | '\u{ad}'
            | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}',
        ) => Help::replacing("it is invisible; delete it", ""),
        (_, '`') => "remove the marks of a code block, or write a text in `\"`".into(),
        (_, '?') => "to pick between two values, write `if condition { a } else { b }`".into(),
        (_, '~') => "`!` is \"not\", and `!=` is \"not equal\"".into(),
        (_, '\\') if text[range.end..].starts_with('"') => {
            "inside `{ }`, write a quote with no `\\`".into()
        }
        (_, '\\') => "a line goes on by itself after an operator or a comma".into(),
        _ => "remove it, or put it in quotes if it is part of a name".into(),
    };
    let shown = if character == '\\' { "\\".into() } else { character.escape_debug().to_string() };
    let message = format!("unexpected character `{shown}` (U+{:04X})", character as u32);
    report.error(report::STRAY_CHARACTER, range, message, help);
}
