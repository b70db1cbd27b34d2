//! Finds changes of state that no row of the machine's `allow` table could let through.

use std::collections::HashMap;

use super::Analysis;
use super::bodies::Role;
use super::walk;
use crate::chart::StateKind;
use crate::check::report::{Report, shorten};
use crate::check::skeleton::Skeleton;
use crate::source::Span;
use crate::typed::{Machine, ROOT, START, StateIndex, StmtKind, Target, Trigger};

/// A row with a side this short is copied into a list for each of its targets. A row with two long
/// sides is kept whole, since copying it would cost their product.
const SHORT_SIDE: usize = 16;

/// The states that may lead to each target, in sorted lists. The machine stands for `*`: as a
/// source since it is always active, and as a target since it can be no other's.
pub(super) struct Table {
    merged: HashMap<StateIndex, Vec<StateIndex>>,
    long_rows: Vec<Vec<StateIndex>>,
    long_rows_to: HashMap<StateIndex, Vec<usize>>,
}

impl Table {
    pub fn new(machine: &Machine) -> Self {
        let mut table =
            Self { merged: HashMap::new(), long_rows: Vec::new(), long_rows_to: HashMap::new() };
        if machine.allow.is_empty() {
            table.merged.insert(ROOT, vec![ROOT]);
        }
        for row in &machine.allow {
            let [from, to] = [&row.from, &row.to].map(|side| side.as_deref().unwrap_or(&[ROOT]));
            let is_long = from.len().min(to.len()) > SHORT_SIDE;
            for &target in to {
                if is_long {
                    table.long_rows_to.entry(target).or_default().push(table.long_rows.len());
                } else {
                    table.merged.entry(target).or_default().extend(from);
                }
            }
            table.long_rows.extend(is_long.then(|| from.to_vec()));
        }
        table.merged.values_mut().chain(&mut table.long_rows).for_each(|list| list.sort_unstable());
        table
    }

    fn sources(&self, target: StateIndex) -> impl Iterator<Item = &Vec<StateIndex>> {
        let long =
            self.long_rows_to.get(&target).into_iter().flatten().map(|&row| &self.long_rows[row]);
        [ROOT, target].into_iter().filter_map(|target| self.merged.get(&target)).chain(long)
    }

    /// Whether a row lets the change through whenever `source` is active.
    pub fn is_sure_to_allow(
        &self,
        skeleton: &Skeleton,
        source: StateIndex,
        target: StateIndex,
    ) -> bool {
        self.sources(target)
            .any(|list| skeleton.lineage(source).any(|state| list.binary_search(&state).is_ok()))
    }

    /// Whether a row starts from any state that can be active together with `source`.
    pub fn could_allow(&self, skeleton: &Skeleton, source: StateIndex, target: StateIndex) -> bool {
        let listed_inside = |list: &[StateIndex], state: StateIndex| {
            list.partition_point(|&listed| u32::from(listed) < skeleton.at(state).end)
                - list.partition_point(|&listed| listed < state)
        };
        let in_another_region = |list, region: StateIndex| {
            let parent = skeleton.at(region).parent;
            skeleton.kind(parent) == StateKind::Parallel
                && listed_inside(list, parent) > listed_inside(list, region)
        };
        self.is_sure_to_allow(skeleton, source, target)
            || self.sources(target).any(|list| {
                listed_inside(list, source) > 0
                    || skeleton.lineage(source).any(|region| in_another_region(list, region))
            })
    }
}

impl<'c> Analysis<'_, 'c> {
    pub(super) fn allow_tables(&self, report: &mut Report<'c>) {
        let tables: Vec<_> = self.module.machines.iter().map(Table::new).collect();
        let check = |report: &mut Report, machine: usize, source, target, span: Span| {
            let skeleton = &self.scope.skeletons[machine];
            if !tables[machine].could_allow(skeleton, source, target) {
                let target = shorten(skeleton.name(target));
                let source =
                    if source == ROOT { "*".into() } else { shorten(skeleton.name(source)) };
                let message = format!("no row of the `allow` table lets this reach `{target}`");
                report.error("E0405", span, message, format!("add `allow {source} -> {target}`"));
            }
        };
        for (machine, skeleton) in self.scope.skeletons.iter().enumerate() {
            for (source, state) in skeleton.indices().zip(&self.module.machines[machine].states) {
                report.site = skeleton.site(source);
                for transition in &state.transitions {
                    if source != ROOT
                        || !matches!(&transition.trigger, Trigger::On(events) if events.contains(&START))
                    {
                        for &target in targets(transition.target.as_ref()) {
                            check(report, machine, source, target, transition.span);
                        }
                    }
                }
            }
        }
        for code in &self.code {
            let Some((machine, state)) = code.owner else { continue };
            report.site = code.site;
            for node in walk::nodes(&code.body.block) {
                // An action runs between states, and a queued push waits for any that allows it.
                let later = code.role == Role::Action
                    || matches!(node.statement(), Some(StmtKind::QueuePush(_)));
                if let Some(to) = node.destination() {
                    check(report, machine, if later { ROOT } else { state }, to.state, node.span());
                }
            }
        }
    }
}

pub(super) fn targets(target: Option<&Target>) -> &[StateIndex] {
    match target {
        Some(Target::States { states, .. }) => states,
        Some(Target::Push(to)) => std::slice::from_ref(&to.state),
        Some(Target::Pop) | None => &[],
    }
}
