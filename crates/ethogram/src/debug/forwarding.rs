//! How a studio finds a game again after a restart, when that has a new port and a new token.
//!
//! The studio makes an empty file that only its user can read. A game that begins to listen writes its
//! address there, and makes no file itself. So no token is on the disk unless a studio is waiting for it.

use std::env;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use xxhash_rust::xxh3::xxh3_64;

/// It is the same for each run of one program in one folder.
pub(super) fn game() -> String {
    let paths = [env::current_exe(), env::current_dir()].map(Result::unwrap_or_default);
    let bytes = paths.map(|path| path.into_os_string().into_encoded_bytes()).join(&0);
    format!("{:016x}", xxh3_64(&bytes))
}

/// Where the successors of a game, by the name that it gave in its greeting, leave their addresses.
pub fn forwarding_file(game: &str) -> Option<PathBuf> {
    let number = u64::from_str_radix(game, 16).ok()?;
    Some(env::home_dir()?.join(".ethogram").join(format!("{number:016x}")))
}

/// If it fails, the user attaches by hand.
pub(super) fn leave(address: &str) {
    let open = |path| File::options().write(true).truncate(true).open(path).ok();
    forwarding_file(&game()).and_then(open).map(|mut file| writeln!(file, "{address}"));
}
