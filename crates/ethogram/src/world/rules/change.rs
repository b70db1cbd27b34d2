//! A change of state: exits, then actions, then entries.
//!
//! A change always completes. If a hook faults on the way, the remaining states are still left and
//! entered, so that they are a legal set, and only their `exit` hooks still run.

use super::actor::Actor;
use super::host::Host;
use super::scratch::Raised;
use crate::chart::StateKind;
use crate::program::{Change, Owner, State, Tracks};
use crate::storage::{Cold, push_sparingly};
use crate::trace::{Detail, RecordKind, Why};
use crate::typed::{ROOT, StateIndex};
use crate::world::data::{Marks, Status, Timer};

/// The change that is being planned or made.
#[derive(Debug, Default)]
pub(crate) struct Changing {
    /// While states are changing: why, and the tracks as they will be.
    pub cause: Option<Why>,
    pub next: Vec<StateIndex>,
    /// If the machine asks with `came_from`, the states that it leaves or pauses.
    pub left: Cold<Vec<StateIndex>>,
    /// Those of one step do not overlap.
    scopes: Vec<Scope>,
    /// Whether the states have changed since this was last cleared.
    pub has_happened: bool,
}

/// Tracks that change.
#[derive(Clone, Copy, Debug)]
struct Scope {
    tracks: Tracks,
    why: Why,
    /// The label at which the state that `why` leads to starts.
    label: Option<u32>,
}

