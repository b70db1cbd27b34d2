//! Copies of states, as text that can be pasted into any machine.

use std::collections::BTreeMap;

use super::Draft;
use super::splice::Text;
use super::states::{names_within, room_in};
use super::syntax::{self, is_state, items, machine_around, name_of, range};
use crate::lang::kind::Kind::{Extend, FormerNames, Name};
use crate::lang::quote_name;
use crate::lang::tree::{Node, Parts};

impl Draft {
    /// The text of some states of a machine, with their comments.
    pub fn copy(&self, machine: &str, states: &[String]) -> Result<String, String> {
        self.refuse_broken()?;
        let (text, machine) = (Text::of(self.tree()), syntax::machine(self.tree(), machine)?);
        let states: Vec<_> =
            states.iter().map(|it| syntax::state(&machine, it)).collect::<Result<_, _>>()?;
        let is_outermost = |it: &Node| {
            it.ancestors().find(|outer| outer != it && states.contains(outer)).is_none()
        };
        let copied = machine.descendants().filter(|it| states.contains(it) && is_outermost(it));
        let copy = |state: Node| {
            let (mut text, mut whole) = (Text(text.0.clone()), text.with_comments(&state));
            match syntax::modifier(&state) {
                Some(word) if word.has(Extend) => {
                    return Err(format!("only a part of `{}` is written here", name_of(&state)));
                }
                // A copy replaces nothing.
                Some(word) => {
                    let blanks = text.0[range(&word).end..].find(|it: char| !it.is_whitespace());
                    let word = range(&word).start..range(&word).end + blanks.unwrap_or(0);
                    whole.end -= word.len();
                    text.replace(word, "");
                }
                None => {}
            }
            Ok(text.lifted(whole) + "\n")
        };
        copied.map(copy).collect()
    }
}

/// A state whose name is taken gets a number, and what was pasted with it follows.
pub(super) fn paste(
    text: &mut Text,
    draft: &Draft,
    parent: &Node,
    copied: &str,
) -> Result<(), String> {
    const OPENING: &str = "machine _pasted_ {\n";
    let refusal = "only states can be pasted into the graph";
    let whole = format!("{OPENING}{}\n}}", copied.trim());
    let holder = syntax::piece(&[], &whole).map_err(|_| refusal)?;
    if items(&holder).is_empty() || !items(&holder).iter().all(is_state) {
        return Err(refusal.into());
    }
    // Among the file's declarations, the checker can tell which names mean those states.
    let beside = draft.with(&[(draft.name().into(), format!("{whole}\n{}", text.0))].into());
    let (own, mut changes) = (names_within(&holder), BTreeMap::new());
    let machine = name_of(&machine_around(parent));
    let present = draft.module().machines.iter().filter(|it| *it.states[0].name == machine);
    let mut taken =
        Vec::from_iter(present.flat_map(|it| &it.states[1..]).map(|it| it.name.to_string()));
    for state in holder.descendants().filter(is_state) {
        let (old, Some(name)) = (name_of(&state), state.child(Name)) else { continue };
        if taken.contains(&old) {
            let stem = old.trim_end_matches(|it: char| it.is_ascii_digit());
            let mut numbered = (2..).map(|number| format!("{stem}{number}"));
            let new = numbered.find(|it| !taken.contains(it) && !own.contains(it)).unwrap_or(old);
            let mentions = beside.kin([beside.stretch(Draft::span(&name))].into_iter());
            // A public state is named by other machines too, and they still mean the original.
            let mentions =
                mentions.iter().filter(|it| it.file == 0 && (it.end as usize) < whole.len());
            changes.extend(
                mentions.map(|it| ((it.start as usize, it.end as usize), quote_name(&new))),
            );
            // Saves know the original by that name.
            let earlier = state.all(FormerNames).last();
            changes.extend(earlier.map(|it| ((range(&name).end, range(&it).end), String::new())));
            taken.push(new);
        }
    }
    let mut renamed = Text(whole);
    changes.iter().rev().for_each(|(&(start, end), new)| renamed.replace(start..end, new));
    text.add_state(&room_in(parent)?, &renamed.0[OPENING.len()..renamed.0.len() - "\n}".len()]);
    Ok(())
}
