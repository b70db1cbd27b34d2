//! Where a transition leads.

use std::sync::Arc;

use super::writer::{Writer, own_destination};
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
pub struct Target(Kind);

#[derive(Clone, Debug)]
enum Kind {
    Stay,
    States { states: Vec<Arc<str>>, restart: bool, label: Option<Arc<str>> },
    Push((Arc<str>, Option<Arc<str>>)),
    Pop,
}

impl Target {
    /// Nowhere: the transition only runs its action.
    pub fn stay() -> Self {
        Self(Kind::Stay)
    }

    /// States in parallel regions, where their number is not known when compiling.
    pub fn states(states: impl Names) -> Self {
        Self(Kind::States { states: states.names(), restart: false, label: None })
    }

    /// Leaves and enters a state even if it is active. Of several, the others are inside the first.
    pub fn restart(states: impl Names) -> Self {
        Self(Kind::States { states: states.names(), restart: true, label: None })
    }

    /// The same, with the last of the states starting at a label.
    pub fn restart_at(states: impl Names, label: impl Name) -> Self {
        let label = Some(label.name().into());
        Self(Kind::States { states: states.names(), restart: true, label })
    }

    /// Pauses the top of the stack and enters a state above it.
    pub fn push(to: impl Destination) -> Self {
        Self(Kind::Push(own_destination(to)))
    }

    /// Exits the top of the stack and resumes the next.
    pub fn pop() -> Self {
        Self(Kind::Pop)
    }
}

impl<D: Destination> From<D> for Target {
    fn from(to: D) -> Self {
        let (state, label) = own_destination(to);
        Self(Kind::States { states: vec![state], restart: false, label })
    }
}

impl<N: Name, const COUNT: usize> From<[N; COUNT]> for Target {
    fn from(states: [N; COUNT]) -> Self {
        Self::states(states)
    }
}

impl<C: Context + ?Sized> Writer<C> {
    pub fn target(&self, target: Target) -> Option<chart::Target> {
        Some(match target.0 {
            Kind::Stay => return None,
            Kind::States { states, restart, label } => {
                let label = label.map(|label| self.name(label));
                chart::Target::States { states: self.names(states), restart, label }
            }
            Kind::Push(to) => chart::Target::Push(self.destination(to)),
            Kind::Pop => chart::Target::Pop,
        })
    }
}
