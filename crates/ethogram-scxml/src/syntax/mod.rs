//! ECMAScript's expressions as trees.

mod tokens;

use std::iter::Peekable;
use std::vec::IntoIter;

use tokens::{Token, tokens};

use crate::limits;
use crate::problem::quoted;

/// From the loosest to the tightest.
const LEVELS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["===", "!==", "==", "!="],
    &["<", "<=", ">", ">="],
    &["<<", ">>", ">>>"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// Words that begin a kind of expression which has no translation.
const PREFIXES: [&str; 5] = ["typeof", "new", "function", "void", "delete"];

#[derive(Clone)]
pub(crate) enum Node {
    Number(String),
    Text(String),
    Bool(bool),
    Name(String),
    Event(Part),
    Array(Vec<Node>),
    Unary(char, Box<Node>),
    /// Operators that apply from the left. However long it is, it costs no depth.
    Chain(Box<Node>, Vec<(&'static str, Node)>),
    Conditional(Box<[Node; 3]>),
    Member(Box<Node>, String),
    Index(Box<[Node; 2]>),
    Call(Box<Node>, Vec<Node>),
    /// Stands for an expression that could not be read, and says why.
    Refused(String),
}

/// What can be read of `_event`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    Name,
    Data,
    /// Of its data.
    Field(String),
}

impl std::fmt::Display for Part {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&match self {
            Self::Name => quoted("_event.name"),
            Self::Data => quoted("_event.data"),
            Self::Field(name) => quoted(&format!("_event.data.{name}")),
        })
    }
}

impl Node {
    pub fn parse(text: &str) -> Self {
        let parse = || {
            if text.len() > limits::EXPRESSION_BYTES {
                let limit = limits::EXPRESSION_BYTES;
                return Err(format!("it is longer than the limit of {limit} bytes"));
            }
            let mut parser = Parser { tokens: tokens(text)?.into_iter().peekable(), depth: 0 };
            let node = parser.expression()?;
            parser.take(";");
            parser.tokens.next().map_or(Ok(node), |token| Err(unexpected(Some(token))))
        };
        parse().unwrap_or_else(Self::Refused)
    }

    /// Itself, and all that is inside it.
    pub fn tree(&self) -> Vec<&Self> {
        let (mut nodes, mut next) = (vec![self], 0);
        while let Some(&node) = nodes.get(next) {
            match node {
                Self::Array(items) => nodes.extend(items),
                Self::Unary(_, inner) | Self::Member(inner, _) => nodes.push(inner),
                Self::Chain(first, rest) => {
                    nodes.extend([&**first].into_iter().chain(rest.iter().map(|it| &it.1)));
                }
                Self::Conditional(parts) => nodes.extend(&**parts),
                Self::Index(parts) => nodes.extend(&**parts),
                Self::Call(callee, arguments) => {
                    nodes.extend([&**callee].into_iter().chain(arguments));
                }
                _ => {}
            }
            next += 1;
        }
        nodes
    }

    /// `Math.floor`, if it is only names and dots.
    pub fn path(&self) -> Option<String> {
        match self {
            Self::Name(name) => Some(name.clone()),
            Self::Member(owner, name) => Some(format!("{}.{name}", owner.path()?)),
            _ => None,
        }
    }

    fn member(self, name: String) -> Self {
        match (self, &*name) {
            (Self::Name(owner), "name") if owner == "_event" => Self::Event(Part::Name),
            (Self::Name(owner), "data") if owner == "_event" => Self::Event(Part::Data),
            (Self::Event(Part::Data), _) => Self::Event(Part::Field(name)),
            (owner, _) => Self::Member(Box::new(owner), name),
        }
    }
}

type Parsed = Result<Node, String>;

struct Parser<'a> {
    tokens: Peekable<IntoIter<Token<'a>>>,
    depth: usize,
}

