//! Finds unguarded `always` transitions that keep an agent from ever settling.
//!
//! Each leaf gets at most one successor: a leaf that is certain to be active after the `always`
//! that is certain to be taken. A cycle of those has no way out.

use std::collections::HashSet;

use super::Analysis;
use super::allow::Table;
use super::effects::Effects;
use crate::chart::StateKind;
use crate::check::graph;
use crate::check::report::Report;
use crate::check::skeleton::Skeleton;
use crate::typed::{Body, Machine, ROOT, State, StateIndex, Target, Transition, Trigger};

/// What holds while a state is active, by it and its ancestors.
#[derive(Clone, Copy, Default)]
struct Path<'a> {
    /// The first `always` of each sort to be tried, and the state that declares it.
    urgent: Option<(StateIndex, &'a Transition)>,
    ordinary: Option<(StateIndex, &'a Transition)>,
    /// Something could refuse that transition, or change state before it.
    unsure: bool,
}

fn always(state: &State) -> impl Iterator<Item = &Transition> {
    state.transitions.iter().filter(|transition| matches!(transition.trigger, Trigger::Always))
}

impl<'a, 'c> Analysis<'a, 'c> {
    pub(super) fn always_cycles(&self, index: usize, report: &mut Report<'c>) {
        let (machine, skeleton) = (&self.module.machines[index], &self.scope.skeletons[index]);
        if !machine.states.iter().any(|state| always(state).any(|each| each.guard.is_none())) {
            return;
        }
        let (paths, table) = (self.paths(machine, skeleton), Table::new(machine));
        let taken = |leaf: usize| paths[leaf].urgent.or(paths[leaf].ordinary);
        let successor = |leaf: StateIndex| {
            let (_, transition) = taken(leaf.into())?;
            let is_leaf =
                skeleton.at(leaf).children.is_empty() && !skeleton.kind(leaf).is_history();
            let ends_the_agent =
                skeleton.kind(leaf) == StateKind::Final && skeleton.at(leaf).parent == ROOT;
            if !is_leaf
                || ends_the_agent
                || paths[usize::from(leaf)].unsure
                || transition.guard.is_some()
            {
                return None;
            }
            match &transition.target {
                None => Some(leaf),
                Some(Target::States { states, .. }) => {
                    let allowed =
                        states.iter().all(|&target| table.is_sure_to_allow(skeleton, leaf, target));
                    first_leaf(machine, *states.last()?).filter(|_| allowed)
                }
                Some(Target::Push(_) | Target::Pop) => None,
            }
        };
        let edges: Vec<_> = skeleton
            .indices()
            .map(|leaf| Vec::from_iter(successor(leaf).map(usize::from)))
            .collect();
        let mut reported = HashSet::new();
        for cycle in graph::sort(&edges).cycles {
            if let Some((state, transition)) = taken(cycle.first())
                && reported.insert((state, transition.span))
            {
                report.site = skeleton.site(state);
                let steps = cycle.describe(|leaf| &machine.states[leaf].name);
                let help =
                    "guard one of them with `if`, or use `when`, which fires at most once a tick";
                report.error(
                    "E0406",
                    transition.span,
                    format!("`always` never settles: {steps}"),
                    help,
                );
            }
        }
    }

    fn paths(&self, machine: &'a Machine, skeleton: &Skeleton) -> Vec<Path<'a>> {
        let mut unsure: Vec<_> =
            machine.states.iter().map(|state| self.may_interfere(state)).collect();
        // A region is active beside the others, so it interferes with all of them.
        for (index, state) in skeleton.indices().zip(&machine.states) {
            let in_parallel = |&region: &StateIndex| {
                region != ROOT && skeleton.kind(skeleton.at(region).parent) == StateKind::Parallel
            };
            for region in skeleton.lineage(index).filter(in_parallel) {
                let stays = |transition: &Transition| match &transition.target {
                    Some(Target::States { states, .. }) => {
                        states.iter().all(|&to| to != region && skeleton.contains(region, to))
                    }
                    other => other.is_none(),
                };
                if unsure[usize::from(index)] || !always(state).all(stays) {
                    unsure[usize::from(skeleton.at(region).parent)] = true;
                }
            }
        }
        let mut paths: Vec<Path> = Vec::with_capacity(machine.states.len());
        for (index, state) in skeleton.indices().zip(&machine.states) {
            let outer = paths.get(usize::from(state.parent)).copied().unwrap_or_default();
            let first =
                |urgent| always(state).find(|each| each.urgent == urgent).map(|each| (index, each));
            paths.push(Path {
                urgent: outer.urgent.or_else(|| first(true)),
                ordinary: first(false).or(outer.ordinary),
                unsure: outer.unsure || unsure[usize::from(index)],
            });
        }
        paths
    }

    /// Whether the state could refuse an `always`, or change state between two of them.
    fn may_interfere(&self, state: &State) -> bool {
        let interferes = |body: &Body| {
            self.effects_of_body(body)
                .any(Effects::REQUEST | Effects::STOP | Effects::HOLD | Effects::UNKNOWN)
        };
        let labels = state.labels.iter().map(|label| &label.body);
        let actions = always(state).flat_map(|transition| &transition.action);
        !state.blocks.is_empty()
            || state.enter.iter().chain(&state.exit).chain(labels).chain(actions).any(interferes)
    }
}

/// A leaf that entering the state is sure to make active.
fn first_leaf(machine: &Machine, mut index: StateIndex) -> Option<StateIndex> {
    loop {
        let state = &machine.states[usize::from(index)];
        index = match state.kind {
            StateKind::ShallowHistory | StateKind::DeepHistory => return None,
            _ if state.children.is_empty() => return Some(index),
            StateKind::Parallel => state.children[0],
            _ => *state.initial.first()?,
        };
    }
}
