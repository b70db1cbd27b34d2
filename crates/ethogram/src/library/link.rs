//! Compiles a library, and matches its externs with the host's closures.

use std::collections::HashSet;
use std::sync::Arc;

use super::signatures::mismatch;
use super::{Library, Machines, Named};
use crate::chart::{Chart, Event, ExternKind};
use crate::diagnostic::{Diagnostic, Problem, Severity, closest};
use crate::error::Error;
use crate::host::{Closures, Context, chains};
use crate::program::Unit;
use crate::{check, compile, typed};

/// `problems` are those that were found while the chart was made.
pub(crate) fn build(
    chart: &Chart,
    mut problems: Vec<Problem>,
) -> Result<(Unit, Vec<Diagnostic>), Error> {
    let is_error = |problem: &Problem| problem.severity == Severity::Error;
    let is_whole = !problems.iter().any(is_error);
    let (module, found) = check::check(chart);
    // What looks unused or unreachable in a broken file may only be cut off by the break.
    problems.extend(found.into_iter().filter(|problem| is_whole || is_error(problem)));
    match module.filter(|_| is_whole).map(compile::compile) {
        Some(Ok(unit)) => return Ok((unit, Diagnostic::all(problems, &chart.sources))),
        Some(Err(problem)) => problems.push(problem),
        None => {}
    }
    Err(Error::definition(problems, &chart.sources))
}

impl<C: Context + ?Sized> Library<C> {
    /// Makes the machines ready to run. The error lists every extern that is used and unbound, or
    /// that is bound to a closure of the wrong type.
    pub fn link(mut self) -> Result<Machines<C>, Error> {
        let unit = self.compile()?;
        let externs = &unit.module.externs;
        let problems: Vec<_> = externs.iter().filter_map(|it| self.problem(&unit, it)).collect();
        if !problems.is_empty() {
            return Err(Error::definition(problems, &unit.module.sources));
        }

        let closures = |(index, declared): (u32, &typed::Extern)| match self.anonymous.get(&index) {
            Some(anonymous) => (Some(anonymous.closure.clone()), anonymous.cancel.clone()),
            None => {
                let named = self.named.get(&*declared.name).map(|it| it.closure.clone());
                (named, self.cancels.get(&*declared.name).cloned())
            }
        };
        let (externs, cancels): (Vec<_>, _) = (0..).zip(externs).map(closures).unzip();
        let chains = unit.programs.iter().map(|program| chains(program, &externs)).collect();
        let machines = (0..unit.programs.len() as u32)
            .map(|index| self.lifecycles.get(&index).unwrap_or(&self.lifecycle).or(&self.lifecycle))
            .collect();
        let closures = Arc::new(Closures { externs, cancels, machines, chains });
        Ok(Machines { unit, closures, library: Arc::new(self) })
    }

    /// Checks and compiles the chart, unless that is done.
    pub(super) fn compile(&mut self) -> Result<Arc<Unit>, Error> {
        if let Some(unit) = &self.unit {
            return Ok(unit.clone());
        }
        let declared = self.chart.events.iter().map(|event| &*event.name.text);
        let mut known: HashSet<_> = declared.chain(check::BUILT_IN_EVENTS).collect();
        let implied = self.implied_events.iter().filter(|name| known.insert(&name.text));
        let implied: Vec<_> = implied
            .map(|name| Event { name: name.clone(), was: Vec::new(), fields: Vec::new() })
            .collect();

        // They are taken out again, since an edit may yet declare one of them.
        let count = self.chart.events.len();
        self.chart.events.extend(implied);
        let built = build(&self.chart, std::mem::take(&mut self.problems));
        self.chart.events.truncate(count);
        let (unit, warnings) = built?;
        self.warnings = warnings;
        Ok(self.unit.insert(Arc::new(unit)).clone())
    }

    fn problem(&self, unit: &Unit, declared: &typed::Extern) -> Option<Problem> {
        let (name, method) = (&*declared.name, method(declared.kind));
        let error = |code, message: String| Problem::error(code, declared.span, message);
        match self.named.get(name) {
            _ if declared.closure => None,
            None => declared.used.then(|| {
                let is_spare =
                    |bound: &&str| unit.module.externs.iter().all(|it| &*it.name != *bound);
                let near = closest(name, self.named.keys().map(String::as_str)).filter(is_spare);
                error("E0901", format!("`{name}` is not bound")).help(match near {
                    Some(near) => format!("did you mean to bind it, and not `{near}`?"),
                    None => format!("call `.{method}(\"{name}\", ..)` before `link`"),
                })
            }),
            Some(Named { kind, .. }) if *kind != declared.kind => Some(
                error("E0902", format!("`{name}` is bound with `.{}`", self::method(*kind)))
                    .help(format!("bind it with `.{method}`, or change its declaration")),
            ),
            Some(Named { signature, .. }) => {
                mismatch(&unit.module, declared, signature).map(|how| {
                    error("E0903", format!("the closure for `{name}` {how}"))
                        .help("make the closure's types and the declaration agree")
                })
            }
        }
    }
}

fn method(kind: ExternKind) -> &'static str {
    match kind {
        ExternKind::Function => "function",
        ExternKind::Action => "action",
    }
}
