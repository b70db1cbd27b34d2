//! Describes what remembers something and has no name: timers, and `choose`s with limits.

use std::collections::HashMap;

use super::wording::Pen;
use super::{Describer, excerpt};
use crate::check::{Node, bodies, nodes};
use crate::program::{Definition, Trigger};
use crate::save::model::{self, Home, Likeness, TimerTrigger, Traits, Wording};
use crate::source::Span;
use crate::typed::{self, Body, ChooseArm, NodeId, ROOT, StateIndex, Stmt, StmtKind};

/// The transitions that have timers. A save numbers the timers in this order.
pub(in crate::save) fn timed_transitions(definition: &Definition) -> Vec<u32> {
    let transitions = (0..).zip(&definition.program().transitions);
    let timed = transitions
        .filter(|(_, it)| matches!(it.trigger, Trigger::After { .. } | Trigger::Watch { .. }));
    timed.map(|(index, _)| index).collect()
}

/// Where an agent counts for the arms of one `choose`.
#[derive(Clone)]
pub(in crate::save) struct Counters {
    node: NodeId,
    pub range: std::ops::Range<usize>,
}

/// A save numbers the `choose`s in this order.
pub(in crate::save) fn counters(definition: &Definition) -> Vec<Counters> {
    let limited = definition.program().chooses.iter().filter_map(|it| {
        let first = it.counters? as usize;
        Some(Counters { node: it.node, range: first..first + it.arms.len() })
    });
    // Each expansion of a waiting function has the same counters.
    let mut counters = Vec::from_iter(limited);
    counters.sort_by_key(|it| it.range.start);
    counters.dedup_by_key(|it| it.range.start);
    counters
}

/// A `choose` that has counters, and where it is written.
pub(in crate::save) struct Found<'a> {
    pub home: Home,
    pub span: Span,
    pub arms: &'a [ChooseArm],
    state: StateIndex,
    body: &'a Body,
}

impl<'a> Describer<'a> {
    /// Each transition that has a timer, with its state.
    pub fn timed(&self) -> Vec<(StateIndex, &'a typed::Transition)> {
        let written = self.definition.typed().states.iter().flat_map(|state| &state.transitions);
        let (written, program) = (Vec::from_iter(written), self.definition.program());
        let timed = timed_transitions(self.definition).into_iter();
        timed.map(|index| (program.transition(index).source, written[index as usize])).collect()
    }

    pub fn timers(&self) -> Vec<model::Timer> {
        self.timed().into_iter().map(|(state, written)| self.timer(state, written)).collect()
    }

    fn timer(&self, state: StateIndex, written: &'a typed::Transition) -> model::Timer {
        let (trigger, word, time) = match &written.trigger {
            typed::Trigger::After(time) => (TimerTrigger::After, "after", Some(time)),
            typed::Trigger::When(time) => (TimerTrigger::When, "when", time.as_ref()),
            _ => unreachable!("only those two have timers"),
        };
        let value = |body: &'a Body| {
            let values = body.block.iter().filter_map(|statement| match &statement.kind {
                StmtKind::Return(value) => value.as_ref(),
                _ => None,
            });
            self.pen(state, body).expressions(values).finish()
        };
        let target = |it| Pen::new(self.definition, &self.aliases, state, &[]).target(it).finish();
        let traits = Traits {
            amount: time.map(|time| value(&time.amount)),
            guard: written.guard.as_ref().map(value),
            target: written.target.as_ref().map(target),
            action: written
                .action
                .iter()
                .flat_map(|it| self.action(state, it, &it.block))
                .collect(),
        };
        let title = excerpt(&self.definition.unit.module, written.span);
        let title = title.as_deref().unwrap_or(word).into();
        model::Timer { state: state.into(), trigger, title, traits }
    }

    fn action(&self, state: StateIndex, body: &'a Body, block: &'a [Stmt]) -> Vec<Wording> {
        let is_simple = |node: &Node<'_>| node.parts().iter().all(|it| it.statement().is_none());
        let statements = nodes(block).filter(is_simple).filter_map(|node| match node {
            Node::Stmt(statement) => Some(statement),
            Node::Expr(_) => None,
        });
        statements.map(|it| self.pen(state, body).statement(it).finish()).collect()
    }

    pub fn find_chooses(&self) -> Vec<Found<'a>> {
        let counters = counters(self.definition);
        if counters.is_empty() {
            return Vec::new();
        }
        let mut found = HashMap::new();
        let mut search = |home: Home, state: StateIndex, body: &'a Body| {
            for node in nodes(&body.block) {
                if let Some(StmtKind::Choose { arms, .. }) = node.statement() {
                    let choose = Found { home: home.clone(), span: node.span(), arms, state, body };
                    found.entry(node.id()).or_insert(choose);
                }
            }
        };
        let machine = self.definition.typed();
        for (state, index) in machine.states.iter().zip(0..=StateIndex::MAX) {
            for label in &state.labels {
                search(Home::Label(index.into(), label.name.clone()), index, &label.body);
            }
            bodies(state).for_each(|(_, body)| search(Home::State(index.into()), index, body));
        }
        for it in &machine.variables {
            it.initial.iter().for_each(|body| search(Home::State(it.owner.into()), it.owner, body));
        }
        for function in &self.definition.unit.module.functions {
            search(Home::Function(function.name.clone()), ROOT, &function.body);
        }
        let take = |it: &Counters| found.remove(&it.node).expect("all code has been searched");
        counters.iter().map(take).collect()
    }

    pub fn chooses(&self) -> Vec<model::Choose> {
        let describe = |Found { home, arms, state, body, .. }: Found<'a>| {
            let arm = |arm: &'a ChooseArm| {
                let limits = [arm.streak, arm.drought].map(|it| it.unwrap_or(0).to_le_bytes());
                let weight = self.pen(state, body).expression(&arm.weight);
                Traits {
                    amount: Some(weight.write(Likeness::Anonymous, limits.as_flattened()).finish()),
                    guard: arm
                        .guard
                        .as_ref()
                        .map(|it| self.pen(state, body).expression(it).finish()),
                    target: None,
                    action: self.action(state, body, &arm.body),
                }
            };
            model::Choose { home, arms: arms.iter().map(arm).collect() }
        };
        self.find_chooses().into_iter().map(describe).collect()
    }
}
