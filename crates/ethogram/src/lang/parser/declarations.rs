//! The items of a file, and how any item is told by its first word.
//!
//! An item in the wrong place is reported and then read all the same, so that what it declares is
//! known.

use super::Parser;
use super::statements::STATEMENTS;
use crate::diagnostic::Help;
use crate::lang::kind::Kind::{self, *};
use crate::lang::report;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    File,
    Machine,
    State,
}

/// Ordered so that the keywords of each scope are a range.
pub(super) const DECLARATIONS: &[Kind] = &[
    Import, Const, Enum, Record, Shared, Event, Extern, Template, Machine, Test, Fn, Group, Rate,
    Allow, Var, Initial, Enter, Update, Exit, Pause, Resume, Run, Label, Urgent, On, When, After,
    Always, State, Parallel, Final, Deep, History, Observe, Defer, Blocks, KeepTime, Public,
    Override, Extend,
];

impl Scope {
    fn keywords(self) -> &'static [Kind] {
        let index = |kind| DECLARATIONS.iter().take_while(|&&each| each != kind).count();
        match self {
            Self::File => &DECLARATIONS[..=index(Fn)],
            Self::Machine => &DECLARATIONS[index(Fn)..],
            Self::State => &DECLARATIONS[index(Var)..],
        }
    }
}

/// Where the declaration that starts with `keyword` belongs.
pub(super) fn home(keyword: Kind) -> &'static str {
    match keyword {
        Fn => "move it to the top level of the file or of the machine",
        Group | Rate | Allow => "move it to the top level of a machine",
        _ if Scope::File.keywords().contains(&keyword) => "move it to the top level of the file",
        _ => "move it directly inside a `machine` or a `state`",
    }
}

