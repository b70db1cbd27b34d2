//! The engine: agents, their transitions, labels, timers and mail.
//!
//! [`Engine`] owns the tables and decides who runs when. [`Actor`] is one agent while it runs, and
//! holds the rules. Neither knows the host's types; `host` is all that they see of it.

mod actor;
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
mod host;
mod interpreter;
mod lifecycle;
mod mail;
mod operations;
mod outbox;
mod permission;
mod queues;
mod random;
mod requests;
mod settle;
mod stack;
mod table;
mod texts;
mod threads;
mod tick;
mod ticket;
mod timers;
mod turn;
mod view;
mod visit;

pub use batch::Batching;
pub use clock::Step;
pub use cx::{Cx, Phase};
pub(crate) use directory::Seat;
pub(crate) use engine::Engine;
pub use events::Delivery;
pub(crate) use host::{Callback, Host, Hosts, Reply};
pub(crate) use operations::Newcomer;
pub(crate) use requests::Ask;
pub use table::Status;
pub use ticket::Ticket;
pub use view::AgentView;
