//! Templates and their uses, `extends`, and the words that may come before a declaration.

use super::Parser;
use super::declarations::{DECLARATIONS, Scope};
use crate::lang::kind::Kind::{self, *};
use crate::lang::report;

/// The declarations that a prefix may come before, and how to say so.
fn followers(prefix: Kind) -> (&'static [Kind], &'static str) {
    match prefix {
        Public => (&[Var, State, Parallel, Final], "only a `var` or a state can be `public`"),
        Override => (
            &[Var, Fn, State, Parallel, Final, Deep, History],
            "only a state, a `var` or a `fn` is overridden; a label replaces its namesake by \
             itself, and hooks and transitions add to those that are inherited",
        ),
        _ => (&[State, Parallel, Final], "write `extend state Name { }`"),
    }
}

fn is_prefix(kind: Kind) -> bool {
    matches!(kind, Public | Override | Extend)
}

impl Parser<'_> {
    /// `public`, and `override` or `extend`, in either order.
    pub(super) fn prefixes(&mut self, scope: Scope) {
        let count = (0..2).take_while(|&distance| is_prefix(self.ahead_in_item(distance))).count();
        let keyword = self.ahead(count);
        if count == 0 || is_prefix(keyword) || !DECLARATIONS.contains(&keyword) {
            return;
        }
        if count == 2 && (self.peek() == Public) == (self.ahead(1) == Public) {
            let message = format!("`{}` cannot go with `{}`", self.spelling(0), self.spelling(1));
            self.complain(report::REPEATED, message, "keep one of them");
        }
        for _ in 0..count {
            let (prefix, (followers, help)) = (self.peek(), followers(self.peek()));
            if !followers.contains(&keyword) || scope == Scope::File && keyword == Fn {
                let [prefix, keyword] = [prefix, keyword].map(Kind::spelling);
                let message = format!("`{prefix}` cannot come before this `{keyword}`");
                self.complain(report::MISPLACED, message, help);
            }
            self.node(Prefix, Self::bump);
        }
    }

    fn ahead_in_item(&self, distance: usize) -> Kind {
        if distance == 0 { self.peek() } else { self.ahead(distance) }
    }

    pub(super) fn expected_after_prefix(&mut self, prefix: Kind) {
        let (followers, help) = followers(prefix);
        self.could_be(followers);
        self.expected("a declaration", help);
    }

    pub(super) fn base(&mut self) {
        if self.reach(Extends) || self.peek() == Colon {
            self.node(Base, |p| {
                p.respell(Extends);
                p.name("a machine");
                if matches!(p.peek(), OpenParen | Comma) {
                    let help = "a machine has one base; to change a parameter's default, write \
                                `machine Elite(speed = 5) extends Knight`";
                    p.expected("`{`", help);
                }
            });
        }
    }

    pub(super) fn template(&mut self) {
        self.name("a template");
        self.no_former_names("a template");
        self.optional_list(|p| {
            p.node(Parameter, |p| {
                if p.peek() == Var && p.ahead(1).starts_name() && p.ahead(1) != Was {
                    p.bump();
                }
                p.variable("a parameter");
            });
        });
        self.body(|p| p.declaration(Scope::State));
    }

    /// The rest of a `state`, `parallel` or `final`.
    pub(super) fn state(&mut self) {
        self.state_name();
        self.former_names();
        if self.peek() == Assign {
            self.node(Use, |p| {
                p.bump();
                p.name("a template");
                p.optional_list(|p| p.setting("Melee(damage: 5)"));
            });
            if !self.stuck && self.raw(0) != OpenBrace {
                return;
            }
        }
        self.body(|p| p.declaration(Scope::State));
    }
}