impl Actor<'_> {
    /// Adds to the change that is about to be made, and works out the tracks that it will end in.
    #[inline(always)]
    pub fn plan_change(&mut self, change: &Change, why: Why) {
        let (program, route, row) = (self.program, change.route(), self.row);
        if program.has.histories {
            self.remember_before(change);
        }
        let (active, memory) = (&self.rows.frames.tracks[row], &self.rows.history[row]);
        let Changing { next, scopes, .. } = &mut self.scratch.change;
        if scopes.is_empty() {
            next.clear();
            next.extend(active.iter().copied());
        }
        for &tracks in &route.scopes {
            let from = program.first_leaf(&active[tracks.range()]);
            push_sparingly(scopes, Scope { tracks, why: Why { from, ..why }, label: route.label });
        }
        program.follow(route, next, memory);
        if let Change::Pop(_) = change {
            self.plan_resume();
        }
    }

    fn plan_resume(&mut self) {
        let Changing { next, scopes, .. } = &mut self.scratch.change;
        if let Some(queues) = &self.rows.queues
            && let Some((_, highest)) = queues.stack.iter(self.row).next()
        {
            next.copy_from_slice(&queues.paused.tracks[highest.frame as usize]);
            scopes[0].why.to = highest.top;
        }
    }

    /// Has the histories of the states that a change leaves note what is active.
    #[inline(never)]
    fn remember_before(&mut self, change: &Change) {
        if !matches!(change, Change::Push(_)) {
            change.route().scopes.iter().for_each(|&tracks| self.remember(tracks));
        }
        if let Change::Replace(_) = change {
            self.each_paused(|this| this.remember(this.program.state(ROOT).inner));
        }
    }

    /// Makes the change that has been planned. A push, a pop or a replacement covers every track, and
    /// so all the parts of one change are of one `kind`.
    pub fn change(&mut self, host: &mut dyn Host, kind: &Change) {
        let count = self.scratch.change.scopes.len();
        if count > 1 {
            self.scratch.change.scopes.sort_unstable_by_key(|scope| scope.tracks);
        }
        if self.program.has.came_from {
            self.note_what_is_left(kind);
        }
        for at in (0..count).rev() {
            let Scope { tracks, why, .. } = self.scratch.change.scopes[at];
            self.scratch.change.cause = Some(why);
            match kind {
                Change::Push(_) => self.pause_top(host),
                Change::Replace(_) => self.exit_stack(host),
                Change::Go(_) | Change::Pop(_) => self.exit_tracks(host, tracks),
            }
        }
        self.run_actions(host);
        for at in 0..count {
            let Scope { tracks, why, label } = self.scratch.change.scopes[at];
            self.scratch.change.cause = Some(why);
            match kind {
                Change::Pop(_) => self.resume_top(host),
                _ => self.enter_tracks(host, tracks, label.map(|label| (why.to, label))),
            }
        }
        self.scratch.change.scopes.clear();
        self.scratch.change.left.in_use().into_iter().for_each(Vec::clear);
        self.changed();
    }

    #[cold]
    fn note_what_is_left(&mut self, kind: &Change) {
        let Changing { left, scopes, .. } = &mut self.scratch.change;
        left.extend(
            scopes.iter().flat_map(|it| &self.rows.frames.tracks[self.row][it.tracks.range()]),
        );
        if let (Change::Replace(_), Some(queues)) = (kind, &self.rows.queues) {
            left.extend(
                queues
                    .stack
                    .iter(self.row)
                    .flat_map(|(_, it)| &queues.paused.tracks[it.frame as usize]),
            );
        }
    }

    #[inline]
    pub fn changed(&mut self) {
        (self.scratch.change.cause, self.scratch.change.has_happened) = (None, true);
        self.offer_again();
    }

    /// Runs those of the transitions that have been picked, which is the last use of them.
    #[inline(always)]
    pub fn run_actions(&mut self, host: &mut dyn Host) {
        for at in 0..self.scratch.decision.winners.len() {
            self.run_action(host, self.scratch.decision.winners[at]);
        }
        self.scratch.decision.winners.clear();
    }

    #[inline(always)]
    pub fn run_action(&mut self, host: &mut dyn Host, transition: u32) {
        let transition = self.program.transition(transition);
        let owner = if transition.urgent { Owner::Urgent } else { Owner::State };
        self.run(host, transition.action, owner(transition.source));
    }

    #[inline]
    fn remember(&mut self, tracks: Tracks) {
        let (active, memory) =
            (&self.rows.frames.tracks[self.row], &mut self.rows.history[self.row]);
        self.program.remember(active, tracks, memory);
    }

    #[inline(always)]
    pub fn exit_tracks(&mut self, host: &mut dyn Host, tracks: Tracks) {
        for track in tracks.range().rev() {
            let state = self.rows.frames.tracks[(self.row, track)];
            if state != ROOT {
                self.trace_change(host, RecordKind::Exit, state);
                self.exit(host, state);
                self.rows.frames.tracks[(self.row, track)] = ROOT;
            }
        }
    }

    /// Cancels all that belongs to this entry of a state, and runs its `exit` hook.
    #[inline(always)]
    pub fn exit(&mut self, host: &mut dyn Host, index: StateIndex) {
        let hooked = !self.abandon(host, index).has(Marks::UNHOOKED);
        if let Some(hook) = self.program.state(index).exit.filter(|_| hooked) {
            self.leaving(|this| _ = this.execute(host, hook, Owner::State(index)));
        }
    }

    /// Returns the marks that the entry had.
    #[inline(always)]
    pub fn abandon(&mut self, host: &mut dyn Host, index: StateIndex) -> Marks {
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
        self.scratch.todo.raised.retain(|&raised| raised != Raised::Finished(index));
    }

    /// `label` is one at which a state starts, in place of its default.
    #[inline(always)]
    pub fn enter_tracks(
        &mut self,
        host: &mut dyn Host,
        tracks: Tracks,
        label: Option<(StateIndex, u32)>,
    ) {
        for track in tracks.range() {
            let state = self.scratch.change.next[track];
            if state != ROOT {
                self.rows.frames.tracks[(self.row, track)] = state;
                self.trace_change(host, RecordKind::Enter, state);
                let label = label.filter(|&(target, _)| target == state).map(|(_, label)| label);
                self.enter(host, state, label);
            }
        }
    }

    #[inline(always)]
    pub fn enter(&mut self, host: &mut dyn Host, index: StateIndex, label: Option<u32>) {
        self.begin_entry(index, label);
        self.run(host, self.program.state(index).enter, Owner::State(index));
        self.complete_entry(host, index);
    }

    /// What an entry does before its hook.
    #[inline(always)]
    pub fn begin_entry(&mut self, index: StateIndex, label: Option<u32>) {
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
    pub fn complete_entry(&mut self, host: &mut dyn Host, index: StateIndex) {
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
