//! Suggests a `was`, where a thing is gone and another has come that may be the same.

use std::sync::Arc;

use super::Forecaster;
use crate::diagnostic::closest;
#[cfg(feature = "lang")]
use crate::lang::quote_name;
use crate::save::describe::short_name;
use crate::save::model;
use crate::typed::{StateIndex, Variable};

/// The most newcomers that are considered, so that a rewrite of a huge machine stays quick.
const CANDIDATES: usize = 64;

/// The newcomer whose name is nearest. Or else, if as many have come as are `gone`, the one that
/// stands among them where `lost` stood among those.
pub(super) fn likely<'a, 'b>(
    lost: &str,
    gone: impl Iterator<Item = &'b Arc<str>>,
    newcomers: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let newcomers = Vec::from_iter(newcomers.take(CANDIDATES));
    let contains = |it: &&str| it.contains(lost) || lost.contains(it);
    let alike = closest(lost, newcomers.iter().copied())
        .or_else(|| newcomers.iter().copied().find(contains));
    alike.or_else(|| {
        let gone = Vec::from_iter(gone.take(newcomers.len() + 1));
        let position = gone.iter().position(|it| ***it == *lost)?;
        (gone.len() == newcomers.len()).then(|| newcomers[position])
    })
}

pub(super) fn advice(now: &str, was: &str) -> String {
    format!("if `{now}` is its new name, write {}", declaration(now, was))
}

/// As it can be pasted into a file.
fn declaration(now: &str, was: &str) -> String {
    let was = quote_name(was);
    let quote = if was.starts_with('"') { "" } else { "\"" };
    format!("`{} was {quote}{was}{quote}`", quote_name(now))
}

pub(super) fn rename<'a, 'b>(
    lost: &str,
    gone: impl Iterator<Item = &'b Arc<str>>,
    newcomers: impl Iterator<Item = &'a Arc<str>>,
) -> Option<String> {
    likely(lost, gone, newcomers.map(|it| &**it)).map(|now| advice(now, lost))
}

/// The saved things that have become nothing.
pub(super) fn gone<'a, T, U>(saved: &'a [T], now: &'a [Option<U>]) -> impl Iterator<Item = &'a T> {
    saved.iter().zip(now).filter(|(_, now)| now.is_none()).map(|(it, _)| it)
}

impl Forecaster<'_> {
    /// For a variable that is gone. `newcomers` are those that could hold its value.
    pub(super) fn variable_advice<'a>(
        &self,
        lost: &model::Variable,
        newcomers: impl Iterator<Item = &'a Variable> + Clone,
    ) -> Option<String> {
        let (names, description) = (&self.mapping.names, self.mapping.saved.description);
        let (machine, name) = (self.mapping.definition.typed(), &*lost.name);
        let is_namesake = |it: &&Variable| short_name(machine, it) == name;
        if let Some(moved) = newcomers.clone().take(CANDIDATES).find(is_namesake) {
            let (now, was) = (&moved.name, &description.states[lost.state as usize].name);
            let new_owner = &*machine.states[usize::from(moved.owner)].name;
            // The `was` that is advised for its state would bring it along.
            return (self.likely_name(lost.state as StateIndex) != Some(new_owner)).then(|| {
                format!(
                    "if it has become `{now}`, write {}",
                    declaration(name, &format!("{was}.{name}"))
                )
            });
        }
        let gone = gone(&description.variables, &names.variables);
        let gone = gone.filter(|it| (it.state, it.ty) == (lost.state, lost.ty)).map(|it| &it.name);
        let beside = newcomers.filter(|it| Some(it.owner) == names.state(lost.state));
        likely(name, gone, beside.map(|it| short_name(machine, it))).map(|now| advice(now, name))
    }

    /// What an old state may now be called, if it is gone.
    pub(super) fn likely_name(&self, lost: StateIndex) -> Option<&str> {
        let (names, old, new) =
            (&self.mapping.names, self.old.program(), self.mapping.definition.program());
        let is_gone = |it: &&StateIndex| names.state((**it).into()).is_none();
        let lost = Some(&lost).filter(is_gone).map(|&it| old.state(it))?;
        let gone = old.state(lost.parent).children.iter().filter(is_gone);
        let parent = names.state(lost.parent.into());
        let newcomers = self.new_states.iter().map(|&it| new.state(it));
        let beside = newcomers.filter(|it| parent.is_none_or(|parent| it.parent == parent));
        likely(&lost.name, gone.map(|&it| &old.state(it).name), beside.map(|it| &*it.name))
    }
}

/// A builder takes any name as it is.
#[cfg(not(feature = "lang"))]
fn quote_name(name: &str) -> std::borrow::Cow<'_, str> {
    name.into()
}
