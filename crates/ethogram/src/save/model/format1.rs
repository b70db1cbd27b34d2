//! What format 1 knows of a machine. These types are for good: no field may change.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Home, Known, Role, TimerTrigger};

/// As it lies in a file of format 1.
#[derive(Deserialize)]
pub(crate) struct Machine {
    name: Arc<str>,
    group: Arc<str>,
    source: u64,
    description: Description,
}

impl From<Machine> for super::Machine {
    fn from(Machine { name, group, source, description }: Machine) -> Self {
        Self { name, group, source, known: Known::Format1(description) }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Description {
    pub states: Vec<State>,
    pub variables: Vec<Variable>,
    pub timers: Vec<Unnamed<Timer>>,
    pub chooses: Vec<Unnamed<Choose>>,
    pub waits: Vec<Wait>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct State {
    pub name: Arc<str>,
    pub role: Role,
    pub labels: Vec<Label>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Label {
    pub name: Arc<str>,
    /// A hash of its structure.
    pub shape: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Variable {
    pub state: u32,
    pub name: Arc<str>,
    /// As it is written.
    pub ty: Arc<str>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Unnamed<K> {
    pub key: K,
    /// A hash of its source text, whatever the layout.
    pub wording: u64,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Timer {
    pub state: u32,
    pub trigger: TimerTrigger,
    pub targets: Vec<u32>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Choose {
    pub home: Home,
    pub arms: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Wait {
    pub state: u32,
    pub label: u32,
    /// Which of the places at which the label can stand, in source order. Its start is 0.
    pub place: u32,
    pub action: Option<Arc<str>>,
    pub locals: Vec<Arc<str>>,
}
