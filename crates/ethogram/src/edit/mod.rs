//! What an editor needs: a reading of a text that may have mistakes, answers about a place in it, and
//! changes to it.
//!
//! A change finds its place in the syntax tree and splices the text there, so all else stays as it
//! was typed. It may leave a mistake for the checker to show, but never one of syntax.
//!
//! This is for Ethogram's own studio and language server, and may change in any version. Texts here
//! have `\n` line ends and no byte-order mark; how a file is stored is the business of whoever saves it.

mod actions;
mod arguments;
mod completion;
mod copying;
mod declarations;
mod describing;
mod draft;
mod faces;
mod highlight;
mod mentions;
mod problems;
mod reading;
mod splice;
mod states;
mod syntax;
#[cfg(test)]
mod tests;
mod transitions;

use std::collections::BTreeMap;

pub use completion::{Call, Completion, Completions};
pub use describing::{Category, Description, Symbol};
pub use draft::{Draft, Spot};
pub use mentions::{Change, Mentions, Renaming};
pub use problems::Problem;
pub use reading::Reading;
use serde::Deserialize;

use crate::lang::kind::Kind;
use crate::lang::tree::Parts;
pub use crate::outline::sketch::Sketch;

/// A line and a column, as a [`Place`](crate::Place) counts them.
pub type At = (u32, u32);

/// Whole texts, by the names of their files.
pub type Texts = BTreeMap<String, String>;

/// A change to a text. A `state` or `parent` of `None` is the machine itself. Names are plain, and
/// are quoted as need be; a trigger, guard, call or list of fields is written in the language.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "edit", rename_all = "camelCase")]
#[allow(missing_docs)]
pub enum Edit {
    AddMachine { name: String },
    // `rest` is all that follows the name, such as `(clip: text) -> bool` or `: float = 3`.
    Declare { sort: Sort, name: String, rest: String },
    // These two go by the place of its name.
    Redeclare { at: At, rest: String },
    Undeclare { at: At },
    AddState { parent: Option<String>, name: String },
    RenameState { state: String, name: String },
    // Whatever is named there.
    Rename { at: At, name: String },
    SetKind { state: String, kind: Shape },
    SetInitial { state: String },
    NestState { state: String, parent: Option<String> },
    DeleteStates { states: Vec<String> },
    Paste { parent: Option<String>, copied: String },
    AddTransition { state: Option<String>, trigger: String, target: String },
    // `old` says which of several targets is meant.
    Retarget { at: At, target: String, old: Option<String> },
    SetWay { at: At, way: Way, target: String },
    SwapTransitions { at: At },
    SetTrigger { at: At, trigger: String },
    SetGuard { at: At, guard: String },
    SetUrgent { at: At, urgent: bool },
    DeleteTransition { at: At },
    AddAction { state: Option<String>, statement: String },
    SetMode { state: Option<String>, index: usize, mode: Mode },
    SetArgument { state: Option<String>, index: usize, position: usize, value: String },
    // With the one after it.
    SwapActions { state: Option<String>, index: usize },
    RemoveAction { state: Option<String>, index: usize },
}

/// What a form can declare.
#[derive(Clone, Copy, Debug, Deserialize, serde::Serialize, PartialEq)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub enum Sort {
    Event,
    Function,
    Action,
    Variable,
    Parameter,
}

/// What a transition does with its target.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub enum Way {
    Goto,
    Push,
    Restart,
    Pop,
    Stay,
}

/// The kinds of state that have a body.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub enum Shape {
    State,
    Parallel,
    Final,
}

/// How an action runs.
#[derive(Clone, Copy, Debug, Deserialize, serde::Serialize, PartialEq)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Mode {
    /// `call()`
    Instant,
    /// `await call()`
    Timed,
    /// `every tick { call() }`
    EveryTick,
}

