//! The front end, from text to chart, diagnostics and tidy text.

mod errors;

use super::{Source, load};
use crate::chart::Chart;
use crate::diagnostic::Diagnostic;

const EVERYTHING: &str = include_str!("everything.fsm");

fn read(text: &str) -> (Chart, Vec<Diagnostic>) {
    let roots = vec![Source::new("test.fsm", text)];
    let (chart, problems) = load(roots, &mut |_| Err("there is no such file".into()));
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
