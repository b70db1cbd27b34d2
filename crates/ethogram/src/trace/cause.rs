//! Why states changed.

use std::fmt;

use crate::program::Definition;
use crate::source::{Place, Span};
use crate::typed::{ROOT, StateIndex};
use crate::value::Symbol;

/// Who asked for a change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Trigger {
    /// A call on the [`World`](crate::World) or [`Instance`](crate::Instance).
    #[default]
    Host,
    /// An `on` transition.
    Event,
    /// A `when` transition.
    When,
    /// An `after` transition.
    After,
    /// An `always` transition.
    Always,
    /// A statement or a closure of the agent's own.
    Code,
    /// Another agent's `force` or `spawn`.
    Agent,
}

/// What a change does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operation {
    /// Enters a new agent's first states.
    Start,
    /// Follows a transition or a `goto`.
    #[default]
    Goto,
    /// Pauses the top of the stack and enters a state above it.
    Push,
    /// Exits the top of the stack and resumes the next.
    Pop,
    /// Exits the whole stack.
    ClearStack,
    /// Exits the whole stack and enters a state, whatever the machine says.
    Force,
    /// Puts the agent in a state and runs no hook.
    Set,
    /// Exits everything and starts again.
    Reset,
    /// Exits everything for good.
    Despawn,
    /// Enters the states that a changed machine needs, after a load or a reload.
    Migrate,
}

/// A [`Cause`] as plain data.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Why {
    pub trigger: Trigger,
    pub operation: Operation,
    pub span: Option<Span>,
    pub event: Option<Symbol>,
    /// The machine itself stands for none.
    pub from: StateIndex,
    pub to: StateIndex,
}

impl Why {
    pub fn new(trigger: Trigger, operation: Operation) -> Self {
        Self { trigger, operation, ..Self::default() }
    }
}

/// Why a state is being entered, left, paused or resumed.
#[derive(Clone, Copy)]
pub struct Cause<'a> {
    pub(crate) why: Why,
    pub(crate) definition: &'a Definition,
}

impl<'a> Cause<'a> {
    /// Who asked.
    pub fn trigger(&self) -> Trigger {
        self.why.trigger
    }

    /// What was asked. It tells a state that begins from one that is pushed, and one that ends from
    /// one that is popped.
    pub fn operation(&self) -> Operation {
        self.why.operation
    }

    /// The event that was being handled.
    pub fn event(&self) -> Option<&'a str> {
        Some(&self.definition.unit.event(self.why.event?)?.name)
    }

    /// The innermost state that the change leaves or pauses.
    pub fn from(&self) -> Option<&'a str> {
        self.state(self.why.from)
    }

    /// The state that the change targets, or that a `pop` resumes.
    pub fn to(&self) -> Option<&'a str> {
        self.state(self.why.to)
    }

    fn state(&self, state: StateIndex) -> Option<&'a str> {
        (state != ROOT).then(|| &*self.definition.program().state(state).name)
    }

    /// Where the transition or statement was written.
    pub fn place(&self) -> Option<Place<'a>> {
        Some(self.definition.unit.module.sources.place(self.why.span?))
    }

    /// The transition or statement as it was written, if that was in a text.
    pub fn source(&self) -> Option<&'a str> {
        self.definition.unit.module.sources.excerpt(self.why.span?)
    }
}

impl Operation {
    /// Its name in lower case, such as `goto` or `clear_stack`. These names are stable.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Goto => "goto",
            Self::Push => "push",
            Self::Pop => "pop",
            Self::ClearStack => "clear_stack",
            Self::Force => "force",
            Self::Set => "set",
            Self::Reset => "reset",
            Self::Despawn => "despawn",
            Self::Migrate => "migrate",
        }
    }
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.as_str().replace('_', " "))
    }
}

/// One line, such as `when health <= 0 -> Dead (guard.fsm:12)`. `{:#}` leaves out the place.
impl fmt::Display for Cause<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let operation = self.operation();
        match (self.source(), self.trigger()) {
            (Some(source), _) => {
                write!(f, "{}", Vec::from_iter(source.split_whitespace()).join(" "))
            }
            (_, Trigger::Event) => write!(f, "on {}", self.event().unwrap_or_default()),
            (_, Trigger::When) => f.write_str("when"),
            (_, Trigger::After) => f.write_str("after"),
            (_, Trigger::Always) => f.write_str("always"),
            (_, Trigger::Code) => write!(f, "{operation}"),
            (_, Trigger::Host) => write!(f, "{operation} by the host"),
            (_, Trigger::Agent) => write!(f, "{operation} by another agent"),
        }?;
        let place = self.place().filter(|_| !f.alternate());
        place.map_or(Ok(()), |place| write!(f, " ({}:{})", place.file(), place.line()))
    }
}

impl fmt::Debug for Cause<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
