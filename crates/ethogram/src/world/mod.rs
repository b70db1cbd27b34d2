//! The engine. It knows none of the host's types, and so is compiled once for all of them.
//!
//! Each folder imports only those above it in this table.
//!
//! | folder | holds |
//! |---|---|
//! | `data` | tables, columns, queues, clocks and texts. It has no rules |
//! | `vm` | the interpreter. It computes, and stops at whatever needs the rules or the host |
//! | `rules` | what one agent does: decisions, changes, events, timers, labels, mail |
//! | `tick` | an agent's turn, when its next one is, and the ways to take many at once |
//! | `engine` | what the host calls: ticks, spawns, events, variables and views |

mod data;
mod engine;
mod rules;
mod tick;
mod vm;

pub(crate) use data::{
    Clock, Deadline, Deferred, Delayed, Directory, Frames, Location, Marks, Pace, Paused, Pending,
    Pool, Post, QueuedPush, Queues, Rows, Slot, Table, Tempo, Texts, Thread, Timer, Wait,
    random_stream,
};
pub use data::{Limit, Status, Ticket, TimeStep};
pub use engine::AgentView;
pub(crate) use engine::{Engine, Newcomer, declared_group};
pub(crate) use rules::{Actor, Ask, Callback, Host, Orphan, Repairs, Reply};
pub use rules::{Cx, Delivery, Phase};
pub use tick::Batching;