impl Parser<'_> {
    fn take(&mut self, sign: &'static str) -> bool {
        self.tokens.next_if_eq(&Token::Sign(sign)).is_some()
    }

    fn expect(&mut self, sign: &'static str) -> Result<(), String> {
        if self.take(sign) { Ok(()) } else { Err(unexpected(self.tokens.next())) }
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        if self.depth == limits::NESTING {
            return Err(format!("it is nested more than {} deep", limits::NESTING));
        }
        self.depth += 1;
        let node = parse(self);
        self.depth -= 1;
        node
    }

    fn expression(&mut self) -> Parsed {
        let condition = self.binary(0)?;
        if !self.take("?") {
            return Ok(condition);
        }
        let then = self.nested(Self::expression)?;
        self.expect(":")?;
        Ok(Node::Conditional(Box::new([condition, then, self.nested(Self::expression)?])))
    }

    /// Operators of `LEVELS[loosest]` and tighter ones.
    fn binary(&mut self, loosest: usize) -> Parsed {
        let (first, mut rest) = (self.operand()?, Vec::new());
        let find = |sign: &str| {
            let mut levels = LEVELS.iter().enumerate().skip(loosest);
            levels.find_map(|(level, signs)| Some((level, *signs.iter().find(|it| **it == sign)?)))
        };
        while let Some(&Token::Sign(sign)) = self.tokens.peek()
            && let Some((level, sign)) = find(sign)
        {
            self.tokens.next();
            rest.push((sign, self.binary(level + 1)?));
        }
        Ok(if rest.is_empty() { first } else { Node::Chain(Box::new(first), rest) })
    }

    fn operand(&mut self) -> Parsed {
        let node = match self.tokens.next() {
            Some(Token::Sign(sign @ ("!" | "-" | "+" | "~"))) => {
                let operand = self.nested(Self::operand)?;
                return Ok(Node::Unary(sign.as_bytes()[0].into(), Box::new(operand)));
            }
            Some(Token::Sign("(")) => {
                let inner = self.nested(Self::expression)?;
                self.expect(")").map(|()| inner)?
            }
            Some(Token::Sign("[")) => Node::Array(self.list("]")?),
            Some(Token::Sign("{")) => return Err("objects are not supported".into()),
            Some(Token::Number(digits)) => Node::Number(digits.into()),
            Some(Token::Text(text)) => Node::Text(text),
            Some(Token::Word(word @ ("true" | "false"))) => Node::Bool(word == "true"),
            Some(Token::Word(word)) if !PREFIXES.contains(&word) => Node::Name(word.into()),
            other => return Err(unexpected(other)),
        };
        self.suffixes(node)
    }

    fn suffixes(&mut self, node: Node) -> Parsed {
        let node = if self.take(".") {
            match self.tokens.next() {
                Some(Token::Word(name)) => node.member(name.into()),
                other => return Err(unexpected(other)),
            }
        } else if self.take("[") {
            let index = self.nested(Self::expression)?;
            self.expect("]")?;
            match index {
                Node::Text(name) => node.member(name),
                index => Node::Index(Box::new([node, index])),
            }
        } else if self.take("(") {
            Node::Call(Box::new(node), self.list(")")?)
        } else {
            return Ok(node);
        };
        self.nested(|parser| parser.suffixes(node))
    }

    fn list(&mut self, end: &'static str) -> Result<Vec<Node>, String> {
        let mut items = Vec::new();
        while !self.take(end) {
            items.push(self.nested(Self::expression)?);
            if !self.take(",") {
                return self.expect(end).map(|()| items);
            }
        }
        Ok(items)
    }
}

fn unexpected(token: Option<Token>) -> String {
    match token {
        Some(Token::Word(text) | Token::Number(text) | Token::Sign(text)) => {
            format!("{} is not supported here", quoted(text))
        }
        Some(Token::Text(_)) => "a string is not supported here".into(),
        None => "it ends too soon".into(),
    }
}
