//! The checks that need a whole module: what code may do where it stands, what can never end, and
//! what can never happen.
//!
//! Each reports only what is certain. Where a guard, a closure or faulty code could change the
//! answer it says nothing, and the engine's own limits catch the rest.

mod allow;
mod always_cycles;
mod bodies;
mod calls;
mod effects;
mod endless_loops;
mod escapes;
mod placement;
mod results;
mod walk;

use self::bodies::Code;
use self::calls::Summary;
use self::effects::Effects;
use self::walk::Node;
use super::report::Report;
use super::scope::Scope;
use crate::typed::{Body, Module};

/// Also fills in what follows from calls: `waits`, `pushes` and `used`.
pub(super) fn run<'c>(module: &mut Module, scope: &Scope<'c>, report: &mut Report<'c>) {
    let summaries = calls::summarize(module, scope, report);
    let analysis =
        Analysis { module, scope, summaries: &summaries, code: bodies::all_code(module, scope) };
    for code in &analysis.code {
        report.site = code.site;
        analysis.placement(code, report);
        escapes::check(code, report);
        analysis.results(code, report);
        analysis.endless_loops(code, report);
    }
    for machine in 0..module.machines.len() {
        analysis.jump_cycles(machine, report);
        analysis.always_cycles(machine, report);
    }
    analysis.allow_tables(report);

    let used = analysis.externs_that_machines_reach();
    for (declared, used) in module.externs.iter_mut().zip(used) {
        declared.used = used;
    }
    for (function, summary) in module.functions.iter_mut().zip(summaries) {
        function.waits = summary.effects.any(Effects::WAIT);
        function.pushes = summary.effects.any(Effects::PUSH);
    }
}

struct Analysis<'a, 'c> {
    module: &'a Module,
    scope: &'a Scope<'c>,
    /// One for each function.
    summaries: &'a [Summary],
    code: Vec<Code<'a, 'c>>,
}

impl Analysis<'_, '_> {
    /// What the node itself may do, with any function that it calls.
    fn effects(&self, node: Node) -> Effects {
        let called =
            node.callee().map_or(Effects::NONE, |function| self.summaries[function].effects);
        effects::of(node, self.module).0 | called
    }

    /// What the node and all inside it may do.
    fn effects_within(&self, node: Node) -> Effects {
        node.tree().fold(Effects::NONE, |all, node| all | self.effects(node))
    }

    fn effects_of_body(&self, body: &Body) -> Effects {
        walk::nodes(&body.block).fold(Effects::NONE, |all, node| all | self.effects(node))
    }
}
