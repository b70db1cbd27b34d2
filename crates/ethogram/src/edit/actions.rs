//! A state's actions: the statements of `run { all { .. } }`, which start in order and go on side by
//! side. A `run` that was written as a sequence stays one.

use std::ops::Range;

use serde::Serialize;

use super::arguments::{self, Argument};
use super::describing::Describer;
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
    /// `None` for a statement that is no call.
    mode: Option<Mode>,
    /// What comes before its values, or else its first line.
    title: String,
    /// `None` for a statement that only the text can change.
    arguments: Option<Vec<Argument>>,
    line: u32,
}

pub(super) fn all(draft: &Draft) -> Vec<Actions> {
    let describer = Describer::new(draft);
    let action = |statement: &Node| {
        let (title, values) = arguments::parts(statement).unzip();
        let first_line = || draft.text_of(0)[range(statement)].lines().next().map(Into::into);
        let describe = |value: &Node| arguments::describe(value, draft, &describer);
        Action {
            mode: call_in(statement).map(|it| it.0),
            title: title.or_else(first_line).unwrap_or_default(),
            arguments: values.map(|all| all.iter().map(describe).collect()),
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

pub(super) fn add(
    text: &mut Text,
    draft: &Draft,
    state: &Node,
    statement: &str,
) -> Result<(), String> {
    syntax::piece(&["machine M", "run"], statement)?;
    if let Some(list) = list_of(state) {
        text.add(&body(&list)?, passable(&list).last(), statement);
    } else if has_a_run(draft, state) {
        let name = syntax::name_of(state);
        return Err(format!(
            "`{name}` has its actions from a base or a template, and one here would replace them all"
        ));
    } else {
        let (unit, items) = (text.unit(), items(state));
        let run = format!("run {{\n{unit}all {{\n{unit}{unit}{statement}\n{unit}}}\n}}");
        let last = items.iter().take_while(|it| !is_state(it) && !is_transition(it)).last();
        text.add(&body(state)?, last, &run);
    }
    Ok(())
}

pub(super) fn set_mode(
    text: &mut Text,
    state: &Node,
    index: usize,
    mode: Mode,
) -> Result<(), String> {
    let old = nth(state, index)?;
    let call = call_in(&old).filter(|_| !has_comment(&old));
    let call =
        &text.0[call.ok_or("that action has more in it than a call; change it in the text")?.1];
    let statement = match mode {
        Mode::Instant => call.into(),
        Mode::Timed => format!("await {call}"),
        Mode::EveryTick => format!("every tick {{ {call} }}"),
    };
    text.replace(range(&old), &statement);
    Ok(())
}

/// Where a text is wanted, words that are no code for one are the text itself.
pub(super) fn set_argument(
    text: &mut Text,
    draft: &Draft,
    state: &Node,
    [index, position]: [usize; 2],
    value: &str,
) -> Result<(), String> {
    let old = arguments::parts(&nth(state, index)?).and_then(|it| it.1.into_iter().nth(position));
    let old =
        old.filter(|it| !has_comment(it)).ok_or("that value can only be changed in the text")?;
    let keyword = if old.kind() == Time { "wait" } else { "let _ =" };
    let with = |value: &str| {
        syntax::piece(&["machine M", "run"], &format!("{keyword} {value}"))?;
        let mut changed = Text(text.0.clone());
        changed.replace(range(&old), value);
        Ok::<_, String>(changed)
    };
    let is_sound = |it: &Text| {
        draft.with(&[(draft.name().into(), it.0.clone())].into()).errors().len()
            <= draft.errors().len()
    };
    let may_be_words = !value.starts_with('"')
        && arguments::describe(&old, draft, &Describer::new(draft)).ty == "text";
    *text = match with(value) {
        code if !may_be_words || code.as_ref().is_ok_and(is_sound) => code?,
        _ => with(&format!("\"{}\"", value.replace('\\', "\\\\").replace('"', "\\\"")))?,
    };
    Ok(())
}

pub(super) fn swap(text: &mut Text, state: &Node, index: usize) -> Result<(), String> {
    text.swap(&nth(state, index)?, &nth(state, index + 1)?);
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

fn has_a_run(draft: &Draft, state: &Node) -> bool {
    let [machine, name] = [&syntax::machine_around(state), state].map(syntax::name_of);
    let machines = draft.module().machines.iter().filter(|it| *it.states[0].name == machine);
    let states =
        machines.flat_map(|it| if is_state(state) { &it.states[1..] } else { &it.states[..1] });
    states.filter(|it| *it.name == name).flat_map(|it| &it.labels).any(|it| &*it.name == "run")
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
