//! Makes a machine of each test, whose externs are the bench's probes.

use std::mem::take;
use std::sync::Arc;

use super::bench::Bench;
use super::rewrite::Rewriter;
use crate::chart::{Chart, StateKind};
use crate::error::Error;
use crate::library::{Library, Machines};
use crate::typed::{self, ROOT};
use crate::value::Value;
use crate::{check, compile};

/// One machine for each test, in their order.
pub(super) fn link(chart: &Chart) -> Result<Machines<Bench>, Error> {
    let refuse = |problems| Error::definition(problems, &chart.sources);
    let (module, problems) = check::check(chart);
    let mut module = module.ok_or_else(|| refuse(problems))?;

    // A function that a test calls may read `now` or a `shared` value, so those are rewritten too.
    let (mut functions, mut tests) = (take(&mut module.functions), take(&mut module.tests));
    let mut rewriter = Rewriter::new(&module);
    functions.iter_mut().for_each(|function| rewriter.body(&mut function.body));
    tests.iter_mut().for_each(|test| rewriter.body(&mut test.body));
    let (externs, probes): (Vec<_>, Vec<_>) = rewriter.calls.into_iter().unzip();
    (module.functions, module.machines) = (functions, tests.into_iter().map(machine).collect());

    let mut library = Library::<Bench>::new();
    for (&typed::Extern { ref name, span, .. }, probe) in externs.iter().zip(probes) {
        library = library
            .function(name, move |bench, _, values: Vec<Value>| bench.answer(&probe, span, values));
    }
    module.externs = externs;
    let unit = compile::compile(module).map_err(|problem| refuse(vec![problem]))?;
    library.unit = Some(Arc::new(unit));
    library.link()
}

fn machine(test: typed::Test) -> typed::Machine {
    let root = typed::State {
        name: test.name,
        was: Vec::new(),
        span: test.span,
        kind: StateKind::Normal,
        parent: ROOT,
        end: 1,
        children: Vec::new(),
        initial: Vec::new(),
        enter: Some(test.body),
        update: None,
        exit: None,
        pause: None,
        resume: None,
        labels: Vec::new(),
        transitions: Vec::new(),
        observers: Vec::new(),
        defers: Vec::new(),
        blocks: Vec::new(),
        keep_time: false,
        public: false,
        template: None,
        inheritance: typed::Inheritance::Own,
    };
    let (variables, allow) = (Vec::new(), Vec::new());
    typed::Machine { states: vec![root], variables, group: None, rate: 0, allow, bases: Vec::new() }
}
