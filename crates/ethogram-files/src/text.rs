//! From bytes to text, and back as they were stored.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::line_ends;

/// The library's own limit on a source, applied here before the bytes are in memory.
const LARGEST: u64 = 16 << 20;

/// A file's text, and how it was stored.
pub struct TextFile {
    /// Without its byte-order mark, and with `\n` for each line end.
    pub text: String,
    /// With its own line ends.
    stored: String,
    encoding: &'static Encoding,
    has_mark: bool,
}

impl TextFile {
    /// Reads UTF-8, or UTF-16 that has a byte-order mark.
    pub fn read(path: &Path) -> Result<Self, String> {
        let cannot = |reason: String| format!("cannot read `{}`: {reason}", path.display());
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take(LARGEST + 1).read_to_end(&mut bytes));
        if read.map_err(|error| cannot(error.to_string()))? as u64 > LARGEST {
            return Err(cannot(format!("it is larger than the limit of {} MiB", LARGEST >> 20)));
        }
        let (stored, encoding, is_malformed) = UTF_8.decode(&bytes);
        let text = line_ends::plain(&stored);
        // UTF-16 with no mark is often valid UTF-8, but has a NUL between any two letters.
        let flaw = if is_malformed { char::REPLACEMENT_CHARACTER } else { '\0' };
        if let Some((before, _)) = text.split_once(flaw) {
            let line = before.matches('\n').count() + 1;
            let cause = match is_malformed {
                true => format!("is not valid {}", encoding.name()),
                false => "has a NUL, as UTF-16 with no byte-order mark would".into(),
            };
            return Err(cannot(format!("line {line} {cause}; save the file as UTF-8")));
        }
        Ok(Self {
            text,
            stored: stored.into(),
            encoding,
            has_mark: Encoding::for_bom(&bytes).is_some(),
        })
    }

    /// Other text, stored as this file is: with its encoding, its mark and its line ends.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let text = line_ends::restore(text, &self.stored);
        let text = if self.has_mark { format!("\u{feff}{text}") } else { text };
        // `encoding_rs` reads UTF-16, but does not write it.
        match self.encoding {
            it if it == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            it if it == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into_bytes(),
        }
    }
}
