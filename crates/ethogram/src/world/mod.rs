//! The engine: agents, their transitions, labels, timers and mail.
//!
//! [`Engine`] owns the tables and decides who runs when. [`Actor`] is one agent while it runs, and
//! holds the rules. Neither knows the host's types; `host` is all that they see of it.

mod actor;
mod agenda;
mod batch;
mod calls;
mod change;
mod clock;
mod columns;
mod commands;
mod common;
mod cx;
mod decision;
mod directory;
mod engine;
mod events;
mod frames;
mod guards;
mod host;
mod interpreter;
mod lifecycle;
mod mail;
mod operations;
mod outbox;
mod permission;
mod polling;
mod queues;
mod random;
mod repairs;
mod requests;
mod rewind;
mod settle;
mod stack;
mod table;
mod texts;
mod threads;
mod tick;
mod ticket;
mod timers;
mod turn;
mod turns;
mod variables;
mod view;
mod visit;

pub(crate) use actor::Actor;
pub use batch::Batching;
pub use clock::TimeStep;
pub(crate) use clock::{Clock, Deadline};
pub use cx::{Cx, Phase};
pub(crate) use directory::{Directory, Seat, Slot};
pub(crate) use engine::{Engine, declared_group};
pub use events::Delivery;
pub(crate) use frames::{Frames, Marks, Pending, Thread, Timer, Wait};
pub(crate) use host::{Callback, Host, Hosts, Reply};
pub(crate) use operations::Newcomer;
pub(crate) use queues::{Deferred, Delayed, Paused, Post, QueuedPush, Queues};
pub(crate) use random::stream as random_stream;
pub(crate) use repairs::{Orphan, Repairs};
pub(crate) use requests::Ask;
pub use table::Status;
pub(crate) use table::{Pace, Rows};
pub(crate) use texts::Texts;
pub use ticket::Ticket;
pub use view::AgentView;
