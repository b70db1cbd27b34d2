//! A state's actions: the statements of `run { all { .. } }`, which start in order and go on side by
//! side. A `run` that was written as a sequence stays one.

use std::ops::Range;

use serde::Serialize;

use super::splice::Text;
use super::syntax::{self, body, declares, has_comment, is_state, is_transition, items, range};
use super::{Draft, Mode};
use crate::lang::kind::Kind::*;
use crate::lang::tree::{Node, Parts};

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(super) struct Actions {
    machine: String,
    state: Option<String>,
    is_sequence: bool,
    list: Vec<Action>,
    /// How many of them can run. The others come after one that never lets the sequence go on.
    reached: usize,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Action {
    /// `None` for a statement that is more than a call.
    mode: Option<Mode>,
    /// The call, or the first line of such a statement.
    call: String,
    line: u32,
}

pub(super) fn all(draft: &Draft) -> Vec<Actions> {
    let source = draft.chart.sources.text(0).unwrap_or_default();
    let action = |statement: &Node| {
        let found = call_in(statement);
        let text = &source[found.clone().map_or(range(statement), |it| it.1)];
        Action {
            mode: found.filter(|_| !text.contains('\n')).map(|it| it.0),
            call: text.lines().next().unwrap_or_default().into(),
            line: draft.place(statement).0,
        }
    };
    let actions = |state: Node| {
        let list = list_of(&state)?;
        Some(Actions {
            machine: syntax::name_of(&syntax::machine_around(&state)),
            state: is_state(&state).then(|| syntax::name_of(&state)),
            is_sequence: list.kind() == Declaration,
            list: items(&list).iter().map(action).collect(),
            reached: (passable(&list).len() + 1).min(items(&list).len()),
        })
    };
    let states = draft.tree().descendants().filter(|it| is_state(it) || declares(it, &[Machine]));
    states.filter_map(actions).collect()
}

pub(super) fn add(text: &mut Text, state: &Node, mode: Mode, call: &str) -> Result<(), String> {
    let statement = written(mode, call)?;
    if let Some(list) = list_of(state) {
        text.add(&body(&list)?, passable(&list).last(), &statement);
    } else {
        let (unit, items) = (text.unit(), items(state));
        let run = format!("run {{\n{unit}all {{\n{unit}{unit}{statement}\n{unit}}}\n}}");
        let last = items.iter().take_while(|it| !is_state(it) && !is_transition(it)).last();
        text.add(&body(state)?, last, &run);
    }
    Ok(())
}

pub(super) fn set(
    text: &mut Text,
    state: &Node,
    index: usize,
    mode: Mode,
    call: &str,
) -> Result<(), String> {
    let (old, statement) = (nth(state, index)?, written(mode, call)?);
    match call_in(&old) {
        Some((old_mode, old_call)) if old_mode == mode => text.replace(old_call, call.trim()),
        Some(_) if !has_comment(&old) => text.replace(range(&old), &statement),
        _ => return Err("that action has more in it than a call; change it in the text".into()),
    }
    Ok(())
}

/// Comments go with their actions.
pub(super) fn swap(text: &mut Text, state: &Node, index: usize) -> Result<(), String> {
    let (upper, lower) = (nth(state, index)?, nth(state, index + 1)?);
    let mut parts = [&upper, &lower].map(|it| text.with_comments(it));
    // On a line that they share with other things, a comment would swallow the rest.
    if !text.owns_lines(&upper) || !text.owns_lines(&lower) {
        parts = [range(&upper), range(&lower)];
    }
    let [first, second] = parts.clone().map(|part| text.0[part].to_owned());
    let [above, below] = parts;
    let between = &text.0[above.end..below.start];
    // A closing brace needs no separator after it, but what takes its place may.
    let separator = if between.contains(['\n', ';']) { "" } else { ";" };
    text.replace(below, &first);
    text.replace(above, &(second + separator));
    Ok(())
}

/// With the last goes the `run`, unless that has a comment or an earlier name.
pub(super) fn remove(text: &mut Text, state: &Node, index: usize) -> Result<(), String> {
    let action = nth(state, index)?;
    let is_alone = action.prev_sibling().or(action.next_sibling()).is_none();
    let is_bare = |run: &Node| !has_comment(run) && run.child(FormerNames).is_none();
    text.remove(&run_of(state).filter(|run| is_alone && is_bare(run)).unwrap_or(action));
    Ok(())
}

fn run_of(state: &Node) -> Option<Node> {
    items(state).into_iter().find(|it| declares(it, &[Run]))
}

/// The `run`, or the `all` that is everything in it.
fn list_of(state: &Node) -> Option<Node> {
    let run = run_of(state)?;
    match &items(&run)[..] {
        [only] if only.lead() == Some(All) => Some(only.clone()),
        _ => Some(run),
    }
}

/// The actions after which another could run.
fn passable(list: &Node) -> Vec<Node> {
    let is_sequence = list.kind() == Declaration;
    items(list).into_iter().take_while(|it| !(is_sequence && is_dead_end(it))).collect()
}

/// Whether what follows a statement can never run.
fn is_dead_end(statement: &Node) -> bool {
    let is_loop = |it: &Node| {
        it.kind() == Statement && matches!(it.lead(), Some(Loop | Every | While | Repeat | For))
    };
    let breaks = |it: Node| {
        it.lead() == Some(Break) && it.ancestors().find(is_loop).as_ref() == Some(statement)
    };
    match statement.lead() {
        Some(Goto | Pop | Jump | Return | Despawn) => true,
        Some(While) if !statement.all(Literal).any(|it| it.has(True)) => false,
        Some(Loop | Every | While) => !statement.descendants().any(breaks),
        Some(All | Hold) | None => items(statement).iter().any(is_dead_end),
        _ => false,
    }
}

fn nth(state: &Node, index: usize) -> Result<Node, String> {
    let found = list_of(state).and_then(|list| items(&list).into_iter().nth(index));
    found.ok_or_else(|| format!("`{}` has no such action", syntax::name_of(state)))
}

/// How a statement runs its call, and where the call is.
fn call_in(statement: &Node) -> Option<(Mode, Range<usize>)> {
    match (statement.lead(), &items(statement)[..]) {
        (Some(Every), [only]) => {
            call_in(only).filter(|it| it.0 == Mode::Instant).map(|it| (Mode::EveryTick, it.1))
        }
        (None, _) => {
            let call = statement.first_child().filter(|it| matches!(it.kind(), Call | Awaited))?;
            let mode = if call.kind() == Call { Mode::Instant } else { Mode::Timed };
            Some((mode, range(&call.child(Name)?).start..range(&call).end))
        }
        _ => None,
    }
}

fn written(mode: Mode, call: &str) -> Result<String, String> {
    let call = call.trim();
    let statement = syntax::piece(&["machine M", "run"], call)?;
    if call_in(&statement).is_none_or(|it| it.0 != Mode::Instant) {
        return Err("an action is one call, such as `play(\"creak\")`".into());
    }
    Ok(match mode {
        Mode::Instant => call.into(),
        Mode::Timed => format!("await {call}"),
        Mode::EveryTick => format!("every tick {{ {call} }}"),
    })
}
