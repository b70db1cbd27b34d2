//! Which of a module's declarations give way to a file's own.
//!
//! So a module can gain a name without breaking the files that already use it.

use std::collections::HashMap;

use crate::chart::{Chart, ENGINE_FILE, Name};
use crate::source::SourceFile;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Engine,
    Module,
    Own,
}

fn standing(chart: &Chart, name: &Name) -> Standing {
    match &*chart.sources.files[name.span.file as usize] {
        SourceFile::Text { name, .. } if name == ENGINE_FILE => Standing::Engine,
        _ if chart.modules.contains(&name.span.file) => Standing::Module,
        _ => Standing::Own,
    }
}

/// Tells of each name in one namespace whether another declaration takes its place.
pub(super) fn among<'c>(
    chart: &'c Chart,
    names: impl Iterator<Item = &'c Name>,
) -> impl Fn(&Name) -> bool {
    let mut highest = HashMap::new();
    for name in names {
        let best = highest.entry(&*name.text).or_insert(Standing::Engine);
        *best = standing(chart, name).max(*best);
    }
    move |name| standing(chart, name) < highest[&*name.text]
}
