//! Whether a change of state may happen now: the stack, holds, `allow` and `blocks`.
//!
//! Code that asks in the middle of a change is judged by the states that the change will end in,
//! since those are what its request will meet.

use smallvec::SmallVec;

use super::actor::Actor;
use crate::program::{Change, Route};
use crate::trace::Reason;
use crate::typed::{Blocks, ROOT, StateIndex};
use crate::world::data::Thread;

/// Whose holds a change may break.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Passes {
    NoHold,
    /// That of the label which asks.
    HoldOf(StateIndex),
    EveryHold,
}

impl Actor<'_> {
    #[inline]
    pub fn judge(&self, change: &Change, passes: Passes) -> Result<(), Reason> {
        self.judge_stack(change)?;
        if let Some(holder) = self.holder(change, passes) {
            return Err(Reason::HeldBy(holder));
        }
        let route = change.route();
        if self.program.has.allow && !route.targets.iter().all(|&target| self.is_allowed(target)) {
            return Err(Reason::NotAllowed(self.coming_states().collect()));
        }
        if self.program.has.blocks && !route.targets.is_empty() {
            let mut blockers = std::iter::once(ROOT).chain(self.coming_states());
            let blocks = |&it: &StateIndex| self.program.state(it).blocks && self.blocks(it, route);
            return blockers.find(blocks).map_or(Ok(()), |it| Err(Reason::BlockedBy(it)));
        }
        Ok(())
    }

    /// What nothing can override, since the stack would no longer make sense.
    #[inline]
    pub fn judge_stack(&self, change: &Change) -> Result<(), Reason> {
        let top = self.coming_tracks()[0];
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
    pub fn holder(&self, change: &Change, passes: Passes) -> Option<StateIndex> {
        if !self.program.has.holds || passes == Passes::EveryHold {
            return None;
        }
        let below = self.paused_threads().filter(|_| matches!(change, Change::Replace(_)));
        let threads = self.rows.frames.threads[self.row].iter().chain(below);
        threads.filter_map(|thread| self.held_state(thread)).find(|&state| {
            state != ROOT
                && passes != Passes::HoldOf(state)
                && change.route().covers(self.program.state(state).track)
        })
    }

    /// The state that a thread holds, if it is inside a `hold`.
    pub fn held_state(&self, thread: &Thread) -> Option<StateIndex> {
        let site = (!thread.is_idle()).then(|| self.program.site(thread.site))?;
        site.held.then_some(site.state)
    }

    fn coming_states(&self) -> impl Iterator<Item = StateIndex> {
        self.coming_tracks().iter().copied().filter(|&state| state != ROOT)
    }

    fn is_allowed(&self, target: StateIndex) -> bool {
        let tracks = self.coming_tracks();
        self.definition.has_allow_row(|state| self.program.is_active(tracks, state), target)
    }

    fn blocks(&self, blocker: StateIndex, route: &Route) -> bool {
        let program = self.program;
        let is_inside =
            |target| blocker != ROOT && blocker != target && program.contains(blocker, target);
        self.definition.typed().states[usize::from(blocker)].blocks.iter().any(|it| match it {
            Blocks::Only(states) => self.enters_any(route, states),
            Blocks::AllExcept(states) => route.targets.iter().any(|&target| {
                !is_inside(target) && !states.iter().any(|&it| program.contains(it, target))
            }),
        })
    }

    /// Whether the route enters one of the states: as a target, on the way to one, or by default.
    fn enters_any(&self, route: &Route, states: &[StateIndex]) -> bool {
        let program = self.program;
        let mut tracks = SmallVec::<[StateIndex; 16]>::from_slice(self.coming_tracks());
        route.scopes.iter().for_each(|scope| tracks[scope.range()].fill(ROOT));
        let mut memory = SmallVec::<[StateIndex; 16]>::from_slice(&self.rows.history[self.row]);
        route.scopes.iter().for_each(|&it| program.remember(self.coming_tracks(), it, &mut memory));
        program.complete(&mut tracks, &route.targets, &memory);
        states.iter().any(|state| {
            route.targets.contains(state)
                || route.covers(program.state(*state).track) && program.is_active(&tracks, *state)
        })
    }
}
