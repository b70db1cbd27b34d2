//! Expressions.
//!
//! Operators of one precedence make one flat node, and so does a chain of `else if`, so that only
//! nesting makes the tree deep.

use std::cell::Cell;
use std::mem::replace;

use super::Parser;
use crate::diagnostic::Help;
use crate::lang::kind::COMPARISON;
use crate::lang::kind::Kind::{self, *};
use crate::lang::report::{self, Nested};
use crate::limits::NESTING;

impl Parser<'_> {
    pub(super) fn expression(&mut self) {
        self.operators_above(0);
    }

    /// An expression after which a `=` can only be a slip for `==`.
    pub(super) fn condition(&mut self) {
        let start = self.checkpoint();
        self.expression();
        if self.peek() == Assign {
            self.node_at(start, Chain, |p| {
                let message = "`=` assigns, and cannot be a condition".into();
                let at = p.placed(0).token.range();
                p.fail(
                    report::FOREIGN_SPELLING,
                    at,
                    message,
                    Help::replacing("compare with `==`", "=="),
                );
            });
        }
    }

    /// The binary operator that is next, and how tightly it binds.
    fn operator(&self) -> Option<(Kind, u8)> {
        let kind = match (self.peek(), self.spelling(0)) {
            (Word, "and") => And,
            (Word, "or") => Or,
            (kind, _) => kind,
        };
        Some((kind, kind.precedence()?))
    }

    fn operators_above(&mut self, floor: u8) {
        let start = self.checkpoint();
        self.operand();
        while let Some((_, level)) = self.operator().filter(|&(_, level)| level > floor) {
            self.node_at(start, Chain, |p| p.chain(level));
        }
    }

    fn chain(&mut self, level: u8) {
        while let Some((operator, _)) = self.operator().filter(|&(_, next)| next == level) {
            self.respell(operator);
            self.operators_above(level);
            if level == COMPARISON && self.operator().is_some_and(|(_, next)| next == level) {
                let (at, message) = (self.placed(0).token.range(), "comparisons do not chain");
                let help = "write `a < b && b < c`, or add parentheses";
                self.fail(report::CHAINED_COMPARISON, at, message.into(), help);
            }
        }
    }

    fn inner(&mut self, kind: Kind, rule: impl FnOnce(&mut Self)) {
        self.node(kind, |p| p.nested(Nested::Expressions, rule));
    }

    fn operand(&mut self) {
        let prefix = match self.peek() {
            sign @ (Minus | Bang) => sign,
            Word if self.spelling(0) == "not" && self.ahead(1).cannot_follow_name() => Bang,
            _ => return self.postfixed(),
        };
        self.inner(Unary, |p| {
            p.respell(prefix);
            p.operand();
        });
    }

    fn postfixed(&mut self) {
        let outer = replace(&mut self.deepest, self.depths[Nested::Expressions as usize]);
        let start = self.checkpoint();
        self.primary();
        loop {
            let kind = match self.peek() {
                Dot if self.ahead(1).starts_name() && self.ahead(2) == OpenParen => Method,
                Dot => Member,
                OpenSquare => Index,
                In => AgentInState,
                _ => break,
            };
            self.node_at(start, kind, |p| p.postfix(kind));
        }
        self.deepest = self.deepest.max(outer);
    }

    fn postfix(&mut self, kind: Kind) {
        // It wraps all that came before, which so moves one level down.
        if self.deepest >= NESTING {
            return self.too_deep(Nested::Expressions);
        }
        self.deepest += 1;
        if kind == Index {
            return self.nested(Nested::Expressions, |p| p.enclosed(Self::expression));
        }
        self.bump();
        if kind == AgentInState {
            return self.state_name();
        }
        self.name("a member");
        if kind == Method {
            self.nested(Nested::Expressions, |p| p.required_list(Self::method_argument));
        }
    }

    /// A value, or `item => value`, or `(key, value) => value`.
    fn method_argument(&mut self) {
        let is_first = self.previous().is_some_and(|token| token.kind == OpenParen);
        if is_first && self.ahead(self.width()) == FatArrow {
            self.node(Bindings, |p| {
                match p.peek() {
                    OpenParen => p.list(|p| p.value_name("an item")),
                    _ => p.value_name("an item"),
                }
                p.expect(FatArrow, "write `item => value`");
            });
        }
        self.expression();
        if self.peek() == FatArrow {
            self.expected("`,` or `)`", "two names go in brackets: `(key, value) => ..`");
        }
    }

    fn primary(&mut self) {
        self.could_be(&[True, False, Nobody, If, In, Match, Await, Spawn, Called]);
        let (first, second) = (self.peek(), self.ahead(self.width()));
        let prefixes_name = self.ahead(1).starts_name()
            && (self.ahead(1).cannot_follow_name() || self.ahead(2) == OpenParen);
        match first {
            Number | True | False | Nobody => self.node(Literal, Self::bump),
            OpenParen => self.inner(Parenthesized, |p| p.enclosed(Self::expression)),
            OpenSquare => self.inner(Collection, Self::collection),
            Match if self.is_at_match() => self.inner(Matched, Self::matched),
            Called if self.ahead(1).cannot_follow_name() => self.inner(WasCalled, Self::called),
            If => self.nested(Nested::Expressions, Self::conditional),
            In if second == OpenParen => self.node(InState, |p| {
                p.bump();
                p.enclosed(Self::state_name);
            }),
            Await if prefixes_name => self.inner(Awaited, |p| {
                p.bump();
                p.call();
            }),
            Spawn if prefixes_name => self.inner(Spawned, Self::spawn),
            Quoted | TextStart if !matches!(second, Dot | OpenParen) && !second.is_assignment() => {
                match first {
                    Quoted => self.node(Text, Self::bump),
                    _ => self.inner(Text, Self::interpolation),
                }
            }
            _ if first == Else || !first.starts_name() => {
                self.expected("a value", "write a number, a text, a name or a call here");
            }
            _ if second == OpenParen => self.inner(Call, Self::call_or_record),
            _ => self.node(Reference, |p| p.name("a value")),
        }
    }

    /// `[a, b]`, `[key: value]` or `[:]`.
    fn collection(&mut self) {
        if (self.raw(1), self.raw(2)) == (Colon, CloseSquare) {
            return self.enclosed(Self::bump);
        }
        let is_map = Cell::new(None);
        self.list(|p| {
            p.expression();
            is_map.set(is_map.get().or(Some(p.peek() == Colon)));
            if is_map.get() == Some(true) {
                p.expect(Colon, "each entry of a map is `key: value`");
                p.expression();
            } else if p.peek() == Colon {
                p.expected("`,` or `]`", "a list has no keys, and in a map every entry has one");
            }
        });
    }

    fn call_or_record(&mut self) {
        let first = self.width() + 1;
        if !self.raw(first).starts_name() || self.raw(first + 1) != Colon {
            return self.call();
        }
        self.name("a record");
        self.list(|p| p.setting("Stats(health: 30, speed: 2)"));
    }

    fn call(&mut self) {
        self.name("a function");
        self.required_list(|p| {
            p.expression();
            if matches!(p.peek(), Colon | Assign) {
                let help = "a function's arguments go by position, and a record's are each \
                            `name: value`";
                p.expected("`,` or `)`", help);
            }
        });
    }

    fn called(&mut self) {
        self.bump();
        self.node(Message, |p| {
            p.name("an extern");
            p.optional_list(Self::expression);
        });
        self.clause(By, Self::postfixed);
    }

    fn spawn(&mut self) {
        self.bump();
        self.name("a machine");
        self.optional_list(|p| p.setting("spawn Guard(patience: 3s)"));
    }

    /// `name: value`
    pub(super) fn setting(&mut self, example: &str) {
        self.node(Setting, |p| {
            match p.raw(p.width()) {
                Colon | Assign => {
                    p.name("a parameter");
                    if !p.stuck {
                        p.respell(Colon);
                    }
                }
                _ => p.expected("`name: value`", &format!("name each argument, as in `{example}`")),
            }
            p.expression();
        });
    }

    fn interpolation(&mut self) {
        let closer = self.placed(0).closer();
        self.bump();
        self.expression();
        while self.eat(TextMiddle) {
            self.expression();
        }
        if !self.eat(TextEnd) {
            self.expected("`}`", "braces in a text hold one expression; write `{{` for a brace");
            self.free_after(closer);
        }
    }

    pub(super) fn conditional(&mut self) {
        self.node(Conditional, |p| {
            p.bump_as(If);
            loop {
                p.condition();
                p.block();
                let joined = matches!(p.spelling(0), "elif" | "elseif" | "elsif");
                if joined && p.ahead(1).cannot_follow_name() && p.reach(Word) {
                    let message = format!("there is no `{}`", p.spelling(0));
                    p.complain(report::FOREIGN_SPELLING, message, Help::write("else if"));
                    p.bump_as(If);
                } else if p.raw(1) == FatArrow || !p.reach(Else) {
                    // An `else =>` starts the next arm of a `match`.
                    return;
                } else {
                    p.bump();
                    if !p.eat(If) {
                        return p.block();
                    }
                }
            }
        });
    }
}
