//! A progress bar for a quiet run, which otherwise shows nothing until it ends.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A run that is over sooner shows no bar, which would only flicker.
const PATIENCE: Duration = Duration::from_millis(500);

/// The bar is cleared when this is dropped.
pub struct Progress {
    bar: ProgressBar,
    began: Instant,
}

impl Progress {
    /// There is none unless standard error is a terminal.
    pub fn new(last_tick: u64) -> Option<Self> {
        let style = ProgressStyle::with_template("tick {pos}/{len} {wide_bar} {eta} left");
        let style = style.ok().filter(|_| io::stderr().is_terminal())?;
        let bar = ProgressBar::new(last_tick).with_style(style);
        Some(Self { bar: bar.with_finish(ProgressFinish::AndClear), began: Instant::now() })
    }

    pub fn show(&self, tick: u64) {
        if self.began.elapsed() > PATIENCE {
            self.bar.set_position(tick);
        }
    }
}
