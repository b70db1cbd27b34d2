//! Translates a W3C SCXML statechart into readable `.fsm` text.
//!
//! ```
//! let chart = r#"<scxml xmlns="http://www.w3.org/2005/07/scxml" name="Door">
//!     <state id="Shut"><transition event="knock" target="Open"/></state>
//!     <final id="Open"/>
//! </scxml>"#;
//! let imported = ethogram_scxml::import("door.scxml", chart, &[])?;
//! assert!(imported.text().contains("state Shut { on knock -> Open }"));
//! let library = ethogram::Library::<()>::parse("door.fsm", imported.text())?;
//! # Ok::<(), ethogram::Error>(())
//! ```
//!
//! The engine already follows SCXML's algorithm, so nothing here picks or takes a transition. The
//! work is to spell out what SCXML leaves implicit: the events that a descriptor matches, the types
//! of data and payloads, and the `done.state` events. Whatever cannot be said in `.fsm` is refused.

mod document;
mod events;
mod expression;
mod limits;
mod problem;
mod read;
mod strings;
mod syntax;
mod time;
mod write;

use ethogram::{Diagnostic, Error, Library, Severity};

pub use events::event_name;
use problem::{INVALID, PAST_LIMIT, Report};

/// A translated document.
#[derive(Clone, Debug)]
pub struct Imported {
    text: String,
    warnings: Vec<Diagnostic>,
}

impl Imported {
    /// A formatted `.fsm` file with one machine, which loads without errors.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where the machine may not do what the document's author meant.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

/// Translates the text of an SCXML document. `name` is what diagnostics call it, and its stem names
/// the machine unless the document does.
///
/// A descriptor such as `error` or `*` becomes a list of events. `sent` adds to the names in the
/// document those that the host will send, so that descriptors match them too.
///
/// ```
/// let chart = "<scxml><state id='Up'><transition event='hit' target='Up'/></state></scxml>";
/// let imported = ethogram_scxml::import("post.scxml", chart, &["hit.hard"])?;
/// assert!(imported.text().contains(r#"on hit, "hit.hard" -> Up"#));
///
/// let error = ethogram_scxml::import("bad.scxml", "<scxml><state/><script/></scxml>", &[]);
/// assert_eq!(error.unwrap_err().code(), "E1201");
/// # Ok::<(), ethogram::Error>(())
/// ```
///
/// # Errors
/// [`Error::diagnostics`] has all that is wrong or unsupported, in source order.
pub fn import(name: &str, text: &str, sent: &[&str]) -> Result<Imported, Error> {
    let mut report = Report::new(name, text);
    let document = read::document(name, text, &mut report);
    let lines = document.and_then(|document| write::file(&document, sent, &mut report));
    let text = lines.and_then(|lines| check(&lines, &mut report));
    match text {
        Some(text) if !report.has_errors() => Ok(Imported { text, warnings: report.warnings() }),
        _ => Err(Error::from_diagnostics(report.errors())),
    }
}

/// Codes of the checks that are left to the library: nesting, size, the order of data, and whether
/// states and targets make a legal chart. Any other error is a fault in the translation.
const LEFT_TO_THE_LIBRARY: [&str; 6] = ["E0020", "E0021", "E0099", "E0111", "E04", "E07"];

/// Loads and formats the lines. An error in one is reported at the element that it came from.
fn check(lines: &[write::Line], report: &mut Report) -> Option<String> {
    let text: String = lines.iter().flat_map(|line| [&line.text, "\n"]).collect();
    let mut refuse = |diagnostics: &[Diagnostic]| {
        for error in diagnostics.iter().filter(|it| it.severity() == Severity::Error) {
            let is_expected = LEFT_TO_THE_LIBRARY.iter().any(|code| error.code().starts_with(code));
            debug_assert!(is_expected, "{error}\n{text}");
            let line = error.place().and_then(|place| lines.get(place.line() as usize - 1));
            let is_limit = ["E0020", "E0021"].contains(&error.code());
            report.error(
                if is_limit { PAST_LIMIT } else { INVALID },
                line.map_or(0, |line| line.at),
                error.message(),
            );
        }
    };
    _ = Library::<()>::parse("", &text).map_err(|error| refuse(error.diagnostics())).ok()?;
    let text = ethogram::format("", &text).map_err(|errors| refuse(&errors)).ok()?;
    if text.len() > limits::BYTES {
        report.error(PAST_LIMIT, 0, limits::TOO_MUCH_OUTPUT);
    }
    Some(text)
}
