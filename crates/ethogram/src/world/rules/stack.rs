//! The stack of top-level states.
//!
//! Only the top has the agent's frame. A push moves that frame to the side, and whatever must be
//! done to a paused state is done by swapping it in for a moment, with the code for an active one.

use super::actor::Actor;
use super::host::Host;
use crate::program::Owner;
use crate::storage::Node;
use crate::trace::RecordKind;
use crate::typed::{ROOT, StateIndex};
use crate::world::data::{Deadline, Paused, Thread, Timer, Wait};

impl Actor<'_> {
    /// The paused states, highest first.
    #[inline]
    pub fn paused(&self) -> impl Iterator<Item = &Paused> {
        self.queues().into_iter().flat_map(|it| it.stack.iter(self.row)).map(|(_, paused)| paused)
    }

    #[inline]
    pub fn highest_paused(&self) -> Option<Node> {
        self.queues()?.stack.first(self.row)
    }

    #[inline]
    pub fn is_paused(&self, top: StateIndex) -> bool {
        self.highest_paused().is_some() && self.paused().any(|paused| paused.top == top)
    }

    pub fn paused_tracks(&self) -> impl Iterator<Item = &[StateIndex]> {
        self.paused().filter_map(|it| Some(&self.queues()?.paused.tracks[it.frame as usize]))
    }

    pub fn paused_threads(&self) -> impl Iterator<Item = &Thread> {
        self.paused()
            .filter_map(|it| Some(&self.queues()?.paused.threads[it.frame as usize]))
            .flatten()
    }

    fn swap_top(&mut self, frame: u32) {
        if let Some(queues) = &mut self.rows.queues {
            queues.timetabled.remove(self.row);
            let machine = self.program.layout.machine;
            self.rows.frames.swap_top(self.row, &mut queues.paused, frame as usize, machine);
        }
    }

    pub fn pause_top(&mut self, host: &mut dyn Host) {
        let (top, row) = (self.tracks()[0], self.row);
        if top == ROOT {
            return;
        }
        for entry in (1..self.entries()).rev() {
            if let Some((index, _)) = self.state_at(entry) {
                self.pause_state(host, index);
            }
        }
        let frame = self.queues_mut().empty_frame();
        let (now, base, tick) = (self.clock.now, self.scratch.base, self.clock.tick);
        self.queues_mut().stack.push_front(row, Paused { top, frame, now, base, tick });
        self.swap_top(frame);
        // The action of a `-> push X` runs next, and may ask how long its own state has run.
        if let Some(queues) = &self.rows.queues {
            self.rows.frames.entered[row][1..]
                .copy_from_slice(&queues.paused.entered[frame as usize][1..]);
        }
    }

    pub fn pause_state(&mut self, host: &mut dyn Host, index: StateIndex) {
        self.trace_change(host, RecordKind::Pause, index);
        self.leaving(|this| this.run(host, this.program.state(index).pause, Owner::State(index)));
    }

    /// Moves the top to the bottom of the stack, as paused at these times. It is how a stack is loaded.
    pub fn pause_at_bottom(&mut self, now: i64, base: i64, tick: i64) {
        let (top, frame, row) = (self.tracks()[0], self.queues_mut().empty_frame(), self.row);
        self.queues_mut().stack.push_back(row, Paused { top, frame, now, base, tick });
        self.swap_top(frame);
    }

    /// Makes the highest paused state the top, in place of none. Returns whether there was one.
    fn lift(&mut self) -> bool {
        let Some(node) = self.highest_paused() else { return false };
        let (frame, row) = (self.bring_in(node), self.row);
        let paused = self.queues_mut().stack.remove(row, node);
        self.postpone_deadlines(paused);
        self.queues_mut().spare_frames.push(frame);
        true
    }

    pub fn resume_top(&mut self, host: &mut dyn Host) {
        if !self.lift() {
            return;
        }
        self.keep_overdue();
        for entry in 1..self.entries() {
            if let Some((index, state)) = self.state_at(entry) {
                self.trace_change(host, RecordKind::Resume, index);
                self.run(host, state.resume, Owner::State(index));
            }
        }
    }

    /// Does `leave` to the top, which it must empty, and then to each paused state in turn.
    pub fn unwind(&mut self, mut leave: impl FnMut(&mut Self)) {
        leave(self);
        while self.lift() {
            leave(self);
        }
    }

    pub fn exit_stack(&mut self, host: &mut dyn Host) {
        self.unwind(|this| this.exit_tracks(host, this.program.state(ROOT).inner));
    }

    /// Does `work` with each paused state as the top, highest first. It must change no state.
    #[inline]
    pub fn each_paused(&mut self, work: impl FnMut(&mut Self)) {
        self.each_paused_by(Self::bring_in, work);
    }

    /// The same, for work that must leave no mark on the agent's data.
    pub fn each_paused_as_it_lies(&mut self, work: impl FnMut(&mut Self)) {
        let swap_in = |this: &mut Self, node| {
            let frame = this.queues_mut().stack.get(node).frame;
            this.swap_top(frame);
            frame
        };
        self.each_paused_by(swap_in, work);
    }

    #[inline]
    fn each_paused_by(
        &mut self,
        swap_in: impl Fn(&mut Self, Node) -> u32,
        mut work: impl FnMut(&mut Self),
    ) {
        let mut next = self.highest_paused();
        while let Some(node) = next {
            let frame = swap_in(self, node);
            let outer = self.queues_mut().displaced;
            self.queues_mut().displaced.get_or_insert(frame);
            work(self);
            self.queues_mut().displaced = outer;
            self.swap_top(frame);
            next = self.queues_mut().stack.next(node);
        }
    }

    /// Swaps a paused state in, with its `elapsed` as it was at the pause.
    fn bring_in(&mut self, node: Node) -> u32 {
        let now = self.clock.now;
        let paused = self.queues_mut().stack.get_mut(node);
        let (frame, since) = (paused.frame, std::mem::replace(&mut paused.now, now));
        self.swap_top(frame);
        for entry in 1..self.entries() {
            if self.state_at(entry).is_some_and(|(_, it)| !it.keep_time) {
                let entered = &mut self.rows.frames.entered[self.row][entry];
                *entered = entered.saturating_add(now.saturating_sub(since));
            }
        }
        frame
    }

    /// Moves the top's deadlines on by as long as it was paused.
    fn postpone_deadlines(&mut self, paused: Paused) {
        let time = self.scratch.base.saturating_sub(paused.base).max(0);
        let ticks = self.clock.tick - paused.tick;
        for entry in 1..self.entries() {
            let Some((_, state)) = self.state_at(entry).filter(|(_, it)| !it.keep_time) else {
                continue;
            };
            for timer in &mut self.timers()[state.timers.clone()] {
                if let Timer::Running(deadline) | Timer::Counting(deadline) = timer {
                    deadline.postpone(time, ticks);
                }
            }
            for thread in &mut self.threads()[state.threads.clone()] {
                if let Wait::Sleep(deadline) = &mut thread.wait {
                    deadline.postpone(time, ticks);
                }
            }
        }
        let (program, row) = (self.program, self.row);
        let stood_still = |it| program.state(it).top == paused.top && !program.state(it).keep_time;
        self.queues_mut().postpone_deferred(row, stood_still, time, ticks);
    }

    /// What came due during a pause takes effect on the resume, and no longer counts as on time.
    fn keep_overdue(&mut self) {
        let (base, tick, own) = (self.scratch.base, self.clock.tick, self.program.layout.machine);
        let ended = |deadline| match deadline {
            Deadline::Time(time) => (time <= base).then_some(time),
            Deadline::Tick(at) => (at <= tick).then_some(base),
        };
        for timer in &mut self.timers()[own.timers as usize..] {
            if let Timer::Running(deadline) = *timer
                && ended(deadline).is_some()
            {
                *timer = Timer::Kept(deadline);
            }
        }
        for thread in &mut self.threads()[own.threads as usize..] {
            if let Wait::Sleep(deadline) = thread.wait
                && let Some(time) = ended(deadline)
            {
                thread.wait = Wait::Ready(time);
            }
        }
    }
}