impl Draft {
    /// The texts that an edit in one of its machines changes, or a sentence that says why not.
    /// A rename asks for the `others` of the project, which may import this one.
    pub fn apply(
        &self,
        machine: &str,
        edit: &Edit,
        others: impl FnOnce() -> Vec<Self>,
    ) -> Result<Texts, String> {
        self.refuse_broken()?;
        let rename = |at, name: &str| Ok(self.mentions(at, &others())?.rename(name)?.texts);
        let found = || syntax::machine(self.tree(), machine);
        let state = |name: &str| syntax::state(&found()?, name);
        let holder = |name: &Option<String>| name.as_deref().map_or_else(found, state);
        let mut text = splice::Text::of(self.tree());
        // A use of a template needs braces only once something goes in them.
        if let Edit::AddState { parent: Some(name), .. }
        | Edit::Paste { parent: Some(name), .. }
        | Edit::AddTransition { state: Some(name), .. }
        | Edit::AddAction { state: Some(name), .. } = edit
            && let Ok(state) = state(name)
            && let (Some(_), None) = (state.child(Kind::Use), state.child(Kind::Body))
        {
            text.insert(syntax::range(&state).end, " { }");
            return self.with(&[(self.name().into(), text.0)].into()).apply(
                machine,
                edit,
                Vec::new,
            );
        }
        match edit {
            Edit::AddMachine { name } => declarations::add_machine(&mut text, self.tree(), name)?,
            Edit::Declare { sort: sort @ (Sort::Variable | Sort::Parameter), name, rest } => {
                declarations::add_variable(&mut text, &found()?, *sort, name, rest)?;
            }
            Edit::Declare { sort, name, rest } => {
                declarations::declare(&mut text, self, *sort, name, rest)?
            }
            Edit::Redeclare { at, rest } => {
                declarations::redeclare(&mut text, &self.named_at(*at)?, rest)?
            }
            Edit::Undeclare { at } => declarations::undeclare(&mut text, &self.named_at(*at)?)?,
            Edit::AddState { parent, name } => states::add(&mut text, &holder(parent)?, name)?,
            Edit::RenameState { state: old, name } => {
                let state = state(old)?;
                if old != name {
                    states::unused(&state, name)?;
                }
                return rename(self.place(&state.child(Kind::Name).unwrap_or(state)), name);
            }
            Edit::Rename { at, name } => return rename(*at, name),
            Edit::SetKind { state: name, kind } => {
                states::reshape(&mut text, &state(name)?, *kind)?
            }
            Edit::SetInitial { state: name } => states::start_in(&mut text, &state(name)?)?,
            Edit::NestState { state: name, parent } => {
                states::nest(&mut text, &state(name)?, &holder(parent)?)?;
            }
            Edit::DeleteStates { states } => {
                for state in states.iter().map(|it| state(it)).collect::<Result<Vec<_>, _>>()? {
                    // It may have gone with another.
                    syntax::again(&text, &state)
                        .iter()
                        .for_each(|it| states::delete(&mut text, it));
                }
            }
            Edit::Paste { parent, copied } => {
                copying::paste(&mut text, self, &holder(parent)?, copied)?
            }
            Edit::AddTransition { state, trigger, target } => {
                transitions::add(&mut text, &holder(state)?, trigger, target)?;
            }
            Edit::Retarget { at, target, old } => {
                transitions::retarget(&mut text, &self.item_at(*at)?, target, old.as_deref())?;
            }
            Edit::SetWay { at, way, target } => {
                transitions::set_way(&mut text, &self.item_at(*at)?, *way, target)?
            }
            Edit::SwapTransitions { at } => transitions::swap(&mut text, &self.item_at(*at)?)?,
            Edit::SetTrigger { at, trigger } => {
                transitions::set_trigger(&mut text, &self.item_at(*at)?, trigger)?;
            }
            Edit::SetGuard { at, guard } => {
                transitions::set_guard(&mut text, &self.item_at(*at)?, guard)?;
            }
            Edit::SetUrgent { at, urgent } => {
                transitions::set_urgent(&mut text, &self.item_at(*at)?, *urgent)?;
            }
            Edit::DeleteTransition { at } => text.remove(&self.item_at(*at)?),
            Edit::AddAction { state, statement } => {
                actions::add(&mut text, self, &holder(state)?, statement)?
            }
            Edit::SetMode { state, index, mode } => {
                actions::set_mode(&mut text, &holder(state)?, *index, *mode)?
            }
            Edit::SetArgument { state, index, position, value } => {
                actions::set_argument(
                    &mut text,
                    self,
                    &holder(state)?,
                    [*index, *position],
                    value,
                )?;
            }
            Edit::SwapActions { state, index } => {
                actions::swap(&mut text, &holder(state)?, *index)?
            }
            Edit::RemoveAction { state, index } => {
                actions::remove(&mut text, &holder(state)?, *index)?;
            }
        }
        syntax::parse(&text.0)?;
        Ok([(self.name().into(), text.0)].into())
    }
}
