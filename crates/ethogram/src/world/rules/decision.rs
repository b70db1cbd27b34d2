//! Picks the transitions that an event, or a check of `when` or `always`, takes.

use super::actor::Actor;
use super::host::Host;
use super::permission::Passes;
use crate::program::{Change, State, Tracks, Transition, Trigger};
use crate::storage::{Cold, push_sparingly};
use crate::trace::{self, Operation, Why};
use crate::typed::{ROOT, StateIndex};
use crate::value::Symbol;
use crate::world::data::Timer;

/// What a decision is about.
#[derive(Clone, Copy)]
pub(crate) enum Occasion {
    Event(Symbol),
    /// `FINISHED`, which only one state gets.
    Finished(Symbol, StateIndex),
    Always,
    When,
}

/// The decision that is being made.
#[derive(Debug, Default)]
pub(crate) struct Decision {
    /// The transitions that it has picked, until they have been taken.
    pub winners: Vec<u32>,
    /// The targetless `when`s that it has checked, and those of them that have turned true.
    pub checked: Cold<Vec<u32>>,
    pub watchers: Cold<Vec<u32>>,
    /// If a poll or a batch began it: the transition that this had got to, and what its guard said.
    pub answered: Option<(u32, Option<bool>)>,
    /// Whether it has passed over a transition because of a hold.
    pub was_held: bool,
    /// The first transition whose guard has been false.
    pub false_guard: Option<u32>,
    /// Decisions are numbered. For the machine and each track, the last that was done with its state.
    number: u64,
    decided: Box<[u64]>,
    /// Once there are two winners: for each track, the last decision in which one was to leave it.
    claimed: Cold<Vec<u64>>,
    claims: usize,
}

impl Occasion {
    #[inline(always)]
    fn candidates(self, index: StateIndex, state: &State) -> &[u32] {
        match self {
            Self::Finished(_, only) if only != index => &[],
            Self::Event(event) | Self::Finished(event, _) => state.handlers(event),
            Self::Always => &state.always,
            Self::When => &state.when,
        }
    }
}

impl Decision {
    /// Marks an entry as decided, and returns whether it is the first to.
    #[inline(always)]
    fn decides(&mut self, entry: usize) -> bool {
        std::mem::replace(&mut self.decided[entry], self.number) != self.number
    }
}

