//! Warns of transitions that never get their turn, because another is always taken first.

use std::collections::HashMap;

use super::Analysis;
use super::effects::Effects;
use super::rivals::Rivals;
use crate::chart::{StateKind, TimeUnit};
use crate::check::report::Report;
use crate::diagnostic::Problem;
use crate::typed::{
    Body, Expr, ExprKind, FINISHED, State, StateIndex, Stmt, StmtKind, Transition, Trigger,
};
use crate::value::Word;

/// What makes a transition be tried.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Occasion<'a> {
    Event(u32),
    Always,
    /// A `when`, by the text of its condition.
    Condition(&'a str),
}

impl<'a, 'c> Analysis<'a, 'c> {
    pub(super) fn shadowed(&self, rivals: &Rivals<'a, 'c>, report: &mut Report<'c>) {
        let skeleton = rivals.skeleton;
        // For each state so far, the transition that is sure to be taken on each occasion.
        let mut winners: Vec<HashMap<Occasion, &Transition>> = Vec::new();
        for (index, state) in skeleton.indices().zip(&rivals.machine.states) {
            report.site = skeleton.site(index);
            let from_outside = |occasion: &Occasion| {
                let mut outer = skeleton
                    .lineage(index)
                    .skip(1)
                    .take_while(|&outer| skeleton.kind(outer) != StateKind::Parallel);
                let winner = |outer: StateIndex| winners[usize::from(outer)].get(occasion).copied();
                let reaches_inside =
                    !matches!(occasion, Occasion::Event(FINISHED) | Occasion::Condition(_));
                outer.find_map(|outer| {
                    winner(outer)
                        .filter(|winner| reaches_inside && winner.urgent && winner.target.is_some())
                })
            };
            let mut own = HashMap::new();
            let (urgent, ordinary): (Vec<_>, Vec<_>) =
                state.transitions.iter().partition(|each| each.urgent);
            for transition in urgent.into_iter().chain(ordinary) {
                let occasions = self.occasions(transition);
                let beats = |winner: &&Transition| {
                    rivals.slips_past_holds(winner) || !rivals.slips_past_holds(transition)
                };
                let winner = |occasion| {
                    own.get(occasion).copied().filter(beats).or_else(|| from_outside(occasion))
                };
                if let Some(&[first, ..]) =
                    occasions.iter().map(winner).collect::<Option<Vec<_>>>().as_deref()
                {
                    warn(transition, first, report);
                }
                let is_sure = match transition.trigger {
                    Trigger::When(_) => rivals.leaves(index, transition),
                    _ => transition.guard.is_none(),
                };
                if is_sure && rivals.is_never_refused(index, transition) {
                    occasions
                        .into_iter()
                        .for_each(|occasion| _ = own.entry(occasion).or_insert(transition));
                }
            }
            winners.push(own);
            if !rivals.effects.any(Effects::HOLD) {
                late_timers(rivals, index, state, report);
            }
        }
    }

    fn occasions(&self, transition: &Transition) -> Vec<Occasion<'a>> {
        match (&transition.trigger, &transition.guard) {
            (Trigger::On(events), _) => events.iter().copied().map(Occasion::Event).collect(),
            (Trigger::Always, _) => vec![Occasion::Always],
            (Trigger::When(None), Some(guard))
                if transition.target.is_some()
                    && !self.effects_of_body(guard).any(Effects::VARIES) =>
            {
                let text =
                    answer(guard).and_then(|condition| self.module.sources.excerpt(condition.span));
                text.map(Occasion::Condition).into_iter().collect()
            }
            _ => Vec::new(),
        }
    }
}

/// Warns of each `after` whose state is always left by a shorter one.
fn late_timers(rivals: &Rivals, index: StateIndex, state: &State, report: &mut Report) {
    for unit in [TimeUnit::Duration, TimeUnit::Ticks] {
        let timers = state.transitions.iter().filter_map(|transition| match &transition.trigger {
            Trigger::After(delay) if delay.unit == unit => match answer(&delay.amount)?.kind {
                ExprKind::Constant(Word::Duration(amount) | Word::Int(amount)) => {
                    Some((amount, transition))
                }
                _ => None,
            },
            _ => None,
        });
        let mut timers: Vec<_> = timers.collect();
        timers.sort_by_key(|timer| timer.0);
        let is_last = |transition: &Transition| {
            transition.guard.is_none()
                && rivals.leaves(index, transition)
                && rivals.is_never_refused(index, transition)
        };
        let mut timers = timers.into_iter().map(|timer| timer.1);
        if let Some(winner) = timers.find(|transition| is_last(transition)) {
            timers.for_each(|transition| warn(transition, winner, report));
        }
    }
}

/// The expression of a guard or a time.
pub(super) fn answer(body: &Body) -> Option<&Expr> {
    match &body.block[..] {
        [Stmt { kind: StmtKind::Return(value), .. }] => value.as_ref(),
        _ => None,
    }
}

fn warn(loser: &Transition, winner: &Transition, report: &mut Report) {
    let problem = Problem::warning("W0101", loser.span, "this transition is never taken")
        .help("remove it, or guard the other with `if`")
        .related(winner.span, "this one is always taken first");
    report.add(problem);
}
