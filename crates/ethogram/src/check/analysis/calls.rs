//! Follows calls: sums up what each function may do, and refuses recursion in those that wait.
//!
//! Without it, every local that outlives a wait has a fixed place, which lets a label be data.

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
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Summary {
    pub effects: Effects,
    /// The last of the machine's variables that it reads or assigns.
    pub last_variable: Option<u32>,
}

impl Summary {
    fn with(self, other: Self) -> Self {
        Self {
            effects: self.effects | other.effects,
            last_variable: self.last_variable.max(other.last_variable),
        }
    }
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
    let mut summaries: Vec<_> = functions.iter().map(|it| without_calls(it, module)).collect();
    pass_to_callers(&mut summaries, &callees);

    let sorted = graph::sort(&callees);
    // In a label, a `push` waits too.
    let waits = |index: usize| summaries[index].effects.any(Effects::WAIT | Effects::PUSH);
    for cycle in sorted.cycles.iter().filter(|cycle| waits(cycle.first())) {
        report.site = scope.site_of_function(cycle.first());
        let steps = cycle.describe(|index| &functions[index].name);
        let message = format!("a function that waits or pushes calls itself: {steps}");
        report.error("E0505", functions[cycle.first()].span, message, "use a loop");
    }
    let mut depths = vec![0; functions.len()];
    for index in sorted.order {
        depths[index] = 1 + callees[index].iter().map(|&it| depths[it]).max().unwrap_or(0);
        if depths[index] == NESTING + 1 && !summaries[index].effects.any(Effects::FAULTY) {
            report.site = scope.site_of_function(index);
            let message = format!(
                "calls from `{}` go deeper than the limit of {NESTING}",
                functions[index].name
            );
            report.error("E0702", functions[index].span, message, "merge some of the functions");
        }
    }
    summaries
}

fn without_calls(function: &Function, module: &Module) -> Summary {
    walk::nodes(&function.body.block).fold(Summary::default(), |summary, node| {
        let last_variable = match node.place() {
            Some(&Place::Variable(variable)) => Some(variable),
            _ => None,
        };
        summary.with(Summary { effects: effects::of(node, module).0, last_variable })
    })
}

/// The latest variables spread first, so a summary changes once for those and once for each effect.
fn pass_to_callers(summaries: &mut [Summary], callees: &[Vec<usize>]) {
    let mut callers = vec![Vec::new(); summaries.len()];
    for (caller, callees) in callees.iter().enumerate() {
        callees.iter().for_each(|&callee| callers[callee].push(caller));
    }
    let mut pending = Vec::from_iter(0..summaries.len());
    pending.sort_by_key(|&index| summaries[index].last_variable);
    while let Some(callee) = pending.pop() {
        for &caller in &callers[callee] {
            let merged = summaries[caller].with(summaries[callee]);
            if std::mem::replace(&mut summaries[caller], merged) != merged {
                pending.push(caller);
            }
        }
    }
}

impl Analysis<'_, '_> {
    pub(super) fn externs_that_machines_reach(&self) -> Vec<bool> {
        let mut externs = vec![false; self.module.externs.len()];
        let mut functions: Vec<_> =
            self.module.functions.iter().map(|function| Some(&function.body)).collect();
        let own = self.code.iter().filter(|code| {
            !matches!(code.role, Role::Function(_) | Role::Test) && !code.site.is_template
        });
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
