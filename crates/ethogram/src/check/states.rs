//! Checks each machine, state by state.

use super::code::Setting;
use super::report::Report;
use super::skeleton::Skeleton;
use super::{Checker, renames};
use crate::chart::{self, HookKind, StateKind};
use crate::typed::{self, Blocks, ROOT, StateIndex, Trigger};
use crate::value::Type;

impl<'c> Checker<'c> {
    pub(super) fn machines(&mut self) {
        let chart = self.scope.chart;
        let templates = chart.templates.iter().map(|it| (it.text, it.body.name.text.clone()));
        let machines =
            chart.machines.iter().filter_map(|it| Some((it.text?, it.root.name.text.clone())));
        self.module.definitions = templates.chain(machines).collect();
        self.module.definitions.sort();
        for (index, written) in chart.machines.iter().enumerate() {
            self.overrides(index);
            let skeleton = &self.scope.skeletons[index];
            let initials = skeleton.indices().zip(skeleton.initials(&mut self.report));
            let variables = 0..skeleton.variables.len();
            self.report.site = skeleton.site(ROOT);
            let allow = written.allow.iter().map(|row| allow(skeleton, row, &mut self.report));
            let mut machine = typed::Machine {
                allow: allow.collect(),
                bases: skeleton.bases().map(|base| base.root.name.text.clone()).collect(),
                variables: variables.map(|variable| self.variable(index, variable)).collect(),
                states: initials
                    .map(|(state, initial)| self.state(index, state, initial))
                    .collect(),
                group: written.group.as_ref().map(|group| group.text.clone()),
                rate: written.rate.map_or(1, |(rate, _)| rate),
            };
            self.remember_origins(&mut machine);
            self.module.machines.push(machine);
        }
    }

    fn state(
        &mut self,
        machine: usize,
        state: StateIndex,
        initial: Vec<StateIndex>,
    ) -> typed::State {
        self.variable_arguments(machine, state);
        let (skeleton, setting) =
            (&self.scope.skeletons[machine], Setting::State { machine, state });
        let (at, written) = (skeleton.at(state), skeleton.at(state).written);
        self.report.site = skeleton.site(state);
        shape(skeleton, state, &mut self.report);
        typed::State {
            name: written.name.text.clone(),
            was: renames::texts(&written.was),
            span: written.name.span,
            kind: written.kind,
            parent: at.parent,
            end: at.end,
            children: at.children.clone(),
            initial,
            template: written.uses.as_ref().map(|uses| uses.template.text.clone()),
            inheritance: skeleton.inheritance(state),
            keep_time: written.keep_time,
            public: written.public,
            blocks: written
                .blocks
                .iter()
                .filter_map(|list| blocks(skeleton, state, list, &mut self.report))
                .collect(),
            enter: self.coder(setting).hook(HookKind::Enter),
            update: self.coder(setting).hook(HookKind::Update),
            exit: self.coder(setting).hook(HookKind::Exit),
            pause: self.coder(setting).hook(HookKind::Pause),
            resume: self.coder(setting).hook(HookKind::Resume),
            labels: written.labels.iter().map(|label| self.label(setting, label)).collect(),
            transitions: written
                .transitions
                .iter()
                .map(|each| self.transition(machine, state, each))
                .collect(),
            observers: written.observers.iter().map(|each| self.observer(setting, each)).collect(),
            defers: written.defers.iter().filter_map(|defer| self.defer(setting, defer)).collect(),
        }
    }

    fn label(&mut self, setting: Setting, written: &'c chart::Label) -> typed::Label {
        let body = self.coder(setting).body(&written.body);
        let (name, was) = (written.name.text.clone(), renames::texts(&written.was));
        typed::Label { name, was, span: written.name.span, body }
    }

    fn transition(
        &mut self,
        machine: usize,
        state: StateIndex,
        written: &'c chart::Transition,
    ) -> typed::Transition {
        let (setting, span) = (Setting::State { machine, state }, written.span);
        let (trigger, payload) = match &written.trigger {
            chart::Trigger::On(patterns) => {
                let (events, payload) = self.coder(setting).patterns(patterns);
                (Trigger::On(events), payload)
            }
            chart::Trigger::When(time) => (
                Trigger::When(time.as_ref().map(|time| self.coder(setting).delay(time))),
                Vec::new(),
            ),
            chart::Trigger::After(time) => {
                (Trigger::After(self.coder(setting).delay(time)), Vec::new())
            }
            chart::Trigger::Always => (Trigger::Always, Vec::new()),
        };
        let mut guard = written
            .guard
            .as_ref()
            .map(|guard| self.coder(setting).with(&payload).answer(guard, Some(Type::Bool)));
        let action =
            written.action.as_ref().map(|body| self.coder(setting).with(&payload).body(body));
        let skeleton = &self.scope.skeletons[machine];
        let target = written
            .target
            .as_ref()
            .and_then(|target| skeleton.target(state, target, &mut self.report));
        if guard.is_none() && target.is_none() && written.target.is_some() {
            // It must not pass for a transition that is always taken and goes nowhere.
            guard = Some(self.coder(setting).stand_in_body(span));
        }
        typed::Transition { span, urgent: written.urgent, trigger, guard, target, action }
    }

