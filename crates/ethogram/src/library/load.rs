//! Libraries from `.fsm` text.

use std::sync::Arc;

use super::Library;
use super::link::build;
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
        mut resolve: impl FnMut(&Import<'_>) -> Result<Source, String>,
    ) -> Result<Self, Error> {
        let (chart, problems) = lang::load(sources.into_iter().collect(), &mut resolve);
        // With a whole file missing, every name from it would be reported as unknown.
        if problems.iter().any(lang::is_missing_file) {
            return Err(Error::definition(problems, &chart.sources));
        }
        let (unit, warnings) = build(&chart, problems)?;
        Ok(Self { chart, unit: Some(Arc::new(unit)), warnings, ..Self::default() })
    }
}
