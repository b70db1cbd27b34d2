//! Picks the transitions that an event, or a check of `when` or `always`, takes.

use smallvec::SmallVec;

use super::actor::Actor;
use super::change::Move;
use super::frames::Timer;
use super::host::Host;
use super::permission::Passes;
use crate::program::{Change, Owner, State, Transition, Trigger};
use crate::trace::{self, Operation, Why};
use crate::typed::{ROOT, StateIndex};

impl<'a> Actor<'a> {
    /// Makes one decision among each active state's `candidates`, and takes what it picks.
    /// Returns whether it took anything.
    #[inline]
    pub(super) fn decide<I: Iterator<Item = u32>>(
        &mut self,
        host: &mut dyn Host,
        candidates: impl Fn(StateIndex, &'a State) -> I,
    ) -> bool {
        self.common.visit.held = false;
        if self.program.has.regions || self.program.has.watchers {
            return self.decide_among_many(host, candidates);
        }
        let winner = self.first_enabled(host, candidates);
        winner.inspect(|&winner| self.take(host, winner)).is_some()
    }

    /// With one leaf, the first transition that is enabled ends the decision.
    #[inline]
    fn first_enabled<I: Iterator<Item = u32>>(
        &mut self,
        host: &mut dyn Host,
        candidates: impl Fn(StateIndex, &'a State) -> I,
    ) -> Option<u32> {
        let program = self.program;
        for entry in 0..if program.has.urgent { self.entries() } else { 0 } {
            let Some((index, state)) = self.state_at(entry) else { break };
            for candidate in candidates(index, state) {
                if program.transition(candidate).urgent && self.is_enabled(host, candidate) {
                    return Some(candidate);
                }
            }
        }
        let mut index = self.leaf();
        loop {
            let state = program.state(index);
            for candidate in candidates(index, state) {
                if !program.transition(candidate).urgent && self.is_enabled(host, candidate) {
                    return Some(candidate);
                }
            }
            index = (index != ROOT).then_some(state.parent)?;
        }
    }

    #[inline(never)]
    fn decide_among_many<I: Iterator<Item = u32>>(
        &mut self,
        host: &mut dyn Host,
        candidates: impl Fn(StateIndex, &'a State) -> I,
    ) -> bool {
        let entries = self.entries();
        let visit = &mut self.common.visit;
        visit.watched.clear();
        visit.decided.clear();
        visit.decided.resize(entries, false);
        if self.program.has.urgent {
            self.pick_urgent(host, &candidates);
        }
        self.pick_ordinary(host, &candidates);
        if self.program.has.watchers && !self.common.visit.selected.is_empty() {
            self.check_other_watchers(host, &candidates);
        }
        let visit = &self.common.visit;
        let picked = !visit.selected.is_empty() || !visit.watchers.is_empty();
        if picked {
            self.take_selected(host);
        }
        picked
    }

    /// Outermost first. A winner settles the matter for every state that it leaves, or if it has no
    /// target, for all that is inside its own.
    fn pick_urgent<I: Iterator<Item = u32>>(
        &mut self,
        host: &mut dyn Host,
        candidates: &impl Fn(StateIndex, &'a State) -> I,
    ) {
        for entry in 0..self.entries() {
            let undecided = self.state_at(entry).filter(|_| !self.common.visit.decided[entry]);
            let Some((index, state)) = undecided else { continue };
            let program = self.program;
            let mut urgent = candidates(index, state).filter(|&it| program.transition(it).urgent);
            let Some(winner) = urgent.find(|&it| self.is_enabled(host, it)) else { continue };
            let transition = program.transition(winner);
            self.common.visit.decided[entry] = true;
            if self
                .common
                .visit
                .selected
                .iter()
                .any(|&it| conflict(program.transition(it), transition))
            {
                continue;
            }
            self.common.visit.selected.push(winner);
            let inside = std::slice::from_ref(&state.inner);
            for scope in transition.change.as_ref().map_or(inside, |it| &it.route().scopes) {
                self.common.visit.decided[1..][scope.range()].fill(true);
            }
        }
    }

    /// Each active leaf takes the first enabled transition of the innermost state that has one.
    #[inline]
    fn pick_ordinary<I: Iterator<Item = u32>>(
        &mut self,
        host: &mut dyn Host,
        candidates: &impl Fn(StateIndex, &'a State) -> I,
    ) {
        let program = self.program;
        let is_empty = self.lanes()[0] == ROOT;
        for entry in 0..self.entries() {
            let leaf = self.state_at(entry).filter(|(_, it)| is_empty || it.children.is_empty());
            let Some((mut index, mut state)) = leaf else { continue };
            // A state that an earlier leaf has reached has had its say, and so have its ancestors.
            while !std::mem::replace(&mut self.common.visit.decided[state.entry(index)], true) {
                let mut ordinary =
                    candidates(index, state).filter(|&it| !program.transition(it).urgent);
                if let Some(winner) = ordinary.find(|&it| self.is_enabled(host, it)) {
                    self.select(winner);
                    break;
                }
                (index, state) = (state.parent, program.state(state.parent));
            }
        }
    }

    /// A winner ends the search, but hides nothing from the targetless `when`s of states that stay.
    fn check_other_watchers<I: Iterator<Item = u32>>(
        &mut self,
        host: &mut dyn Host,
        candidates: &impl Fn(StateIndex, &'a State) -> I,
    ) {
        let program = self.program;
        self.common.visit.watched.sort_unstable();
        let checked = self.common.visit.watched.len();
        for entry in 0..self.entries() {
            let Some((index, state)) = self.state_at(entry) else { continue };
            let winners = self.common.visit.selected.iter();
            let mut changes = winners.filter_map(|&it| program.transition(it).change.as_ref());
            if index != ROOT && changes.any(|change| change.route().covers(state.lane)) {
                continue;
            }
            for candidate in candidates(index, state) {
                if program.transition(candidate).is_watcher()
                    && self.common.visit.watched[..checked].binary_search(&candidate).is_err()
                {
                    self.is_enabled(host, candidate);
                }
            }
        }
    }

    /// Of two transitions that would leave the same state, the earlier wins, unless the later is
    /// declared inside it.
    fn select(&mut self, index: u32) {
        let (program, selected) = (self.program, &mut self.common.visit.selected);
        let new = program.transition(index);
        let is_rival = |&other: &u32| conflict(program.transition(other), new);
        let yields = |&other: &u32| {
            let other = program.transition(other);
            !other.urgent && program.contains(other.source, new.source)
        };
        if selected.iter().filter(|it| is_rival(it)).all(yields) {
            selected.retain(|it| !is_rival(it));
            selected.push(index);
        }
    }

    #[inline]
    pub(super) fn cause_of(&self, transition: &Transition) -> Why {
        let trigger = match transition.trigger {
            Trigger::Event => trace::Trigger::Event,
            Trigger::When | Trigger::Watch { .. } => trace::Trigger::When,
            Trigger::After { .. } => trace::Trigger::After,
            Trigger::Always => trace::Trigger::Always,
        };
        let operation = match transition.change {
            Some(Change::Push(_)) => Operation::Push,
            Some(Change::Pop(_)) => Operation::Pop,
            _ => Operation::Goto,
        };
        let target = transition.change.as_ref().and_then(|it| it.route().targets.last());
        let (span, event) = (Some(transition.span), self.common.visit.event);
        Why { trigger, operation, span, event, from: ROOT, to: target.copied().unwrap_or(ROOT) }
    }

    /// Notes that a transition is being taken.
    #[inline]
    fn commit(&mut self, index: u32) -> Move<'a> {
        let transition = self.program.transition(index);
        if let Trigger::Watch { timer, .. } = transition.trigger {
            self.rows.frames.timers[(self.row, timer)] = Timer::Off;
        }
        let (change, why) = (transition.change.as_ref(), self.cause_of(transition));
        Move { change, why, transition: Some(transition) }
    }

    #[inline]
    pub(super) fn take(&mut self, host: &mut dyn Host, transition: u32) {
        let bare = self.program.transition(transition).bare.as_ref();
        if !bare.is_some_and(|bare| self.change_bare(bare)) {
            self.take_in_full(host, transition);
        }
    }

    #[inline(never)]
    fn take_in_full(&mut self, host: &mut dyn Host, transition: u32) {
        let taken = self.commit(transition);
        if self.is_running() {
            self.change_alone(host, &taken);
        }
    }

    fn take_selected(&mut self, host: &mut dyn Host) {
        let program = self.program;
        // These belong to entries that the transitions may be about to leave.
        for at in 0..self.common.visit.watchers.len() {
            self.run_action(host, program.transition(self.common.visit.watchers[at]));
        }
        self.common.visit.watchers.clear();
        let selected = 0..self.common.visit.selected.len();
        let moves: SmallVec<[_; 2]> =
            selected.map(|at| self.commit(self.common.visit.selected[at])).collect();
        self.common.visit.selected.clear();
        if self.is_running() {
            self.change(host, &moves);
        }
    }

    #[inline]
    pub(super) fn run_action(&mut self, host: &mut dyn Host, transition: &Transition) {
        let owner = if transition.urgent {
            Owner::Urgent(transition.source)
        } else {
            Owner::State(transition.source)
        };
        self.run(host, transition.action, owner);
    }
}

pub(super) fn passes(transition: &Transition) -> Passes {
    if transition.urgent { Passes::EveryHold } else { Passes::NoHold }
}

fn conflict(one: &Transition, other: &Transition) -> bool {
    let both = one.change.as_ref().zip(other.change.as_ref());
    both.is_some_and(|(one, other)| one.route().conflicts_with(other.route()))
}
