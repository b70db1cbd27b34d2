//! What a save holds of one agent. Times are on the clock of its group.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Handle, Value};
use crate::{source, trace, world};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Agent {
    pub crowd: u32,
    pub handle: Handle,
    pub spawn_number: u64,
    pub status: Status,
    /// One for each variable of the description.
    pub variables: Vec<Value>,
    /// The machine's own entry.
    pub machine: Entry,
    /// In source order.
    pub active: Vec<Entry>,
    pub parts: Vec<Part>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Status {
    Starting,
    Running,
    Ended,
    Faulted,
}

/// What belongs to one entry of one state.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub state: u32,
    pub entered: i64,
    /// A bit for each of [`MARKS`].
    pub marks: u8,
    pub timers: Vec<(u32, Countdown)>,
    /// Its label, and each open branch of it.
    pub threads: Vec<Thread>,
}

pub(crate) const MARKS: [world::Marks; 5] = {
    use world::Marks;
    [Marks::UNHOOKED, Marks::FINISHED, Marks::ANNOUNCED, Marks::PENDING, Marks::OBSERVED]
};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Countdown {
    Running(Deadline),
    Kept(Deadline),
    Counting(Deadline),
    Spent,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Deadline {
    Time(i64),
    Tick(i64),
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Thread {
    pub wait: u32,
    pub waiting: Waiting,
    /// One for each of the wait's names.
    pub locals: Vec<Value>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Waiting {
    Starting,
    /// Since this time.
    Ready(i64),
    Sleep(Deadline),
    Event,
    Poll,
    Action {
        ticket: Ticket,
        polled: bool,
    },
    Branches,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Ticket {
    pub number: u64,
    pub epoch: u32,
}

/// What only some agents have. The parts of a queue are in the queue's order.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Part {
    Name(Arc<str>),
    Key(u64),
    /// A PCG32 generator. An agent without one has not drawn yet.
    Random {
        state: u64,
        stream: u64,
    },
    Pace {
        phase: u32,
        last_poll: i64,
    },
    ClockOffset(i64),
    /// A state on the stack, the highest first, and when its times were last right.
    Paused {
        entries: Vec<Entry>,
        now: i64,
        base: i64,
        tick: i64,
    },
    Remembered {
        history: u32,
        states: Vec<u32>,
    },
    Counters {
        choose: u32,
        arms: Vec<i32>,
    },
    Mail(Message),
    Force {
        machine: u32,
        state: u32,
    },
    /// The values that a `spawn` gave, each with its variable.
    Start(Vec<(u32, Value)>),
    Delayed {
        message: Message,
        to: Handle,
        deadline: Deadline,
    },
    Deferred {
        message: Message,
        keeper: u32,
        expiry: Option<Deadline>,
    },
    QueuedPush {
        state: u32,
        label: Option<u32>,
        ticket: Ticket,
        why: Why,
    },
    /// It settles at the start of its next turn.
    Unsettled,
    Fault {
        name: Arc<str>,
        state: u32,
        span: Span,
        message: Arc<str>,
        reported: bool,
    },
    Past(Vec<Past>),
    /// In postcard, as format 1 has it.
    Context(Vec<u8>),
    /// In MessagePack, with the names of fields and variants.
    NamedContext(Vec<u8>),
    /// Its `time_scale`, and the one that held in the last tick.
    Tempo {
        scale: f32,
        in_force: f32,
        is_suspended: bool,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Message {
    pub event: u32,
    pub payload: Vec<Value>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Past {
    pub change: Change,
    pub state: u32,
    pub why: Why,
    pub tick: u64,
    /// On the agent's own clock.
    pub time: i64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Change {
    Enter,
    Exit,
    Pause,
    Resume,
    Set,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Why {
    #[serde(with = "Trigger")]
    pub trigger: trace::Trigger,
    #[serde(with = "Operation")]
    pub operation: trace::Operation,
    pub span: Option<Span>,
    pub event: Option<u32>,
    pub from: u32,
    pub to: u32,
}

/// These two fix the numbers of public enums, which are then free to be put in another order.
#[derive(Serialize, Deserialize)]
#[serde(remote = "trace::Trigger")]
enum Trigger {
    Host,
    Event,
    When,
    After,
    Always,
    Code,
    Agent,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "trace::Operation")]
enum Operation {
    Start,
    Goto,
    Push,
    Pop,
    ClearStack,
    Force,
    Set,
    Reset,
    Despawn,
    Migrate,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl From<source::Span> for Span {
    fn from(source::Span { file, start, end }: source::Span) -> Self {
        Self { file, start, end }
    }
}

impl From<world::Deadline> for Deadline {
    fn from(deadline: world::Deadline) -> Self {
        match deadline {
            world::Deadline::Time(time) => Self::Time(time),
            world::Deadline::Tick(tick) => Self::Tick(tick),
        }
    }
}
