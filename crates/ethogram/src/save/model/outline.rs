//! What a save knows of a machine: the names that its agents refer to, each written once.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Outline {
    pub name: Arc<str>,
    /// The group that it declares.
    pub group: Arc<str>,
    /// A hash of its source. A `Span` means something only while that is the same.
    pub source: u64,
    /// The machine itself, then its states in source order.
    pub states: Vec<State>,
    pub variables: Vec<Variable>,
    pub timers: Vec<Unnamed<Timer>>,
    pub chooses: Vec<Unnamed<Choose>>,
    /// Only those at which an agent is waiting.
    pub waits: Vec<Wait>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct State {
    pub name: Arc<str>,
    pub role: Role,
    pub labels: Vec<Label>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Role {
    Ordinary,
    Final,
    History,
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
    /// Without its state's.
    pub name: Arc<str>,
    /// As it is written.
    pub ty: Arc<str>,
}

/// What has no name is known by its `key`. Of several with one key, each is known by its wording,
/// and if that has been edited, by its order.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Unnamed<K> {
    pub key: K,
    /// A hash of its source text, whatever the layout.
    pub wording: u64,
}

/// A transition that counts time, or that remembers its last check.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Timer {
    pub state: u32,
    pub trigger: TimerTrigger,
    pub targets: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum TimerTrigger {
    After,
    When,
}

/// A `choose` with a `streak` or a `drought`.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Choose {
    pub home: Home,
    pub arms: u32,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Home {
    /// A hook, an observer or a transition.
    State(u32),
    Label(u32, Arc<str>),
    Function(Arc<str>),
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Wait {
    pub state: u32,
    /// Which of that state's labels.
    pub label: u32,
    /// Which of the places at which the label can stand, in source order. Its start is 0.
    pub place: u32,
    /// The extern that is awaited there, if any.
    pub action: Option<Arc<str>>,
    /// The locals in scope, in order of declaration.
    pub locals: Vec<Arc<str>>,
}
