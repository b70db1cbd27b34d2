//! Collects problems, and says in each which machine and state it is in.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};

use super::index::{Candidate, Index};
use crate::chart::Name;
use crate::diagnostic::{Help, Problem, Severity, closest};
use crate::source::Span;

/// Pairs of characters that one run may compare for its suggestions. Without an end to it, many
/// errors among many names would cost their product.
const SUGGESTION_BUDGET: usize = 20_000_000;

/// Characters shown of a name that a message only refers to, and that many messages may repeat.
const LONGEST_SHOWN: usize = 64;

/// Where checking is. A call to the builder has no text to show, so messages must tell.
#[derive(Clone, Copy, Default)]
pub(super) struct Site<'c> {
    pub machine: Option<&'c str>,
    pub state: Option<&'c str>,
    /// Whether `machine` names a template.
    pub is_template: bool,
    /// Problems here are counted, and not shown.
    pub is_muted: bool,
    pub copies: Option<Copies<'c>>,
}

/// Tells a machine's own code from that of its templates and bases, which is checked once more in
/// each copy.
#[derive(Clone, Copy)]
pub(super) struct Copies<'c> {
    /// The machine's own declaration.
    pub text: Span,
    /// The template or base that it names, and that brings other code to this place.
    pub cause: Option<&'c Name>,
}

/// The default one makes no suggestions.
#[derive(Default)]
pub(super) struct Report<'c> {
    pub site: Site<'c>,
    /// Only an editor asks for one.
    pub index: Option<&'c mut Index>,
    problems: Vec<Problem>,
    /// Problems in copies, each for the first copy that has it.
    echoes: BTreeMap<(Span, &'static str), Problem>,
    failures: usize,
    budget: usize,
}

impl Report<'_> {
    pub fn new() -> Self {
        Self { budget: SUGGESTION_BUDGET, ..Self::default() }
    }

    pub fn add(&mut self, mut problem: Problem) {
        self.failures += usize::from(problem.severity == Severity::Error);
        let Site { machine, state, is_template, is_muted, copies } = self.site;
        if is_muted {
            return;
        }
        if let Some(machine) = machine.map(shorten) {
            let sort = if is_template { "template" } else { "machine" };
            problem = problem.within(sort, &machine, state.map(shorten).as_deref());
        }
        let Some(copies) = copies.filter(|it| !it.text.contains(problem.span)) else {
            return self.problems.push(problem);
        };
        // An heir or a use may well mean to hide a transition or to leave a state out.
        if problem.severity == Severity::Error || problem.code == "W0107" {
            if let (None, Some(cause)) = (&problem.related, copies.cause) {
                let note = format!("it comes of this use of `{}`", shorten(&cause.text));
                problem = problem.related(cause.span, note);
            }
            self.echoes.entry((problem.span, problem.code)).or_insert(problem);
        }
    }

    pub fn error(
        &mut self,
        code: &'static str,
        span: Span,
        message: impl Into<String>,
        help: impl Into<Help>,
    ) {
        self.add(Problem::error(code, span, message).help(help));
    }

    /// The same as [`error`](Self::error), for a caller that then has no result.
    pub fn refuse<T>(
        &mut self,
        code: &'static str,
        span: Span,
        message: impl Into<String>,
        help: impl Into<Help>,
    ) -> Option<T> {
        self.error(code, span, message, help);
        None
    }

    /// Reports that no `what` has this name. `remedy` is the help if no candidate is close.
    pub fn unknown<'a, T>(
        &mut self,
        code: &'static str,
        what: &str,
        name: &Name,
        candidates: impl IntoIterator<Item = Candidate<'a>>,
        remedy: &str,
    ) -> Option<T> {
        let help = self.suggestion(what, name, candidates, remedy);
        self.refuse(code, name.span, format!("unknown {what} `{}`", name.text), help)
    }

    /// The closest candidate, or else `remedy`.
    pub fn suggestion<'a>(
        &mut self,
        what: &str,
        name: &Name,
        candidates: impl IntoIterator<Item = Candidate<'a>>,
        remedy: &str,
    ) -> Help {
        let (mut candidates, mut affordable) = (candidates.into_iter(), Vec::new());
        self.offer(name, what, &mut candidates);
        for Candidate { text: candidate, .. } in candidates {
            let cost = (candidate.len() + 8).saturating_mul(name.text.len().min(LONGEST_SHOWN) + 1);
            self.budget = self.budget.saturating_sub(cost);
            if self.budget == 0 {
                // Candidates come in no fixed order, so the best of only some would vary by run.
                affordable.clear();
                break;
            }
            affordable.push(candidate);
        }
        closest(&name.text, affordable).map_or_else(|| remedy.into(), Help::did_you_mean)
    }

    pub fn has_errors(&self) -> bool {
        self.problems.iter().chain(self.echoes.values()).any(|it| it.severity == Severity::Error)
    }

    /// Reports whichever of the two declarations comes later, or is not a copy.
    pub fn duplicate(&mut self, what: &str, name: &Name, other: Span) {
        if let Some(Copies { text, .. }) = self.site.copies
            && text.contains(name.span) != text.contains(other)
        {
            let (own, copied) =
                if text.contains(other) { (other, name.span) } else { (name.span, other) };
            let help = match what {
                "state" => {
                    "write `override` before it to replace that one, or `extend` to add to it"
                }
                _ => "write `override` before it to replace that one, or rename it",
            };
            let message = format!("there is a {what} `{}` already", name.text);
            let problem = Problem::error("E0114", own, message).help(help);
            return self.add(problem.related(copied, "it comes from here"));
        }
        let message = format!("{what} `{}` is declared twice", name.text);
        let problem = Problem::error("E0101", name.span.max(other), message)
            .help("rename one of them, or remove it")
            .related(name.span.min(other), "first declared here");
        self.add(problem);
    }

    /// Notes a fault that has been reported already, here or by the parser.
    pub fn fail_quietly(&mut self) {
        self.failures += 1;
    }

    /// Grows with each error, quiet ones too.
    pub fn failures(&self) -> usize {
        self.failures
    }

    pub fn failed(&self) -> bool {
        self.failures > 0
    }

    /// A mistake in a template or a base shows again in each copy, and one in a use or an heir may
    /// upset the copy. So what is found in copies counts only if there is no other error.
    pub fn finish(mut self) -> Vec<Problem> {
        if self.problems.iter().all(|problem| problem.severity != Severity::Error) {
            let known = HashSet::<_>::from_iter(self.problems.iter().map(|it| (it.span, it.code)));
            self.problems
                .extend(self.echoes.into_iter().filter(|it| !known.contains(&it.0)).map(|it| it.1));
        }
        self.problems.sort_by_key(|problem| (problem.span.file, problem.span.start));
        self.problems
    }
}

pub(super) fn shorten(name: &str) -> Cow<'_, str> {
    match name.char_indices().nth(LONGEST_SHOWN) {
        Some((end, _)) => format!("{}...", &name[..end]).into(),
        None => name.into(),
    }
}

/// As in "1 field" and "2 fields".
pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
