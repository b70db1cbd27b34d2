//! Refuses each `was` that can never take effect.
//!
//! A thing may claim a name that another has now, and a variable may come from a state that is
//! gone: both make sense for some save.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::report::{Report, Site, shorten};
use super::scope::BUILT_IN_EVENTS;
use super::skeleton::Skeleton;
use super::{Checker, replaced};
use crate::chart::Name;
use crate::diagnostic::Problem;
use crate::source::Span;
use crate::typed::ROOT;

const NO_EFFECT: &str = "E0113";

pub(super) fn texts(names: &[Name]) -> Vec<Arc<str>> {
    names.iter().map(|name| name.text.clone()).collect()
}

/// A name, after that of its state if it is a state's variable.
type Key<'c> = (Option<&'c str>, &'c str);

/// The earlier names of one namespace, each with the thing that claims it and the place.
#[derive(Default)]
struct Claims<'c>(HashMap<Key<'c>, (Key<'c>, Span)>);

impl<'c> Claims<'c> {
    /// Checks a whole namespace.
    fn check(things: impl Iterator<Item = (&'c Name, &'c Vec<Name>)>, report: &mut Report) {
        let mut claims = Self::default();
        things.for_each(|(name, was)| claims.add_all(name, was, report));
    }

    fn add_all(&mut self, name: &'c Name, was: &'c [Name], report: &mut Report) {
        for earlier in was {
            self.add((None, &name.text), (None, &earlier.text), earlier, report);
        }
    }

    fn add(&mut self, own: Key<'c>, claimed: Key<'c>, written: &Name, report: &mut Report) {
        let Name { text, span } = written;
        if claimed == own {
            let message = format!("`{text}` is the name that it has now");
            return report.error(
                NO_EFFECT,
                *span,
                message,
                "give its earlier name, or remove this",
            );
        }
        let (other, first) = match self.0.entry(claimed) {
            Entry::Vacant(entry) => {
                entry.insert((own, *span));
                return;
            }
            Entry::Occupied(entry) => *entry.get(),
        };
        let (message, help) = if other != own {
            let [other, own] = [other, own].map(spelled);
            (
                format!("both `{other}` and `{own}` claim the earlier name `{text}`"),
                "only one can take it over; remove the other",
            )
        } else if first.file == span.file {
            (format!("the earlier name `{text}` is given twice"), "remove one")
        } else {
            // Each file that declares an event may say what it was.
            return;
        };
        let problem = Problem::error(NO_EFFECT, *span, message).help(help);
        report.add(problem.related(first, "first given here"));
    }
}

fn spelled((state, name): Key) -> String {
    state.map(|state| format!("{}.", shorten(state))).unwrap_or_default() + &shorten(name)
}

impl Checker<'_> {
    pub(super) fn renames(&mut self) {
        let (chart, report) = (self.scope.chart, &mut self.report);
        report.site = Site::default();
        Claims::check(chart.machines.iter().map(|it| (&it.root.name, &it.root.was)), report);
        Claims::check(chart.shared.iter().map(|it| (&it.name, &it.was)), report);
        Claims::check(chart.enums.iter().map(|it| (&it.name, &it.was)), report);
        for written in &chart.enums {
            Claims::check(written.variants.iter().map(|it| (&it.name, &it.was)), report);
        }

        Claims::check(chart.records.iter().map(|it| (&it.name, &it.was)), report);
        for written in &chart.records {
            Claims::check(written.fields.iter().map(|it| (&it.name, &it.was)), report);
        }

        let events = self.scope.event_declarations.iter().map(|&(_, written)| written);
        Claims::check(events.clone().map(|it| (&it.name, &it.was)), report);
        for written in events {
            Claims::check(written.fields.iter().map(|it| (&it.name, &it.was)), report);
            for earlier in written.was.iter().filter(|it| BUILT_IN_EVENTS.contains(&&*it.text)) {
                let message =
                    format!("`{}` is a built-in event, which keeps its name", earlier.text);
                report.error(NO_EFFECT, earlier.span, message, "remove it from the earlier names");
            }
        }

        let externs = chart.externs.iter().filter(|it| !it.closure).map(|it| (&it.name, &it.was));
        let callables = externs.chain(chart.functions.iter().map(|it| (&it.name, &it.was)));
        let is_replaced = replaced::among(chart, callables.clone().map(|(name, _)| name));
        Claims::check(callables.filter(|(name, _)| !is_replaced(name)), report);

        for skeleton in &self.scope.skeletons {
            machine(skeleton, report);
            variables(skeleton, report);
        }
    }
}

fn machine<'c>(skeleton: &Skeleton<'c>, report: &mut Report<'c>) {
    report.site = skeleton.site(ROOT);
    Claims::check(skeleton.written.functions.iter().map(|it| (&it.name, &it.was)), report);
    let mut states = Claims::default();
    for state in skeleton.indices() {
        let written = skeleton.at(state).written;
        report.site = skeleton.site(state);
        if state != ROOT {
            states.add_all(&written.name, &written.was, report);
        }
        Claims::check(written.labels.iter().map(|it| (&it.name, &it.was)), report);
    }
}

fn variables<'c>(skeleton: &Skeleton<'c>, report: &mut Report<'c>) {
    let states = skeleton.indices().map(|state| skeleton.at(state).written);
    let names = states.flat_map(|state| state.was.iter().chain([&state.name]));
    let known: HashSet<_> = names.map(|name| &*name.text).collect();
    let mut claims = Claims::default();
    for variable in &skeleton.variables {
        report.site = skeleton.site(variable.owner);
        let state = (variable.owner != ROOT).then(|| skeleton.name(variable.owner));
        let own = (state, &*variable.written.name.text);
        for earlier in &variable.written.was {
            let claimed = match earlier.text.rsplit_once('.') {
                // In a state, its own bare name can only mean the machine's variable.
                None if *earlier.text == *own.1 => (None, own.1),
                None => (own.0, &*earlier.text),
                Some((owner, name)) => {
                    if let Some(help) = flaw_in_path(owner, name, &known) {
                        let message = format!("`{}` is no path to a variable", earlier.text);
                        report.error(NO_EFFECT, earlier.span, message, help);
                        continue;
                    }
                    let is_machine =
                        owner == skeleton.name(ROOT) && skeleton.state_names.get(owner).is_none();
                    ((!is_machine).then_some(owner), name)
                }
            };
            claims.add(own, claimed, earlier, report);
        }
    }
}

/// The remedy for a path that leads nowhere. `known` has the present and earlier names of the
/// machine and its states, which may themselves have dots.
fn flaw_in_path(owner: &str, name: &str, known: &HashSet<&str>) -> Option<&'static str> {
    if name.is_empty() || !known.contains(owner) && owner.split('.').any(str::is_empty) {
        return Some("write the state or machine that had it, a dot and its name: `\"Shop.gold\"`");
    }
    let is_nested = !known.contains(owner) && owner.split('.').all(|part| known.contains(part));
    is_nested.then_some("a state's name is unique in its machine; write it without its parents")
}
