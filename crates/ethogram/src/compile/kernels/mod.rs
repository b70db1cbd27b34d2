//! Compiles `update` hooks and guards a second time, as kernels.

mod expressions;
mod planner;
mod sections;
mod statements;
mod tidy;

use planner::Planner;

use crate::chart::StateKind;
use crate::kernel::{Batch, Kernel, Obstacle};
use crate::limits;
use crate::program::{Part, Program};
use crate::typed::{Module, ROOT, StateIndex};

pub(super) fn add_to(programs: &mut [Program], module: &Module) {
    let mut budget = limits::LIBRARY_KERNEL_NODES;
    for (program, machine) in programs.iter_mut().zip(&module.machines) {
        let parts = parts_in_turn_order(program);
        let plan = |is_scaled, budget: &mut usize| {
            let transitions = machine.states.iter().flat_map(|state| &state.transitions).collect();
            let mut planner = Planner {
                is_scaled,
                ..Planner::new(module, machine, program, transitions, budget)
            };
            let compiled =
                Vec::from_iter(parts.chunk_by(|one, other| one.0 == other.0).map(|parts| {
                    (parts[0].0, planner.kernel(parts[0].0, parts.iter().map(|&(_, part)| part)))
                }));
            (planner.batch, compiled)
        };
        let mut same_budget = budget;
        let (batch, compiled) = plan(false, &mut budget);
        let scaled = batch.has_one_dt.then(|| plan(true, &mut same_budget));
        install(program, batch, compiled);
        program.scaled_batch = scaled.map(|(batch, compiled)| {
            let kept = compiled.into_iter().filter(|&(state, _)| program.state(state).runs_in_bulk);
            Batch { kernels: kept.map(|(_, (kernel, _))| kernel).collect(), ..batch }
        });
    }
}

/// Keeps the kernels of the states that nothing keeps out.
fn install(
    program: &mut Program,
    batch: Batch,
    mut compiled: Vec<(StateIndex, (Kernel, Vec<Obstacle>))>,
) {
    program.batch = batch;
    for (state, (_, obstacles)) in &mut compiled {
        program.states[usize::from(*state)].obstacles.append(obstacles);
    }
    for state in &mut program.states {
        state.runs_in_bulk = state.obstacles.iter().all(|obstacle| !obstacle.always);
    }
    for (state, (kernel, _)) in compiled {
        let state = &mut program.states[usize::from(state)];
        if state.runs_in_bulk {
            state.kernels.push(program.batch.kernels.len() as u32);
            program.batch.kernels.push(kernel);
        }
    }
}

/// One order that agrees with the turn of every agent, whichever of the states are active.
fn parts_in_turn_order(program: &Program) -> Vec<(StateIndex, Part)> {
    let outermost_first = Vec::from_iter((0..=StateIndex::MAX).take(program.states.len()));
    let (mut innermost_first, mut later) = (Vec::new(), Vec::new());
    decision_order(program, ROOT, &mut innermost_first, &mut later);
    innermost_first.append(&mut later);

    let mut parts = program.parts_of_a_turn(&outermost_first, &innermost_first);

    // With no regions, a leaf's update is the last one. If its `when`s come next, they can share a
    // kernel.
    let plain =
        |&(_, part): &(_, Part)| matches!(part, Part::Update | Part::When { urgent: false });
    if parts.iter().all(plain) && program.states.iter().all(|it| it.kind != StateKind::Parallel) {
        parts.sort_by_key(|&(state, part)| {
            let early = part == Part::Update || program.state(state).children.is_empty();
            if early { u32::from(state) } else { u32::MAX }
        });
    }
    parts
}

/// A decision asks the first leaf and its ancestors, then each later leaf and those of its
/// ancestors that are left. Adds `state` and its descendants to `first` or to `later` accordingly.
fn decision_order(
    program: &Program,
    state: StateIndex,
    first: &mut Vec<StateIndex>,
    later: &mut Vec<StateIndex>,
) {
    let is_parallel = program.state(state).kind == StateKind::Parallel;
    for (position, &child) in program.state(state).children.iter().enumerate() {
        if is_parallel && position > 0 {
            let mut last = Vec::new();
            decision_order(program, child, later, &mut last);
            later.append(&mut last);
        } else {
            decision_order(program, child, first, later);
        }
    }
    first.push(state);
}
