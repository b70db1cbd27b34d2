//! Finds labels that would run for ever within one tick.

use super::Analysis;
use super::bodies::{Code, Role};
use super::effects::Effects;
use super::walk::{self, Node};
use crate::check::graph;
use crate::check::report::Report;
use crate::typed::{Label, StmtKind};

impl<'c> Analysis<'_, 'c> {
    pub(super) fn endless_loops(&self, code: &Code, report: &mut Report) {
        let labels_run_it = match code.role {
            Role::Function(index) => self.summaries[index].effects.any(Effects::WAIT),
            role => role == Role::Label,
        };
        if !labels_run_it {
            return;
        }
        walk::descend(&code.body.block, false, |node, _, reported| {
            let never_yields = |body| !walk::nodes(body).any(|node| self.may_yield(node));
            let endless = !reported && node.unbroken_loop().is_some_and(never_yields);
            if endless {
                let help = "add a wait such as `wait 1 tick`, or a `break`";
                report.error("E0504", node.span(), "this loop can neither wait nor end", help);
            }
            reported || endless
        });
    }

    pub(super) fn jump_cycles(&self, machine: usize, report: &mut Report<'c>) {
        let skeleton = &self.scope.skeletons[machine];
        for (index, state) in skeleton.indices().zip(&self.module.machines[machine].states) {
            let jumps: Vec<_> =
                state.labels.iter().map(|label| Vec::from_iter(self.certain_jump(label))).collect();
            for cycle in graph::sort(&jumps).cycles {
                report.site = skeleton.site(index);
                let steps = cycle.describe(|label| &state.labels[label].name);
                let message = format!("labels jump in a circle without waiting: {steps}");
                let help = "add a wait such as `wait 1 tick` before a `jump`";
                report.error("E0504", state.labels[cycle.first()].span, message, help);
            }
        }
    }

    /// The label that this one is sure to jump to before it has waited.
    fn certain_jump(&self, label: &Label) -> Option<usize> {
        let mut statements = label.body.block.iter();
        match statements.find(|stmt| Node::Stmt(stmt).tree().any(|node| self.may_yield(node)))?.kind
        {
            StmtKind::Jump(next) => Some(next as usize),
            _ => None,
        }
    }

    /// Whether the node itself may wait, or end the code that runs it.
    fn may_yield(&self, node: Node) -> bool {
        let yields =
            Effects::WAIT | Effects::REQUEST | Effects::JUMP | Effects::STOP | Effects::UNKNOWN;
        match node.statement() {
            Some(StmtKind::Return(_)) => true,
            // These wait only if something inside them does.
            Some(StmtKind::Hold(_) | StmtKind::All(_)) => false,
            _ => self.effects(node).any(yields),
        }
    }
}
