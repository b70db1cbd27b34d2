//! The checks that need a whole module: what code may do where it stands, what can never end, and
//! what can never happen.
//!
//! Each reports only what is certain. Where a guard, a closure or faulty code could change the
//! answer it says nothing, and the engine's own limits catch the rest.

mod allow;
mod always_cycles;
mod bodies;
mod calls;
mod conditions;
mod effects;
mod endless_loops;
mod escapes;
mod placement;
mod reentry;
mod results;
mod rivals;
mod shadowed;
mod stolen;
mod unreachable;
mod unused;
mod walk;

pub(crate) use self::bodies::bodies;
use self::bodies::{Code, Role};
use self::calls::Summary;
use self::effects::Effects;
use self::rivals::Rivals;
pub(crate) use self::walk::{Node, descend, nodes};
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
    // What faulty code would have used or reached is not known.
    if !report.failed() {
        analysis.warnings(report);
    }

    let used = analysis.externs_that_machines_reach();
    for (declared, used) in module.externs.iter_mut().zip(used) {
        declared.used = used;
    }
    for (function, summary) in module.functions.iter_mut().zip(summaries) {
        function.waits = summary.effects.any(Effects::WAIT);
        function.pushes = summary.effects.any(Effects::PUSH | Effects::CLOSURE);
    }
}

struct Analysis<'a, 'c> {
    module: &'a Module,
    scope: &'a Scope<'c>,
    /// One for each function.
    summaries: &'a [Summary],
    code: Vec<Code<'a, 'c>>,
}

impl<'c> Analysis<'_, 'c> {
    fn warnings(&self, report: &mut Report<'c>) {
        let mut effects = vec![Effects::NONE; self.module.machines.len()];
        for code in &self.code {
            if code.role == Role::Leaving {
                report.site = code.site;
                self.requests_while_leaving(code, report);
            }
            if let Some((machine, _)) = code.owner {
                effects[machine] = effects[machine] | self.effects_of_body(code.body);
            }
        }
        self.unreachable_states(&effects, report);
        self.unused(&effects, report);
        for (index, machine) in self.module.machines.iter().enumerate() {
            let rivals = Rivals::new(machine, &self.scope.skeletons[index], effects[index]);
            self.shadowed(&rivals, report);
            stolen::check(&rivals, report);
            self.reentries(&rivals, report);
        }
    }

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
