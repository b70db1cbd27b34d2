//! Tokens to a tree, by recursive descent.
//!
//! After a mistake the parser is *stuck*: it sees only the end of the file and reports nothing, so
//! every rule returns at once with what it has. The nearest list, body or item then skips ahead
//! and frees it. That keeps recovery out of the grammar's rules, and in `recovery`.

mod arms;
mod declarations;
mod expressions;
mod hints;
mod recovery;
mod reuse;
mod statements;
mod states;

use rowan::{Checkpoint, GreenNodeBuilder};

use super::brackets::{self, Placed};
use super::kind::Kind;
use super::lexer::{self, Token};
use super::report::{self, Report};
use super::tree::Node;
use declarations::Scope;

pub(crate) fn file(text: &str, report: &mut Report) -> Node {
    Parser::new(text, report).root(|p| {
        while p.start_item() != Kind::End {
            match p.peek() {
                Kind::CloseBrace => p.stray_brace(),
                _ => p.declaration(Scope::File),
            }
        }
    })
}

pub(super) fn message(text: &str, report: &mut Report) -> Node {
    alone(text, report, |p| p.message(), "write an event and its payload, such as `hit(10.0)`")
}

/// Parses one expression.
pub(super) fn expression(text: &str, report: &mut Report) -> Node {
    alone(text, report, |p| p.expression(), "write one value, such as `250ms`")
}

fn alone(text: &str, report: &mut Report, piece: fn(&mut Parser), help: &'static str) -> Node {
    Parser::new(text, report).root(|p| {
        piece(p);
        if p.raw(0) != Kind::End {
            p.expected("the end", help);
        }
        p.skip_to(p.placed.len() - 1);
    })
}

/// What a line break before the next token would mean.
#[derive(Clone, Copy, PartialEq)]
enum LineBreak {
    Ends,
    /// The last token was an operator or a comma.
    Continues,
    Ignored,
}

