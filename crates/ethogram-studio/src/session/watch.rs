//! Notices when the files behind what runs change, whether or not a page has them open.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::workspace::{Stamp, stamp};

#[derive(Default)]
pub struct Watch(BTreeMap<PathBuf, Stamp>);

impl Watch {
    /// Since the last call. Read the files after it, so that a change meanwhile is not missed.
    pub fn has_changed(&mut self) -> bool {
        let before = self.0.clone();
        self.0.iter_mut().for_each(|(path, old)| *old = stamp(path));
        self.0 != before
    }

    /// Watches just these from now on. They need not exist.
    pub fn cover<'a>(&mut self, paths: impl Iterator<Item = &'a Path>) {
        let entry = |path: &Path| {
            (path.to_owned(), self.0.get(path).copied().unwrap_or_else(|| stamp(path)))
        };
        self.0 = paths.map(entry).collect();
    }
}
