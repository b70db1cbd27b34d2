//! Resolves a chart's names, infers its types, and finds what is wrong or suspicious.

use crate::chart::Chart;
use crate::diagnostic::Problem;
use crate::typed::Module;

/// Gives every problem in the chart, and the module if none of them is an error.
pub(crate) fn check(_chart: &Chart) -> (Option<Module>, Vec<Problem>) {
    todo!()
}
