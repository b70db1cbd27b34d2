//! One thing that happened to an agent.

use std::borrow::Cow;
use std::fmt;
use std::time::Duration;

use super::{Cause, Fault, Refusal, Why};
use crate::program::Definition;
use crate::source::{Place, Span};
use crate::typed::{ROOT, StateIndex};
use crate::value::{self, Agent, Symbol, Value, Word};

/// What a [`Record`] tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RecordKind {
    /// The agent is about to enter its first states.
    Spawn,
    /// A state was entered.
    Enter,
    /// A state is being left.
    Exit,
    /// A state is being paused by a `push`.
    Pause,
    /// A state was resumed by a `pop`.
    Resume,
    /// The host put the agent in a state, with no hooks.
    Set,
    /// An event is being delivered.
    Event,
    /// Nothing took an event, and a state keeps it for later.
    Deferred,
    /// Nothing took an event.
    Dropped,
    /// A change of state was refused.
    Refused,
    /// A `log` ran.
    Log,
    /// A label began to await a host action.
    ActionStart,
    /// A host action ended.
    ActionFinish,
    /// A host action was cancelled.
    ActionCancel,
    /// The agent faulted.
    Fault,
    /// The agent entered a top-level final state.
    End,
    /// The agent has left its last state, and its handle is about to go stale.
    Despawn,
}

impl RecordKind {
    /// Its name in lower case, such as `enter` or `action_start`. These names are stable.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Spawn => "spawn",
            Self::Enter => "enter",
            Self::Exit => "exit",
            Self::Pause => "pause",
            Self::Resume => "resume",
            Self::Set => "set",
            Self::Event => "event",
            Self::Deferred => "deferred",
            Self::Dropped => "dropped",
            Self::Refused => "refused",
            Self::Log => "log",
            Self::ActionStart => "action_start",
            Self::ActionFinish => "action_finish",
            Self::ActionCancel => "action_cancel",
            Self::Fault => "fault",
            Self::End => "end",
            Self::Despawn => "despawn",
        }
    }
}

/// Stops taking text once it is past the limit, since a list may hold a long text many times.
struct Bounded<'a>(&'a mut String);

impl fmt::Write for Bounded<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        (self.0.len() <= crate::limits::TEXT_BYTES).then(|| self.0.push_str(text)).ok_or(fmt::Error)
    }
}

/// The world's names for things. A record looks one up only if it is asked.
pub(crate) trait Names {
    fn agent_name(&self, agent: Agent) -> Option<Cow<'_, str>>;
    fn text(&self, symbol: Symbol) -> &str;
    fn value(&self, word: Word) -> Value;

    /// Adds a value to a text, as `log` writes it.
    fn append(&self, text: &mut String, value: &Value) {
        _ = value.write(&mut Bounded(text), &|text, agent| {
            text.write_str(&self.agent_name(agent).unwrap_or("(despawned)".into()))
        });
    }

    fn show(&self, value: &Value) -> String {
        let mut text = String::new();
        self.append(&mut text, value);
        text
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Detail<'a> {
    None,
    Change(StateIndex, Why),
    Event { event: Symbol, payload: &'a [Word], reason: Option<&'a str> },
    Log(&'a str, StateIndex, Span),
    Action { index: u32, values: &'a [Word], state: StateIndex, span: Span },
    Refusal(&'a Refusal),
    Fault(&'a Fault),
}

/// A change in an agent's history.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Past {
    pub kind: RecordKind,
    pub state: StateIndex,
    pub why: Why,
    pub tick: u64,
    pub time: i64,
}

/// One thing that happened to an agent, as an observer or a history gives it.
///
/// Its `Display` is a short line for people, such as `enter Patrol`.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub(crate) kind: RecordKind,
    pub(crate) detail: Detail<'a>,
    pub(crate) agent: Agent,
    pub(crate) key: u64,
    pub(crate) tick: u64,
    pub(crate) time: i64,
    pub(crate) is_replay: bool,
    pub(crate) definition: &'a Definition,
    pub(crate) names: &'a dyn Names,
}

impl<'a> Record<'a> {
    /// What happened.
    pub fn kind(&self) -> RecordKind {
        self.kind
    }

    /// To whom.
    pub fn agent(&self) -> Agent {
        self.agent
    }

    /// The agent's name.
    pub fn name(&self) -> Cow<'a, str> {
        self.name_of(self.agent).unwrap_or_default()
    }

    /// The name of any agent that is alive, such as one in a payload.
    pub fn name_of(&self, agent: Agent) -> Option<Cow<'a, str>> {
        self.names.agent_name(agent)
    }

    /// The agent's key.
    pub fn key(&self) -> u64 {
        self.key
    }

    /// The name of the agent's machine.
    pub fn machine(&self) -> &'a str {
        self.definition.program().name()
    }

