//! Reads a library again from texts that the studio has pushed, and gives it the closures that it had.

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

use super::protocol::File;
use crate::host::{Bound, Lent, RunsIn};
use crate::lang::{Import, Source};
use crate::library::{Library, Machine};
use crate::save::Candidate;
use crate::source::{SourceFile, plain};

/// A library's successor, with the type of its context erased.
pub(crate) struct Relinked<H: Lent + ?Sized> {
    pub(super) candidates: Vec<Candidate<H>>,
    /// Its `Machines`.
    pub(super) machines: Arc<dyn Any + Send + Sync>,
}

/// Gives nothing if none of the files is a new version of one of the library's.
pub(crate) fn relink<H: Lent + ?Sized, C: RunsIn<H> + ?Sized>(
    old: &Library<C>,
    files: &[File],
) -> Result<Option<Relinked<H>>, String> {
    let sources = &old.chart.sources.files;
    let named = |file: &'_ Arc<SourceFile>| match &**file {
        SourceFile::Text { name, text, .. } => Some((name.clone(), text.clone())),
        SourceFile::Builder { .. } => None,
    };
    let mut texts: HashMap<_, _> = sources.iter().filter_map(named).collect();
    let is_new = |it: &&File| texts.get(&it.name).is_some_and(|old| *old != plain(&it.text));
    let Some(changed) = files.iter().find(is_new) else { return Ok(None) };
    if texts.len() < sources.len() {
        return Err(format!(
            "`{}` is in a library that also has machines from a builder, so only the game can \
             reload it",
            changed.name
        ));
    }
    texts.extend(files.iter().map(|it| (it.name.clone(), it.text.clone())));

    let source = |name: &str| Some(Source::new(name, texts.get(name)?));
    let roots = old.chart.roots.iter().filter_map(|&it| source(&named(&sources[it as usize])?.0));
    let resolve = |import: &Import<'_>| {
        let mut earlier = old.chart.imports.iter().filter(|it| {
            (&*it.written, it.is_module) == (import.name(), import.is_module())
                && (it.is_module || it.importer == import.importer())
        });
        let name = earlier.next().map_or_else(|| beside(import), |it| it.found.clone());
        source(&name).ok_or_else(|| "the game has not loaded it".to_owned())
    };
    let (named, cancels) = (old.named.clone(), old.cancels.clone());
    let library = Library { named, cancels, lifecycle: old.lifecycle.clone(), ..Library::new() };
    let linked = library.include(roots, resolve).and_then(Library::link);
    let machines = linked.map_err(|error| error.to_string())?;
    let candidate = |it: Machine<C>| Candidate {
        binding: Bound::new(it.closures, it.definition.machine),
        definition: it.definition,
    };
    let candidates = machines.iter().map(candidate).collect();
    Ok(Some(Relinked { candidates, machines: Arc::new(machines) }))
}

/// The name of a file that is imported for the first time: its path from the importer's folder.
fn beside(import: &Import<'_>) -> String {
    let mut parts = Vec::from_iter(import.importer().split(['/', '\\']));
    parts.pop();
    for part in import.name().split('/').filter(|&it| it != ".") {
        match parts.last() {
            Some(&last) if part == ".." && last != ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
