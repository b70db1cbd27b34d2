//! Faults, and the report of a tick.

use std::fmt;
use std::sync::Arc;

use super::{Refusal, Warning};
use crate::error::{Error, ErrorKind};
use crate::limits;
use crate::program::Definition;
use crate::source::{Place, Span};
use crate::storage::Empty;
use crate::typed::{ROOT, StateIndex};
use crate::value::{Agent, Symbol};

/// An error that stopped one agent. The agent keeps its data and its states, and does nothing until
/// it is reset or despawned.
#[derive(Clone)]
pub struct Fault {
    pub(crate) agent: Agent,
    pub(crate) name: Arc<str>,
    pub(crate) definition: Definition,
    pub(crate) state: StateIndex,
    pub(crate) span: Span,
    pub(crate) message: Arc<str>,
}

impl Fault {
    /// The agent that stopped.
    pub fn agent(&self) -> Agent {
        self.agent
    }

    /// The state whose code failed, or `None` if it was the machine's own.
    pub fn state(&self) -> Option<&str> {
        (self.state != ROOT).then(|| &*self.definition.program().state(self.state).name)
    }

    /// Where that code was written.
    pub fn place(&self) -> Place<'_> {
        self.definition.unit.module.sources.place(self.span)
    }

    /// What went wrong, without the agent, the state or the place.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} faulted in {}", self.name, self.definition.program().name())?;
        self.state().map_or(Ok(()), |state| write!(f, ".{state}"))?;
        write!(f, " at {}: {}", self.place(), self.message)
    }
}

impl fmt::Debug for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Fault {}

/// What went wrong in a tick.
#[derive(Clone, Debug, Default)]
pub struct Report(Option<Arc<Notes>>);

impl Report {
    pub(crate) const NONE: Self = Self(None);

    /// The agents that faulted in the tick, or since the last one with no call to report it.
    pub fn faults(&self) -> &[Fault] {
        self.0.as_ref().map_or(&[], |notes| &notes.faults)
    }

    /// The first fault as an error, for a host that would rather stop than go on without the agent.
    pub fn check(&self) -> Result<(), Error> {
        self.faults().first().map_or(Ok(()), |fault| Err(Error::new(ErrorKind::Fault, fault)))
    }

    /// The changes that were refused in the tick.
    pub fn refusals(&self) -> &[Refusal] {
        self.0.as_ref().map_or(&[], |notes| &notes.refusals)
    }

    /// The likely mistakes of the tick, and of the calls since the last one: names that no machine in
    /// the world has, mail that was lost, and timers that fall behind. Each is there once, and at most 100 are.
    pub fn warnings(&self) -> &[Warning] {
        self.0.as_ref().map_or(&[], |notes| &notes.warnings)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Notes {
    pub faults: Vec<Fault>,
    pub refusals: Vec<Refusal>,
    pub warnings: Vec<Warning>,
}

impl Empty for Notes {
    const EMPTY: &'static Self =
        &Self { faults: Vec::new(), refusals: Vec::new(), warnings: Vec::new() };
}

impl Notes {
    pub fn is_empty(&self) -> bool {
        self.faults.is_empty() && self.refusals.is_empty() && self.warnings.is_empty()
    }

    /// `subject` is the kind of mistake and the name that it concerns. A repeat is only counted.
    pub fn warn(
        &mut self,
        subject: (&'static str, Symbol),
        agent: Option<Agent>,
        message: impl FnOnce() -> String,
    ) {
        if let Some(known) = self.warnings.iter_mut().find(|it| it.subject == subject) {
            known.count += 1;
        } else if self.warnings.len() < limits::WARNINGS {
            self.warnings.push(Warning { subject, agent, message: message(), count: 1 });
        }
    }

    /// Moves the notes into a report. Once the host has dropped `last`, its space is used again.
    pub fn publish(&mut self, last: &mut Report) -> Report {
        std::mem::swap(self, Arc::make_mut(last.0.get_or_insert_default()));
        self.faults.clear();
        self.refusals.clear();
        self.warnings.clear();
        last.clone()
    }
}
