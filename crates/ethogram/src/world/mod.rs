//! The engine: agents, their transitions, labels, timers and mail.
//!
//! [`Engine`] owns the tables and decides who runs when. [`Actor`] is one agent while it runs, and
//! holds the rules. Neither knows the host's types; `host` is all that they see of it.
//!
//! | part | modules |
//! |---|---|
//! | the data | `engine`, `table`, `columns`, `frames`, `queues`, `directory`, `common`, `texts`, `clock`, `visit` |
//! | calls from the host | `admission`, `sending`, `operations`, `variables`, `view`, `rewind`, `repairs` |
//! | who runs when | `tick`, `agenda`, `turns`, `turn`, `polling`, `timers`, `batch` |
//! | events | `events`, `deferral`, `finishing`, `mail`, `outbox` |
//! | changes of state | `settle`, `decision`, `guards`, `permission`, `requests`, `change`, `stack`, `lifecycle` |
//! | code | `interpreter`, `arithmetic`, `commands`, `threads`, `random` |
//! | calls to the host | `host`, `calls`, `actions`, `ticket`, `cx` |

mod actions;
mod actor;
mod admission;
mod agenda;
mod arithmetic;
mod batch;
mod calls;
mod change;
mod clock;
mod columns;
mod commands;
mod common;
mod cx;
mod decision;
mod deferral;
mod directory;
mod engine;
mod events;
mod finishing;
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
mod sending;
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
pub(crate) use admission::Newcomer;
pub use batch::Batching;
pub use clock::TimeStep;
pub(crate) use clock::{Clock, Deadline};
pub use cx::{Cx, Phase};
pub(crate) use directory::{Directory, Seat, Slot};
pub(crate) use engine::{Engine, declared_group};
pub use events::Delivery;
pub(crate) use frames::{Frames, Marks, Pending, Thread, Timer, Wait};
pub(crate) use host::{Callback, Host, Hosts, Reply};
pub(crate) use queues::{Deferred, Delayed, Paused, Post, QueuedPush, Queues};
pub(crate) use random::stream as random_stream;
pub(crate) use repairs::{Orphan, Repairs};
pub(crate) use requests::Ask;
pub use table::Status;
pub(crate) use table::{Pace, Rows};
pub(crate) use texts::Texts;
pub use ticket::Ticket;
pub use view::AgentView;
