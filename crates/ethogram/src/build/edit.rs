//! Calls that change or remove what a machine already has.

use std::collections::HashSet;
use std::sync::Arc;

use super::code::Code;
use super::state::record;
use super::writer::{BAD_EDIT, Writer, own_name};
use super::{Builder, MachineBuilder, StateBuilder};
use crate::chart::{self, Blocks, HookKind, Modifier, State, Target, Trigger};
use crate::diagnostic::did_you_mean;
use crate::host::{Context, Outcome};
use crate::name::Name;

/// Edits, mostly for a builder from [`Machine::edit`](crate::Machine::edit). To name something that
/// is not there is an error.
impl<C: Context + ?Sized> MachineBuilder<C> {
    /// Adds to a state at any depth, or changes it.
    #[track_caller]
    pub fn edit_state(
        self,
        name: impl Name,
        edit: impl FnOnce(StateBuilder<C>) -> StateBuilder<C>,
    ) -> Self {
        let (name, calls) = (own_name(name), record(edit));
        self.add(move |writer, root| match find(root, &name) {
            Some((siblings, at)) => writer.play_state(calls, &mut siblings[at]),
            None => writer.no_such_state(root, &name),
        })
    }

    /// Removes a state with those inside it, the transitions that lead to them, and their mentions
    /// in `initial`, `allow` and `blocks`.
    #[track_caller]
    pub fn remove_state(self, name: impl Name) -> Self {
        let name = own_name(name);
        self.add(move |writer, root| {
            let Some((siblings, at)) = find(root, &name) else {
                return writer.no_such_state(root, &name);
            };
            if siblings[at].modifier.is_some() {
                return writer.written_elsewhere(&name);
            }
            let removed = siblings.remove(at);
            let gone: HashSet<_> = descendants(&removed).chain([&*name]).collect();
            let is_gone = |name: &chart::Name| gone.contains(&*name.text);
            forget(root, &is_gone);
            // A row that is left empty stays, or the last one to go would permit every change.
            let sides =
                writer.machine.allow.iter_mut().flat_map(|row| [&mut row.from, &mut row.to]);
            sides.flatten().for_each(|names| names.retain(|name| !is_gone(name)));
        })
    }
}

/// Edits of one state, or of what the machine has for itself.
impl<C: Context + ?Sized, Of> Builder<C, Of> {
    /// Removes this state's transitions that lead to a state.
    #[track_caller]
    pub fn remove_transitions_to(self, target: impl Name) -> Self {
        let target = own_name(target);
        self.add(move |writer, state| {
            let before = state.transitions.len();
            state.transitions.retain(|it| !targets(it).iter().any(|name| name.text == target));
            if state.transitions.len() == before {
                let message = format!("no transition leads to `{target}`");
                writer.error(BAD_EDIT, &message, "edit the state that declares the transition");
            }
        })
    }

    /// Removes this state's transitions on an event. One on several events keeps the others.
    #[track_caller]
    pub fn remove_transitions_on(self, event: impl Name) -> Self {
        let event = own_name(event);
        self.add(move |writer, state| {
            let mut found = false;
            state.transitions.retain_mut(|transition| {
                let Trigger::On(patterns) = &mut transition.trigger else { return true };
                found |= patterns.extract_if(.., |it| it.event.text == event).count() > 0;
                !patterns.is_empty()
            });
            if !found {
                let message = format!("no transition is on `{event}`");
                writer.error(BAD_EDIT, &message, "edit the state that declares the transition");
            }
        })
    }

    /// An [`update`](Self::update) hook in place of any that the state has.
    #[track_caller]
    pub fn replace_update<R: Outcome>(self, hook: impl Code<C, R>) -> Self {
        let remove = |writer: &mut Writer<C>, state: &mut State| {
            writer.needs_all_of(state);
            state.hooks.retain(|hook| hook.kind != HookKind::Update);
        };
        self.add(remove).update(hook)
    }

    /// Removes this state's hooks, labels, transitions, observers, `defer`s and `blocks`, so that
    /// they can be given anew. Its data, its children and the transitions into it stay.
    #[track_caller]
    pub fn clear_behaviour(self) -> Self {
        self.add(|writer, state| {
            writer.needs_all_of(state);
            let old = std::mem::replace(state, State::new(state.name.clone(), state.kind));
            (state.was, state.variables) = (old.was, old.variables);
            (state.initial, state.children) = (old.initial, old.children);
            (state.public, state.modifier) = (old.public, old.modifier);
        })
    }
}

impl<C: Context + ?Sized> Writer<C> {
    /// An edit sees a machine as it is written, and could remove only a part of what such a state does.
    fn needs_all_of(&mut self, state: &State) {
        let is_heir = self.machine.base.is_some() && state.name.span == self.machine.root.name.span;
        if is_heir || state.uses.is_some() || state.modifier == Some(Modifier::Extend) {
            self.written_elsewhere(&state.name.text);
        }
    }

    fn written_elsewhere(&mut self, name: &str) {
        let message = format!("`{name}` comes in part from a base or a template");
        self.error(BAD_EDIT, &message, "edit the base, or change the text");
    }

    fn no_such_state(&mut self, root: &State, name: &str) {
        let help = did_you_mean(name, descendants(root));
        let help = help.unwrap_or_else(|| "name a state that the machine has by then".into());
        self.error(BAD_EDIT, &format!("there is no state `{name}` to edit"), help);
    }
}

/// The list that holds a descendant, and its place there.
fn find<'a>(root: &'a mut State, name: &Arc<str>) -> Option<(&'a mut Vec<State>, usize)> {
    match root.children.iter().position(|child| child.name.text == *name) {
        Some(at) => Some((&mut root.children, at)),
        None => root.children.iter_mut().find_map(|child| find(child, name)),
    }
}

fn descendants(state: &State) -> impl Iterator<Item = &str> {
    let mut pending = Vec::from_iter(&state.children);
    std::iter::from_fn(move || {
        let next = pending.pop()?;
        pending.extend(&next.children);
        Some(&*next.name.text)
    })
}

fn targets(transition: &chart::Transition) -> &[chart::Name] {
    match &transition.target {
        Some(Target::States { states, .. }) => states,
        Some(Target::Push(to)) => std::slice::from_ref(&to.state),
        Some(Target::Pop) | None => &[],
    }
}

fn forget(state: &mut State, is_gone: &impl Fn(&chart::Name) -> bool) {
    state.transitions.retain(|transition| !targets(transition).iter().any(is_gone));
    state.initial.retain(|name| !is_gone(name));
    for Blocks::Only(names) | Blocks::AllExcept(names) in &mut state.blocks {
        names.retain(|name| !is_gone(name));
    }
    state.children.iter_mut().for_each(|child| forget(child, is_gone));
}
