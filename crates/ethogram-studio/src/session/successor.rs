//! Waiting for the next run of a game that has gone.

use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use ethogram::debug::forwarding_file;

/// The file in which that run will leave its address. It goes when this is dropped.
pub struct Successor(PathBuf);

/// Two runs of one game share it, or the earlier would take the file away from the later.
static LATEST: Mutex<Weak<Successor>> = Mutex::new(Weak::new());

impl Successor {
    /// `game` is the name in the game's greeting.
    pub fn of(game: &str) -> Option<Arc<Self>> {
        let (path, mut options) = (forwarding_file(game)?, File::options());
        let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(same) = latest.upgrade().filter(|it| it.0 == path) {
            return Some(same);
        }
        fs::create_dir_all(path.parent()?).ok()?;
        // One that is left over may be readable by others.
        _ = fs::remove_file(&path);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.write(true).create_new(true).open(&path).ok()?;
        Some(Arc::new(Self(path))).inspect(|it| *latest = Arc::downgrade(it))
    }

    /// Each address is given once.
    pub fn take_address(&self) -> Option<String> {
        let address = fs::read_to_string(&self.0).ok().filter(|it| it.ends_with('\n'))?;
        File::options().write(true).truncate(true).open(&self.0).ok().map(|_| address)
    }
}

impl Drop for Successor {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.0);
    }
}
