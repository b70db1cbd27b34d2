//! Restores an agent's stack, and makes each level of it a legal set of states.
//!
//! The saved states are not copied but *claimed*, innermost first, each with its present ancestors
//! and only if they agree with those before it. The engine's own entry rule then fills in the rest.

use smallvec::{SmallVec, smallvec};

use super::LARGEST_COUNT;
use super::agent::Restorer;
use crate::error::Error;
use crate::program::Trigger;
use crate::save::model::{self, Countdown, Entry, MARKS, Part, Role};
use crate::save::report::AdjustmentKind;
use crate::save::{damaged, item};
use crate::typed::{ROOT, StateIndex};
use crate::world::{Marks, Status, Timer};

type Tracks = SmallVec<[StateIndex; 16]>;

/// One level of the stack, as it is going to be.
struct Level<'s> {
    tracks: Tracks,
    /// The entries that go on.
    kept: SmallVec<[(StateIndex, &'s Entry); 8]>,
}

impl Restorer<'_, '_> {
    fn no_tracks(&self) -> Tracks {
        smallvec![ROOT; self.actor.tracks().len()]
    }

    fn complete(&self, tracks: &mut [StateIndex], targets: &[StateIndex]) {
        let memory = &self.actor.rows.history[self.actor.row];
        self.actor.program.complete(tracks, targets, memory);
    }

    pub(super) fn stack(&mut self, saved: &model::Agent) -> Result<(), Error> {
        if self.actor.status() == Status::Starting {
            return Ok(());
        }
        let mut top = self.plan(&saved.active, None)?;
        for part in &saved.parts {
            let Part::Paused { ref entries, now, base, tick } = *part else { continue };
            let level = self.plan(entries, Some(top.tracks[0]))?;
            if level.tracks[0] != ROOT {
                self.fill(&level)?;
                let tick = tick
                    .saturating_add(self.berth.ticks)
                    .clamp(-2 * LARGEST_COUNT, self.actor.clock.tick);
                self.actor.pause_at_bottom(self.time(now), self.time(base), tick);
            }
        }
        let had_states =
            !saved.active.is_empty() || self.mapping.saved.description.states.len() == 1;
        let highest = self.actor.paused().next().map(|paused| paused.top);
        match highest {
            _ if top.tracks[0] != ROOT => {}
            Some(state) => {
                self.repairs.resumes = true;
                self.note_state(AdjustmentKind::StateResumed, state);
            }
            None if had_states => {
                self.complete(&mut top.tracks, self.actor.definition.first_states())
            }
            None => {}
        }
        self.fill(&top)?;
        self.entry(ROOT, &saved.machine)
    }

    /// For a paused level, `above` is the state at the top of the stack.
    fn plan<'s>(
        &mut self,
        entries: &'s [Entry],
        above: Option<StateIndex>,
    ) -> Result<Level<'s>, Error> {
        let program = self.actor.program;
        let mut level = Level { tracks: self.no_tracks(), kept: SmallVec::new() };
        if !entries.is_sorted_by(|one, next| one.state < next.state) {
            return Err(damaged("an agent's states are out of order"));
        }
        for entry in entries.iter().rev() {
            let (now, saved) = self.state(entry.state)?;
            if now == Some(ROOT) || saved.role == Role::History {
                return Err(damaged("an agent is in a state that cannot be active"));
            }
            let may_be_here = |&state: &StateIndex| {
                let top = program.state(state).top;
                above.is_none_or(|above| {
                    top != above && !self.actor.is_paused(top) && !program.ends(top)
                })
            };
            match now.filter(may_be_here).filter(|&it| program.claim(&mut level.tracks, it)) {
                Some(state)
                    if self.mapping.going_on(entry.state).is_some()
                        && !(program.ends(state) && self.actor.is_running()) =>
                {
                    level.kept.push((state, entry));
                }
                _ => {
                    self.note(AdjustmentKind::StateLost, (None, &saved.name));
                    self.orphan_actions(entry.threads.iter())?;
                }
            }
        }
        self.complete(&mut level.tracks, &[]);
        Ok(level)
    }

    /// Makes a level the agent's top, which is empty.
    fn fill(&mut self, level: &Level<'_>) -> Result<(), Error> {
        self.actor.rows.frames.tracks[self.actor.row].copy_from_slice(&level.tracks);
        let mut new = level.tracks.clone();
        for &(state, entry) in level.kept.iter().rev() {
            new[self.actor.program.state(state).track as usize] = ROOT;
            self.entry(state, entry)?;
        }
        for state in new.into_iter().filter(|&state| state != ROOT) {
            self.repairs.entries.push(state);
            self.note_state(AdjustmentKind::StateEntered, state);
        }
        Ok(())
    }

    fn entry(&mut self, index: StateIndex, saved: &Entry) -> Result<(), Error> {
        let state = self.actor.program.state(index);
        self.actor.rows.frames.entered[self.actor.row][state.entry(index)] =
            self.time(saved.entered);
        let marks = self.actor.marks(index);
        (0..)
            .zip(MARKS)
            .filter(|(bit, _)| saved.marks >> bit & 1 == 1)
            .for_each(|(_, mark)| _ = marks.add(mark));
        let marks = *marks;
        if !self.actor.is_running() {
            return Ok(());
        }
        self.timers(index, saved)?;
        self.label(index, saved)?;
        // It may have finished before anything listened, or have lost all that it had to do.
        let is_idle = state.has_nothing_to_do();
        if state.awaits_finish
            && !marks.has(Marks::ANNOUNCED)
            && (is_idle || marks.has(Marks::FINISHED))
        {
            self.repairs.finished.push(index);
        }
        Ok(())
    }

    fn timers(&mut self, index: StateIndex, saved: &Entry) -> Result<(), Error> {
        let program = self.actor.program;
        for &(position, countdown) in &saved.timers {
            let fate = item(&self.mapping.timers.saved, position, "timer")?;
            let transition = fate.now.map(|it| program.transition(it));
            let trigger = transition.filter(|it| it.source == index).map(|it| it.trigger);
            let (timer, state) = match (trigger, countdown) {
                (Some(Trigger::After { timer, .. }), Countdown::Running(at)) => {
                    (timer, Timer::Running(self.deadline(at)))
                }
                (Some(Trigger::After { timer, .. }), Countdown::Kept(at)) => {
                    (timer, Timer::Kept(self.deadline(at)))
                }
                (Some(Trigger::Watch { timer, .. }), Countdown::Counting(at)) => {
                    (timer, Timer::Counting(self.deadline(at)))
                }
                (Some(Trigger::Watch { timer, .. }), Countdown::Spent) => (timer, Timer::Spent),
                _ => {
                    self.report(&fate.lost);
                    continue;
                }
            };
            self.actor.timers()[timer] = state;
        }
        let timers = &self.mapping.timers;
        // It matters as much which timer has fired as which is running.
        timers.guesses.get(&index).into_iter().flatten().for_each(|guess| self.report(guess));
        for &transition in &program.state(index).after {
            if let Some(note) = timers.new.get(&transition) {
                self.repairs.timers.push(transition);
                self.report(note);
            }
        }
        Ok(())
    }

    /// Has a history state remember what is left of the states that it did.
    pub(super) fn remember(&mut self, history: u32, states: &[u32]) -> Result<(), Error> {
        let (program, (now, saved)) = (self.actor.program, self.state(history)?);
        let history = now.map(|it| program.state(it)).filter(|it| it.kind.is_history());
        let (mut tracks, mut any) = (self.no_tracks(), false);
        for &state in states.iter().rev() {
            if let (Some(history), (Some(state), _)) = (history, self.state(state)?)
                && state != history.parent
                && program.contains(history.parent, state)
                && !program.state(state).kind.is_history()
            {
                any |= program.claim(&mut tracks, state);
            }
        }
        let Some(history) = history.filter(|_| any) else {
            self.note(AdjustmentKind::HistoryLost, (None, &saved.name));
            return Ok(());
        };
        self.complete(&mut tracks, &[]);
        let inside = &tracks[program.state(history.parent).inner.range()][..history.memory.len()];
        self.actor.rows.history[self.actor.row][history.memory.clone()].copy_from_slice(inside);
        Ok(())
    }
}
