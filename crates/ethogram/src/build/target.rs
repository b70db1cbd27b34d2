//! Where a transition leads.

use std::sync::Arc;

use super::writer::{Writer, own_destination, own_name};
use crate::chart;
use crate::host::Context;
use crate::name::{Destination, Name, Names};

/// Where a transition leads. The plain cases convert into one:
///
/// | Rust | language |
/// |---|---|
/// | `"X"` | `-> X` |
/// | `("X", "label")` | `-> X at label` |
/// | `["X", "Y"]` | `-> X, Y` |
#[derive(Clone, Debug)]
pub struct Target {
    kind: Kind,
    label: Option<Arc<str>>,
}

#[derive(Clone, Debug)]
enum Kind {
    Stay,
    States { states: Vec<Arc<str>>, restart: bool },
    Push(Arc<str>),
    Pop,
}

impl Target {
    /// Nowhere: the transition only runs its action.
    pub fn stay() -> Self {
        Self { kind: Kind::Stay, label: None }
    }

    /// A state, or several in parallel regions.
    pub fn states(states: impl Names) -> Self {
        Self { kind: Kind::States { states: states.names(), restart: false }, label: None }
    }

    /// Leaves and enters a state even if it is active. Of several, the others are inside the first.
    pub fn restart(states: impl Names) -> Self {
        Self { kind: Kind::States { states: states.names(), restart: true }, label: None }
    }

    /// Pauses the top of the stack and enters a state above it.
    pub fn push(to: impl Destination) -> Self {
        let (state, label) = own_destination(to);
        Self { kind: Kind::Push(state), label }
    }

    /// Exits the top of the stack and resumes the next.
    pub fn pop() -> Self {
        Self { kind: Kind::Pop, label: None }
    }

    /// Has the last of its states start at a label.
    pub fn at(self, label: impl Name) -> Self {
        Self { label: Some(own_name(label)), ..self }
    }
}

impl<D: Destination> From<D> for Target {
    fn from(to: D) -> Self {
        let (state, label) = own_destination(to);
        Self { kind: Kind::States { states: vec![state], restart: false }, label }
    }
}

impl<N: Name, const COUNT: usize> From<[N; COUNT]> for Target {
    fn from(states: [N; COUNT]) -> Self {
        Self::states(states)
    }
}

impl<C: Context + ?Sized> Writer<C> {
    pub fn target(&mut self, Target { kind, label }: Target) -> Option<chart::Target> {
        if label.is_some() && matches!(kind, Kind::Stay | Kind::Pop) {
            self.misplaced("at", "a target with a state");
        }
        Some(match kind {
            Kind::Stay => return None,
            Kind::States { states, restart } => {
                let label = label.map(|label| self.name(label));
                chart::Target::States { states: self.names(states), restart, label }
            }
            Kind::Push(state) => chart::Target::Push(self.destination((state, label))),
            Kind::Pop => chart::Target::Pop,
        })
    }
}
