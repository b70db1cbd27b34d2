//! What a state's card says beyond its outline: what its code does, and whether it has an error.

use std::collections::HashSet;

use super::describing::header;
use super::syntax::{declares, is_state, items, name_of};
use super::{Draft, Problem, Sketch};
use crate::lang::kind::Kind::*;
use crate::lang::tree::{Node, Parts};
use crate::source::Span;

/// The machines of the draft's own text.
pub(super) fn sketches(draft: &Draft, problems: &[Problem]) -> Vec<Sketch> {
    let errors = problems.iter().filter(|it| it.is_error).flat_map(|it| &it.spot);
    let faulty = errors.filter(|it| it.file == draft.name()).filter_map(|spot| {
        let leaf = draft.tree().token_at_offset(draft.offset(spot.start).into()).next()?;
        leaf.parent_ancestors().find(|it| is_state(it) || declares(it, &[Machine]))
    });
    let faulty = HashSet::<_>::from_iter(faulty);
    Sketch::all(draft.module(), 0, |name: Span| {
        let state = draft.name_node(name).and_then(|it| it.parent());
        let does = state.iter().flat_map(items).filter_map(|it| summary(&it)).collect();
        (does, state.is_some_and(|it| faulty.contains(&it)))
    })
}

/// Such as `enter play, strike`.
fn summary(item: &Node) -> Option<String> {
    let is_code = declares(item, &[Enter, Update, Exit, Pause, Resume, Run, Label]);
    let deed = |node: Node| match (node.kind(), node.lead()?) {
        (Awaited, _) => Some(name_of(&node)),
        (Call, _) if node.parent()?.kind() == Statement && node.parent()?.lead().is_none() => {
            Some(name_of(&node))
        }
        (Statement, Wait | Log | Despawn) => Some(node.lead()?.spelling().into()),
        (Statement, verb @ (Send | Raise | Broadcast)) => {
            Some(format!("{} {}", verb.spelling(), name_of(&node.child(Message)?)))
        }
        (Statement, sign) if sign.is_assignment() => {
            Some(format!("set {}", header(&node.first_child()?)))
        }
        (Spawned, _) => Some(format!("spawn {}", name_of(&node))),
        _ => None,
    };
    let mut seen = HashSet::new();
    let deeds = item.descendants().take_while(|_| is_code).filter_map(deed);
    let deeds = Vec::from_iter(deeds.filter(|it| seen.insert(it.clone())));
    (!deeds.is_empty())
        .then(|| format!("{}: {}", item.lead().map_or("", |it| it.spelling()), deeds.join(", ")))
}
