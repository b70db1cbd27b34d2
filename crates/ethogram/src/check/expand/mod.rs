//! Carries out templates and inheritance, from chart to chart.
//!
//! A use becomes a state with a copy of the template's members, and an heir a copy of its base. The
//! members that are written beside them are then merged in. Only states are renamed. Code is copied
//! as it is, since [`authors`](super::authors) gives each name the meaning that it has where it is
//! written.
//!
//! Each template also becomes a machine that does nothing but use it, its *trial*. That is how it
//! is checked alone.

mod members;
mod uses;

use std::borrow::Cow;
use std::sync::Arc;

use super::graph;
use super::report::{Report, Site};
use super::scope::Names;
use crate::chart::{Chart, Machine, Modifier, Name, State};
use crate::limits::{EXPANDED_BYTES, NESTING, STATES};
use crate::source::Span;

const CYCLE: &str = "E0410";
const NOTHING_TO_AMEND: &str = "E0411";

pub(super) struct Expanded<'c> {
    /// The trials come after the machines.
    pub chart: Cow<'c, Chart>,
    /// One for each machine and trial.
    pub standings: Vec<Standing>,
}

#[derive(Clone, Default)]
pub(super) struct Standing {
    pub is_trial: bool,
    /// Something that it is built from is missing, so that its other errors may be only echoes.
    pub is_broken: bool,
    /// Whether any of it is a copy.
    pub has_copies: bool,
    /// Indices of machines, nearest first.
    pub bases: Vec<usize>,
}

/// What a copy of a template or a machine would add to the one that is being expanded.
#[derive(Clone, Copy, Default)]
struct Size {
    states: usize,
    depth: usize,
    bytes: usize,
}

/// A template or a machine, once it is expanded.
struct Piece<T> {
    expanded: T,
    size: Size,
    standing: Standing,
}

struct Expander<'a, 'c> {
    chart: &'c Chart,
    report: &'a mut Report<'c>,
    template_names: Names<'c, usize>,
    templates: Vec<Option<Piece<State>>>,
    /// Bytes that may yet be copied.
    budget: usize,
    /// Of the template or machine that is being expanded.
    text: Span,
    size: Size,
    standing: Standing,
}

/// Gives `None` if the result would be past a limit.
pub(super) fn expand<'c>(chart: &'c Chart, report: &mut Report<'c>) -> Option<Expanded<'c>> {
    if chart.templates.is_empty() && !chart.machines.iter().any(needs_expanding) {
        let standings = vec![Standing::default(); chart.machines.len()];
        return Some(Expanded { chart: Cow::Borrowed(chart), standings });
    }
    let mut expander = Expander {
        chart,
        report,
        template_names: Names::default(),
        templates: chart.templates.iter().map(|_| None).collect(),
        budget: EXPANDED_BYTES,
        text: Span::default(),
        size: Size::default(),
        standing: Standing::default(),
    };
    expander.templates()?;
    let mut pieces = expander.machines()?;
    for template in 0..chart.templates.len() {
        pieces.push(expander.trial(template)?);
    }
    let (machines, standings) = pieces.into_iter().map(|it| (it.expanded, it.standing)).unzip();
    Some(Expanded { chart: Cow::Owned(Chart { machines, ..chart.clone() }), standings })
}

fn needs_expanding(machine: &Machine) -> bool {
    let is_plain = |state: &State| {
        state.uses.is_none()
            && state.modifier.is_none()
            && state.variables.iter().all(|it| it.modifier.is_none())
    };
    machine.base.is_some()
        || machine.parameters.iter().any(|it| it.modifier.is_some())
        || machine.functions.iter().any(|it| it.modifier.is_some())
        || !descendants(&machine.root).all(is_plain)
}

/// The state, and all inside it.
fn descendants(state: &State) -> impl Iterator<Item = &State> {
    let mut pending = vec![state];
    std::iter::from_fn(move || pending.pop().inspect(|state| pending.extend(&state.children)))
}

