//! The parts of a transition: `urgent`, the trigger, the guard and the target.

use std::ops::Range;

use serde::Serialize;

use super::splice::Text;
use super::syntax::{self, body, is_state, is_transition, items, range, spelled, written};
use super::{At, Draft, Way};
use crate::lang::kind::Kind::{self, *};
use crate::lang::tree::{Node, Parts as _};
use crate::lang::trigger_of;

/// A declared transition, for a form that shows each part on one line.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(super) struct Parts {
    at: At,
    is_urgent: bool,
    trigger: String,
    /// `None` for a `when`, whose condition is its trigger.
    guard: Option<String>,
}

pub(super) fn all(draft: &Draft) -> Vec<Parts> {
    let text = draft.chart.sources.text(0).unwrap_or_default();
    let parts = |node: Node| {
        let guard = condition(&node).map(|it| trigger_of(&text[range(&it)])).unwrap_or_default();
        Some(Parts {
            at: draft.place(&node),
            is_urgent: node.has(Urgent),
            trigger: trigger_of(&text[trigger(&node).ok()?]),
            guard: (!node.has(When)).then_some(guard),
        })
    };
    draft.tree().descendants().filter_map(parts).collect()
}

/// It goes after the state's other transitions, and so is asked last.
pub(super) fn add(
    text: &mut Text,
    state: &Node,
    trigger: &str,
    target: &str,
) -> Result<(), String> {
    let line = format!("{} -> {}", trigger.trim(), written(target)?);
    whole(&line)?;
    let items = items(state);
    let before_states = || items.iter().take_while(|it| !is_state(it)).last();
    text.add(
        &body(state)?,
        items.iter().rfind(|it| is_transition(it)).or_else(before_states),
        &line,
    );
    Ok(())
}

/// `item` may also be a `goto` or `push` statement.
pub(super) fn retarget(
    text: &mut Text,
    item: &Node,
    target: &str,
    old: Option<&str>,
) -> Result<(), String> {
    let new = written(target)?;
    let holder = item.child(Target).unwrap_or(item.clone());
    let names: Vec<_> = match (holder.child(Names), holder.child(Destination)) {
        _ if item.kind() == Declaration && !is_transition(item) => Vec::new(),
        (Some(list), _) => list.all(Name).collect(),
        (_, Some(destination)) => destination.all(Name).take(1).collect(),
        _ => Vec::new(),
    };
    match names.iter().find(|it| Some(&*spelled(it)) == old).or(names.last()) {
        Some(name) if spelled(name) == target => {}
        // A label belongs to the state that was the target.
        Some(name) if names.len() == 1 => text.replace(range(name).start..range(&holder).end, &new),
        Some(name) => text.replace(range(name), &new),
        None if holder.kind() == Target => text.replace(range(&holder), &new),
        None if item.lead() == Some(Pop) => text.replace(range(item), &format!("goto {new}")),
        None => {
            let end = item.child(Clause).map_or(trigger(item)?.end, |guard| range(&guard).end);
            text.insert(end, &format!(" -> {new}"));
        }
    }
    Ok(())
}

/// `target` is for a transition that has none, and is to get one.
pub(super) fn set_way(text: &mut Text, item: &Node, way: Way, target: &str) -> Result<(), String> {
    let end = item.child(Clause).map_or(trigger(item)?.end, |guard| range(&guard).end);
    let old = item.child(Target);
    let first = old.iter().flat_map(|it| it.descendants()).find(|it| it.kind() == Name);
    let states = match first.zip(old.as_ref()) {
        Some((first, old)) => text.0[range(&first).start..range(old).end].to_owned(),
        None => written(target)?,
    };
    let new = match way {
        Way::Goto => format!(" -> {states}"),
        Way::Push => format!(" -> push {states}"),
        Way::Restart => format!(" -> restart {states}"),
        Way::Pop => " -> pop".into(),
        Way::Stay if item.child(Body).is_some() => String::new(),
        Way::Stay => " { }".into(),
    };
    text.replace(end..old.map_or(end, |it| range(&it).end), &new);
    Ok(())
}

/// With the next one of its state, so that that is asked first.
pub(super) fn swap(text: &mut Text, item: &Node) -> Result<(), String> {
    let next = item.siblings(rowan::Direction::Next).skip(1).find(is_transition);
    text.swap(
        item,
        &next.filter(|_| is_transition(item)).ok_or("no transition comes after that one")?,
    );
    Ok(())
}

/// The trigger may bring an `urgent` or a guard of its own.
pub(super) fn set_trigger(text: &mut Text, item: &Node, new: &str) -> Result<(), String> {
    let typed = whole(&format!("{} -> X", new.trim()))?;
    let mut old = trigger(item)?;
    if typed.has(Urgent) {
        old.start = range(item).start;
    }
    if let Some(guard) = item.child(Clause) {
        if typed.child(Clause).is_some() {
            old.end = range(&guard).end;
        } else if typed.has(When) {
            return Err("a `when` has no guard; clear the guard, and join the two with `&&`".into());
        }
    }
    text.replace(old, new.trim());
    Ok(())
}

/// An empty guard is none.
pub(super) fn set_guard(text: &mut Text, item: &Node, guard: &str) -> Result<(), String> {
    let (end, guard) = (trigger(item)?.end, guard.trim());
    if !guard.is_empty() {
        whole(&format!("always if {guard} -> X"))?;
    }
    match (condition(item), guard) {
        (Some(old), "") => text.replace(end..range(&old).end, ""),
        (Some(old), _) => text.replace(range(&old), guard),
        (None, "") => {}
        (None, _) => text.insert(end, &format!(" if {guard}")),
    }
    Ok(())
}

pub(super) fn set_urgent(text: &mut Text, item: &Node, is_urgent: bool) -> Result<(), String> {
    text.replace(range(item).start..trigger(item)?.start, if is_urgent { "urgent " } else { "" });
    Ok(())
}

/// From its keyword up to its guard, target or action.
fn trigger(item: &Node) -> Result<Range<usize>, String> {
    let is_word = |kind: Kind| !kind.is_trivia() && kind != Urgent;
    let parts = item.children_with_tokens().filter(|part| is_word(part.kind()));
    let parts = parts.take_while(|part| !matches!(part.kind(), Clause | Arrow | Body));
    let covered = parts.map(|part| part.text_range()).reduce(|a, b| a.cover(b));
    let found = covered.filter(|_| is_transition(item)).map(Into::into);
    found.ok_or_else(|| "that is code, and has no trigger; change it in the text".into())
}

fn condition(item: &Node) -> Option<Node> {
    item.child(Clause)?.expressions().next()
}

/// A line that must be one transition.
fn whole(line: &str) -> Result<Node, String> {
    let first = line.split(|it: char| !it.is_alphanumeric()).next().unwrap_or_default();
    if !matches!(Kind::of_word(first), Urgent | On | When | After | Always) {
        return Err("a trigger starts with `on`, `when`, `after` or `always`".into());
    }
    syntax::piece(&["machine M"], line)
}
