//! `ethogram run`: ticks a world of one machine's agents, or a scene's, and shows what happens.

mod arguments;
mod json;
mod progress;
mod saves;
mod sends;
mod session;
mod summary;
mod timeline;
mod view;
mod watch;

use std::io::{self, Write};

pub use arguments::Arguments;
use progress::Progress;
use session::Session;
use watch::{Due, Watch};

use crate::failure::Failure;
use crate::load::Loader;
use crate::terminal;

/// Ten seconds at the default step, so that a machine that never ends still gives the prompt back.
const DEFAULT_TICKS: u64 = 600;

pub fn main(arguments: &Arguments) -> Result<(), Failure> {
    if arguments.view {
        view::check_terminal()?;
    }
    arguments.save.iter().try_for_each(|path| saves::check_target(path))?;
    let (last_tick, mut loader) =
        (arguments.ticks.unwrap_or(DEFAULT_TICKS), Loader::sending(&arguments.sends));
    let mut session = Session::start(arguments, &mut loader, last_tick)?;
    let mut watch = arguments.watch.then(|| Watch::new(arguments.step().duration(), &loader));
    let is_bounded = arguments.ticks.is_some() || !(arguments.watch || arguments.view);
    if is_bounded && arguments.load.is_some() && session.stage.ticks() >= last_tick {
        let tick = session.stage.ticks();
        terminal::warning(format_args!(
            "the save is at tick {tick}; to go on, give a later --ticks"
        ));
    }
    let progress =
        (arguments.quiet && !arguments.watch).then(|| Progress::new(last_tick)).flatten();
    let ending = |session: &Session| {
        let stopped = (is_bounded && session.stage.ticks() >= last_tick).then_some("stopped");
        arguments.ticks.is_none().then(|| session.natural_end()).flatten().or(stopped)
    };
    if arguments.view {
        view::show(&mut session, arguments.step().duration(), &ending)?;
    }
    let reason = loop {
        if let Some(reason) = ending(&session).or(arguments.view.then_some("stopped")) {
            break reason;
        }
        match &mut watch {
            Some(watch) => follow(watch, &mut session, arguments)?,
            None => session.advance()?,
        }
        progress.iter().for_each(|progress| progress.show(session.stage.ticks()));
    };
    drop(progress);
    session.flush()?;
    if let Some(path) = &arguments.save {
        saves::write(path, &session.stage.save()?)?;
    }

    if !arguments.json {
        io::stdout().write_all(if arguments.quiet || arguments.view { b"" } else { b"\n" })?;
        summary::write(session.stage.world(), session.stage.ticks(), reason)?;
    }
    if let Some(tick) = session.sends.next_after(session.stage.ticks()) {
        terminal::warning(format_args!("the run was over before the --send for tick {tick}"));
    }
    summary::report_faults(session.stage.world())
}

/// Shows what has happened so far, and waits for the next tick or edit.
fn follow(watch: &mut Watch, session: &mut Session, arguments: &Arguments) -> Result<(), Failure> {
    session.flush()?;
    if let Due::Tick = watch.wait() {
        return session.advance();
    }
    let mut loader = Loader::sending(&arguments.sends);
    let reloaded = session.reload(arguments, &mut loader);
    watch.follow(&loader);
    match reloaded {
        Ok(migration) => {
            saves::report(format_args!("reloaded after tick {}", session.stage.ticks()), &migration)
        }
        Err(failure) => {
            failure.report();
            terminal::warning("not reloaded; the old machines run on");
        }
    }
    Ok(())
}
