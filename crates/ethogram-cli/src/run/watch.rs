//! `--watch`: keeps a run to real time, and tells when its files have been edited.
//!
//! Many editors save by renaming a new file over the old one, which ends any watch on the file
//! itself. So it is the files' folders that are watched.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use crate::load::Loader;
use crate::terminal;

/// An edit is over when its files have been still for this long. One save is often several steps,
/// and between them the file is empty or missing.
const STILL: Duration = Duration::from_millis(50);

pub struct Watch {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    files: HashSet<PathBuf>,
    step: Duration,
    last_tick: Instant,
    /// When a file last changed, if that has not been told yet.
    last_change: Option<Instant>,
}

pub enum Due {
    Tick,
    Reload,
}

impl Watch {
    pub fn new(step: Duration, loader: &Loader) -> Result<Self, String> {
        let (sender, events) = mpsc::channel();
        let watcher = notify::recommended_watcher(sender)
            .map_err(|error| format!("cannot watch files: {error}"))?;
        let (files, last_tick) = (HashSet::new(), Instant::now());
        let mut watch = Self { watcher, events, files, step, last_tick, last_change: None };
        watch.follow(loader);
        Ok(watch)
    }

    /// Adds the files that a loader tried to read. An import that is missing may yet be written.
    pub fn follow(&mut self, loader: &Loader) {
        // An edit through a link changes its target, and a rename replaces the link itself.
        for file in loader.reader.files().chain(loader.reader.paths()).filter_map(in_real_folder) {
            let folder = file.parent().unwrap_or(&file);
            if let Err(error) = self.watcher.watch(folder, RecursiveMode::NonRecursive) {
                terminal::warning(format_args!("cannot watch `{}`: {error}", file.display()));
            }
            self.files.insert(file);
        }
    }

    /// Waits until there is something to do.
    pub fn wait(&mut self) -> Due {
        loop {
            while let Ok(event) = self.events.try_recv() {
                self.note(event);
            }
            let until_reload = self.last_change.map(|it| STILL.saturating_sub(it.elapsed()));
            let until_tick = self.step.saturating_sub(self.last_tick.elapsed());
            if until_reload == Some(Duration::ZERO) {
                self.last_change = None;
                return Due::Reload;
            }
            if until_tick.is_zero() {
                // A tick that is a little late keeps the rhythm. After a stall there is no rush.
                let is_stalled = self.last_tick.elapsed() - self.step > Duration::from_secs(1);
                self.last_tick =
                    if is_stalled { Instant::now() } else { self.last_tick + self.step };
                return Due::Tick;
            }
            let patience = until_reload.map_or(until_tick, |it| it.min(until_tick));
            if let Ok(event) = self.events.recv_timeout(patience) {
                self.note(event);
            }
        }
    }

    fn note(&mut self, event: notify::Result<Event>) {
        match event {
            // To load a file is an event too.
            Ok(event) if event.kind.is_access() => {}
            Ok(event) => {
                if event.need_rescan() || event.paths.iter().any(|it| self.files.contains(it)) {
                    self.last_change = Some(Instant::now());
                }
            }
            Err(error) => terminal::warning(format_args!("an edit may be missed: {error}")),
        }
    }
}

/// The path as an event in its folder would give it.
fn in_real_folder(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}
