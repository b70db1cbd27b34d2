//! An outline as plain data, which can be sent to whatever draws it.

use serde::{Deserialize, Serialize};

use super::{StateOutline, TransitionOutline};
use crate::chart::StateKind;
use crate::trace::Operation;
use crate::typed::{Module, ROOT};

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

    /// Of the machines that one of a module's files declares.
    pub(crate) fn all(module: &Module, file: u32) -> Vec<Self> {
        let roots =
            module.machines.iter().map(|machine| StateOutline { module, machine, index: ROOT });
        roots.filter(|root| root.state().span.file == file).map(Self::of).collect()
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
        Self {
            name: state.name().into(),
            kind: kind.into(),
            parent: state.parent().map(|it| it.index()),
            line: state.place().line(),
            initial: state.initial().map(|it| it.index()).collect(),
            transitions: state.transitions().map(Transition::of).collect(),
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
        }
    }
}
