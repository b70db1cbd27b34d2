//! Foresees which states can be lost or entered, by trying sets of states that could be active.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::Forecaster;
use super::advice::advice;
use crate::chart::StateKind;
use crate::program::{Change, Command, Op, Program};
use crate::save::mapping::Mapping;
use crate::save::report::{AdjustmentKind, Note};
use crate::typed::{ROOT, StateIndex};

#[derive(Default)]
struct Outcome {
    /// Old states.
    lost: BTreeSet<StateIndex>,
    /// New states.
    entered: BTreeSet<StateIndex>,
}

fn all_states(program: &Program) -> impl Iterator<Item = StateIndex> + Clone {
    (1..=StateIndex::MAX).take(program.states.len() - 1)
}

/// The states that no old one has become.
pub(super) fn newcomers(mapping: &Mapping<'_>) -> Vec<StateIndex> {
    let known: HashSet<_> = mapping.names.states.iter().flatten().collect();
    all_states(mapping.definition.program()).filter(|it| !known.contains(it)).collect()
}

fn no_tracks(program: &Program) -> Vec<StateIndex> {
    vec![ROOT; program.layout.frame.tracks as usize]
}

/// Fills in the defaults around some states, with no history.
fn complete(program: &Program, tracks: &mut [StateIndex], targets: &[StateIndex]) {
    program.complete(tracks, targets, &vec![ROOT; program.layout.history as usize]);
}

impl Forecaster<'_> {
    pub(super) fn states(&mut self) {
        let (old, new) = (self.old.program(), self.mapping.definition.program());
        let mut outcome = Outcome::default();
        let can_be_active = all_states(old).filter(|&it| !old.state(it).kind.is_history());
        if old.states.len() == 1 {
            self.try_out(&[], &mut outcome);
        }
        for state in can_be_active.clone() {
            self.try_out(&[state], &mut outcome);
            self.neighbours(state).for_each(|other| self.try_out(&[state, other], &mut outcome));
        }
        let stacked = self.try_the_stack(can_be_active);
        if pushes(old) {
            outcome.lost.extend(&stacked);
        }
        for &state in stacked.difference(&outcome.lost) {
            let note = Note::new(AdjustmentKind::StateLost, (None, &old.state(state).name));
            self.report(
                &note.harmless().advise(Some("only if the host has pushed a state".into())),
            );
        }

        for state in outcome.lost {
            let name = &old.state(state).name;
            let advice = self.likely_name(state).map(|now| advice(now, name));
            self.report(&Note::new(AdjustmentKind::StateLost, (None, name)).advise(advice));
        }
        for state in outcome.entered {
            self.report(&Note::new(AdjustmentKind::StateEntered, (None, &new.state(state).name)));
        }
        for history in Vec::from_iter(all_states(old).filter(|&it| self.can_forget(it))) {
            self.report(&Note::new(AdjustmentKind::HistoryLost, (None, &old.state(history).name)));
        }
    }

    /// For a state that has moved inside a parallel one, the others in there. It may now exclude them.
    fn neighbours(&self, state: StateIndex) -> impl Iterator<Item = StateIndex> + use<> {
        let (old, new) = (self.old.program(), self.mapping.definition.program());
        let now = |state: StateIndex| {
            self.mapping.names.state(state.into()).map(|it| (it, new.state(it)))
        };
        let parent = old.state(state).parent;
        let has_moved = now(state).is_some_and(|(_, it)| {
            now(parent)
                .is_none_or(|(index, now)| index != it.parent || now.kind != old.state(parent).kind)
        });
        let outermost =
            old.path(parent).filter(|&it| old.state(it).kind == StateKind::Parallel).last();
        let inside =
            outermost.filter(|_| has_moved).map_or(0..0, |it| u32::from(it) + 1..old.state(it).end);
        inside.map(|it| it as StateIndex)
    }

    /// Does to an agent in these old states, if there can be one, what a load would.
    fn try_out(&self, states: &[StateIndex], outcome: &mut Outcome) {
        let (mapping, old, new) =
            (self.mapping, self.old.program(), self.mapping.definition.program());
        let (mut before, mut tracks, mut kept) = (no_tracks(old), no_tracks(new), Vec::new());
        if !states.iter().all(|&it| !old.state(it).kind.is_history() && old.claim(&mut before, it))
        {
            return;
        }
        complete(old, &mut before, &[]);
        for state in before.into_iter().rev().filter(|&it| it != ROOT) {
            let claimed =
                mapping.names.state(state.into()).filter(|&it| new.claim(&mut tracks, it));
            match claimed.and(mapping.going_on(state.into())) {
                Some(now) if old.ends(state) || !new.ends(now) => kept.push(now),
                _ => _ = outcome.lost.insert(state),
            }
        }
        let start = if tracks[0] == ROOT { mapping.definition.first_states() } else { &[] };
        complete(new, &mut tracks, start);
        kept.into_iter().for_each(|state| tracks[new.state(state).track as usize] = ROOT);
        outcome.entered.extend(tracks.into_iter().filter(|&it| it != ROOT));
    }

    /// A top-level state is on the stack only once, so two that are now one cannot both be.
    fn try_the_stack(&self, states: impl Iterator<Item = StateIndex>) -> BTreeSet<StateIndex> {
        let (old, new) = (self.old.program(), self.mapping.definition.program());
        let mut by_new_top = BTreeMap::<_, Vec<_>>::new();
        for state in states.filter(|&it| !old.ends(it)) {
            let now = self.mapping.names.state(state.into());
            now.into_iter()
                .for_each(|now| by_new_top.entry(new.state(now).top).or_default().push(state));
        }
        let were_apart = |states: &Vec<StateIndex>| {
            states.iter().any(|&it| old.state(it).top != old.state(states[0]).top)
        };
        by_new_top.into_values().filter(were_apart).flatten().collect()
    }

    /// Whether a history can remember a state of which nothing is left in its parent.
    fn can_forget(&self, history: StateIndex) -> bool {
        let (names, old, new) =
            (&self.mapping.names, self.old.program(), self.mapping.definition.program());
        let Some(now) = names.state(history.into()).map(|it| new.state(it).parent) else {
            return old.state(history).kind.is_history();
        };
        let stays = |state: &StateIndex| {
            names.state((*state).into()).is_some_and(|it| it != now && new.contains(now, it))
        };
        old.state(history).kind.is_history()
            && !old.state(old.state(history).parent).children.iter().all(stays)
    }
}

fn pushes(program: &Program) -> bool {
    let is_push = |op: &Op| {
        matches!(
            op,
            Op::Command(Command::Push { .. } | Command::QueuePush(_) | Command::Closure { .. })
        )
    };
    program.code.iter().any(is_push)
        || program.transitions.iter().any(|it| matches!(it.change, Some(Change::Push(_))))
}