    /// How many ticks the agent's group had begun.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// Whether its tick has been played before, and is played again after a
    /// [`restore`](crate::World::restore).
    pub fn is_replay(&self) -> bool {
        self.is_replay
    }

    /// The time on the agent's clock.
    pub fn time(&self) -> Duration {
        value::duration(self.time)
    }

    /// The state that changed, that a refused change targeted, or whose code ran.
    pub fn state(&self) -> Option<&'a str> {
        let state = match self.detail {
            Detail::Change(state, _) | Detail::Log(_, state, _) | Detail::Action { state, .. } => {
                state
            }
            Detail::Refusal(refusal) => refusal.why.to,
            Detail::Fault(fault) => fault.state,
            Detail::None | Detail::Event { .. } => ROOT,
        };
        (state != ROOT).then(|| &*self.definition.program().state(state).name)
    }

    /// The event that was delivered, deferred or dropped.
    pub fn event(&self) -> Option<&'a str> {
        let Detail::Event { event, .. } = self.detail else { return None };
        Some(self.names.text(event))
    }

    /// The host action that started, finished or was cancelled.
    pub fn action(&self) -> Option<&'a str> {
        let Detail::Action { index, .. } = self.detail else { return None };
        Some(&self.definition.unit.module.externs[index as usize].name)
    }

    /// An event's payload, the arguments of an action that starts, or the result of one that ends.
    pub fn values(&self) -> impl ExactSizeIterator<Item = Value> + use<'a> {
        let words = match self.detail {
            Detail::Event { payload: words, .. } | Detail::Action { values: words, .. } => words,
            _ => &[],
        };
        let names = self.names;
        words.iter().map(move |&word| names.value(word))
    }

    /// What was logged, or the reason for a refusal, a fault or a dropped event.
    pub fn text(&self) -> Option<Cow<'a, str>> {
        match self.detail {
            Detail::Log(text, ..) => Some(text.into()),
            Detail::Event { reason, .. } => reason.map(Cow::from),
            Detail::Refusal(refusal) => Some(refusal.to_string().into()),
            Detail::Fault(fault) => Some(fault.message().into()),
            _ => None,
        }
    }

    /// Why a state changed, or what asked for a change that was refused.
    pub fn cause(&self) -> Option<Cause<'a>> {
        match self.detail {
            Detail::Change(_, why) => Some(Cause { why, definition: self.definition }),
            Detail::Refusal(refusal) => Some(refusal.cause()),
            _ => None,
        }
    }

    /// Where the code behind it was written.
    pub fn place(&self) -> Option<Place<'a>> {
        match self.detail {
            Detail::Log(_, _, span) | Detail::Action { span, .. } => {
                Some(self.definition.unit.module.sources.place(span))
            }
            Detail::Fault(fault) => Some(fault.place()),
            _ => self.cause()?.place(),
        }
    }
}

impl fmt::Display for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind.as_str())?;
        let changed = self.state().filter(|_| matches!(self.detail, Detail::Change(..)));
        let subject = self.event().or(self.action()).or(changed);
        subject.map_or(Ok(()), |subject| write!(f, " {subject}"))?;
        for (index, value) in self.values().enumerate() {
            f.write_str(if index == 0 { "(" } else { ", " })?;
            match value {
                Value::Agent(Some(agent)) if self.name_of(agent).is_some() => {
                    f.write_str(&self.name_of(agent).unwrap_or_default())?;
                }
                value => write!(f, "{value}")?,
            }
        }
        f.write_str(if self.values().len() > 0 { ")" } else { "" })?;
        let separator = if subject.is_some() { ": " } else { " " };
        self.text().map_or(Ok(()), |text| write!(f, "{separator}{text}"))
    }
}

impl fmt::Debug for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tick {}: {}: {self}", self.tick, self.name())
    }
}
