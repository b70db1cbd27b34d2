//! Adding, renaming, nesting and deleting states.

use std::collections::HashSet;

use super::Shape;
use super::splice::Text;
use super::syntax::{self, body, declares, is_state, is_transition, items, machine_around};
use super::syntax::{name_of, owner, range, spelled, written};
use crate::lang::kind::Kind::*;
use crate::lang::quote_name;
use crate::lang::tree::{Node, Parts};

pub(super) fn add(text: &mut Text, parent: &Node, name: &str) -> Result<(), String> {
    text.add_state(&room_in(parent)?, &format!("state {} {{ }}", unused(parent, name)?));
    Ok(())
}

pub(super) fn reshape(text: &mut Text, state: &Node, shape: Shape) -> Result<(), String> {
    body(state)?;
    let keyword = match shape {
        Shape::State => State,
        Shape::Parallel => Parallel,
        Shape::Final => Final,
    };
    if let Some(old) = state.leaves().next() {
        text.replace(old.text_range().into(), keyword.spelling());
    }
    Ok(())
}

/// Makes a state the one that its parent starts in.
pub(super) fn start_in(text: &mut Text, state: &Node) -> Result<(), String> {
    let parent = owner(state).filter(|parent| !declares(parent, &[Parallel]));
    let parent = parent.ok_or("all the regions of a parallel state start together")?;
    let (items, name) = (items(&parent), quote_name(&name_of(state)));
    if items.iter().any(chooses_start) {
        return Err("`on START` chooses where this machine starts; retarget that".into());
    }
    match items.iter().find(|it| declares(it, &[Initial])) {
        Some(old) => text.replace(range(old), &format!("initial {name}")),
        None => text.add(&body(&parent)?, None, &format!("initial {name}")),
    }
    Ok(())
}

/// Moves a state, with its comments, to the end of another or of the machine.
pub(super) fn nest(text: &mut Text, state: &Node, parent: &Node) -> Result<(), String> {
    if parent.ancestors().any(|it| it == *state) {
        return Err("a state cannot go inside itself".into());
    }
    if owner(state).as_ref() == Some(parent) {
        return Ok(());
    }
    room_in(parent)?;
    let moved = text.lifted(text.with_comments(state));

    // A state can start only in what is inside it, and the same holds for a history's default.
    let names = names_within(state);
    let left = state.ancestors().skip(1).filter(|it| !parent.ancestors().any(|kept| kept == *it));
    let mut affected = Vec::from_iter(left.flat_map(|it| items(&it)));
    affected.retain(|it| it != state && declares(it, &[Initial, History, Deep]));
    affected.push(state.clone());
    affected.sort_by_key(|it| range(it).start);
    for item in affected.iter().rev() {
        match item == state {
            true => text.remove(state),
            false => forget(text, item, &names),
        }
    }

    text.add_state(&body(&syntax::again(text, parent)?)?, &moved);

    // What started in it only because it came first goes on starting in it, if it is still inside.
    if let Some(old) = owner(state).filter(|old| parent.ancestors().any(|it| it == *old))
        && first_by_default(&old).as_ref() == Some(state)
    {
        let line = format!("initial {}", quote_name(&name_of(state)));
        text.add(&body(&syntax::again(text, &old)?)?, None, &line);
    }
    Ok(())
}

/// The child that a state or a machine starts in, unless it says where to start.
fn first_by_default(parent: &Node) -> Option<Node> {
    let items = items(parent);
    let says = |it: &Node| declares(it, &[Initial]) || chooses_start(it);
    let has_default = !declares(parent, &[Parallel]) && !items.iter().any(says);
    items.into_iter().find(|it| has_default && declares(it, &[State, Parallel, Final]))
}

fn chooses_start(item: &Node) -> bool {
    let is_start = item.all(Pattern).any(|event| name_of(&event) == "START");
    is_start && is_transition(item) && item.child(Target).is_some()
}

/// The transitions to it go too, and it leaves every list. Code that names it is left for the
/// checker to point at, since only its author knows what it should do instead.
pub(super) fn delete(text: &mut Text, state: &Node) {
    // What a base or a template declares is still there afterwards.
    let own = state.descendants().filter(|it| is_state(it) && syntax::modifier(it).is_none());
    let names = own.map(|it| name_of(&it)).collect();
    let outside =
        |it: &Node| it.kind() == Declaration && !it.ancestors().skip(1).any(|it| it == *state);
    for item in Vec::from_iter(machine_around(state).descendants().filter(outside)).iter().rev() {
        if item == state { text.remove(state) } else { forget(text, item, &names) }
    }
}

/// Takes states out of an item's lists, and takes out the item if it then means nothing.
fn forget(text: &mut Text, item: &Node, names: &HashSet<String>) {
    let keeps = |name: &Node| !names.contains(&spelled(name));
    let lists: Vec<Node> = match item.lead() {
        Some(Initial | Blocks) => vec![item.clone()],
        Some(Allow | History | Deep) => item.all(Names).collect(),
        _ if is_transition(item) => {
            let target = item.child(Target);
            if let Some(pushed) = target.as_ref().and_then(|it| it.child(Destination))
                && names.contains(&name_of(&pushed))
            {
                return text.remove(item);
            }
            target.iter().flat_map(|it| it.all(Names)).collect()
        }
        _ => return,
    };
    let is_emptied =
        |list: &Node| list.child(Name).is_some() && !list.all(Name).any(|it| keeps(&it));
    if !lists.iter().any(is_emptied) {
        return lists.iter().rev().for_each(|list| text.thin(list, keeps));
    }
    // `blocks all` and `history H` are whole without their lists.
    match item.leaves().find(|leaf| matches!(leaf.kind(), Except | Arrow)) {
        Some(link) if declares(item, &[Blocks, History, Deep]) => {
            let start =
                text.0[..link.text_range().start().into()].trim_end_matches([' ', '\t']).len();
            text.replace(start..range(item).end, "");
        }
        _ => text.remove(item),
    }
}

pub(super) fn names_within(state: &Node) -> HashSet<String> {
    state.descendants().filter(is_state).map(|it| name_of(&it)).collect()
}

pub(super) fn room_in(parent: &Node) -> Result<Node, String> {
    if declares(parent, &[Final]) {
        return Err(format!("`{}` is final, and holds no states", name_of(parent)));
    }
    body(parent)
}

/// The name as it is written, if no state of the machine around `node` has it.
pub(super) fn unused(node: &Node, name: &str) -> Result<String, String> {
    if names_within(&machine_around(node)).contains(name) {
        return Err(format!("there is a state `{name}` already"));
    }
    written(name)
}
