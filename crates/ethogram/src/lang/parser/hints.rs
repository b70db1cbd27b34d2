//! Remedies for the slips that people make, most of them habits from other languages.

use super::Parser;
use crate::diagnostic::closest;
use crate::lang::kind::Kind;
use crate::lang::literal::is_unit;

impl Parser<'_> {
    /// A remedy for an unexpected token, from that token and its neighbours.
    pub(super) fn hint(&self) -> Option<&'static str> {
        use Kind::*;
        let before = self.previous().map_or(End, |token| token.kind);
        let leads_line = self.placed(0).starts_line && !self.in_brackets;
        Some(match (before, self.peek(), self.ahead(1)) {
            _ if self.text[self.item.token.range().start..].starts_with("--") => {
                "a comment starts with `//`"
            }
            (OpenBrace | Semicolon, Arrow, _) => "`->` follows a trigger; in code, write `goto`",
            (_, kind, _) if leads_line && (kind.precedence().is_some() || kind == Arrow) => {
                "to go on from the line above, put this at the end of that line"
            }
            (Number, Word, _) if is_unit(self.spelling(0)) => "join the unit to its number: `2s`",
            _ if self.is_at_decimal_comma() => "a fraction has a point, as in `1.5`",
            (_, Word, _) if self.spelling(0).starts_with(|it| ('！'..='～').contains(&it)) => {
                "these letters are full-width; type plain ones"
            }
            (Plus, Plus, _) => "to add one, write `+= 1`",
            (Minus, kind, _) if kind.ends_item() => "to subtract one, write `-= 1`",
            (Star, Star, _) => "to raise to a power, write `pow(base, exponent)`",
            (Equal | NotEqual, Assign, _) => "compare with `==` or `!=`",
            (Less, Greater, _) => "\"not equal\" is `!=`",
            (Colon, Assign, _) | (_, Colon, Assign) => "declare with `let name = value`",
            (_, Colon, Colon) => "write `.` for `::`, as in `Mood.Calm`",
            (DotDot, Assign | Dot, _) => "a range leaves out its end; to have it, write `0..n + 1`",
            (_, DotDot, _) => "a range can only be in a loop: `for i in 0..n { }`",
            (_, Dot, Number) => "write a digit before the point: `0.5`",
            (Dot, ..) if self.next >= 2 && self.placed[self.next - 2].token.kind == Number => {
                "write a digit after the point: `1.0`"
            }
            (TextStart | TextMiddle, TextMiddle | TextEnd, _) => {
                "put an expression between the braces, or write `{{` for a brace"
            }
            (_, Was, Quoted | Word) => "`was` comes right after the name that is declared",
            (_, Tick | Ticks, _) => "only a time, as after `wait` or `after`, is counted in ticks",
            (_, Else, _) => "`else` comes right after the `}` of an `if`",
            _ => return None,
        })
    }

    /// Whether the next token, or the last, is a comma with a digit straight on each side.
    fn is_at_decimal_comma(&self) -> bool {
        let tokens = self.previous().into_iter().chain([self.placed(0).token]);
        tokens.filter(|token| token.kind == Kind::Comma).any(|comma| {
            let is_digit = |it: char| it.is_ascii_digit();
            self.text[..comma.range().start].ends_with(is_digit)
                && self.text[comma.range().end..].starts_with(is_digit)
        })
    }

    /// Which of `keywords` the next word is most likely meant as.
    pub(super) fn meant_keyword(&self, keywords: &[Kind]) -> Option<Kind> {
        if self.report.is_full() || !self.peek().is_word() {
            return None;
        }
        let word = match self.spelling(0) {
            "function" | "func" | "def" => "fn",
            "entry" | "onentry" | "on_enter" => "enter",
            "onexit" | "on_exit" | "leave" => "exit",
            "on_update" | "tick" => "update",
            "use" | "include" | "require" => "import",
            "emit" => "raise",
            "print" => "log",
            "sleep" | "delay" => "wait",
            "assert" => "expect",
            "let" => "var",
            "var" | "const" | "local" => "let",
            word => closest(word, keywords.iter().map(|keyword| keyword.spelling()))?,
        };
        Some(Kind::of_word(word)).filter(|keyword| keywords.contains(keyword))
    }
}
