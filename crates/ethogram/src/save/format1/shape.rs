//! What format 1 knows of a label, as a hash: its statements, how they nest, and what they wait for.
//!
//! Expressions are left out, so a label whose numbers, conditions or texts were edited has the same
//! shape and the same places to stand at. The text that is hashed is part of that format.

use std::collections::HashMap;

use xxhash_rust::xxh3::xxh3_64;

use crate::check::{Node, descend};
use crate::save::describe::keyword;
use crate::typed::{Body, ExprKind, Module, StmtKind};

pub(super) struct Shapes<'a> {
    module: &'a Module,
    functions: HashMap<u32, u64>,
}

impl<'a> Shapes<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self { module, functions: HashMap::new() }
    }

    pub fn of(&mut self, body: &Body) -> u64 {
        let mut text = String::new();
        descend(&body.block, 0, |node, _, depth| {
            let line = match node {
                Node::Stmt(statement) => Some(self.statement(&statement.kind)),
                Node::Expr(expression) => self.expression(&expression.kind),
            };
            text.extend(line.map(|line| format!("{depth} {line}\n")));
            depth + usize::from(node.statement().is_some())
        });
        xxh3_64(text.as_bytes())
    }

    fn statement(&self, statement: &StmtKind) -> String {
        use StmtKind::*;
        match statement {
            If { arms, otherwise } => {
                with_arms("if", arms.iter().map(|arm| &arm.1).chain([otherwise]))
            }
            Choose { arms, otherwise, .. } => {
                with_arms("choose", arms.iter().map(|arm| &arm.body).chain(otherwise))
            }
            Race(arms) => with_arms("race", arms.iter().map(|arm| &arm.body)),
            WaitFor { event, .. } => {
                format!("wait for {}", self.module.events[*event as usize].name)
            }
            other => keyword(other).to_owned(),
        }
    }

    /// Only those that a label can stand in.
    fn expression(&mut self, expression: &ExprKind) -> Option<String> {
        let module = self.module;
        let is_closure = |index: u32| module.externs[index as usize].closure;
        match *expression {
            ExprKind::Extern(index, _) if is_closure(index) => Some("closure".into()),
            ExprKind::Await(index, _) => {
                Some(format!("await {}", module.externs[index as usize].name))
            }
            ExprKind::Call(index, _) => {
                let function = &module.functions[index as usize];
                function.is_expanded().then(|| {
                    let known = self.functions.get(&index).copied();
                    let shape = known.unwrap_or_else(|| self.of(&function.body));
                    self.functions.insert(index, shape);
                    format!("call {shape:016x}")
                })
            }
            _ => None,
        }
    }
}

/// The length of each arm tells where one ends and the next begins.
fn with_arms<'a>(word: &str, arms: impl Iterator<Item = &'a crate::typed::Block>) -> String {
    arms.fold(word.to_owned(), |line, arm| line + &format!(" {}", arm.len()))
}
