//! Finds the changes that come down to a few stores.

use crate::chart::StateKind;
use crate::limits;
use crate::program::{
    Address, Change, Op, PlainChange, Program, Route, State, Transition, Trigger,
};
use crate::typed::ROOT;

/// Finds the plain states and the transitions that enter only those.
pub(super) fn find(program: &mut Program) {
    for index in 0..program.states.len() {
        let state = &program.states[index];
        let exit = plain_code(program, state.exit).filter(|_| is_plain(program, state));
        program.states[index].plain_exit = exit.map(Into::into);
    }
    let mut room = limits::POLLED_MACHINE;
    for index in 0..program.transitions.len() {
        let transition = &program.transitions[index];
        let Some(Change::Go(route)) = &transition.change else { continue };
        let plain = (room > 0).then(|| plain_change(program, transition, route)).flatten();
        room = room.saturating_sub(plain.as_ref().map_or(0, |it| it.code.len()));
        program.transitions[index].plain = plain.map(Box::new);
    }
}

fn plain_change(program: &Program, transition: &Transition, route: &Route) -> Option<PlainChange> {
    let is_watching = matches!(transition.trigger, Trigger::Watch { .. });
    let (states, scope) = (program.outcome(route).filter(|_| !is_watching)?, route.scopes[0]);
    // The source and its ancestors are sure to be left, and last if they fill the first tracks.
    let mut left = Vec::from_iter(program.path(transition.source).map(|it| program.state(it)));
    left.retain(|state| scope.contains(state.track));
    if left.first().is_some_and(|source| source.track + 1 != scope.start + left.len() as u32) {
        left.clear();
    }
    let mut code = Vec::new();
    for state in &left {
        code.extend(state.plain_exit.as_deref()?);
    }
    code.extend(plain_code(program, transition.action)?);
    for state in states.iter().filter(|&&it| it != ROOT).map(|&it| program.state(it)) {
        code.extend(plain_code(program, state.enter).filter(|_| is_plain(program, state))?);
    }
    Some(PlainChange { tracks: scope.range(), known_exits: left.len(), states, code: code.into() })
}

fn is_plain(program: &Program, state: &State) -> bool {
    // A child can finish its parent.
    let can_finish = state.kind == StateKind::Final
        || state.awaits_finish
        || (program.has.marks && !state.children.is_empty());
    !can_finish && state.labels.is_empty() && state.timers.is_empty()
}

/// The instructions of a hook, if they run straight through and the interpreter stops at none.
fn plain_code(program: &Program, hook: Option<Address>) -> Option<&[Op]> {
    let Some(code) = hook.map(|start| &program.code[start as usize..]) else { return Some(&[]) };
    let mut ops = code.iter().copied().take(limits::POLL_NODES);
    let length = ops.position(|mut op| op.stops() || op.target().is_some())?;
    matches!(code[length], Op::End).then(|| &code[..length])
}
