//! Expressions.
//!
//! Operators of one precedence make one flat node, and so does a chain of `else if`, so that only
//! nesting makes the tree deep.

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
        self.name(if kind == Member { "a member" } else { "a state" });
    }

    fn primary(&mut self) {
        let (first, second) = (self.peek(), self.ahead(self.width()));
        let prefixes_name = self.ahead(1).starts_name()
            && (self.ahead(1).cannot_follow_name() || self.ahead(2) == OpenParen);
        match first {
            Number | True | False | Nobody => self.node(Literal, Self::bump),
            OpenParen => self.inner(Parenthesized, |p| p.enclosed(Self::expression)),
            OpenSquare => self.inner(Array, |p| p.list(Self::expression)),
            If => self.nested(Nested::Expressions, Self::conditional),
            In if second == OpenParen => self.node(InState, |p| {
                p.bump();
                p.enclosed(|p| p.name("a state"));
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
            _ if second == OpenParen => self.inner(Call, Self::call),
            _ => self.node(Reference, |p| p.name("a value")),
        }
    }

    fn call(&mut self) {
        self.name("a function");
        self.required_list(|p| {
            p.expression();
            if matches!(p.peek(), Colon | Assign) {
                p.expected("`,` or `)`", "arguments go by position; only `spawn` names them");
            }
        });
    }

    fn spawn(&mut self) {
        self.bump();
        self.name("a machine");
        self.optional_list(|p| {
            p.node(Setting, |p| {
                let help = "name each argument, as in `spawn Guard(patience: 3s)`";
                match p.raw(p.width()) {
                    Colon | Assign => {
                        p.name("a parameter");
                        if !p.stuck {
                            p.respell(Colon);
                        }
                    }
                    _ => p.expected("`name: value`", help),
                }
                p.expression();
            });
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
                } else if !p.reach(Else) {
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
