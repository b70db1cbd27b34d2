//! `ethogram run`: ticks a world of one machine's agents, or a scene's, and shows what happens.

mod arguments;
mod host;
mod json;
mod progress;
mod sends;
mod session;
mod summary;
mod timeline;
mod trace;

use std::io::{self, Write};

pub use arguments::Arguments;
pub use host::Host;
use progress::Progress;
use session::Session;

use crate::failure::Failure;
use crate::terminal;

/// Ten seconds at the default step, so that a machine that never ends still gives the prompt back.
const DEFAULT_TICKS: u64 = 600;

pub fn main(arguments: &Arguments) -> Result<(), Failure> {
    let last_tick = arguments.ticks.unwrap_or(DEFAULT_TICKS);
    let mut session = Session::start(arguments, last_tick)?;
    let progress = arguments.quiet.then(|| Progress::new(last_tick)).flatten();
    let reason = loop {
        match arguments.ticks.is_none().then(|| session.natural_end()).flatten() {
            Some(reason) => break reason,
            None if session.tick >= last_tick => break "stopped",
            None => session.advance()?,
        }
        progress.iter().for_each(|progress| progress.show(session.tick));
    };
    drop(progress);
    session.flush()?;

    if !arguments.json {
        io::stdout().write_all(if arguments.quiet { b"" } else { b"\n" })?;
        summary::write(&session.world, session.tick, reason)?;
    }
    if let Some(tick) = session.sends.next_after(session.tick) {
        terminal::warning(format_args!("the run was over before the --send for tick {tick}"));
    }
    summary::report_faults(&session.world)
}
