//! Libraries from `.fsm` text.

use super::Library;
use crate::error::Error;
use crate::host::Context;
use crate::lang::{self, Import, Source};

impl<C: Context + ?Sized> Library<C> {
    /// Reads and checks one text, which may import only `engine`. `name` is what diagnostics call
    /// it. The error lists everything that is wrong with it.
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        let no_imports =
            |_: &Import<'_>| Err("it needs `Library::load`, which can find imports".into());
        Self::load([Source::new(name, text)], no_imports)
    }

    /// Reads and checks several texts as one namespace. `resolve` finds what they import, or says
    /// why it cannot.
    pub fn load(
        sources: impl IntoIterator<Item = Source>,
        resolve: impl FnMut(&Import<'_>) -> Result<Source, Box<dyn std::error::Error>>,
    ) -> Result<Self, Error> {
        Self::new().include(sources, resolve)
    }

    /// The same, into a library that has other things already. It is for text that names a
    /// [machine from Rust](Self::machine), as in a `spawn`.
    pub fn include(
        mut self,
        sources: impl IntoIterator<Item = Source>,
        mut resolve: impl FnMut(&Import<'_>) -> Result<Source, Box<dyn std::error::Error>>,
    ) -> Result<Self, Error> {
        let mut resolve = |import: &Import<'_>| resolve(import).map_err(|it| it.to_string());
        let (chart, problems) = lang::load(self.chart, sources.into_iter().collect(), &mut resolve);
        // With a whole file missing, every name from it would be reported as unknown.
        if problems.iter().any(lang::is_missing_file) {
            return Err(Error::definition(problems, &chart.sources));
        }
        (self.chart, self.unit) = (chart, None);
        self.problems.extend(problems);
        self.compile()?;
        Ok(self)
    }
}