    fn observer(&mut self, setting: Setting, written: &'c chart::Observer) -> typed::Observer {
        let (events, payload) = self.coder(setting).patterns(&written.patterns);
        let body = self.coder(setting).with(&payload).body(&written.body);
        typed::Observer { events, body }
    }

    fn defer(&mut self, setting: Setting, written: &'c chart::Defer) -> Option<typed::Defer> {
        let time = written.time.as_ref().map(|time| self.coder(setting).delay(time));
        Some(typed::Defer { event: self.scope.event(&written.event, &mut self.report)?, time })
    }
}

/// A side with an unknown name counts as `*`, so that it refuses nothing.
fn allow(skeleton: &Skeleton, row: &chart::Allow, report: &mut Report) -> typed::Allow {
    let [from, to] = [&row.from, &row.to].map(|side| skeleton.states(ROOT, side.as_ref()?, report));
    typed::Allow { from, to }
}

fn blocks(
    skeleton: &Skeleton,
    state: StateIndex,
    written: &chart::Blocks,
    report: &mut Report,
) -> Option<Blocks> {
    match written {
        chart::Blocks::Only(names) => skeleton.states(state, names, report).map(Blocks::Only),
        chart::Blocks::AllExcept(names) => {
            skeleton.states(state, names, report).map(Blocks::AllExcept)
        }
    }
}

/// Checks what a state of its kind may have, and where it may be.
fn shape(skeleton: &Skeleton, state: StateIndex, report: &mut Report) {
    let (at, written) = (skeleton.at(state), skeleton.at(state).written);
    let mut refuse =
        |code, message: &str, help: &str| report.error(code, written.name.span, message, help);
    match written.kind {
        StateKind::Normal => {}
        StateKind::Parallel if at.children.is_empty() => {
            refuse(
                "E0401",
                "a parallel state has no regions",
                "add states to it, or make it a `state`",
            );
        }
        StateKind::Parallel => {}
        StateKind::Final => {
            if skeleton.kind(at.parent) == StateKind::Parallel {
                refuse("E0401", "a region cannot be final", "put the final state inside a region");
            }
            if let Some(item) = behaviour(written) {
                let help =
                    "it has only `enter`, `exit` and `var`; move the rest, or make it a `state`";
                refuse("E0402", &format!("a final state cannot have {item}"), help);
            }
        }
        StateKind::ShallowHistory | StateKind::DeepHistory => {
            if at.parent == ROOT {
                let help = "wrap the states in one, and put the history there";
                refuse("E0400", "a history cannot be directly in a machine", help);
            } else if skeleton.at(at.parent).children.is_empty() {
                refuse(
                    "E0400",
                    "a history has no states to remember",
                    "put it beside those states",
                );
            }
            if behaviour(written).is_some()
                || !written.hooks.is_empty()
                || !written.variables.is_empty()
            {
                refuse(
                    "E0402",
                    "a history can have nothing but a default",
                    "move the rest to its parent",
                );
            }
        }
    }
}

/// Something in the state besides `enter`, `exit`, variables and `initial`.
fn behaviour(state: &chart::State) -> Option<&'static str> {
    let other_hook = |hook: &chart::Hook| !matches!(hook.kind, HookKind::Enter | HookKind::Exit);
    [
        (!state.transitions.is_empty(), "a transition"),
        (!state.children.is_empty(), "child states"),
        (!state.labels.is_empty(), "a label"),
        (state.hooks.iter().any(other_hook), "`update`, `pause` or `resume`"),
        (!state.observers.is_empty(), "`observe`"),
        (!state.defers.is_empty(), "`defer`"),
        (!state.blocks.is_empty(), "`blocks`"),
        (state.keep_time, "`keep_time`"),
    ]
    .into_iter()
    .find_map(|(present, item)| present.then_some(item))
}
