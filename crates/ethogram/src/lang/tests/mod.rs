//! The front end, from text to chart, diagnostics and tidy text.

mod errors;
mod format;
mod imports;
mod limits;
mod meaning;
mod properties;
mod saved;

use super::{Source, load};
use crate::chart::Chart;
use crate::diagnostic::Diagnostic;

const EVERYTHING: &str = include_str!("everything.fsm");

fn read(text: &str) -> (Chart, Vec<Diagnostic>) {
    let roots = vec![Source::new("test.fsm", text)];
    let (chart, problems) =
        load(Default::default(), roots, &mut |_| Err("there is no such file".into()));
    let diagnostics = Diagnostic::all(problems, &chart.sources);
    (chart, diagnostics)
}

/// Each error as `line:column code`.
fn errors(text: &str) -> Vec<String> {
    let brief = |error: &Diagnostic| match error.place() {
        Some(place) => format!("{}:{} {}", place.line(), place.column(), error.code()),
        None => error.code().into(),
    };
    read(text).1.iter().map(brief).collect()
}

/// The `Debug` form of part of a chart, without spans and with less noise.
fn shape(part: &impl std::fmt::Debug) -> String {
    let debug = format!("{part:?}");
    let mut pieces = debug.split("Span { file: ");
    let first = pieces.next().unwrap().to_owned();
    let spanless = pieces.fold(first, |text, piece| text + piece.split_once('}').unwrap().1);
    let noise = ["Expr { kind: ", "Stmt { kind: ", "Name { text: ", ", span:  }", "Literal", "\""];
    noise.iter().fold(spanless, |text, noise| text.replace(noise, ""))
}

/// All that a file declares, apart from where.
fn meaning(text: &str) -> String {
    shape(&Chart { sources: Default::default(), ..read(text).0 })
}
