//! The one implementation of a change of state: exits, then actions, then entries.
//!
//! A change always completes. If a hook faults on the way, the remaining states are still left and
//! entered, so that they are a legal set, and only their `exit` hooks still run.

use smallvec::SmallVec;

use super::actor::Actor;
use super::frames::{Marks, Timer};
use super::host::Host;
use super::table::{Rows, Status};
use super::visit::Raised;
use crate::chart::StateKind;
use crate::program::{BareTransition, Change, Lanes, Owner, Route, State, Transition};
use crate::trace::{Detail, RecordKind, Why};
use crate::typed::{ROOT, StateIndex};

/// One transition or request of a step. Those of one step do not conflict.
pub(super) struct Move<'a> {
    pub change: Option<&'a Change>,
    pub why: Why,
    pub transition: Option<&'a Transition>,
}

/// Lanes that change, and the move that changes them.
struct Scope<'a> {
    lanes: Lanes,
    route: &'a Route,
    why: Why,
}

impl Actor<'_> {
    /// The same as `change`, if the states that it leaves are bare too and no one is watching.
    /// Returns whether it was done.
    pub(super) fn change_bare(&mut self, bare: &BareTransition) -> bool {
        if self.is_watched() || !self.is_running() {
            return false;
        }
        let (program, row, scope) = (self.program, self.row, bare.lanes.range());
        let Rows { frames, variables, .. } = &mut *self.rows;
        let lanes = &mut frames.lanes[row][scope.clone()];
        if lanes.iter().any(|&state| state != ROOT && program.state(state).bare.is_none()) {
            return false;
        }
        let hooks = |state| program.state(state).bare.as_ref().filter(|_| state != ROOT);
        for hooks in lanes.iter().rev().filter_map(|&state| hooks(state)) {
            variables.store_all(&hooks.exit, row);
        }
        variables.store_all(&bare.action, row);
        let entered = &mut frames.entered[row][scope.start + 1..];
        let arrival = &program.state(bare.target).arrival[scope];
        for ((lane, entered), &state) in lanes.iter_mut().zip(entered).zip(arrival) {
            *lane = state;
            if let Some(hooks) = hooks(state) {
                *entered = self.clock.now;
                variables.store_all(&hooks.enter, row);
            }
        }
        self.changed();
        true
    }

    /// The same as `change`. Where the end of the route is known ahead, there is nothing to prepare.
    #[inline]
    pub(super) fn change_alone(&mut self, host: &mut dyn Host, alone: &Move<'_>) {
        if let Some(Change::Go(route)) = alone.change
            && let (&[target], &[lanes]) = (&route.targets[..], &route.scopes[..])
            && let arrival @ [_, ..] = &self.program.state(target).arrival[..]
        {
            let from = self.leaf();
            let visit = &mut self.common.visit;
            visit.cause = Some(Why { from, ..alone.why });
            visit.next.resize(arrival.len(), ROOT);
            visit.next.iter_mut().zip(arrival).for_each(|(lane, &state)| *lane = state);
            self.exit_lanes(host, lanes);
            self.run_actions(host, std::slice::from_ref(alone));
            self.enter_lanes(host, lanes, route);
            return self.changed();
        }
        self.change(host, std::slice::from_ref(alone));
    }

    #[inline(never)]
    pub(super) fn change(&mut self, host: &mut dyn Host, moves: &[Move<'_>]) {
        // A push, a pop or a replacement covers every lane, and so is the only change of its step.
        let Some(kind) = moves.iter().find_map(|it| it.change) else {
            return self.run_actions(host, moves);
        };
        let scopes = self.prepare(kind, moves);
        for scope in scopes.iter().rev() {
            self.common.visit.cause = Some(scope.why);
            match kind {
                Change::Push(_) => self.pause_top(host),
                Change::Replace(_) => self.exit_stack(host),
                Change::Go(_) | Change::Pop(_) => self.exit_lanes(host, scope.lanes),
            }
        }
        self.run_actions(host, moves);
        for scope in &scopes {
            self.common.visit.cause = Some(scope.why);
            match kind {
                Change::Pop(_) => self.resume_top(host),
                _ => self.enter_lanes(host, scope.lanes, scope.route),
            }
        }
        self.changed();
    }

    #[inline]
    pub(super) fn changed(&mut self) {
        self.common.visit.cause = None;
        self.common.visit.changed = true;
        self.offer_again();
    }

    #[inline]
    fn run_actions(&mut self, host: &mut dyn Host, moves: &[Move<'_>]) {
        for transition in moves.iter().filter_map(|it| it.transition) {
            self.run_action(host, transition);
        }
    }

    /// Works out the lanes that the change will end in, and returns its scopes in source order.
    fn prepare<'m>(&mut self, kind: &Change, moves: &[Move<'m>]) -> SmallVec<[Scope<'m>; 2]> {
        let mut scopes = SmallVec::<[Scope<'m>; 2]>::new();
        for (change, why) in moves.iter().filter_map(|it| Some((it.change?, it.why))) {
            let route = change.route();
            for &lanes in &route.scopes {
                let mut leaving = self.lanes()[lanes.range()].iter().copied();
                let is_leaf =
                    |&it: &StateIndex| it != ROOT && self.program.state(it).children.is_empty();
                let why = Why { from: leaving.find(is_leaf).unwrap_or(ROOT), ..why };
                scopes.push(Scope { lanes, route, why });
                if !matches!(kind, Change::Push(_)) {
                    self.remember(lanes);
                }
            }
        }
        if matches!(kind, Change::Replace(_)) && self.program.has.histories {
            self.each_paused(|this| this.remember(this.program.state(ROOT).inner));
        }
        if scopes.len() > 1 {
            scopes.sort_unstable_by_key(|scope| scope.lanes);
        }

        let mut next = std::mem::take(&mut self.common.visit.next);
        next.clear();
        next.extend_from_slice(self.lanes());
        scopes.iter().for_each(|scope| next[scope.lanes.range()].fill(ROOT));
        if let (Change::Pop(_), Some(resumed)) = (kind, self.paused_lanes().next()) {
            next.copy_from_slice(resumed);
            scopes[0].why.to = next[0];
        }
        let targets = moves.iter().filter_map(|it| it.change).flat_map(|it| &it.route().targets);
        self.program.complete(&mut next, targets.copied(), &self.rows.history[self.row]);
        self.common.visit.next = next;
        scopes
    }

    #[inline]
    fn remember(&mut self, lanes: Lanes) {
        let (active, memory) =
            (&self.rows.frames.lanes[self.row], &mut self.rows.history[self.row]);
        self.program.remember(active, lanes, memory);
    }

    #[inline(always)]
    pub(super) fn exit_lanes(&mut self, host: &mut dyn Host, lanes: Lanes) {
        for lane in lanes.range().rev() {
            let state = self.rows.frames.lanes[(self.row, lane)];
            if state != ROOT {
                self.trace_change(host, RecordKind::Exit, state);
                self.exit(host, state);
                self.rows.frames.lanes[(self.row, lane)] = ROOT;
            }
        }
    }

    /// Cancels all that belongs to this entry of a state, and runs its `exit` hook.
    #[inline(always)]
    pub(super) fn exit(&mut self, host: &mut dyn Host, index: StateIndex) {
        let hooked = !self.abandon(host, index).has(Marks::UNHOOKED);
        if let Some(hook) = self.program.state(index).exit.filter(|_| hooked) {
            self.leaving(|this| this.run_anyway(host, hook, Owner::State(index)));
        }
    }

    /// Returns the marks that the entry had.
    #[inline(always)]
    pub(super) fn abandon(&mut self, host: &mut dyn Host, index: StateIndex) -> Marks {
        let state = self.program.state(index);
        if !state.threads.is_empty() {
            self.cancel_threads(host, state.threads.clone());
        }
        if !state.timers.is_empty() {
            self.timers()[state.timers.clone()].fill(Timer::Off);
        }
        if !self.program.has.marks && self.is_running() {
            return Marks::default();
        }
        let marks = std::mem::take(&mut self.rows.frames.marks[(self.row, state.entry(index))]);
        if marks.has(Marks::PENDING) {
            self.withdraw_finish(index);
        }
        marks
    }

    #[cold]
    fn withdraw_finish(&mut self, index: StateIndex) {
        self.common.visit.raised.retain(|&raised| raised != Raised::Finished(index));
    }

    #[inline(always)]
    pub(super) fn enter_lanes(&mut self, host: &mut dyn Host, lanes: Lanes, route: &Route) {
        for lane in lanes.range() {
            let state = self.common.visit.next[lane];
            if state != ROOT {
                self.rows.frames.lanes[(self.row, lane)] = state;
                self.trace_change(host, RecordKind::Enter, state);
                let label = route.label.filter(|_| route.targets.last() == Some(&state));
                self.enter(host, state, label);
            }
        }
    }

    #[inline(always)]
    pub(super) fn enter(&mut self, host: &mut dyn Host, index: StateIndex, label: Option<u32>) {
        self.begin_entry(index, label);
        self.run(host, self.program.state(index).enter, Owner::State(index));
        self.complete_entry(host, index);
    }

    /// What an entry does before its hook.
    #[inline(always)]
    pub(super) fn begin_entry(&mut self, index: StateIndex, label: Option<u32>) {
        let state = self.program.state(index);
        self.rows.frames.entered[(self.row, state.entry(index))] = self.clock.now;
        if !self.is_running() {
            self.marks(index).add(Marks::UNHOOKED);
        } else if let Some(label) = label.or(state.default_label) {
            self.start_label(index, label);
        }
    }

    /// What an entry does after its hook, which may have set what the timers read.
    #[inline(always)]
    pub(super) fn complete_entry(&mut self, host: &mut dyn Host, index: StateIndex) {
        let state = self.program.state(index);
        if !state.after.is_empty() || state.kind == StateKind::Final || state.awaits_finish {
            self.start_and_finish(host, index, state);
        }
    }

    fn start_and_finish(&mut self, host: &mut dyn Host, index: StateIndex, state: &State) {
        self.start_timers(host, state);
        if state.kind == StateKind::Final && self.is_running() {
            if state.parent != ROOT {
                return self.finish(state.parent);
            }
            self.rows.status[self.row] = Status::Ended;
            self.trace(host, RecordKind::End, Detail::None);
        } else if state.awaits_finish && state.has_nothing_to_do() {
            self.announce_finish(index);
        }
    }
}
