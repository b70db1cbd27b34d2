//! Running to completion: after each step, an agent takes more until none is left.

use super::actor::Actor;
use super::decision::Occasion;
use super::host::Host;
use crate::limits;
use crate::typed::{ROOT, StateIndex};
use crate::world::data::{Thread, Wait, Work};

/// How many of the last steps before the limit are searched for a cycle.
const TRAIL: usize = 200;

/// So few steps in a row are not worth charging for.
pub(super) const FREE_STEPS: usize = 16;

impl Actor<'_> {
    #[inline(always)]
    pub fn settle(&mut self, host: &mut dyn Host) {
        if self.program.has.always || self.has_business() {
            self.take_steps(host);
        }
    }

    /// Whether there may be a step to take, other than by an `always`.
    #[inline]
    pub fn has_business(&self) -> bool {
        let (todo, frames) = (&self.scratch.todo, &self.rows.frames);
        let is_ready = |thread: &Thread| matches!(thread.wait, Wait::Ready(_));
        self.is_asking()
            || todo.labels_changed
            || !todo.raised.is_empty()
            || todo.offers.is_some()
            || self.queues().is_some_and(|queues| !queues.pushes.is_empty(self.row))
            || (frames.threads.width() > 0 && frames.threads[self.row].iter().any(is_ready))
            || self.has_kept_timer()
    }

    fn take_steps(&mut self, host: &mut dyn Host) {
        // To start each thread, or to work off a queue, is no sign of a cycle.
        let queued =
            self.queues().map_or(0, |it| it.deferred.len(self.row) + it.pushes.len(self.row));
        let most = limits::STEPS + queued + self.program.layout.frame.threads as usize;
        let mut taken = 0;
        while self.step(host) {
            taken += 1;
            if taken > FREE_STEPS {
                self.count_step(host, (most + 1).saturating_sub(taken));
            }
        }
    }

    #[cold]
    fn count_step(&mut self, host: &mut dyn Host, steps_left: usize) {
        if steps_left <= TRAIL {
            self.note_trail(steps_left);
        }
        if steps_left == 0 {
            self.fault_on_cycle(host);
        } else if !self.spend(Work::Step, self.origin(self.leaf())) {
            self.catch_up(host);
        }
    }

    /// Takes the first step that applies, and returns whether there was one.
    #[inline]
    fn step(&mut self, host: &mut dyn Host) -> bool {
        // A poll or a batch has begun this step, and got as far as an `always`.
        if self.scratch.decision.answered.is_some() {
            return self.step_from_always(host);
        }
        if let Some(why) = self.scratch.todo.asked.despawn {
            self.despawn(host, why);
        }
        if !self.is_running() {
            return false;
        }
        if let Some(request) = self.scratch.todo.asked.request {
            self.scratch.todo.asked.request = None;
            self.grant(host, request);
            return true;
        }
        if let Some(thread) = self.next_ready() {
            self.run_thread(host, thread, self.site_of(thread).resume);
            return true;
        }
        self.fire_kept_timer(host) || self.step_from_always(host)
    }

    #[inline]
    fn step_from_always(&mut self, host: &mut dyn Host) -> bool {
        (self.program.has.always && self.decide(host, Occasion::Always))
            || (!self.scratch.todo.raised.is_empty() && self.deliver_raised(host))
            || (self.scratch.todo.offers.is_some() && self.offer_kept(host))
            || self.grant_queued_push(host)
            // A guard that picked nothing may still have asked for something.
            || self.is_asking()
            || (std::mem::take(&mut self.scratch.todo.labels_changed)
                && (self.next_ready().is_some() || self.fire_kept_timer(host)))
    }

    #[inline]
    pub fn is_asking(&self) -> bool {
        self.scratch.todo.asked.request.is_some() || self.scratch.todo.asked.despawn.is_some()
    }

    /// Has the agent settle at the start of its next turn.
    pub fn settle_next_turn(&mut self) {
        self.rows.unsettled.insert(self.row);
        self.rows.due.insert(self.row);
    }

    #[cold]
    fn note_trail(&mut self, steps_left: usize) {
        let leaves = self.active().filter(|(_, state)| state.children.is_empty());
        let mut leaves: Vec<_> = leaves.map(|(index, _)| index).collect();
        if leaves.is_empty() {
            leaves.push(ROOT);
        }
        let trail = &mut self.scratch.todo.trail;
        if steps_left == TRAIL {
            trail.clear();
        }
        if trail.last() != Some(&leaves) {
            trail.push(leaves);
        }
    }

    #[cold]
    fn fault_on_cycle(&mut self, host: &mut dyn Host) {
        let trail = std::mem::take(&mut self.scratch.todo.trail);
        let cycle = cycle(&trail);
        let name = |&state: &StateIndex| &*self.program.state(state).name;
        let lap = cycle.iter().chain(cycle.first());
        let lap: Vec<_> =
            lap.map(|states| Vec::from_iter(states.iter().map(name)).join(" and ")).collect();
        let state = cycle.first().and_then(|states| states.first()).copied().unwrap_or(ROOT);
        let (limit, lap) = (limits::STEPS, lap.join(" -> "));
        self.fault(self.origin(state), format_args!("{limit} steps without settling: {lap}"));
        self.catch_up(host);
    }
}

/// The last lap of a trail of active leaves, from its earliest state on, without the leaves that
/// take no part in it.
fn cycle(trail: &[Vec<StateIndex>]) -> Vec<Vec<StateIndex>> {
    let earlier =
        trail.split_last().and_then(|(last, rest)| rest.iter().rposition(|it| it == last));
    let mut lap = trail[earlier.map_or(0, |at| at + 1)..].to_vec();
    if lap.len() > 1 {
        let mut still = lap[0].clone();
        still.retain(|state| lap.iter().all(|states| states.binary_search(state).is_ok()));
        lap.iter_mut().for_each(|it| it.retain(|state| still.binary_search(state).is_err()));
    }
    let earliest = (0..lap.len()).min_by_key(|&at| &lap[at]).unwrap_or(0);
    lap.rotate_left(earliest);
    lap
}
