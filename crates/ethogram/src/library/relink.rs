//! Reads a library again from texts that the studio has pushed, and gives it the closures that it had.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Library, Machines};
use crate::host::Context;
use crate::lang::{Import, Source};
use crate::source::{SourceFile, plain};

/// Texts, each after the name that it was loaded under.
pub(crate) type NewTexts<'a> = [(&'a str, &'a str)];

impl<C: Context + ?Sized> Library<C> {
    /// Gives nothing if none of the texts is a new version of one of the library's.
    pub(crate) fn relink(&self, new: &NewTexts<'_>) -> Result<Option<Machines<C>>, String> {
        let sources = &self.chart.sources.files;
        let named = |file: &'_ Arc<SourceFile>| match &**file {
            SourceFile::Text { name, text, .. } => Some((name.clone(), text.clone())),
            SourceFile::Builder { .. } => None,
        };
        let mut texts: HashMap<_, _> = sources.iter().filter_map(named).collect();
        let is_new =
            |(name, text): &&(&str, &str)| texts.get(*name).is_some_and(|old| *old != plain(text));
        let Some((changed, _)) = new.iter().find(is_new) else { return Ok(None) };
        if texts.len() < sources.len() {
            return Err(format!(
                "`{changed}` is in a library that also has machines from a builder, so only the game can \
             reload it"
            ));
        }
        texts.extend(new.iter().map(|&(name, text)| (name.into(), text.into())));

        let source = |name: &str| Some(Source::new(name, texts.get(name)?));
        let roots =
            self.chart.roots.iter().filter_map(|&it| source(&named(&sources[it as usize])?.0));
        let resolve = |import: &Import<'_>| {
            let mut earlier = self.chart.imports.iter().filter(|it| {
                (&*it.written, it.is_module) == (import.name(), import.is_module())
                    && (it.is_module || it.importer == import.importer())
            });
            let name = earlier.next().map_or_else(|| import.path(), |it| it.found.clone());
            source(&name).ok_or_else(|| "the game has not loaded it".into())
        };
        let (named, cancels) = (self.named.clone(), self.cancels.clone());
        let library =
            Library { named, cancels, lifecycle: self.lifecycle.clone(), ..Library::new() };
        let linked = library.include(roots, resolve).and_then(Library::link);
        linked.map(Some).map_err(|error| error.to_string())
    }
}
