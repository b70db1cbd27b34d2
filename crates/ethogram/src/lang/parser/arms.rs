//! What has arms: `choose`, `race` and `match`.

use std::iter::successors;

use super::Parser;
use crate::lang::kind::Kind::{self, *};
use crate::lang::report::Nested;

impl Parser<'_> {
    pub(super) fn choose(&mut self) {
        let head = if self.eat(Best) { Self::score } else { Self::weight };
        self.arms(head, Self::code);
    }

    pub(super) fn race(&mut self) {
        self.arms(|p| p.node(Statement, Self::statement), Self::code);
    }

    /// Whether the `match` that is next is the keyword. In `if match(x) { }` it names a function,
    /// and only the `=>` of an arm tells the two apart.
    pub(super) fn is_at_match(&self) -> bool {
        let next = self.ahead(1);
        let could_be_either = next.starts_name() || matches!(next, OpenParen | Minus | Bang);
        next.cannot_follow_name()
            || could_be_either
                && (self.first_stop(self.next + 1).filter(|stop| stop.1 == OpenBrace))
                    .and_then(|(brace, _)| self.first_stop(brace + 1))
                    .is_some_and(|stop| stop.1 == FatArrow)
    }

    /// The first brace or `=>` from a token on, outside any brackets and on that token's line.
    fn first_stop(&self, start: usize) -> Option<(usize, Kind)> {
        /// Tokens that are searched, so that a line full of such words is not quadratic.
        const REACH: usize = 64;
        let step = |&index: &usize| Some(self.placed.get(index)?.closer().unwrap_or(index) + 1);
        let indices = successors(Some(start), step).take(REACH);
        (indices.map_while(|index| Some((index, self.placed.get(index)?))))
            .take_while(|&(index, placed)| index == start || !placed.starts_line)
            .map(|(index, placed)| (index, placed.token.kind))
            .find(|stop| matches!(stop.1, OpenBrace | CloseBrace | FatArrow))
    }

    pub(super) fn matched(&mut self) {
        self.bump();
        self.expression();
        self.arms(Self::cases, |p| {
            if p.stuck || p.raw(0) == OpenBrace {
                return p.code();
            }
            p.node(Statement, Self::statement);
            if !p.stuck && p.peek() != Comma && !p.peek().ends_item() {
                p.expected("`,` or the end of the line", "end an arm that has no braces with one");
            }
        });
    }

    /// Arms in braces, each with `head` before its `=>` and `tail` after it.
    fn arms(&mut self, head: fn(&mut Self), tail: fn(&mut Self)) {
        // The outer braces and those of an arm are one level, as they are in the chart.
        self.nested(Nested::Blocks, |p| {
            p.body(|p| {
                p.node(Arm, |p| {
                    head(p);
                    match p.peek() {
                        FatArrow | Arrow | Colon => p.respell(FatArrow),
                        _ => p.expected("`=>`", "an arm ends in `=> { }`"),
                    }
                    tail(p);
                    p.free_item();
                    if p.reach(Comma) {
                        p.bump();
                    }
                });
            });
        });
    }

    fn weight(&mut self) {
        if self.eat(Else) {
            return;
        }
        self.expression();
        self.guard();
        let order = if self.peek() == Drought { [Drought, Streak] } else { [Streak, Drought] };
        for keyword in order {
            self.clause(keyword, Self::expression);
        }
    }

    fn score(&mut self) {
        if self.eat(Else) {
            return;
        }
        self.expression();
        self.guard();
        if matches!(self.peek(), Streak | Drought) {
            self.expected(
                "`=>`",
                "`choose best` leaves nothing to chance; lower the score instead",
            );
        }
    }

    fn cases(&mut self) {
        if self.eat(Else) {
            return;
        }
        self.separated(Self::expression);
        if self.peek() == If {
            self.expected("`=>`", "an arm of `match` has no guard; put an `if` in its body");
        }
    }
}
