//! Where a piece of a machine was written: in a text, or at a call to the Rust builder.

use std::borrow::Cow;
use std::fmt;
use std::panic::Location;
use std::sync::Arc;

/// A range of bytes in a text file. For the Rust builder, `start` counts its calls.
/// Either way, spans of one file sort in source order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn contains(self, inner: Self) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }
}

/// A file, line and column. Lines and columns count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place<'a> {
    pub(crate) file: &'a str,
    pub(crate) line: u32,
    pub(crate) column: u32,
}

impl<'a> Place<'a> {
    /// The name that the file was loaded under, or the path of the Rust file.
    pub fn file(&self) -> &'a str {
        self.file
    }

    /// The line, from 1.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> u32 {
        self.column
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// Where a call to the builder was written: in Rust, or in the language of a binding.
#[derive(Clone, Debug)]
pub(crate) struct Caller {
    file: Cow<'static, str>,
    line: u32,
    column: u32,
}

impl Caller {
    #[track_caller]
    pub fn in_rust() -> Self {
        let call = Location::caller();
        Self { file: call.file().into(), line: call.line(), column: call.column() }
    }

    pub fn foreign(file: &str, line: u32) -> Self {
        Self { file: file.to_owned().into(), line, column: 1 }
    }
}

/// One origin of spans.
#[derive(Debug)]
pub(crate) enum SourceFile {
    /// `characters` has the number of characters before each multiple of [`STRIDE`] bytes.
    Text {
        name: String,
        text: String,
        line_starts: Vec<u32>,
        characters: Vec<u32>,
    },
    Builder {
        calls: Vec<Caller>,
    },
}

impl SourceFile {
    pub fn text(name: String, text: String) -> Self {
        let text = plain(&text);
        let breaks = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        let totals = text.as_bytes().chunks(STRIDE).scan(0, |total, chunk| {
            *total += count_characters(chunk);
            Some(*total)
        });
        let characters = std::iter::once(0).chain(totals).collect();
        Self::Text { name, text, line_starts, characters }
    }
}

/// Drops a byte-order mark and makes every line end `\n`, so no later stage meets either.
pub(crate) fn plain(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

/// The most bytes that are counted to find a column, so that a huge line costs no more than others.
const STRIDE: usize = 256;

/// Counts the bytes that start a character.
fn count_characters(utf8: &[u8]) -> u32 {
    utf8.iter().filter(|&&byte| byte & 0xc0 != 0x80).count() as u32
}

/// All the files that the spans of one chart point into.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sources {
    pub files: Vec<Arc<SourceFile>>,
}

impl Sources {
    /// Returns the number that spans in this file carry.
    pub fn add(&mut self, file: SourceFile) -> u32 {
        self.files.push(Arc::new(file));
        self.files.len() as u32 - 1
    }

    pub fn place(&self, span: Span) -> Place<'_> {
        match &*self.files[span.file as usize] {
            SourceFile::Text { name, text, line_starts, characters } => {
                let line = line_starts.partition_point(|&start| start <= span.start);
                let before = |at: usize| {
                    characters[at / STRIDE]
                        + count_characters(&text.as_bytes()[at - at % STRIDE..at])
                };
                let column = before(span.start as usize) - before(line_starts[line - 1] as usize);
                Place { file: name, line: line as u32, column: column + 1 }
            }
            SourceFile::Builder { calls } => {
                let call = &calls[span.start as usize];
                Place { file: &call.file, line: call.line, column: call.column }
            }
        }
    }

    /// The line and column at which a span ends.
    pub fn end(&self, span: Span) -> (u32, u32) {
        let is_text = self.text(span.file).is_some();
        let end = self.place(if is_text { Span { start: span.end, ..span } } else { span });
        (end.line, end.column)
    }

    /// Whether a span from elsewhere lies in these files.
    pub fn holds(&self, span: Span) -> bool {
        match self.files.get(span.file as usize).map(|file| &**file) {
            Some(SourceFile::Text { .. }) => self.excerpt(span).is_some(),
            Some(SourceFile::Builder { calls }) => (span.start as usize) < calls.len(),
            None => false,
        }
    }

    /// A hash that is the same for sources in which each span means the same.
    pub fn fingerprint(&self) -> u64 {
        use xxhash_rust::xxh3::xxh3_64_with_seed as hash;
        self.files.iter().fold(0, |seed, file| match &**file {
            SourceFile::Text { text, .. } => hash(text.as_bytes(), seed),
            SourceFile::Builder { calls } => calls.iter().fold(seed, |seed, call| {
                hash([call.line, call.column].map(u32::to_le_bytes).as_flattened(), seed)
            }),
        })
    }

    /// The text under a span. A call to the builder has none.
    pub fn excerpt(&self, span: Span) -> Option<&str> {
        self.text(span.file)?.get(span.start as usize..span.end as usize)
    }

    /// The whole of a file, unless it stands for the builder.
    pub fn text(&self, file: u32) -> Option<&str> {
        match &*self.files[file as usize] {
            SourceFile::Text { text, .. } => Some(text),
            SourceFile::Builder { .. } => None,
        }
    }
}
