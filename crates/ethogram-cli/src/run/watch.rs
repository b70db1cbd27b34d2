//! `--watch`: keeps a run to real time, and tells when its files have been edited.
//!
//! It looks at the files by their paths. An editor may rename a new file over the old one, and a
//! switch of branches may replace a whole folder, either of which ends a watch by the system.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::load::Loader;

/// How often it looks. An edit is over when two looks find the same, since one save is often several
/// steps, and between them the file is empty or missing.
const STILL: Duration = Duration::from_millis(100);

pub struct Watch {
    /// What each file held at the last look.
    files: HashMap<PathBuf, Option<Vec<u8>>>,
    step: Duration,
    last_tick: Instant,
    last_look: Instant,
    /// Whether a file has changed, and that has not been told yet.
    has_changed: bool,
}

pub enum Due {
    Tick,
    Reload,
}

impl Watch {
    pub fn new(step: Duration, loader: &Loader) -> Self {
        let (files, now) = (HashMap::new(), Instant::now());
        let mut watch = Self { files, step, last_tick: now, last_look: now, has_changed: false };
        watch.follow(loader);
        watch
    }

    /// Adds the files that a loader tried to read. An import that is missing may yet be written.
    pub fn follow(&mut self, loader: &Loader) {
        for file in loader.reader.files().chain(loader.reader.paths()) {
            self.files.entry(file.to_owned()).or_insert_with(|| contents(file));
        }
    }

    /// Waits until there is something to do.
    pub fn wait(&mut self) -> Due {
        loop {
            if self.last_look.elapsed() >= STILL && self.look() {
                return Due::Reload;
            }
            let until_tick = self.step.saturating_sub(self.last_tick.elapsed());
            if until_tick.is_zero() {
                // A tick that is a little late keeps the rhythm. After a stall there is no rush.
                let is_stalled = self.last_tick.elapsed() - self.step > Duration::from_secs(1);
                self.last_tick =
                    if is_stalled { Instant::now() } else { self.last_tick + self.step };
                return Due::Tick;
            }
            std::thread::sleep(until_tick.min(STILL.saturating_sub(self.last_look.elapsed())));
        }
    }

    /// Returns whether an edit is over.
    fn look(&mut self) -> bool {
        let mut differs = false;
        for (file, last) in &mut self.files {
            differs |= std::mem::replace(last, contents(file)) != *last;
        }
        self.last_look = Instant::now();
        std::mem::replace(&mut self.has_changed, differs) && !differs
    }
}

/// A device might never end.
fn contents(file: &Path) -> Option<Vec<u8>> {
    file.is_file().then(|| fs::read(file).ok()).flatten()
}