impl<'c> Expander<'_, 'c> {
    /// Starts on a template or a machine.
    fn begin(&mut self, name: &'c Name, text: Span, is_template: bool) {
        self.report.site = Site { machine: Some(&name.text), is_template, ..Site::default() };
        self.size = Size { bytes: (text.end - text.start) as usize, ..Size::default() };
        (self.text, self.standing) = (text, Standing::default());
    }

    fn finish<T>(&mut self, expanded: T) -> Piece<T> {
        self.report.site = Site::default();
        Piece { expanded, size: self.size, standing: std::mem::take(&mut self.standing) }
    }

    /// What is missing has been reported.
    fn give_up(&mut self) {
        self.standing.is_broken = true;
        self.report.fail_quietly();
    }

    /// Makes room for something at a depth, before it is made. `at` is what asks for it.
    fn grow(&mut self, by: Size, depth: usize, at: Span) -> Option<()> {
        self.size.states += by.states;
        self.size.depth = self.size.depth.max(depth + by.depth);
        self.size.bytes += by.bytes;
        if self.size.states > STATES {
            let message = format!("this makes more states than the limit of {STATES}");
            return self.report.refuse("E0700", at, message, "split it into several machines");
        }
        if self.size.depth > NESTING {
            let message = format!("this nests states deeper than the limit of {NESTING}");
            return self.report.refuse("E0701", at, message, "move the inner states outward");
        }
        self.spend(by.bytes, at)
    }

    fn spend(&mut self, bytes: usize, at: Span) -> Option<()> {
        let Some(left) = self.budget.checked_sub(bytes) else {
            let limit = EXPANDED_BYTES >> 20;
            let message =
                format!("templates and bases expand to more than the limit of {limit} MiB");
            let help = "move their long code into functions of the file, which are not copied";
            return self.report.refuse("E0703", at, message, help);
        };
        self.budget = left;
        Some(())
    }

    fn machines(&mut self) -> Option<Vec<Piece<Machine>>> {
        let machines = &self.chart.machines;
        let bases = self.bases();
        let sorted = graph::sort(&Vec::from_iter(bases.iter().map(Option::as_slice)));
        for cycle in sorted.cycles {
            let steps = cycle.describe(|index| &machines[index].root.name.text);
            let (span, help) =
                (machines[cycle.first()].base.as_ref()?.span, "remove one `extends`");
            self.report.error(CYCLE, span, format!("a machine extends itself: {steps}"), help);
        }
        let mut pieces = Vec::from_iter(machines.iter().map(|_| None));
        for index in sorted.order {
            let base = bases[index].and_then(|base| Some((base, pieces[base].as_ref()?)));
            pieces[index] = Some(self.machine(&machines[index], base)?);
        }
        pieces.into_iter().collect()
    }

    /// The machine that each one extends.
    fn bases(&mut self) -> Vec<Option<usize>> {
        let (machines, mut names) = (&self.chart.machines, Names::default());
        for (index, Machine { root, .. }) in machines.iter().enumerate().rev() {
            names.replace(&root.name.text, Some((index, &root.name)));
        }
        let base = |heir: &Machine| {
            let name = heir.base.as_ref().filter(|name| !name.is_missing())?;
            let base = names.find(name, self.report).or_else(|| {
                let remedy = "declare it, or import the file that does";
                self.report.unknown("E0107", "machine", name, names.all(), remedy)
            })?;
            machines[base].text.map(|_| base).or_else(|| {
                let message =
                    format!("`{}` comes from the builder, and cannot be a base", name.text);
                self.report.refuse("E0107", name.span, message, "write it as text")
            })
        };
        machines.iter().map(base).collect()
    }

    fn machine(
        &mut self,
        written: &'c Machine,
        base: Option<(usize, &Piece<Machine>)>,
    ) -> Option<Piece<Machine>> {
        let name = &written.root.name;
        self.begin(name, written.text.unwrap_or_default(), false);
        let mut machine = match (base, &written.base) {
            (Some((index, base)), Some(named)) => self.inherit(name, index, base, named.span)?,
            (_, named) => {
                named.iter().for_each(|_| self.give_up());
                Machine::new(name.clone())
            }
        };
        self.merge_machine(&mut machine, written)?;
        Some(self.finish(machine))
    }

    /// A copy of a base, under its heir's name.
    fn inherit(
        &mut self,
        heir: &Name,
        index: usize,
        base: &Piece<Machine>,
        at: Span,
    ) -> Option<Machine> {
        if base.standing.bases.len() == NESTING {
            let message = format!("the line of bases is longer than the limit of {NESTING}");
            return self.report.refuse("E0701", at, message, "merge some of the machines");
        }
        self.grow(base.size, 0, at)?;
        self.standing = Standing { has_copies: true, ..base.standing.clone() };
        self.standing.bases.insert(0, index);

        let mut machine = base.expanded.clone();
        let old = std::mem::replace(&mut machine.root.name, heir.clone()).text;
        let mut names = std::mem::take(&mut machine.root.was);
        names.push(Name { text: old, span: at });
        let is_state = |name: &Name| descendants(&machine.root).any(|it| it.name.text == name.text);
        let names = Vec::from_iter(names.into_iter().filter(|it| !is_state(it)).map(|it| it.text));
        hand_down(&mut machine.root, &names, heir);
        Some(machine)
    }
}

/// Makes the states of a base an heir's. In a variable's `was`, a path may start with one of the
/// base's names.
fn hand_down(state: &mut State, base: &[Arc<str>], heir: &Name) {
    state.modifier = None;
    for was in state.variables.iter_mut().flat_map(|variable| &mut variable.was) {
        if let Some((owner, name)) = was.text.rsplit_once('.')
            && base.iter().any(|it| &**it == owner)
        {
            was.text = format!("{}.{name}", heir.text).into();
        }
    }
    state.children.iter_mut().for_each(|child| hand_down(child, base, heir));
}

fn keyword(modifier: Modifier) -> &'static str {
    match modifier {
        Modifier::Override => "override",
        Modifier::Extend => "extend",
    }
}
