//! Checks a piece of text that is no part of a file, such as an event typed on a command line.
//!
//! It sees a chart's constants, enums and events, and must fold to constants.

use super::code::{Coder, Setting};
use super::{Checker, Report, Scope};
use crate::chart::{self, Chart};
use crate::diagnostic::Problem;
use crate::source::Sources;
use crate::typed::Module;
use crate::value::{Value, Word};

/// The payload of an event.
pub(crate) fn payload(
    chart: &Chart,
    sources: &Sources,
    written: &chart::Message,
) -> Result<Vec<Value>, Vec<Problem>> {
    fold(chart, sources, |coder| coder.constant_payload(written))
}

/// The value of an expression that needs no declarations.
pub(crate) fn value(sources: &Sources, written: &chart::Expr) -> Result<Value, Vec<Problem>> {
    fold(&Chart::default(), sources, |coder| Some(vec![coder.constant_value(written)?]))
        .map(|mut it| it.remove(0))
}

fn fold<'c>(
    chart: &'c Chart,
    sources: &'c Sources,
    words: impl FnOnce(&mut Coder<'_, 'c>) -> Option<Vec<Word>>,
) -> Result<Vec<Value>, Vec<Problem>> {
    let (scope, report, module) = (Scope::new(chart), Report::new(), Module::default());
    let mut checker = Checker { scope, report, module, origins: Default::default() };
    checker.scope.sources = sources;
    checker.declarations();
    checker.constants();
    checker.shared();
    checker.defaults();
    let words = words(&mut checker.coder(Setting::File));
    let Checker { report, module, .. } = checker;
    let words = words.filter(|_| !report.failed()).ok_or_else(|| report.finish())?;
    Ok(words.into_iter().map(|word| Value::of(word, &module)).collect())
}
