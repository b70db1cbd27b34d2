//! The structure of a label, as a hash: its statements, how they nest, and what they wait for.
//!
//! Expressions are left out, so a label whose numbers, conditions or texts were edited has the same
//! shape and the same places to stand at. The text that is hashed is part of the save format.

use std::collections::HashMap;

use xxhash_rust::xxh3::xxh3_64;

use crate::check::{Node, descend};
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
        let word = match statement {
            If { arms, otherwise } => {
                return with_arms("if", arms.iter().map(|arm| &arm.1).chain([otherwise]));
            }
            Choose { arms, otherwise } => {
                return with_arms("choose", arms.iter().map(|arm| &arm.body).chain(otherwise));
            }
            Race(arms) => return with_arms("race", arms.iter().map(|arm| &arm.body)),
            WaitFor { event, .. } => {
                return format!("wait for {}", self.module.events[*event as usize].name);
            }
            Let(..) => "let",
            Assign { .. } => "assign",
            Expr(_) => "do",
            Block(_) => "block",
            Loop(_) => "loop",
            While(..) => "while",
            Repeat(..) => "repeat",
            For { .. } => "for",
            Break => "break",
            Continue => "continue",
            Return(_) => "return",
            Log(_) => "log",
            Goto(_) => "goto",
            Push(_) => "push",
            QueuePush(_) => "queue push",
            Pop => "pop",
            ClearStack => "clear stack",
            Jump(_) => "jump",
            CancelWaits => "cancel waits",
            StopLabels => "stop labels",
            Raise(_) => "raise",
            Send { .. } => "send",
            Broadcast(_) => "broadcast",
            Force { .. } => "force",
            Despawn => "despawn",
            Wait(_) => "wait",
            WaitUntil(_) => "wait until",
            All(_) => "all",
            EveryTick(_) => "every tick",
            Hold(_) => "hold",
            Test(_) => unreachable!("a label is no test"),
        };
        word.to_owned()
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
                (function.waits || function.pushes).then(|| {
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
