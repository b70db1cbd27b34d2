//! What one agent does. [`Actor`] is that agent while it runs, and each file gives it the methods for
//! one part of the rules.

mod actions;
mod actor;
mod calls;
mod change;
mod commands;
mod cx;
mod decision;
mod deferral;
mod events;
mod execute;
mod finishing;
mod guards;
mod host;
mod labels;
mod lifecycle;
mod mail;
mod permission;
mod plain;
mod reading;
mod repairs;
mod requests;
mod scratch;
mod settle;
mod spending;
mod stack;
mod timers;
mod timetable;

pub(crate) use actor::{Actor, Elsewhere};
pub use cx::{Cx, Phase};
pub(crate) use decision::Occasion;
pub use events::Delivery;
pub(crate) use host::{Arguments, Call, Callback, Host, Reply};
pub(crate) use repairs::{Orphan, Repairs};
pub(crate) use requests::Ask;
pub(crate) use scratch::Scratch;
