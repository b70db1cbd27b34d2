//! Follows calls: refuses recursion, and sums up what each function may do.
//!
//! Without recursion, every local has a fixed place, which is what lets a waiting label be data.

use super::Analysis;
use super::bodies::Role;
use super::effects::{self, Effects};
use super::walk::{self, Node};
use crate::check::graph;
use crate::check::report::Report;
use crate::check::scope::Scope;
use crate::limits::NESTING;
use crate::typed::{Function, Module, Place};

/// About a function and all that it calls.
#[derive(Clone, Copy, Default)]
pub(super) struct Summary {
    pub effects: Effects,
    /// The last of the machine's variables that it reads or assigns.
    pub last_variable: Option<u32>,
    /// Functions in its longest chain of calls, with itself.
    depth: usize,
}

pub(super) fn summarize<'c>(
    module: &Module,
    scope: &Scope<'c>,
    report: &mut Report<'c>,
) -> Vec<Summary> {
    let functions = &module.functions;
    let callees =
        |function: &Function| walk::nodes(&function.body.block).filter_map(Node::callee).collect();
    let callees: Vec<Vec<_>> = functions.iter().map(callees).collect();
    let sorted = graph::sort(&callees);
    let mut summaries = vec![Summary::default(); functions.len()];
    for cycle in sorted.cycles {
        let first = cycle.first();
        summaries[first].effects = Effects::FAULTY;
        report.site = scope.site_of_function(first);
        let message =
            format!("a function calls itself: {}", cycle.describe(|index| &functions[index].name));
        report.error("E0505", functions[first].span, message, "there is no recursion; use a loop");
    }
    for index in sorted.order {
        let mut summary = summaries[index];
        for node in walk::nodes(&functions[index].body.block) {
            let called = node.callee().map(|callee| summaries[callee]).unwrap_or_default();
            summary.effects = summary.effects | effects::of(node, module).0 | called.effects;
            summary.depth = summary.depth.max(called.depth);
            summary.last_variable = summary.last_variable.max(called.last_variable);
            if let Some(&Place::Variable(variable)) = node.place() {
                summary.last_variable = summary.last_variable.max(Some(variable));
            }
        }
        summary.depth += 1;
        if summary.depth == NESTING + 1 && !summary.effects.any(Effects::FAULTY) {
            report.site = scope.site_of_function(index);
            let message = format!(
                "calls from `{}` go deeper than the limit of {NESTING}",
                functions[index].name
            );
            report.error("E0702", functions[index].span, message, "merge some of the functions");
        }
        summaries[index] = summary;
    }
    summaries
}

impl Analysis<'_, '_> {
    pub(super) fn externs_that_machines_reach(&self) -> Vec<bool> {
        let mut externs = vec![false; self.module.externs.len()];
        let mut functions: Vec<_> =
            self.module.functions.iter().map(|function| Some(&function.body)).collect();
        let own =
            self.code.iter().filter(|code| !matches!(code.role, Role::Function(_) | Role::Test));
        let mut pending: Vec<_> = own.map(|code| code.body).collect();
        while let Some(body) = pending.pop() {
            for node in walk::nodes(&body.block) {
                pending.extend(node.callee().and_then(|callee| functions[callee].take()));
                if let Some(index) = node.called_extern() {
                    externs[index] = true;
                }
            }
        }
        externs
    }
}
