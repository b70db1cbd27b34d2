//! What the studio asks of a world, and the socket by which it asks a running game.
//!
//! ```text
//! the studio's own run ──────────────────────────┐
//! a game: socket ──listener──> a slot ──tick──> answer ──> inspect, journal, catalogue, reload
//! ```
//!
//! Both ways end in `answer`, so the studio sees its own runs and a game through the same code.
//! The studio asks and the game answers, one request at a time. A game thus never has anything to
//! queue for a studio that is slow.
//!
//! The Rust names here are for the studio alone, and are not stable. What they put on the wire is:
//! see docs/debug-protocol.md.

mod answer;
mod breaks;
mod catalogue;
mod forwarding;
mod inspect;
mod journal;
mod link;
mod listener;
mod memory;
mod notation;
mod pause;
mod protocol;
mod reload;

pub use answer::{View, answer, look};
pub use breaks::{Break, check_values};
pub use catalogue::Catalogue;
pub use forwarding::forwarding_file;
pub use inspect::Variable;
pub use journal::{CROWD, Entry, Journal, keep_journal, with_journal};
pub use memory::remember;
pub use notation::{read_value, show_value};
pub use protocol::{File, Look, Reloaded, Reply, Request, VERSION};
