//! Warns of states that no code can enter.

use std::collections::HashSet;

use super::allow::targets;
use super::effects::Effects;
use super::{Analysis, walk};
use crate::chart::StateKind;
use crate::check::report::Report;
use crate::diagnostic::Problem;
use crate::typed::{Machine, ROOT, StateIndex, StmtKind};

impl<'c> Analysis<'_, 'c> {
    pub(super) fn unreachable_states(&self, effects: &[Effects], report: &mut Report<'c>) {
        let machines = self.module.machines.iter().zip(self.requested_states());
        let reached = Vec::from_iter(machines.map(|(machine, onward)| reach(machine, &onward)));
        // A base or a template may have a state that only an heir or a user enters.
        let states = self.module.machines.iter().flat_map(|machine| &machine.states);
        let entered = states.zip(reached.iter().flatten()).filter(|it| *it.1).map(|it| it.0.span);
        let entered = HashSet::<_>::from_iter(entered);
        for (index, reached) in reached.iter().enumerate() {
            if effects[index].any(Effects::CLOSURE) {
                continue;
            }
            let (machine, skeleton) = (&self.module.machines[index], &self.scope.skeletons[index]);
            report.site = skeleton.site(ROOT);
            for (state, &is_reached) in machine.states.iter().zip(reached) {
                let is_parameter = skeleton.standing.is_trial && state.parent == ROOT;
                let own_name = match skeleton.standing.is_trial {
                    true => state.name.rsplit('.').next().unwrap_or_default(),
                    false => &state.name,
                };
                let is_entered_elsewhere =
                    skeleton.written.text.is_some() && entered.contains(&state.span);
                if !is_reached
                    && reached[usize::from(state.parent)]
                    && !(is_parameter || is_entered_elsewhere || own_name.starts_with('_'))
                {
                    let message = format!("state `{}` is never entered", state.name);
                    let help = "add a transition to it; if only the host enters it, start its name with `_`";
                    report.add(Problem::warning("W0100", state.span, message).help(help));
                }
            }
        }
    }

    /// For each state of each machine, the states that can be asked for while it is active.
    fn requested_states(&self) -> Vec<Vec<Vec<StateIndex>>> {
        let mut machines: Vec<_> = self.module.machines.iter().map(declared_targets).collect();
        for code in &self.code {
            for node in walk::nodes(&code.body.block) {
                if let (Some(to), Some((machine, state))) = (node.destination(), code.owner) {
                    machines[machine][usize::from(state)].push(to.state);
                }
                if let Some(StmtKind::Force { machine, state, .. }) = node.statement()
                    && let Some(machine) = self.scope.machine_names.get(machine)
                {
                    let state = self.scope.skeletons[machine].state_names.get(state);
                    machines[machine][usize::from(ROOT)].extend(state);
                }
            }
        }
        machines
    }
}

fn declared_targets(machine: &Machine) -> Vec<Vec<StateIndex>> {
    let mut onward: Vec<Vec<_>> = (machine.states.iter())
        .map(|state| {
            state
                .transitions
                .iter()
                .flat_map(|each| targets(each.target.as_ref()))
                .copied()
                .collect()
        })
        .collect();
    // An `allow` table is often there for a host that asks for each change itself.
    let by_the_host = &mut onward[usize::from(ROOT)];
    by_the_host.extend(machine.allow.iter().flat_map(|row| row.to.iter().flatten()));
    if machine.allow.iter().any(|row| row.to.is_none()) {
        by_the_host.extend((0..machine.states.len()).map(|state| state as StateIndex));
    }
    onward
}

/// Which states can be active. A state that is only entered on the way to a descendant does not
/// start its initial child.
fn reach(machine: &Machine, onward: &[Vec<StateIndex>]) -> Vec<bool> {
    let (mut active, mut targeted) = (vec![false; onward.len()], vec![false; onward.len()]);
    let mut pending = vec![ROOT];
    while let Some(target) = pending.pop() {
        let mut index = usize::from(target);
        if std::mem::replace(&mut targeted[index], true) {
            continue;
        }
        pending.extend(&machine.states[index].initial);
        while !std::mem::replace(&mut active[index], true) {
            let state = &machine.states[index];
            pending.extend(&onward[index]);
            if state.kind == StateKind::Parallel {
                pending.extend(&state.children);
            }
            index = usize::from(state.parent);
        }
    }
    active
}
