//! Whether a change of state may happen now: the stack, holds, `allow` and `blocks`.
//!
//! Code that asks in the middle of a change is judged by the states that the change will end in,
//! since those are what its request will meet.

use super::actor::Actor;
use super::frames::Thread;
use crate::program::{Change, Route};
use crate::trace::Reason;
use crate::typed::{Blocks, ROOT, StateIndex};

/// Whose holds a change may break.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Passes {
    NoHold,
    /// That of the label which asks.
    HoldOf(StateIndex),
    EveryHold,
}

impl Actor<'_> {
    #[inline]
    pub(super) fn judge(&self, change: &Change, passes: Passes) -> Result<(), Reason> {
        self.judge_stack(change)?;
        if let Some(holder) = self.holder(change, passes) {
            return Err(Reason::HeldBy(holder));
        }
        if self.program.has.allow || self.program.has.blocks {
            let route = change.route();
            route.targets.iter().try_for_each(|&target| self.judge_target(route, target))?;
        }
        Ok(())
    }

    /// What nothing can override, since the stack would no longer make sense.
    #[inline]
    pub(super) fn judge_stack(&self, change: &Change) -> Result<(), Reason> {
        let top = self.coming_lanes()[0];
        let target = change.route().targets.first().map_or(ROOT, |&it| self.program.state(it).top);
        match change {
            Change::Go(_) if target != top && self.is_paused(target) => {
                Err(Reason::PausedBelow(target))
            }
            Change::Push(_) if target == top || self.is_paused(target) => {
                Err(Reason::OnTheStack(target))
            }
            Change::Pop(_) if top == ROOT => Err(Reason::EmptyStack),
            _ => Ok(()),
        }
    }

    /// A state whose hold is in the way of the change.
    #[inline]
    pub(super) fn holder(&self, change: &Change, passes: Passes) -> Option<StateIndex> {
        if !self.program.has.holds || passes == Passes::EveryHold {
            return None;
        }
        let below = self.paused_threads().filter(|_| matches!(change, Change::Replace(_)));
        let threads = self.rows.frames.threads[self.row].iter().chain(below);
        threads.filter_map(|thread| self.held_state(thread)).find(|&state| {
            state != ROOT
                && passes != Passes::HoldOf(state)
                && change.route().covers(self.program.state(state).lane)
        })
    }

    /// The state that a thread holds, if it is inside a `hold`.
    pub(super) fn held_state(&self, thread: &Thread) -> Option<StateIndex> {
        let site = (!thread.is_idle()).then(|| self.program.site(thread.site))?;
        site.held.then_some(site.state)
    }

    fn judge_target(&self, route: &Route, target: StateIndex) -> Result<(), Reason> {
        let active = || self.coming_lanes().iter().copied().filter(|&state| state != ROOT);
        if self.program.has.allow && !self.is_allowed(target) {
            return Err(Reason::NotAllowed(active().collect()));
        }
        let mut blockers = std::iter::once(ROOT).chain(active());
        match blockers.find(|&it| self.program.state(it).blocks && self.blocks(it, route, target)) {
            Some(blocker) => Err(Reason::BlockedBy(blocker)),
            None => Ok(()),
        }
    }

    fn is_allowed(&self, target: StateIndex) -> bool {
        let (table, lanes) = (&self.definition.typed().allow, self.coming_lanes());
        let any_active = |from: &Vec<_>| from.iter().any(|&it| self.program.is_active(lanes, it));
        let rows = self.program.state(target).allowed_by.iter().chain(&self.program.allow_anywhere);
        rows.map(|&row| &table[row as usize]).any(|row| row.from.as_ref().is_none_or(any_active))
    }

    fn blocks(&self, blocker: StateIndex, route: &Route, target: StateIndex) -> bool {
        let program = self.program;
        let holds_target = |&state: &StateIndex| program.contains(state, target);
        let inside_blocker = blocker != ROOT && blocker != target && holds_target(&blocker);
        self.definition.typed().states[usize::from(blocker)].blocks.iter().any(|it| match it {
            // A state that the route does not cover is active already, and is not being entered.
            Blocks::Only(states) => states
                .iter()
                .any(|state| holds_target(state) && route.covers(program.state(*state).lane)),
            Blocks::AllExcept(states) => !inside_blocker && !states.iter().any(holds_target),
        })
    }
}
