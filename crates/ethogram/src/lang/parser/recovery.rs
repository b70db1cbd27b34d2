//! Items, bodies and bracketed lists: the three places where reading goes on after a mistake.

use std::iter::successors;
use std::mem::replace;
use std::ops::Range;

use super::{LineBreak, Parser};
use crate::diagnostic::Help;
use crate::lang::kind::Kind;
use crate::lang::report::{self, Nested};
use crate::limits::NESTING;

impl Parser<'_> {
    /// Reports a mistake at the next token that leaves no doubt about what was meant.
    pub(super) fn complain(&mut self, code: &'static str, message: String, help: impl Into<Help>) {
        self.report.error(code, self.placed(0).token.range(), message, help);
    }

    /// Reports a mistake, and is stuck.
    pub(super) fn fail(
        &mut self,
        code: &'static str,
        at: Range<usize>,
        message: String,
        help: impl Into<Help>,
    ) {
        if !self.stuck && !self.shaken && self.peek() != Kind::Unknown {
            self.report.error(code, at, message, help);
        }
        self.end_reported |= self.placed(0).token.kind == Kind::End;
        self.get_stuck();
    }

    fn get_stuck(&mut self) {
        self.node_at(self.builder.checkpoint(), Kind::Error, |p| p.stuck = true);
    }

    /// Fails at the next token. `help` is given unless that token suggests a better one.
    pub(super) fn expected(&mut self, what: &str, help: &str) {
        if self.stuck || self.report.is_full() {
            return self.get_stuck();
        }
        let after = self.previous().map_or(0, |token| token.range().end);
        let (at, found) = match self.peek() {
            Kind::End => (after..after, "the end of the file".into()),
            Kind::LineEnd => (after..after, "the end of the line".into()),
            _ => (self.placed(0).token.range(), format!("`{}`", self.spelling(0))),
        };
        let help = self.hint().unwrap_or(help);
        self.fail(report::EXPECTED, at, format!("expected {what}, found {found}"), help);
    }

    /// Takes the next token as `meant`, and says so if it is not.
    pub(super) fn respell(&mut self, meant: Kind) {
        if self.raw(0) != meant {
            let (meant, found) = (meant.spelling(), self.spelling(0));
            let message = format!("expected `{meant}`, found `{found}`");
            let help = match meant {
                // In `not a > b`, a bare `!` would take only `a`.
                "!" => "write `!` here, with brackets around a comparison".into(),
                _ => Help::replacing(format!("write `{meant}` here"), meant),
            };
            self.complain(report::FOREIGN_SPELLING, message, help);
        }
        self.bump_as(meant);
    }

    /// Runs `rule` one level deeper, unless that is past the limit.
    pub(super) fn nested(&mut self, what: Nested, rule: impl FnOnce(&mut Self)) {
        if self.depths[what as usize] == NESTING {
            return self.too_deep(what);
        }
        self.depths[what as usize] += 1;
        self.deepest = self.deepest.max(self.depths[Nested::Expressions as usize]);
        rule(self);
        self.depths[what as usize] -= 1;
    }

    pub(super) fn too_deep(&mut self, what: Nested) {
        if !self.stuck && !replace(&mut self.depth_reported[what as usize], true) {
            self.report.too_deep(what, self.placed(0).token.range());
        }
        self.get_stuck();
    }

    /// Passes over the tokens before the one at `end`.
    pub(super) fn skip_to(&mut self, end: usize) {
        if end > self.next {
            self.end_reported |= end == self.placed.len() - 1;
            self.node_at(self.builder.checkpoint(), Kind::Error, |p| p.write(Kind::Unknown, end));
        }
    }

    /// The index of the end of the current item, or of a `{` before that.
    fn end_of_header(&self) -> usize {
        let (mut index, mut goes_on) = (self.next, self.line_goes_on());
        loop {
            let placed = self.placed[index];
            let kind = placed.token.kind;
            if kind.ends_item() || kind == Kind::OpenBrace || placed.starts_line && !goes_on {
                return index;
            }
            index = placed.closer().unwrap_or(index);
            goes_on = self.placed[index].token.kind.continues_line();
            index += 1;
        }
    }

    /// Moves past any `;` to the first token of an item.
    pub(super) fn start_item(&mut self) -> Kind {
        while self.raw(0) == Kind::Semicolon {
            self.bump();
        }
        (self.line_break, self.shaken) = (LineBreak::Ignored, false);
        self.item = self.placed(0);
        self.peek()
    }

    /// Requires the item to end here. If it went wrong, skips the rest of it.
    pub(super) fn end_item(&mut self) {
        let closed = self.previous().is_some_and(|token| token.kind == Kind::CloseBrace);
        if !closed && !self.stuck && !self.peek().ends_item() {
            self.expected("the end of the line", "start a new line here, or write `;`");
        }
        self.free_item();
    }

    pub(super) fn free_item(&mut self) {
        while replace(&mut self.stuck, false) {
            self.skip_to(self.end_of_header());
            if self.raw(0) == Kind::OpenBrace {
                let end = self.placed(0).closer().map_or(self.placed.len() - 1, |at| at + 1);
                self.skip_to(end);
                self.stuck = self.reach(Kind::Else) || self.peek() == Kind::OpenBrace;
            }
        }
    }

    /// Braces, with `item` for each thing between them.
    pub(super) fn body(&mut self, item: impl Fn(&mut Self)) {
        // In an expression that was cut off, there is no telling whose body comes next.
        let expressions = Nested::Expressions as usize;
        if self.stuck && self.depths[expressions] > 0 && self.depth_reported[expressions] {
            return;
        }
        if !self.reach(Kind::OpenBrace) {
            let forgotten = self.brace_was_forgotten();
            self.expected("`{`", "a body goes in braces, even if it is empty: `{ }`");
            if !forgotten {
                self.skip_to(self.end_of_header());
                if self.placed(0).token.kind != Kind::OpenBrace {
                    return;
                }
            }
            (self.stuck, self.line_break) = (false, LineBreak::Ignored);
        }
        let outer = (replace(&mut self.in_brackets, false), self.item);
        self.node(Kind::Body, |p| {
            let opener = p.placed(0).token.range();
            if !p.eat(Kind::OpenBrace) {
                p.unclosed_braces += 1;
            }
            while p.body_goes_on(&opener, outer.1.indent) {
                item(p);
            }
        });
        (self.in_brackets, self.item) = outer;
    }

    /// Whether the file is short of a `{`, and what comes next looks like the inside of a body.
    fn brace_was_forgotten(&self) -> bool {
        /// Tokens searched for the `}`. A body on one line is short.
        const REACH: usize = 32;
        if self.stuck || self.unclosed_braces >= 0 {
            return false;
        }
        if self.placed(0).starts_line {
            return self.placed(0).indent > self.item.indent;
        }
        let step = |&index: &usize| Some(self.placed.get(index)?.closer().unwrap_or(index) + 1);
        let ahead = successors(Some(self.next), step).map_while(|index| self.placed.get(index));
        let mut line = ahead.take(REACH).take_while(|placed| !placed.starts_line);
        line.any(|placed| placed.token.kind == Kind::CloseBrace)
    }

    /// Whether an item comes next. If the body ends instead, takes its `}`.
    fn body_goes_on(&mut self, opener: &Range<usize>, indent: u16) -> bool {
        while self.start_item() == Kind::CloseBrace
            && self.unclosed_braces < 0
            && self.item.indent > indent
        {
            self.stray_brace();
        }
        let outdented = self.unclosed_braces > 0 && self.placed(0).starts_line;
        let unclosed = match self.peek() {
            Kind::End if replace(&mut self.end_reported, true) => return false,
            Kind::End => true,
            Kind::CloseBrace => outdented && self.item.indent < indent,
            _ => outdented && self.item.indent <= indent,
        };
        if unclosed {
            self.line_break = LineBreak::Ends;
            self.unclosed_braces -= isize::from(self.unclosed_braces > 0);
            let (message, help) = ("this `{` is never closed", "end its body with `}`");
            self.report.error(report::UNCLOSED_BRACKET, opener.clone(), message, help);
        }
        !unclosed && !self.eat(Kind::CloseBrace)
    }

    pub(super) fn stray_brace(&mut self) {
        let help = Help::replacing("remove it, or add the `{` that it was meant to close", "");
        self.complain(report::STRAY_BRACKET, "this `}` closes nothing".into(), help);
        self.unclosed_braces += isize::from(self.unclosed_braces < 0);
        self.skip_to(self.next + 1);
    }

    /// The `(` or `[` that is next, `inside`, and the closing bracket. `inside` gets the index of
    /// that bracket, if there is one.
    fn brackets(&mut self, inside: impl FnOnce(&mut Self, Option<usize>)) {
        let opener = self.placed(0);
        let close = match opener.token.kind {
            Kind::OpenParen => Kind::CloseParen,
            _ => Kind::CloseSquare,
        };
        // A bracket that never closes must not join up the rest of the file.
        let outer = replace(&mut self.in_brackets, opener.closer().is_some());
        self.bump();
        inside(self, opener.closer());
        let (open, closing) = (opener.token.kind.spelling(), close.spelling());
        if opener.closer().is_none() && self.peek() != close {
            let message = format!("this `{open}` is never closed");
            let help = format!("add the `{closing}`");
            self.fail(report::UNCLOSED_BRACKET, opener.token.range(), message, help);
        } else {
            self.expect(close, "is an operator or a `,` missing before this?");
            self.free_after(opener.closer());
        }
        self.in_brackets = outer;
    }

    /// If stuck, goes on after the token at `closer`.
    pub(super) fn free_after(&mut self, closer: Option<usize>) {
        if let Some(closer) = closer.filter(|&closer| self.stuck && closer >= self.next) {
            self.skip_to(closer + 1);
            self.stuck = false;
        }
    }

    /// One thing in brackets.
    pub(super) fn enclosed(&mut self, rule: impl FnOnce(&mut Self)) {
        self.brackets(|p, _| rule(p));
    }

    /// Things in brackets, with commas between them and perhaps after the last.
    pub(super) fn list(&mut self, element: impl Fn(&mut Self)) {
        self.brackets(|p, closer| {
            while !matches!(p.peek(), Kind::CloseParen | Kind::CloseSquare) && !p.peek().ends_item()
            {
                element(p);
                if let Some(closer) = closer.filter(|_| p.stuck) {
                    let mut index = p.next;
                    while index < closer && p.placed[index].token.kind != Kind::Comma {
                        index = p.placed[index].closer().unwrap_or(index) + 1;
                    }
                    p.skip_to(index);
                    p.get_stuck();
                    p.stuck = false;
                }
                if !p.eat(Kind::Comma) {
                    break;
                }
            }
        });
    }

    /// A [`list`](Self::list), if a `(` is next.
    pub(super) fn optional_list(&mut self, element: impl Fn(&mut Self)) {
        if self.peek() == Kind::OpenParen {
            self.list(element);
        }
    }

    pub(super) fn required_list(&mut self, element: impl Fn(&mut Self)) {
        match self.peek() {
            Kind::OpenParen => self.list(element),
            _ => self.expected("`(`", "write `()` even if there is nothing to put in it"),
        }
    }
}
