//! Suggests a `was`, where a thing is gone and another has come that may be the same.

use std::sync::Arc;

use crate::diagnostic::closest;
use crate::save::describe::short_name;
use crate::typed::{Machine, StateIndex, Variable};

/// The most newcomers that are considered, so that a rewrite of a huge machine stays quick.
const CANDIDATES: usize = 64;

/// The newcomer whose name is nearest, or else the only one.
fn likely<'a>(lost: &str, newcomers: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let newcomers = Vec::from_iter(newcomers.take(CANDIDATES));
    let contains = |it: &&str| it.contains(lost) || lost.contains(it);
    let alike = closest(lost, newcomers.iter().copied())
        .or_else(|| newcomers.iter().copied().find(contains));
    alike.or_else(|| newcomers.first().copied().filter(|_| newcomers.len() == 1))
}

fn advice(now: &str, was: &str) -> String {
    format!("if `{now}` is its new name, write `{now} was \"{was}\"`")
}

pub(super) fn rename<'a>(
    lost: &str,
    newcomers: impl Iterator<Item = &'a Arc<str>>,
) -> Option<String> {
    likely(lost, newcomers.map(|it| &**it)).map(|now| advice(now, lost))
}

/// `owner` is what the variable's state has become, and what it was called.
pub(super) fn variable<'a>(
    lost: &str,
    (owner, owner_was): (Option<StateIndex>, &str),
    newcomers: impl Iterator<Item = &'a Variable> + Clone,
    machine: &Machine,
) -> Option<String> {
    if let Some(moved) =
        newcomers.clone().take(CANDIDATES).find(|it| short_name(machine, it) == lost)
    {
        let now = &moved.name;
        return Some(format!(
            "if it has become `{now}`, write `{lost} was \"{owner_was}.{lost}\"`"
        ));
    }
    let beside = newcomers.filter(|it| Some(it.owner) == owner).map(|it| short_name(machine, it));
    likely(lost, beside).map(|now| advice(now, lost))
}
