//! Lists every body of a module, with what it is for.

use crate::check::report::Site;
use crate::check::scope::Scope;
use crate::typed::{Body, Module, ROOT, State, StateIndex, Trigger};

/// What a body is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Label,
    /// `enter`, `update`, `resume` or `observe`.
    Hook,
    /// `exit` or `pause`.
    Leaving,
    Action,
    Guard,
    Time,
    Initial(u32),
    Function(usize),
    Test,
}

pub(super) struct Code<'a, 'c> {
    pub body: &'a Body,
    pub role: Role,
    /// The machine and state. A machine's function counts as the machine's own code.
    pub owner: Option<(usize, StateIndex)>,
    pub site: Site<'c>,
}

pub(super) fn all_code<'a, 'c>(module: &'a Module, scope: &Scope<'c>) -> Vec<Code<'a, 'c>> {
    let mut all = Vec::new();
    let mut add = |role, body, owner: Option<(usize, StateIndex)>| {
        let site = owner
            .map_or_else(Site::default, |(machine, state)| scope.skeletons[machine].site(state));
        all.push(Code { body, role, owner, site });
    };
    for (index, function) in module.functions.iter().enumerate() {
        add(
            Role::Function(index),
            &function.body,
            scope.functions[index].machine.map(|machine| (machine, ROOT)),
        );
    }
    for (index, machine) in module.machines.iter().enumerate() {
        for (variable, declared) in (0..).zip(&machine.variables) {
            if let Some(body) = &declared.initial {
                add(Role::Initial(variable), body, Some((index, declared.owner)));
            }
        }
        for (state, declared) in scope.skeletons[index].indices().zip(&machine.states) {
            bodies(declared).for_each(|(role, body)| add(role, body, Some((index, state))));
        }
    }
    module.tests.iter().for_each(|test| add(Role::Test, &test.body, None));
    all
}

pub(crate) fn bodies(state: &State) -> impl Iterator<Item = (Role, &Body)> {
    let observers = state.observers.iter().map(|observer| &observer.body);
    let hooks = [&state.enter, &state.update, &state.resume].into_iter().flatten().chain(observers);
    let triggers = state.transitions.iter().filter_map(|transition| match &transition.trigger {
        Trigger::When(Some(delay)) | Trigger::After(delay) => Some(delay),
        _ => None,
    });
    let delays = triggers.chain(state.defers.iter().flat_map(|defer| &defer.time));
    (hooks.map(|body| (Role::Hook, body)))
        .chain(state.exit.iter().chain(&state.pause).map(|body| (Role::Leaving, body)))
        .chain(state.labels.iter().map(|label| (Role::Label, &label.body)))
        .chain(
            state.transitions.iter().flat_map(|each| &each.guard).map(|body| (Role::Guard, body)),
        )
        .chain(
            state.transitions.iter().flat_map(|each| &each.action).map(|body| (Role::Action, body)),
        )
        .chain(delays.map(|delay| (Role::Time, &delay.amount)))
}
