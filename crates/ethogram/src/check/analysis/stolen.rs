//! Warns of a handler whose event is always taken by a state inside its own.

use std::collections::HashMap;
use std::mem::take;

use super::effects::Effects;
use super::rivals::Rivals;
use crate::chart::StateKind;
use crate::check::report::Report;
use crate::diagnostic::Problem;
use crate::source::Span;
use crate::typed::{FINISHED, ROOT, StateIndex, Trigger};

/// The events that never get past a state, each with one of the handlers that take it.
type Taken = HashMap<u32, Span>;

pub(super) fn check<'c>(rivals: &Rivals<'_, 'c>, report: &mut Report<'c>) {
    let (skeleton, states) = (rivals.skeleton, &rivals.machine.states);
    let mut taken = vec![Taken::new(); states.len()];
    for (index, state) in skeleton.indices().rev().zip(states.iter().rev()) {
        let ends_the_agent = |child| index == ROOT && skeleton.kind(child) == StateKind::Final;
        let children = state.children.iter().filter(|&&child| !ends_the_agent(child));
        let mut inside = children
            .map(|&child: &StateIndex| take(&mut taken[usize::from(child)]))
            .reduce(in_both)
            .unwrap_or_default();
        // With an empty stack, the machine's own handlers are the only ones.
        if index == ROOT
            && (state.initial.is_empty() || rivals.effects.any(Effects::POP | Effects::CLOSURE))
        {
            inside.clear();
        }
        let handlers = || {
            state.transitions.iter().filter_map(|transition| match &transition.trigger {
                Trigger::On(events) => Some((transition, events)),
                _ => None,
            })
        };
        for (handler, events) in
            handlers().filter(|(handler, _)| !handler.urgent && !rivals.slips_past_holds(handler))
        {
            let thieves: Option<Vec<_>> = events.iter().map(|event| inside.get(event)).collect();
            if let Some(&[&thief, ..]) = thieves.as_deref() {
                report.site = skeleton.site(index);
                let problem = Problem::warning(
                    "W0102",
                    handler.span,
                    "an inner state always takes this event first",
                )
                .help("make this `urgent`, or use `observe` to see the event without taking it")
                .related(thief, "taken here");
                report.add(problem);
            }
        }
        for (handler, events) in handlers() {
            if handler.guard.is_none() && rivals.is_never_refused(index, handler) {
                inside.extend(
                    events
                        .iter()
                        .filter(|&&event| event != FINISHED)
                        .map(|&event| (event, handler.span)),
                );
            }
        }
        taken[usize::from(index)] = inside;
    }
}

/// Walks `other`, which is then dropped, so that no entry is walked twice.
fn in_both(first: Taken, other: Taken) -> Taken {
    other.into_keys().filter_map(|event| Some((event, *first.get(&event)?))).collect()
}
