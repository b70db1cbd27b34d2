//! What a machine or a state holds.

use super::Parser;
use crate::lang::kind::Kind::{self, *};
use crate::lang::report::Nested;

impl Parser<'_> {
    /// The rest of a declaration that starts with `keyword`.
    pub(super) fn member(&mut self, keyword: Kind) {
        match keyword {
            Group => {
                self.name("a group");
                self.no_former_names("a group");
            }
            Rate if self.peek() == Number => self.node(Literal, Self::bump),
            Rate => self.expected("a whole number", "`rate 4` updates on every fourth tick"),
            Allow => {
                self.states_or_any();
                self.expect_arrow("write a row as `allow A, B -> C`");
                self.states_or_any();
            }
            Initial => self.states(),
            Enter | Update | Exit | Pause | Resume => self.code(),
            Run => {
                self.former_names();
                self.code();
            }
            Label => {
                self.name("a label");
                self.former_names();
                self.code();
            }
            State | Parallel | Final => self.nested(Nested::States, Self::state),
            Deep | History => self.nested(Nested::States, |p| p.history(keyword)),
            Observe => {
                self.separated(Self::pattern);
                self.code();
            }
            Defer => {
                self.name("an event");
                if self.peek() == Comma {
                    self.expected("`for` or the end of the line", "write a `defer` for each event");
                }
                if self.eat(For) {
                    self.time();
                }
            }
            Blocks if self.is_at(All) && self.ahead(1) != Comma => {
                self.bump();
                if self.eat(Except) {
                    self.states();
                }
            }
            Blocks => self.states(),
            KeepTime => {}
            Urgent => match [On, When, After, Always].into_iter().find(|&it| self.eat(it)) {
                Some(trigger) => self.transition(trigger),
                None => self
                    .expected("`on`, `when`, `after` or `always`", "only a transition is urgent"),
            },
            trigger => self.transition(trigger),
        }
    }

    fn states(&mut self) {
        self.separated(Self::state_name);
    }

    fn states_or_any(&mut self) {
        self.node(Names, |p| if p.peek() == Star { p.bump_as(Any) } else { p.states() });
    }

    fn history(&mut self, keyword: Kind) {
        if keyword == Deep {
            self.expect(History, "write `deep history Name`");
        }
        self.name("a history");
        self.former_names();
        if self.eat_arrow() {
            self.node(Names, Self::states);
        }
    }

    fn eat_arrow(&mut self) -> bool {
        let found = matches!(self.peek(), Arrow | FatArrow);
        if found {
            self.respell(Arrow);
        }
        found
    }

    pub(super) fn expect_arrow(&mut self, help: &str) {
        if !self.eat_arrow() {
            self.expected("`->`", help);
        }
    }

    fn transition(&mut self, trigger: Kind) {
        match trigger {
            On => self.separated(Self::pattern),
            After => self.time(),
            When => {
                self.condition();
                if self.eat(For) {
                    self.time();
                }
            }
            _ => {}
        }
        if trigger != When {
            self.guard();
        }
        if self.eat_arrow() {
            self.node(Target, Self::target);
        } else if !self.peek().ends_item() && self.peek() != OpenBrace {
            let help = match self.peek() {
                If => "a `when` has one condition; join the two with `&&`",
                When => "a guard starts with `if`",
                _ => "write `-> Target`, an action in braces, or both",
            };
            self.expected("`->` or `{`", help);
        }
        if self.stuck || self.raw(0) == OpenBrace {
            self.code();
        }
    }

    fn target(&mut self) {
        self.could_be(&[Pop, Push, Restart]);
        let is_state = !self.ahead(1).starts_name()
            || self.ahead(1) == At && self.ahead(2).starts_name() && !self.ahead(3).starts_name();
        match self.peek() {
            Pop if !matches!(self.ahead(1), At | Comma | Dot) => self.bump(),
            Push if !is_state => {
                self.bump();
                self.destination();
            }
            first => {
                if first == Restart && !is_state {
                    self.bump();
                }
                self.node(Names, Self::states);
                self.at_label();
            }
        }
    }

    pub(super) fn destination(&mut self) {
        self.node(Destination, |p| {
            p.state_name();
            p.at_label();
        });
    }

    fn at_label(&mut self) {
        if self.eat(At) {
            self.name("a label");
        }
    }

    pub(super) fn pattern(&mut self) {
        self.node(Pattern, |p| {
            p.name("an event");
            p.optional_list(|p| {
                p.value_name("a field");
                if p.peek() == Colon {
                    p.expected("`,` or `)`", "only names go here; the `event` gives their types");
                }
            });
        });
    }

    pub(super) fn guard(&mut self) {
        self.clause(If, Self::condition);
    }

    /// `keyword` and what follows it, if that is next.
    pub(super) fn clause(&mut self, keyword: Kind, rule: fn(&mut Self)) {
        if self.is_at(keyword) {
            self.node(Clause, |p| {
                p.bump();
                rule(p);
            });
        }
    }

    pub(super) fn time(&mut self) {
        self.node(Time, |p| {
            p.expression();
            _ = p.eat(Tick) || p.eat(Ticks);
        });
    }
}
