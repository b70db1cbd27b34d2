//! Prints checksums and hashes of traces and saves, which `.ci/run platforms` compares between
//! platforms. The tests pin the right values on one of them.
//!
//! All that it reads is built in, since WebAssembly has no files.

mod crowds;
mod saves;
mod scenes;

use std::fmt::Write;

use ethogram::{Lent, Record, World};
use include_dir::Dir;
use xxhash_rust::xxh3::xxh3_64;

fn main() {
    std::panic::set_hook(Box::new(|panic| print(&panic.to_string())));
    scenes::run();
    saves::run();
    crowds::run();
}

/// A checkout on Windows may have changed its line ends.
fn text(folder: &Dir<'_>, file: &str) -> String {
    let file = folder.get_file(folder.path().join(file)).expect("the file is built in");
    file.contents_utf8().expect("it is text").replace("\r\n", "\n")
}

fn note(trace: &mut String, record: &Record<'_>) {
    _ = writeln!(trace, "{} {} {record}", record.tick(), record.name());
}

fn report<H: Lent>(subject: &str, world: &World<H>, trace: &str) {
    let (checksum, lines) = (world.checksum(), trace.lines().count());
    let save = world.save().expect("it can be saved").to_bytes();
    let (save, trace) = (xxh3_64(&save), xxh3_64(trace.as_bytes()));
    print(&format!(
        "{subject}: checksum {checksum:016x}, save {save:016x}, trace {trace:016x} of {lines} lines"
    ));
}

#[cfg(not(target_arch = "wasm32"))]
fn print(line: &str) {
    println!("{line}");
}

#[cfg(target_arch = "wasm32")]
#[expect(unsafe_code, reason = "the only way out of a module is to call JavaScript")]
fn print(line: &str) {
    #[link(wasm_import_module = "host")]
    // SAFETY: `run.mjs` gives this function, which only reads the bytes.
    unsafe extern "C" {
        safe fn print(start: *const u8, length: usize);
    }
    print(line.as_ptr(), line.len());
}
