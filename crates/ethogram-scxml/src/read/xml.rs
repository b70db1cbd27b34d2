//! From text to XML, or else to the likely reason why it is none.

use roxmltree::{Document, Error, ParsingOptions, TextPos};

use crate::limits;
use crate::problem::{MALFORMED, Offset, PAST_LIMIT, Report, UNSUPPORTED};

pub(super) fn parse<'a>(text: &'a str, report: &mut Report) -> Option<Document<'a>> {
    if text.len() > limits::BYTES {
        let (size, limit) = (text.len(), limits::BYTES >> 20);
        let message = format!("the file has {size} bytes, past the limit of {limit} MiB");
        report.error(PAST_LIMIT, 0, message);
        return None;
    }
    // Entities can blow a small file up, and the parser would ignore the defaults of attributes.
    let declaration =
        ["<!ENTITY", "<!ATTLIST"].into_iter().find_map(|it| Some((text.find(it)?, it)));
    let options = ParsingOptions { allow_dtd: declaration.is_none(), ..Default::default() };
    let refuse = |error| match (error, declaration) {
        (Error::DtdDetected, Some((at, name))) => {
            let message = format!("{name}> is not supported; write its text where it is used");
            report.error(UNSUPPORTED, at, message);
        }
        (error, _) => {
            let (at, reason) = explain(&error, text);
            report.error(MALFORMED, at, format!("not well-formed XML: {reason}"));
        }
    };
    Document::parse_with_options(text, options).map_err(refuse).ok()
}

fn explain(error: &Error, text: &str) -> (Offset, String) {
    let at = match error {
        Error::UnclosedRootNode | Error::UnexpectedEndOfStream => text.trim_end().len(),
        _ => offset(text, error.pos()),
    };
    let reason = match (error, text[at..].chars().next()) {
        // The parser would show the first byte of such a character as if it were another.
        (Error::InvalidChar(..) | Error::InvalidChar2(..), Some(odd)) if !odd.is_ascii() => {
            let code = odd as u32;
            format!("`{odd}` (U+{code:04X}) cannot stand here; type plain spaces, quotes and signs")
        }
        (Error::InvalidChar(_, b'<', _), _) => "in a value, write `<` as `&lt;`".into(),
        (Error::MalformedEntityReference(_), _) => "write `&` as `&amp;`".into(),
        (Error::UnexpectedDeclaration(_), _) => {
            "`<?xml` must be the very first thing in the file; delete what is before it".into()
        }
        _ => error.to_string().replace(&format!(" at {}", error.pos()), ""),
    };
    (at, reason)
}

fn offset(text: &str, position: TextPos) -> Offset {
    let start: usize =
        text.split_inclusive('\n').take(position.row as usize - 1).map(str::len).sum();
    let line = text[start..].chars().take(position.col as usize - 1);
    start + line.map(char::len_utf8).sum::<usize>()
}