impl Parser<'_> {
    pub(super) fn declaration(&mut self, scope: Scope) {
        self.node(Declaration, |p| {
            p.prefixes(scope);
            if let Some(keyword) = p.declaration_keyword(scope) {
                p.bump_as(keyword);
                p.after_keyword(keyword, scope);
            }
            p.end_item();
        });
    }

    fn declaration_keyword(&mut self, scope: Scope) -> Option<Kind> {
        self.could_be(scope.keywords());
        let (first, second) = (self.peek(), self.ahead(1));
        let is_code = second.is_assignment() || matches!(second, Dot | OpenParen | OpenSquare);
        if scope.keywords().contains(&first) {
            return Some(first);
        }
        if DECLARATIONS.contains(&first) && !is_code {
            let message = format!("`{}` cannot stand here", first.spelling());
            self.complain(report::MISPLACED, message, home(first));
            return Some(first);
        }
        let is_code = first.is_word() && is_code || STATEMENTS.contains(&first) && first != Let;
        if let Some(meant) = self.meant_keyword(scope.keywords()).filter(|_| !is_code) {
            let message = format!("`{}` does not start a declaration", self.spelling(0));
            self.complain(report::UNKNOWN_KEYWORD, message, Help::did_you_mean(meant.spelling()));
            self.shaken = true;
            return Some(meant);
        }
        let help = match scope {
            Scope::File => {
                "a file holds `machine`, `event`, `import`, `const`, `enum`, `record`, `shared`, \
                 `extern`, `fn`, `template` and `test`"
            }
            _ if is_code => "code goes inside `enter { }`, `update { }`, `run { }` or the like",
            _ => {
                "write a `state`, a `var`, a hook such as `enter`, or a transition that starts \
                 with `on`, `when`, `after` or `always`"
            }
        };
        self.expected("a declaration", help);
        None
    }

    fn after_keyword(&mut self, keyword: Kind, scope: Scope) {
        match keyword {
            Import => self.import(),
            Const => {
                self.value_name("a constant");
                self.no_former_names("a constant");
                self.annotation();
                self.expect(Assign, "a constant needs its value: `const SPEED = 3`");
                self.expression();
            }
            Shared | Var => self.variable("a variable"),
            Enum => {
                self.name("an enum");
                self.former_names();
                self.body(Self::variant);
            }
            Record => {
                self.value_name("a record");
                self.former_names();
                self.body(Self::record_field);
            }
            Template if scope == Scope::File => self.template(),
            Template => self.nested(report::Nested::States, Self::template),
            Public | Override | Extend => self.expected_after_prefix(keyword),
            Event => {
                self.name("an event");
                self.former_names();
                self.optional_list(Self::field);
                self.former_names();
            }
            Extern => {
                if !self.eat(Fn) && !self.eat(Action) {
                    let help = "an `extern fn` answers at once, and an `extern action` takes time";
                    self.expected("`fn` or `action`", help);
                }
                self.signature();
            }
            Fn => {
                self.signature();
                self.code();
            }
            Test => {
                self.name("a test");
                self.no_former_names("a test");
                self.code();
            }
            Machine if scope == Scope::File => self.machine(),
            Machine => self.nested(report::Nested::States, Self::machine),
            _ => self.member(keyword),
        }
    }

    fn import(&mut self) {
        let path = if self.peek() == Quoted { self.spelling(0) } else { "" };
        if path.replace(r"\\", "").contains('\\') {
            let (at, help) = (self.placed(0).token.range(), "write `/` between folders");
            return self.fail(report::BAD_ESCAPE, at, "a `\\` here starts an escape".into(), help);
        }
        self.name("a module or a file");
        if matches!(self.peek(), Dot | Slash) {
            self.expected("the end of the line", "a path goes in quotes: `import \"weapons.fsm\"`");
        }
    }

    fn machine(&mut self) {
        self.name("a machine");
        self.former_names();
        self.optional_list(|p| {
            p.node(Parameter, |p| {
                while matches!(p.peek(), Public | Override) && p.ahead(1).cannot_follow_name() {
                    p.node(Prefix, Self::bump);
                }
                p.variable("a parameter");
            });
        });
        self.former_names();
        self.base();
        self.body(|p| p.declaration(Scope::Machine));
    }

    pub(super) fn former_names(&mut self) {
        while self.is_at(Was) {
            self.node(FormerNames, |p| {
                p.bump();
                p.separated(Self::former_name);
            });
        }
    }

    fn former_name(&mut self) {
        self.name("what it was called");
        if self.peek() == Dot {
            let help = "only a variable can move, and its path goes in quotes: `was \"A.gold\"`";
            self.expected("the end of the name", help);
        }
    }

    /// Refuses a `was` on `what`, whose name does not matter to a save.
    pub(super) fn no_former_names(&mut self, what: &str) {
        if self.peek() == Was {
            let message = format!("`was` has no effect on {what}");
            let help = "remove it: this name can change without it";
            self.complain(report::NEEDLESS_WAS, message, help);
            self.former_names();
        }
    }

    pub(super) fn variable(&mut self, what: &str) {
        self.value_name(what);
        self.former_names();
        let typed = self.annotation();
        if self.eat(Assign) {
            self.expression();
        } else if !typed {
            self.expected("`=` or `:`", "give it a value, a type or both: `speed: float = 1`");
        }
    }

    /// `: type`, if that is next.
    pub(super) fn annotation(&mut self) -> bool {
        let found = self.peek() == Colon;
        if found {
            self.type_after(Colon);
        }
        found
    }

    fn type_after(&mut self, sign: Kind) {
        self.node(Type, |p| {
            p.respell(sign);
            p.type_name();
        });
    }

    fn type_name(&mut self) {
        if self.peek() != OpenSquare {
            self.name("a type");
            if matches!(self.peek(), Less | OpenSquare) {
                let help = "a list's type is such as `[int]`, and a map's such as `[text: int]`";
                self.expected("the end of the type", help);
            }
            return;
        }
        self.nested(report::Nested::Expressions, |p| {
            p.enclosed(|p| {
                p.node(Type, Self::type_name);
                p.annotation();
            });
        });
    }

    fn record_field(&mut self) {
        self.field();
        if !self.eat(Comma) && !self.stuck && !self.peek().ends_item() {
            self.expected("`,` or `}`", "part the fields with commas or line ends");
        }
        self.free_item();
    }

    fn variant(&mut self) {
        self.node(Variant, |p| {
            p.value_name("a variant");
            // A comma starts the next variant, so each earlier name has its own `was`. One with no
            // name after it is itself a variant.
            while p.peek() == Was && p.ahead(1).starts_name() {
                p.node(FormerNames, |p| {
                    p.bump();
                    p.former_name();
                });
            }
        });
        if !self.eat(Comma) && !self.peek().ends_item() && !self.peek().starts_name() {
            self.expected("`,` or `}`", "a variant is only a name, with no value or fields");
        }
        self.free_item();
    }

    fn field(&mut self) {
        self.node(Parameter, |p| {
            p.value_name("a field");
            p.former_names();
            p.required_annotation();
            if p.eat(Assign) {
                p.expression();
            }
        });
    }

    fn parameter(&mut self) {
        self.node(Parameter, |p| {
            p.value_name("a parameter");
            p.no_former_names("a function's parameter");
            p.required_annotation();
            if p.peek() == Assign {
                p.expected("`,` or `)`", "a function's parameter cannot have a default");
            }
        });
    }

    fn required_annotation(&mut self) {
        if !self.annotation() {
            self.expected("`:`", "give it a type, as in `damage: float`");
        }
    }

    fn signature(&mut self) {
        self.value_name("a function");
        self.former_names();
        self.required_list(Self::parameter);
        self.former_names();
        if matches!(self.peek(), Arrow | FatArrow | Colon) {
            self.type_after(Arrow);
        }
    }
}
