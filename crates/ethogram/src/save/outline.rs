//! Describes a machine by names, and keeps the way back from that description to its program.

use std::collections::HashMap;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::model::{self, Home, Outline, Role, TimerTrigger, Unnamed};
use super::shape::Shapes;
use crate::chart::StateKind;
use crate::check::{bodies, nodes};
use crate::program::{Definition, Local, Op, Program, Site, Trigger};
use crate::source::Span;
use crate::typed::{self, Body, ROOT};

/// The outline's states and variables are in the order of the program's.
pub(super) struct Description {
    pub outline: Outline,
    /// For each of the outline's timers, its transition. They ascend.
    pub timers: Vec<u32>,
    /// For each of the outline's chooses, the first of its counters.
    pub counters: Vec<u32>,
}

impl Description {
    pub fn of(definition: &Definition) -> Self {
        let (unit, machine) = (&definition.unit, definition.typed());
        let mut shapes = Shapes::new(&unit.module);
        let variable = |it: &typed::Variable| model::Variable {
            state: it.owner.into(),
            name: short_name(machine, it).into(),
            ty: unit.type_name(it.ty).into(),
        };
        let (timers, timer_names) = timers(definition).unzip();
        let (counters, chooses) = chooses(definition).into_iter().unzip();
        let outline = Outline {
            name: definition.program().name().clone(),
            group: crate::world::declared_group(definition).into(),
            source: unit.module.sources.fingerprint(),
            states: machine.states.iter().map(|it| state(it, &mut shapes)).collect(),
            variables: machine.variables.iter().map(variable).collect(),
            timers: timer_names,
            chooses,
            waits: Vec::new(),
        };
        Self { outline, timers, counters }
    }
}

fn state(state: &typed::State, shapes: &mut Shapes<'_>) -> model::State {
    let role = match state.kind {
        StateKind::Normal | StateKind::Parallel => Role::Ordinary,
        StateKind::Final => Role::Final,
        StateKind::ShallowHistory | StateKind::DeepHistory => Role::History,
    };
    let label =
        |it: &typed::Label| model::Label { name: it.name.clone(), shape: shapes.of(&it.body) };
    model::State {
        name: state.name.clone(),
        role,
        labels: state.labels.iter().map(label).collect(),
    }
}

/// `laps`, for `Patrol.laps`.
fn short_name<'a>(machine: &typed::Machine, variable: &'a typed::Variable) -> &'a str {
    match variable.owner {
        ROOT => &variable.name,
        owner => &variable.name[machine.states[usize::from(owner)].name.len() + 1..],
    }
}

/// All that comes from the builder has the same wording, since it has no text.
fn wording(definition: &Definition, spans: impl IntoIterator<Item = Span>) -> u64 {
    let texts = spans.into_iter().filter_map(|span| definition.unit.module.sources.excerpt(span));
    xxh3_64(texts.flat_map(str::split_whitespace).collect::<String>().as_bytes())
}

fn timers(definition: &Definition) -> impl Iterator<Item = (u32, Unnamed<model::Timer>)> {
    let written = definition.typed().states.iter().flat_map(|state| &state.transitions);
    let actions: HashMap<_, _> =
        written.filter_map(|it| Some((it.span, &it.action.as_ref()?.block))).collect();
    (0..).zip(&definition.program().transitions).filter_map(move |(index, transition)| {
        let trigger = match transition.trigger {
            Trigger::After { .. } => TimerTrigger::After,
            Trigger::Watch { .. } => TimerTrigger::When,
            Trigger::Event | Trigger::When | Trigger::Always => return None,
        };
        let targets = transition.change.iter().flat_map(|change| &change.route().targets);
        let targets = targets.map(|&target| target.into()).collect();
        let key = model::Timer { state: transition.source.into(), trigger, targets };
        let action = actions.get(&transition.span).copied().into_iter().flatten();
        let spans = [transition.span].into_iter().chain(action.map(|statement| statement.span));
        Some((index, Unnamed { key, wording: wording(definition, spans) }))
    })
}

fn chooses(definition: &Definition) -> Vec<(u32, Unnamed<model::Choose>)> {
    let program = definition.program();
    let limited = |(op, span): (&Op, &Span)| {
        let Op::Choose { choose, .. } = *op else { return None };
        let choose = &program.chooses[choose as usize];
        Some((*span, (choose.counters?, choose.arms.len() as u32)))
    };
    let mut limited: HashMap<_, _> =
        program.code.iter().zip(&program.spans).filter_map(limited).collect();
    let mut found = Vec::new();
    let mut search = |home: Home, body: &Body| {
        for node in nodes(&body.block) {
            if matches!(node.statement(), Some(typed::StmtKind::Choose { .. }))
                && let Some((first, arms)) = limited.remove(&node.span())
            {
                let key = model::Choose { home: home.clone(), arms };
                found.push((first, Unnamed { key, wording: wording(definition, [node.span()]) }));
            }
        }
    };
    for (index, state) in (0..).zip(&definition.typed().states) {
        state.labels.iter().for_each(|it| search(Home::Label(index, it.name.clone()), &it.body));
        bodies(state).for_each(|(_, body)| search(Home::State(index), body));
    }
    for variable in &definition.typed().variables {
        variable.initial.iter().for_each(|body| search(Home::State(variable.owner.into()), body));
    }
    for function in &definition.unit.module.functions {
        search(Home::Function(Arc::clone(&function.name)), &function.body);
    }
    found
}

/// The locals that a thread needs to go on from a site, in order of declaration.
pub(super) fn live_locals<'a>(program: &'a Program, site: &Site) -> Vec<&'a Local> {
    let local = |index: Option<u32>| Some(&program.locals[index? as usize]);
    let mut live: Vec<_> =
        std::iter::successors(local(site.live), |it| local(it.previous)).collect();
    live.reverse();
    live
}
