//! Translates ECMAScript expressions over numbers and booleans, and strings for `<log>`.
//!
//! The parser builds `.fsm` text as it goes and keeps no tree, so a long chain of operators costs
//! no depth.

mod code;
mod operators;
mod tokens;
mod variables;

use std::iter::Peekable;
use std::vec::IntoIter;

use code::Translated;
pub(crate) use code::{Code, Type};
use tokens::{Token, tokens};
pub(crate) use variables::{Variable, Variables};

use crate::document::Document;
use crate::limits;
use crate::problem::quoted;

/// From the loosest to the tightest.
const LEVELS: [&[&str]; 6] = [
    &["||"],
    &["&&"],
    &["===", "!==", "==", "!="],
    &["<", "<=", ">", ">="],
    &["+", "-"],
    &["*", "/", "%"],
];

pub(crate) fn translate(text: &str, document: &Document, variables: &Variables) -> Translated {
    if text.len() > limits::EXPRESSION_BYTES {
        return Err(format!("it is longer than the limit of {} bytes", limits::EXPRESSION_BYTES));
    }
    let tokens = tokens(text)?.into_iter().peekable();
    let mut parser = Parser { tokens, depth: 0, document, variables };
    let code = parser.expression()?;
    parser.take(";");
    parser.tokens.next().map_or(Ok(code), |token| Err(unexpected(Some(token))))
}

/// The names that an expression uses.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    tokens(text).into_iter().flatten().filter_map(|token| match token {
        Token::Word(word) => Some(word),
        _ => None,
    })
}

struct Parser<'a> {
    tokens: Peekable<IntoIter<Token<'a>>>,
    depth: usize,
    document: &'a Document,
    variables: &'a Variables<'a>,
}

impl Parser<'_> {
    fn take(&mut self, sign: &'static str) -> bool {
        self.tokens.next_if_eq(&Token::Sign(sign)).is_some()
    }

    fn expect(&mut self, sign: &'static str) -> Result<(), String> {
        if self.take(sign) { Ok(()) } else { Err(unexpected(self.tokens.next())) }
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Translated) -> Translated {
        if self.depth == limits::NESTING {
            return Err(format!("it is nested more than {} deep", limits::NESTING));
        }
        self.depth += 1;
        let code = parse(self);
        self.depth -= 1;
        code
    }

    fn expression(&mut self) -> Translated {
        let condition = self.binary(0)?;
        if !self.take("?") {
            return Ok(condition);
        }
        let then = self.nested(Self::expression)?;
        self.expect(":")?;
        operators::conditional(condition, then, self.nested(Self::expression)?)
    }

    /// Operators of `LEVELS[loosest]` and tighter ones.
    fn binary(&mut self, loosest: usize) -> Translated {
        let mut left = self.operand()?;
        while let Some(&Token::Sign(sign)) = self.tokens.peek()
            && let Some(level) = (loosest..LEVELS.len()).find(|&it| LEVELS[it].contains(&sign))
        {
            self.tokens.next();
            left = operators::binary(left, sign, self.binary(level + 1)?)?;
        }
        Ok(left)
    }

    fn operand(&mut self) -> Translated {
        match self.tokens.next() {
            Some(Token::Sign(sign @ ("!" | "-" | "+"))) => {
                operators::unary(sign, self.nested(Self::operand)?)
            }
            Some(Token::Sign("(")) => {
                let inner = self.nested(Self::expression)?;
                self.expect(")").map(|()| inner)
            }
            Some(Token::Number(digits)) => Code::number(digits),
            Some(Token::Text(text)) => Ok(Code::string(&text)),
            Some(Token::Word(word @ ("true" | "false"))) => Ok(Code::atom(word, Type::Bool)),
            Some(Token::Word("In")) if self.take("(") => self.is_in(),
            Some(Token::Word(function)) if self.take("(") => {
                let mut arguments = Vec::new();
                while !self.take(")") {
                    if !arguments.is_empty() {
                        self.expect(",")?;
                    }
                    arguments.push(self.nested(Self::expression)?);
                }
                operators::call(function, arguments)
            }
            Some(Token::Word(word)) => match self.variables.get(word) {
                Some(variable) => Ok(Code::atom(&variable.name, variable.ty)),
                None => Err(format!("{} is not the id of any <data>", quoted(word))),
            },
            other => Err(unexpected(other)),
        }
    }

    fn is_in(&mut self) -> Translated {
        let Some(Token::Text(id)) = self.tokens.next() else {
            return Err("`In` takes the id of a state in straight quotes".into());
        };
        self.expect(")")?;
        match self.document.ids.get(&id) {
            None => Err(format!("no state has the id {}", quoted(&id))),
            Some(&state) if self.document.is_history(state) => Ok(Code::atom("false", Type::Bool)),
            Some(&state) => {
                Ok(Code::atom(format!("in({})", self.document.name(state)), Type::Bool))
            }
        }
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
