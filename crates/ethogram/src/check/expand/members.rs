//! Adds the members that are written in an heir, a use or an `extend` to those that are there.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Expander, NOTHING_TO_AMEND, Size, descendants, keyword};
use crate::chart::{Function, HookKind, Machine, Modifier, Name, State, StateKind, Variable};
use crate::check::index::Candidate;
use crate::diagnostic::Problem;

/// The position of each thing, by its name.
fn positions<T>(things: &[T], name: impl Fn(&T) -> &Name) -> HashMap<Arc<str>, usize> {
    things.iter().enumerate().rev().map(|(at, thing)| (name(thing).text.clone(), at)).collect()
}

/// A thing that takes another's place also takes its earlier names.
fn inherit_names(was: &mut Vec<Name>, more: &[Name]) {
    let known = positions(was, |name| name);
    was.extend(more.iter().filter(|name| !known.contains_key(&name.text)).cloned());
}

impl<'c> Expander<'_, 'c> {
    pub(super) fn merge_machine(
        &mut self,
        machine: &mut Machine,
        written: &'c Machine,
    ) -> Option<()> {
        (machine.base, machine.text) = (written.base.clone(), written.text);
        machine.group = written.group.clone().or(machine.group.take());
        machine.rate = written.rate.or(machine.rate);
        machine.allow.extend_from_slice(&written.allow);

        // To name an inherited parameter is enough to give it another default.
        let inherited = positions(&machine.parameters, |it| &it.name);
        let parameters = written.parameters.iter().map(|parameter| {
            let implied = inherited.get(&parameter.name.text).map(|_| Modifier::Override);
            Variable { modifier: parameter.modifier.or(implied), ..parameter.clone() }
        });
        self.merge_variables("parameter", &mut machine.parameters, parameters);

        let inherited = machine.functions.len();
        let mut replaceable = positions(&machine.functions, |it| &it.name);
        for function in &written.functions {
            match function.modifier.map(|_| replaceable.remove(&function.name.text)) {
                Some(Some(at)) => {
                    let old = std::mem::replace(&mut machine.functions[at], function.clone());
                    self.report.refer(&function.name, &old.name);
                    inherit_names(&mut machine.functions[at].was, &old.was);
                    continue;
                }
                Some(None) => {
                    let known = machine.functions[..inherited].iter().map(|it| (&it.name).into());
                    self.amends_nothing(Modifier::Override, "function", &function.name, known);
                }
                None => {}
            }
            machine.functions.push(Function { modifier: None, ..function.clone() });
        }

        machine.root.was.clone_from(&written.root.was);
        if written.root.starts_by_event() {
            machine.root.initial.clear();
        }
        self.merge(&mut machine.root, &written.root, 0)
    }

    /// A state that is new, or that takes the place of another.
    pub(super) fn state(&mut self, written: &'c State, depth: usize) -> Option<State> {
        self.successor(written, &[], depth)
    }

    /// It has the `earlier` names too, before a template's states take theirs from it.
    fn successor(&mut self, written: &'c State, earlier: &[Name], depth: usize) -> Option<State> {
        self.grow(
            Size { states: usize::from(depth > 0), ..Size::default() },
            depth,
            written.name.span,
        )?;
        let mut state = State::new(written.name.clone(), written.kind);
        state.was.clone_from(&written.was);
        inherit_names(&mut state.was, earlier);
        if let Some(uses) = &written.uses {
            self.apply(uses, &mut state, depth)?;
        }
        self.merge(&mut state, written, depth)?;
        Some(state)
    }

    fn merge(&mut self, state: &mut State, written: &'c State, depth: usize) -> Option<()> {
        self.merge_behaviour(state, written);
        let additions = written.children.iter().filter(|child| child.modifier.is_none());
        for child in additions {
            state.children.push(self.state(child, depth + 1)?);
        }
        for child in &written.children {
            if let Some(modifier) = child.modifier {
                self.amend(state, modifier, child, depth)?;
            }
        }
        Some(())
    }

    /// All but the children.
    fn merge_behaviour(&mut self, state: &mut State, written: &State) {
        state.public |= written.public;
        state.keep_time |= written.keep_time;
        if !written.initial.is_empty() {
            state.initial.clone_from(&written.initial);
        }
        self.merge_variables("variable", &mut state.variables, written.variables.iter().cloned());

        let (leaving, others): (Vec<_>, Vec<_>) = (written.hooks.iter().cloned())
            .partition(|hook| matches!(hook.kind, HookKind::Exit | HookKind::Pause));
        state.hooks.splice(..0, leaving);
        state.hooks.extend(others);
        state.transitions.splice(..0, written.transitions.iter().cloned());
        state.defers.splice(..0, written.defers.iter().cloned());
        state.observers.extend_from_slice(&written.observers);
        state.blocks.extend_from_slice(&written.blocks);

        let mut replaceable = positions(&state.labels, |it| &it.name);
        for label in &written.labels {
            let at = replaceable.remove(&label.name.text);
            let Some(at) = at.filter(|&at| !self.text.contains(state.labels[at].name.span)) else {
                state.labels.push(label.clone());
                continue;
            };
            let old = std::mem::replace(&mut state.labels[at], label.clone());
            self.report.refer(&label.name, &old.name);
            inherit_names(&mut state.labels[at].was, &old.was);
        }
    }

    /// One that overrides is kept after the original, which still gives the type.
    fn merge_variables(
        &mut self,
        what: &str,
        variables: &mut Vec<Variable>,
        written: impl Iterator<Item = Variable>,
    ) {
        let (inherited, mut replaceable) = (variables.len(), positions(variables, |it| &it.name));
        replaceable.retain(|_, &mut at| !self.text.contains(variables[at].name.span));
        for mut variable in written {
            match variable.modifier.map(|_| replaceable.remove(&variable.name.text)) {
                Some(Some(at)) => {
                    self.report.refer(&variable.name, &variables[at].name);
                    variables[at].public |= variable.public;
                    inherit_names(&mut variables[at].was, &variable.was);
                }
                Some(None) => {
                    let known = variables[..inherited].iter().map(|it| (&it.name).into());
                    self.amends_nothing(Modifier::Override, what, &variable.name, known);
                    variable.modifier = None;
                }
                None => {}
            }
            variables.push(variable);
        }
    }

    /// Carries out an `override` or `extend` on a state at any depth inside `outer`.
    fn amend(
        &mut self,
        outer: &mut State,
        modifier: Modifier,
        written: &'c State,
        depth: usize,
    ) -> Option<()> {
        let (name, own, mut searched) = (&written.name, self.text, 0);
        let mut is_meant = |state: &State| {
            searched += 1;
            state.name.text == name.text && !own.contains(state.name.span)
        };
        let path = path_to(outer, &mut is_meant);
        self.spend(searched, name.span)?;
        let Some(path) = path else {
            let known = descendants(outer).skip(1).filter(|it| !own.contains(it.name.span));
            self.amends_nothing(modifier, "state", name, known.map(|it| (&it.name).into()));
            self.give_up();
            return Some(());
        };
        let state = path.iter().rev().fold(outer, |state, &child| &mut state.children[child]);
        self.report.refer_to_last_part(name, &state.name, &self.chart.sources);
        match modifier {
            Modifier::Override => {
                let new = self.successor(written, &state.was, depth + path.len())?;
                *state = State { public: new.public || state.public, ..new };
            }
            Modifier::Extend => {
                self.refuse_reshaping(state, written);
                inherit_names(&mut state.was, &written.was);
                self.merge(state, written, depth + path.len())?;
            }
        }
        state.modifier = Some(modifier);
        Some(())
    }

    fn refuse_reshaping(&mut self, state: &State, written: &State) {
        let change = match &written.uses {
            Some(_) => "give a state a template",
            None if ![StateKind::Normal, state.kind].contains(&written.kind) => {
                "change the sort of a state"
            }
            None => return,
        };
        let problem = Problem::error(
            NOTHING_TO_AMEND,
            written.name.span,
            format!("`extend` cannot {change}"),
        );
        let problem = problem.help("write `override`, which replaces the state");
        self.report.add(problem.related(state.name.span, "it is declared here"));
    }

    fn amends_nothing<'n>(
        &mut self,
        modifier: Modifier,
        what: &str,
        name: &Name,
        known: impl Iterator<Item = Candidate<'n>>,
    ) {
        if self.standing.is_broken {
            return;
        }
        let (keyword, text) = (keyword(modifier), &name.text);
        let remedy = format!(
            "if it is new, remove `{keyword}`; only what comes from a base or a template takes it"
        );
        let help = self.report.suggestion(what, name, known, &remedy);
        let message = format!("there is no {what} `{text}` to {keyword} here");
        self.report.error(NOTHING_TO_AMEND, name.span, message, help);
    }
}

/// The position of a descendant among its siblings, then that of its parent, and so on.
fn path_to(outer: &State, is_meant: &mut impl FnMut(&State) -> bool) -> Option<Vec<usize>> {
    outer.children.iter().enumerate().find_map(|(at, child)| {
        let mut path = if is_meant(child) { Vec::new() } else { path_to(child, is_meant)? };
        path.push(at);
        Some(path)
    })
}
