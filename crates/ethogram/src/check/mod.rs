//! Resolves a chart's names, infers its types, and finds what is wrong or suspicious.
//!
//! One run reports every mistake, each once. So a module is always built to the end: what could
//! not be checked is `None`, or a stand-in in code, and whatever meets either says nothing more.
//! Such a module never runs, though an editor may draw it.

#[cfg(feature = "lang")]
pub(crate) mod alone;
mod analysis;
mod authors;
mod code;
mod constants;
mod declarations;
mod events;
mod expand;
mod graph;
mod index;
mod public;
mod records;
mod renames;
mod replaced;
mod report;
mod scope;
mod size;
mod skeleton;
mod states;
mod targets;
#[cfg(all(test, feature = "lang"))]
mod tests;
mod uses;
mod variables;
mod written;

use std::collections::BTreeMap;

pub(crate) use self::analysis::{Node, bodies, descend, nodes};
use self::expand::Expanded;
#[cfg(feature = "edit")]
pub(crate) use self::index::{Index, Offer};
use self::report::Report;
pub(crate) use self::scope::BUILT_IN_EVENTS;
use self::scope::Scope;
use crate::chart::Chart;
use crate::diagnostic::Problem;
use crate::source::Span;
use crate::typed::{Module, StateIndex};

/// Gives every problem in the chart in source order, and the module if none of them is an error.
/// An `Invalid` node also withholds the module, without a problem: the parser has reported it.
/// An item that the parser dropped leaves no trace, so the caller must heed the parser's errors too.
pub(crate) fn check(chart: &Chart) -> (Option<Module>, Vec<Problem>) {
    let _floats = crate::value::StandardFloats::enter();
    let (module, failed, problems) = run(chart, Report::new());
    (Some(module).filter(|_| !failed), problems)
}

/// For an editor: fills `index`, and gives the module with whatever holes its mistakes leave. That is
/// empty if the chart is past a limit.
#[cfg(feature = "edit")]
pub(crate) fn draft(chart: &Chart, index: &mut Index) -> Module {
    let _floats = crate::value::StandardFloats::enter();
    let mut report = Report::new();
    report.index = Some(index);
    run(chart, report).0
}

/// Also tells whether anything failed, which a problem of the parser's may have made it do.
fn run<'c>(chart: &'c Chart, mut report: Report<'c>) -> (Module, bool, Vec<Problem>) {
    size::check(chart, &mut report);
    let expanded = if report.failed() { None } else { expand::expand(chart, &mut report) };
    let Some(Expanded { chart, standings }) = &expanded else {
        return (Module::default(), true, report.finish());
    };
    let module =
        Module { sources: chart.sources.clone(), roots: chart.roots.clone(), ..Module::default() };
    let mut checker = Checker { scope: Scope::new(chart), report, module, origins: Origins::new() };
    checker.declarations();
    checker.declare_machines(standings);
    checker.declare_public();
    checker.renames();
    checker.constants();
    checker.shared();
    checker.defaults();
    checker.variable_types();
    checker.public_types();
    checker.functions();
    checker.machines();
    checker.tests();
    checker.unknown_types();

    let Checker { scope, mut report, mut module, .. } = checker;
    analysis::run(&mut module, &scope, &mut report);
    module.machines.truncate(standings.iter().filter(|it| !it.is_trial).count());
    (module, report.failed(), report.finish())
}

/// What the stages share while they turn a chart into a module.
struct Checker<'c> {
    scope: Scope<'c>,
    report: Report<'c>,
    module: Module,
    origins: Origins,
}

/// For each state of the machine at hand and each other that it asks about with `came_from`, the
/// variable that keeps the answer and the place that first asks.
type Origins = BTreeMap<(StateIndex, StateIndex), (u32, Span)>;
