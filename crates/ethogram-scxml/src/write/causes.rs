//! Which events `_event` can be, where some code runs.

use std::collections::BTreeSet;

use ethogram::StateKind;

use crate::document::{Cause, Document, ROOT, StateIndex};
use crate::events::Events;
use crate::limits;

const UNKNOWN: &str = "is supported only in a transition that names its events, and on entering a \
    state that only such transitions enter";

pub(super) struct Search<'a> {
    document: &'a Document,
    events: &'a Events,
    budget: usize,
}

impl<'a> Search<'a> {
    pub fn new(document: &'a Document, events: &'a Events) -> Self {
        Self { document, events, budget: limits::EVENT_SEARCH }
    }

    /// The error ends a sentence about the part of `_event` that is read.
    pub fn events(&mut self, cause: Cause<'a>) -> Result<BTreeSet<&'a str>, &'static str> {
        let (document, mut found) = (self.document, BTreeSet::new());
        match cause {
            Cause::Transition(it) if !it.descriptors.is_empty() => {
                self.spend(1)?;
                found.extend(self.events.matching(&it.descriptors));
                self.spend(found.len())?;
            }
            Cause::Entry(state) if state != ROOT && !self.enters(ROOT, &[], state) => {
                for (source, it) in document.states.iter().enumerate() {
                    self.spend(
                        1 + it.transitions.iter().map(|it| 1 + it.targets.len()).sum::<usize>(),
                    )?;
                    for it in it.transitions.iter().filter(|it| !it.targets.is_empty()) {
                        if self.enters(document.domain(source, it), &it.targets, state) {
                            found.extend(self.events(Cause::Transition(it))?);
                        }
                    }
                }
            }
            _ => return Err(UNKNOWN),
        }
        Ok(found)
    }

    fn spend(&mut self, work: usize) -> Result<(), &'static str> {
        self.budget = self.budget.saturating_sub(work);
        let refusal = "is read in too many places, for a chart with so many events and transitions";
        if self.budget > 0 { Ok(()) } else { Err(refusal) }
    }

    /// Whether a change inside `domain` can enter `state`, on its way to `targets` or by default.
    fn enters(&self, domain: StateIndex, targets: &[StateIndex], state: StateIndex) -> bool {
        let document = self.document;
        if !document.holds(domain, &[state]) {
            return false;
        }
        let inside = [state].into_iter().chain(document.ancestors(state));
        let path = Vec::from_iter(inside.take_while(|&it| it != domain));
        let (mut parent, mut targets) = (domain, targets.to_vec());
        for child in path.into_iter().rev() {
            let (around, states) = (&document.states[parent], &document.states);
            targets.retain(|&it| document.holds(parent, &[it]));
            if targets.is_empty() {
                targets.clone_from(&around.initial.targets);
            }
            if targets
                .iter()
                .any(|&it| document.is_history(it) && states[it].parent == Some(parent))
            {
                return true;
            }
            let leads_there = |&it: &StateIndex| it == child || document.holds(child, &[it]);
            let is_first = targets.is_empty() && around.children.first() == Some(&child);
            if around.kind != StateKind::Parallel && !is_first && !targets.iter().any(leads_there) {
                return false;
            }
            parent = child;
        }
        true
    }
}