impl Actor<'_> {
    /// Whether a winner leaves any of these tracks. It spares a machine with many regions a search of them all.
    fn is_claimed(&mut self, tracks: &[Tracks]) -> bool {
        let (entries, Decision { winners, claimed, claims, number, .. }) =
            (self.entries(), &mut self.scratch.decision);
        if claimed.len() < entries {
            claimed.resize(entries, 0);
        }
        for &winner in &winners[std::mem::replace(claims, winners.len())..] {
            scopes(self.program.transition(winner))
                .iter()
                .for_each(|it| claimed[it.range()].fill(*number));
        }
        tracks.iter().any(|it| claimed[it.range()].contains(number))
    }

    /// Makes one decision among the active states' transitions, and takes what it picks. Returns
    /// whether it took anything.
    #[inline(always)]
    pub fn decide(&mut self, host: &mut dyn Host, occasion: Occasion) -> bool {
        let (entries, has, decision) =
            (self.entries(), &self.program.has, &mut self.scratch.decision);
        (decision.number, decision.was_held) = (decision.number + 1, false);
        (decision.false_guard, decision.claims) = (None, 0);
        if decision.decided.len() < entries {
            decision.decided = vec![0; entries].into();
        }
        if has.urgent {
            self.pick_urgent(host, occasion);
        }
        self.pick_ordinary(host, occasion);
        let has_watchers = has.watchers && self.run_watchers(host, occasion);
        let has_winners = !self.scratch.decision.winners.is_empty();
        if has_winners {
            self.take_winners(host);
        }
        has_winners || has_watchers
    }

    /// Outermost first. A winner settles the matter for every state that it leaves, or if it has no
    /// target, for all that is inside its own.
    #[inline(never)]
    fn pick_urgent(&mut self, host: &mut dyn Host, occasion: Occasion) {
        let program = self.program;
        for entry in 0..self.entries() {
            let decision = &self.scratch.decision;
            let undecided =
                self.state_at(entry).filter(|_| decision.decided[entry] != decision.number);
            let Some((index, state)) = undecided else { continue };
            let candidates = occasion.candidates(index, state).iter().copied();
            let mut urgent = candidates.filter(|&it| program.transition(it).urgent);
            let Some(winner) = urgent.find(|&it| self.is_enabled(host, it)) else { continue };
            let (transition, decision) = (program.transition(winner), &mut self.scratch.decision);
            decision.decides(entry);
            if !decision.winners.is_empty() && self.is_claimed(scopes(transition)) {
                continue;
            }
            let decision = &mut self.scratch.decision;
            decision.winners.push(winner);
            let inside = std::slice::from_ref(&state.inner);
            for scope in transition.change.as_ref().map_or(inside, |it| &it.route().scopes) {
                decision.decided[1..][scope.range()].fill(decision.number);
            }
        }
    }

    /// Each active leaf takes the first enabled transition of the innermost state that has one.
    #[inline(always)]
    fn pick_ordinary(&mut self, host: &mut dyn Host, occasion: Occasion) {
        let program = self.program;
        for track in 0..self.entries() - 1 {
            let mut index = self.rows.frames.tracks[(self.row, track)];
            let mut state = program.state(index);
            // With an empty stack, the machine itself is the leaf.
            if if index == ROOT { track > 0 } else { !state.children.is_empty() } {
                continue;
            }
            // A state that an earlier leaf has reached has had its say, and so have its ancestors.
            'outward: while self.scratch.decision.decides(state.entry(index)) {
                for &candidate in occasion.candidates(index, state) {
                    if !program.transition(candidate).urgent && self.is_enabled(host, candidate) {
                        match &mut self.scratch.decision.winners {
                            winners if winners.is_empty() => push_sparingly(winners, candidate),
                            _ => self.contest(candidate),
                        }
                        break 'outward;
                    }
                }
                (index, state) = (state.parent, program.state(state.parent));
            }
        }
    }

    /// Of two transitions that would leave the same state, the earlier wins, unless the later is
    /// declared inside it.
    #[inline(never)]
    fn contest(&mut self, index: u32) {
        let (program, new) = (self.program, self.program.transition(index));
        if !self.is_claimed(scopes(new)) {
            return self.scratch.decision.winners.push(index);
        }
        let Decision { winners, claimed, claims, .. } = &mut self.scratch.decision;
        let conflicts = |&other: &u32| conflict(program.transition(other), new);
        let yields = |&other: &u32| {
            let other = program.transition(other);
            !other.urgent && program.contains(other.source, new.source)
        };
        if winners.iter().filter(|it| conflicts(it)).all(yields) {
            for loser in winners.extract_if(.., |it| conflicts(it)) {
                scopes(program.transition(loser)).iter().for_each(|it| claimed[it.range()].fill(0));
            }
            *claims = winners.len();
            winners.push(index);
        }
    }

    /// Runs the actions of the targetless `when`s that have turned true, before the winners leave
    /// their states. Returns whether there were any.
    #[inline(never)]
    fn run_watchers(&mut self, host: &mut dyn Host, occasion: Occasion) -> bool {
        if !self.scratch.decision.winners.is_empty() {
            self.check_other_watchers(host, occasion);
        }
        let count = self.scratch.decision.watchers.len();
        for at in 0..count {
            self.run_action(host, self.scratch.decision.watchers[at]);
        }
        self.scratch.decision.watchers.clear();
        self.scratch.decision.checked.clear();
        count > 0
    }

    /// A winner ends the search, but hides nothing from the targetless `when`s of states that stay.
    fn check_other_watchers(&mut self, host: &mut dyn Host, occasion: Occasion) {
        let program = self.program;
        self.scratch.decision.checked.sort_unstable();
        let checked = self.scratch.decision.checked.len();
        for entry in 0..self.entries() {
            let Some((index, state)) = self.state_at(entry) else { continue };
            if index != ROOT
                && self.is_claimed(&[Tracks { start: state.track, end: state.track + 1 }])
            {
                continue;
            }
            for &candidate in occasion.candidates(index, state) {
                if program.transition(candidate).is_watcher()
                    && self.scratch.decision.checked[..checked].binary_search(&candidate).is_err()
                {
                    self.is_enabled(host, candidate);
                }
            }
        }
    }

    #[inline(always)]
    pub fn cause_of(&self, transition: &Transition) -> Why {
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
        let (span, event) = (Some(transition.span), self.scratch.event);
        Why { trigger, operation, span, event, from: ROOT, to: target.copied().unwrap_or(ROOT) }
    }

    /// Takes the transitions that have been picked, as one change.
    pub fn take_winners(&mut self, host: &mut dyn Host) {
        if let [only] = self.scratch.decision.winners[..]
            && let Some(plain) = &self.program.transition(only).plain
            && self.change_plainly(plain)
        {
            return self.scratch.decision.winners.clear();
        }
        self.plan_and_change(host);
    }

    #[inline(never)]
    fn plan_and_change(&mut self, host: &mut dyn Host) {
        let mut kind = None;
        for at in 0..self.scratch.decision.winners.len() {
            let transition = self.program.transition(self.scratch.decision.winners[at]);
            if let Trigger::Watch { timer, .. } = transition.trigger {
                self.rows.frames.timers[(self.row, timer)] = Timer::Off;
            }
            if let Some(change) = transition.change.as_ref().filter(|_| self.is_running()) {
                self.plan_change(change, self.cause_of(transition));
                kind = Some(change);
            }
        }
        match kind {
            Some(kind) => self.change(host, kind),
            None => self.run_actions(host),
        }
    }
}

pub(super) fn passes(transition: &Transition) -> Passes {
    if transition.urgent { Passes::EveryHold } else { Passes::NoHold }
}

fn scopes(transition: &Transition) -> &[Tracks] {
    transition.change.as_ref().map_or(&[], |change| &change.route().scopes)
}

fn conflict(one: &Transition, other: &Transition) -> bool {
    scopes(one).iter().any(|ours| scopes(other).iter().any(|theirs| ours.overlaps(*theirs)))
}
