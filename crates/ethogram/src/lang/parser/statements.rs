//! Statements.
//!
//! A statement's first word is a keyword unless what follows shows it to be a name, as in
//! `hold = 3` or `jump()`. `log(x)` is read as a call, since only the checker knows whether some
//! file declares such a function.

use super::Parser;
use super::declarations::{DECLARATIONS, home};
use crate::diagnostic::Help;
use crate::lang::kind::Kind::{self, *};
use crate::lang::report::{self, Nested};

pub(super) const STATEMENTS: &[Kind] = &[
    Let, If, Loop, While, Repeat, For, Break, Continue, Return, Choose, Log, Goto, Push, Queue,
    Pop, Clear, Jump, Cancel, Stop, Raise, Send, Broadcast, Force, Despawn, Wait, Race, All, Every,
    Hold, Advance, Expect, Given, Finish,
];

impl Parser<'_> {
    /// The body of a hook, label, action, function or test.
    pub(super) fn code(&mut self) {
        self.body(|p| {
            p.node(Statement, |p| {
                p.statement();
                p.end_item();
            });
        });
    }

    /// A block within other code.
    pub(super) fn block(&mut self) {
        self.nested(Nested::Blocks, Self::code);
    }

    pub(super) fn message(&mut self) {
        self.node(Message, |p| {
            p.name("an event");
            p.optional_list(Self::expression);
        });
    }

    pub(super) fn statement(&mut self) {
        self.could_be(STATEMENTS);
        match self.peek() {
            OpenBrace => self.block(),
            If => self.conditional(),
            first if STATEMENTS.contains(&first) && !self.keyword_is_name() => {
                self.bump();
                self.after_statement_keyword(first);
            }
            _ if self.at_unknown_keyword() => self.unknown_statement(),
            _ => {
                self.expression();
                if self.peek().is_assignment() {
                    self.bump();
                    self.expression();
                }
            }
        }
    }

    fn keyword_is_name(&self) -> bool {
        let keyword = self.peek();
        let takes_value =
            matches!(keyword, While | Repeat | Return | Log | Force | Wait | Advance | Expect);
        match self.ahead(1) {
            Dot => self.ahead(2) != Number,
            OpenParen if takes_value => {
                let Some(closer) = self.placed(1).closer() else { return false };
                let after = closer + 1 - self.next;
                let ends = self.ahead(after).ends_item();
                match keyword {
                    Return => false,
                    While | Repeat | Force => ends && self.raw(after) != OpenBrace,
                    _ => ends || self.ahead(after) == FatArrow,
                }
            }
            OpenSquare if takes_value => (self.placed(1).closer())
                .is_some_and(|closer| self.ahead(closer + 1 - self.next).is_assignment()),
            OpenParen | OpenSquare | Minus => !takes_value,
            next if next.is_assignment() || next.precedence().is_some() => true,
            // The last thing in a block may be its value.
            _ => {
                let stands_alone = matches!(keyword, Break | Continue | Return | Pop | Despawn);
                self.raw(1) == CloseBrace && !stands_alone
            }
        }
    }

    /// Whether a word is followed by something that no expression would be.
    fn at_unknown_keyword(&self) -> bool {
        let (first, second) = (self.peek(), self.ahead(1));
        first.is_word()
            && !matches!(first, Await | Spawn | Match | Called)
            && self.spelling(0) != "not"
            && !matches!(self.spelling(1), "and" | "or")
            && (second.cannot_follow_name() || matches!(second, OpenBrace | For))
    }

    fn unknown_statement(&mut self) {
        let (first, meant) = (self.peek(), self.meant_keyword(STATEMENTS));
        let message = format!("`{}` does not start a statement", self.spelling(0));
        let at = self.placed(0).token.range();
        match meant {
            _ if first == Else => self.expected("a statement", ""),
            Some(meant) if meant == Let || !DECLARATIONS.contains(&first) => {
                let help = Help::did_you_mean(meant.spelling());
                self.complain(report::UNKNOWN_KEYWORD, message, help);
                self.shaken = true;
                if meant == If {
                    return self.conditional();
                }
                self.bump_as(meant);
                self.after_statement_keyword(meant);
            }
            _ if DECLARATIONS.contains(&first) => {
                self.fail(report::MISPLACED, at, message, home(first));
            }
            _ => {
                let help =
                    "call a function as `name(arguments)`, and declare with `let name = value`";
                self.fail(report::UNKNOWN_KEYWORD, at, message, help);
            }
        }
    }

    fn after_statement_keyword(&mut self, keyword: Kind) {
        match keyword {
            Let => self.binding(),
            Loop | All | Hold => self.block(),
            While | Repeat => {
                self.condition();
                self.block();
            }
            For => {
                self.value_name("a variable");
                if self.eat(Comma) {
                    self.value_name("a variable");
                }
                self.expect(In, "write `for item in list { }` or `for i in 0..n { }`");
                self.expression();
                if self.eat(DotDot) {
                    self.expression();
                }
                self.block();
            }
            Every => {
                self.expect(Tick, "write `every tick { }`; for a rhythm, `wait` in a `loop`");
                self.block();
            }
            Choose => self.choose(),
            Race => self.race(),
            Return if self.peek().ends_item() => {}
            Return | Log => self.expression(),
            Expect => self.condition(),
            Goto | Push => self.destination(),
            Queue => {
                self.expect(Push, "write `queue push State`");
                self.destination();
            }
            Clear => self.expect(Stack, "write `clear stack`"),
            Cancel if self.is_at(Waits) => self.bump(),
            Cancel => self.name("an event, or `waits`"),
            Stop => self.expect(Labels, "write `stop labels`"),
            Jump => self.name("a label"),
            Raise | Broadcast => self.message(),
            Send => {
                self.message();
                self.clause(To, Self::expression);
                if self.eat(After) {
                    self.time();
                }
            }
            Force => {
                let help = "write `force agent -> Machine.State`";
                self.expression();
                self.expect_arrow(help);
                self.name("a machine");
                self.expect(Dot, help);
                self.state_name();
            }
            Wait => self.wait(),
            Advance => self.time(),
            Given => {
                self.node(Message, |p| {
                    p.name("a function");
                    p.required_list(Self::expression);
                });
                self.expect(Assign, "write `given function() = value`");
                self.expression();
                self.clause(For, Self::expression);
            }
            Finish => {
                self.name("an action");
                if self.eat(Assign) {
                    self.expression();
                }
                self.clause(For, Self::expression);
            }
            _ => {}
        }
    }

    fn binding(&mut self) {
        if self.spelling(0) == "mut" && self.ahead(1).is_word() {
            let help = Help::replacing("remove it: any `let` can be assigned to", "");
            self.complain(report::FOREIGN_SPELLING, "there is no `mut`".into(), help);
            self.bump_as(Unknown);
        }
        self.value_name("a variable");
        self.no_former_names("a local");
        self.annotation();
        self.expect(Assign, "a `let` needs its value: `let count = 0`");
        if self.peek() == Wait && (self.ahead(1) == For || self.ahead(1).cannot_follow_name()) {
            let help =
                "only `await` gives one; name an event's fields as in `wait for hit(damage)`";
            self.expected("a value", help);
        }
        self.expression();
    }

    fn wait(&mut self) {
        if self.eat(For) {
            self.pattern();
            self.guard();
        } else if self.is_at(Until) && !self.ahead(1).ends_item() {
            self.bump();
            self.condition();
        } else {
            self.time();
        }
    }
}
