//! An outline as plain data, which can be sent to whatever draws it.

use serde::{Deserialize, Serialize};

use super::{StateOutline, TransitionOutline};
use crate::chart::StateKind;
use crate::source::{Place, Span};
use crate::trace::Operation;
use crate::typed::{Inheritance, Machine, Module, ROOT};

/// A machine. States refer to each other by their index in `states`, where the machine is first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Sketch {
    name: String,
    file: String,
    states: Vec<State>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct State {
    name: String,
    kind: String,
    parent: Option<usize>,
    line: u32,
    initial: Vec<usize>,
    transitions: Vec<Transition>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    origin: Option<Origin>,
    /// The one that it is a use of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    template: Option<String>,
    /// `inherited`, `extended` or `overridden`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    inheritance: Option<String>,
    /// A line for each hook and label. Only an editor knows this and the next.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    does: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    has_error: bool,
}

/// The template or base in whose text something stands, if that is not the machine's own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Origin {
    name: String,
    file: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Transition {
    trigger: String,
    operation: Option<String>,
    targets: Vec<usize>,
    restarts: bool,
    is_statement: bool,
    line: u32,
    column: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    origin: Option<Origin>,
}

impl Sketch {
    /// Of a machine's outline.
    pub fn of(machine: StateOutline<'_>) -> Self {
        let states = (0..machine.machine.states.len()).map(|index| machine.at(index as _));
        Self {
            name: machine.name().into(),
            file: machine.place().file().into(),
            states: states.map(State::of).collect(),
        }
    }

    /// Of the machines that one of a module's files declares. `face` tells, by the span of a state's name,
    /// what it does and whether it has an error.
    pub(crate) fn all(
        module: &Module,
        file: u32,
        face: impl Fn(Span) -> (Vec<String>, bool),
    ) -> Vec<Self> {
        let sketch = |machine: &Machine| {
            let mut sketch = Self::of(StateOutline { module, machine, index: ROOT });
            for (state, checked) in sketch.states.iter_mut().zip(&machine.states) {
                (state.does, state.has_error) = face(checked.span);
            }
            sketch
        };
        module.machines.iter().filter(|it| it.states[0].span.file == file).map(sketch).collect()
    }
}

impl Origin {
    fn of(author: Option<&str>, place: Place<'_>) -> Option<Self> {
        author.map(|name| Self { name: name.into(), file: place.file().into() })
    }
}

impl State {
    fn of(state: StateOutline<'_>) -> Self {
        let kind = match state.kind() {
            StateKind::Normal => "state",
            StateKind::Parallel => "parallel",
            StateKind::Final => "final",
            StateKind::ShallowHistory => "history",
            StateKind::DeepHistory => "deep history",
        };
        let inheritance = match state.inheritance() {
            Inheritance::Own => None,
            Inheritance::Inherited => Some("inherited"),
            Inheritance::Extended => Some("extended"),
            Inheritance::Overridden => Some("overridden"),
        };
        Self {
            name: state.name().into(),
            kind: kind.into(),
            parent: state.parent().map(|it| it.index()),
            line: state.place().line(),
            initial: state.initial().map(|it| it.index()).collect(),
            transitions: state.transitions().map(Transition::of).collect(),
            origin: Origin::of(state.copied_from(), state.place()),
            template: state.template().map(Into::into),
            inheritance: inheritance.map(Into::into),
            does: Vec::new(),
            has_error: false,
        }
    }
}

impl Transition {
    fn of(transition: TransitionOutline<'_>) -> Self {
        Self {
            trigger: transition.trigger().into(),
            operation: transition.operation().as_ref().map(Operation::to_string),
            targets: transition.targets().map(|it| it.index()).collect(),
            restarts: transition.restarts(),
            is_statement: transition.is_statement(),
            line: transition.place().line(),
            column: transition.place().column(),
            origin: Origin::of(transition.copied_from(), transition.place()),
        }
    }
}