struct Parser<'a> {
    text: &'a str,
    /// The tokens that are not yet in the tree, spaces and comments included.
    unwritten: std::iter::Peekable<std::vec::IntoIter<Token>>,
    placed: Vec<Placed>,
    next: usize,
    builder: GreenNodeBuilder<'static>,
    report: &'a mut Report,
    line_break: LineBreak,
    in_brackets: bool,

    stuck: bool,
    /// Whether this item has had a mistake, which makes any more in it doubtful.
    shaken: bool,
    /// Whether a mistake has accounted for the file ending too soon.
    end_reported: bool,
    unclosed_braces: isize,
    /// The first token of the current item.
    item: Placed,
    /// By [`report::Nested`].
    depths: [usize; 3],
    depth_reported: [bool; 3],
    /// The greatest depth within the current operand, which each `.name` or `[index]` adds to.
    deepest: usize,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, report: &'a mut Report) -> Self {
        let tokens = lexer::lex(text, report);
        let placed = brackets::place(text, &tokens);
        Self {
            text,
            unwritten: tokens.into_iter().peekable(),
            unclosed_braces: brackets::unclosed_braces(&placed),
            item: placed[0],
            placed,
            next: 0,
            builder: GreenNodeBuilder::new(),
            report,
            line_break: LineBreak::Ignored,
            in_brackets: false,
            stuck: false,
            shaken: false,
            end_reported: false,
            depths: [0; 3],
            depth_reported: [false; 3],
            deepest: 0,
        }
    }

    fn root(mut self, rule: impl FnOnce(&mut Self)) -> Node {
        self.builder.start_node(Kind::File.into());
        rule(&mut self);
        self.write_trivia();
        self.builder.finish_node();
        Node::new_root(self.builder.finish())
    }

    fn placed(&self, distance: usize) -> Placed {
        self.placed[(self.next + distance).min(self.placed.len() - 1)]
    }

    /// The token at a distance, whatever line it is on.
    fn raw(&self, distance: usize) -> Kind {
        if self.stuck { Kind::End } else { self.placed(distance).token.kind }
    }

    /// The token at a distance, or [`Kind::LineEnd`] if a line ends before it.
    fn ahead(&self, distance: usize) -> Kind {
        match self.raw(distance) {
            Kind::End => Kind::End,
            _ if self.placed(distance).starts_line && !self.in_brackets => Kind::LineEnd,
            kind => kind,
        }
    }

    fn peek(&self) -> Kind {
        if self.line_goes_on() { self.raw(0) } else { self.ahead(0) }
    }

    fn line_goes_on(&self) -> bool {
        use Kind::*;
        match self.line_break {
            LineBreak::Ends => false,
            LineBreak::Ignored => true,
            // An operator left dangling must not swallow the `state` of `state Next`.
            LineBreak::Continues => {
                let first = self.placed(0).token.kind;
                let second = self.placed(1);
                !first.is_keyword()
                    || matches!(first, If | Await | Spawn | Push | Restart | Wait | Let | Match)
                    || first == Called
                    || second.starts_line
                    || !second.token.kind.cannot_follow_name()
            }
        }
    }

    fn spelling(&self, distance: usize) -> &'a str {
        &self.text[self.placed(distance).token.range()]
    }

    fn previous(&self) -> Option<Token> {
        self.next.checked_sub(1).map(|index| self.placed[index].token)
    }

    /// Takes the next token if it is `kind`, even from the next line.
    fn reach(&mut self, kind: Kind) -> bool {
        self.could_be(&[kind]);
        let found = self.raw(0) == kind;
        if found {
            self.line_break = LineBreak::Ignored;
        }
        found
    }

    fn write_trivia(&mut self) {
        while let Some(token) = self.unwritten.next_if(|token| token.kind.is_trivia()) {
            self.builder.token(token.kind.into(), &self.text[token.range()]);
        }
    }

    /// Puts the tokens up to the one at `end` in the tree as a single token.
    fn write(&mut self, kind: Kind, end: usize) {
        self.write_trivia();
        let range = self.placed(0).token.range().start..self.placed[end - 1].token.range().end;
        while self.unwritten.next_if(|token| token.range().start < range.end).is_some() {}
        self.builder.token(kind.into(), &self.text[range]);
        self.next = end;
        self.line_break =
            if kind.continues_line() { LineBreak::Continues } else { LineBreak::Ends };
    }

    fn bump_as(&mut self, kind: Kind) {
        self.write(kind, self.next + 1);
    }

    fn bump(&mut self) {
        self.bump_as(self.raw(0));
    }

    /// Says what a rule looks for next, in case an editor has asked.
    fn could_be(&mut self, kinds: &[Kind]) {
        let next = self.report.asked.is_some().then(|| (self.peek(), self.placed(0).token.start));
        if let Some((start, keywords)) = &mut self.report.asked
            && next == Some((Kind::Word, *start))
        {
            keywords.extend(kinds.iter().filter(|kind| kind.is_keyword()));
        }
    }

    fn is_at(&mut self, kind: Kind) -> bool {
        self.could_be(&[kind]);
        self.peek() == kind
    }

    fn eat(&mut self, kind: Kind) -> bool {
        let found = self.is_at(kind);
        if found {
            self.bump();
        }
        found
    }

    fn expect(&mut self, kind: Kind, help: &str) {
        if !self.eat(kind) {
            self.expected(&format!("`{}`", kind.spelling()), help);
        }
    }

    /// Where a node would start. Spaces and comments stay outside it.
    fn checkpoint(&mut self) -> Checkpoint {
        if !matches!(self.peek(), Kind::LineEnd | Kind::End) {
            self.write_trivia();
        }
        self.builder.checkpoint()
    }

    fn node_at(&mut self, start: Checkpoint, kind: Kind, rule: impl FnOnce(&mut Self)) {
        self.builder.start_node_at(start, kind.into());
        rule(self);
        self.builder.finish_node();
    }

    fn node(&mut self, kind: Kind, rule: impl FnOnce(&mut Self)) {
        if !self.stuck {
            let start = self.checkpoint();
            self.node_at(start, kind, rule);
        }
    }

    /// The distance to the token after the next one, taking a bracket or a text as a whole.
    fn width(&self) -> usize {
        self.placed(0).closer().map_or(1, |closer| closer + 1 - self.next)
    }

    /// `what` is such as "a state".
    fn name(&mut self, what: &str) {
        match self.peek() {
            kind if kind.starts_name() => self.node(Kind::Name, Self::name_token),
            _ => self.expected(
                &format!("the name of {what}"),
                "a name starts with a letter or `_`, or is any text in quotes",
            ),
        }
    }

    /// A state's name. That of one in a template has dots, as in `Jab.WindUp`.
    fn state_name(&mut self) {
        if !self.peek().starts_name() {
            return self.name("a state");
        }
        self.node(Kind::Name, |p| {
            p.name_token();
            while p.peek() == Kind::Dot && p.ahead(1).starts_name() {
                p.bump();
                p.name_token();
            }
        });
    }

    fn name_token(&mut self) {
        match self.peek().is_word() {
            true => self.bump_as(Kind::Word),
            false => self.write(Kind::Quoted, self.next + self.width()),
        }
    }

    /// The declaration of a name that expressions will use.
    fn value_name(&mut self, what: &str) {
        if self.peek().is_reserved() {
            let message = format!("`{}` cannot name {what}", self.spelling(0));
            let help = "it has its own meaning in an expression; choose another name";
            self.complain(report::UNUSABLE_NAME, message, help);
        }
        self.name(what);
    }

    /// `rule`, and again after each comma.
    fn separated(&mut self, rule: impl Fn(&mut Self)) {
        rule(self);
        while self.eat(Kind::Comma) {
            rule(self);
        }
    }
}
