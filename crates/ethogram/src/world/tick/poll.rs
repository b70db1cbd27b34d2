//! The part of a turn that comes in every tick: polled waits, then `update` hooks, then `when`.

use std::ops::Range;

use crate::kernel::Resume;
use crate::program::{Owner, SiteKind, Trigger};
use crate::value::formulas::to_seconds;
use crate::world::data::{Thread, Wait};
use crate::world::rules::{Actor, Host, Occasion, Phase};

impl Actor<'_> {
    /// Whether the machine's `rate` has the agent poll in this tick. If so, sets `dt`.
    #[inline]
    pub(super) fn keep_pace(&mut self) -> bool {
        let rate = self.program.rate;
        if rate <= 1 {
            return rate == 1;
        }
        let pace = self.rows.pace.entry(self.row);
        let polls = pace.phase == self.clock.polling_phase(rate);
        if polls {
            let last = std::mem::replace(&mut pace.last_poll, self.clock.now);
            self.scratch.vm.dt = to_seconds(self.clock.now.saturating_sub(last));
        }
        polls
    }

    #[inline(always)]
    pub(super) fn poll(&mut self, host: &mut dyn Host) {
        if self.program.has.polling_states || self.program.has.polled_waits {
            self.poll_outlined(host);
        }
    }

    #[inline(never)]
    fn poll_outlined(&mut self, host: &mut dyn Host) {
        self.poll_inline(host, self.program.has.polled_waits);
    }

    /// Goes on for as long as the states stay as they are. Returns whether the rules took part.
    #[inline(always)]
    pub(super) fn poll_inline(&mut self, host: &mut dyn Host, has_waits: bool) -> bool {
        let leaf = self.leaf();
        let state = self.program.state(leaf);
        // The last active state has the last of the threads that are in use.
        if has_waits && !self.poll_threads(host, state.threads.end) {
            return true;
        }
        let had_acted = std::mem::take(&mut self.scratch.has_acted);
        let resume = match &state.poll {
            Some(poll) if !(had_acted && self.has_business()) => {
                let found = self.execute_poll(host, poll, Owner::State(leaf));
                found.map(|(item, holds)| poll.items[item].resume(holds))
            }
            _ => Some(Resume::Update(0)),
        };
        resume.inspect(|&resume| self.resume_turn(host, resume)).is_some() || had_acted
    }

    #[inline]
    fn is_undisturbed(&self) -> bool {
        !self.scratch.change.has_happened && self.is_running()
    }

    /// Polls the first `count` threads, and those of paused states. Returns whether the turn goes on.
    #[inline(always)]
    fn poll_threads(&mut self, host: &mut dyn Host, count: usize) -> bool {
        let mut from = 0;
        while let Some(thread) = self.next_polled_thread(from..count) {
            from = thread + 1;
            let has_moved = self.poll_thread(host, thread);
            if (has_moved || self.scratch.has_acted) && !self.goes_on_after(host, has_moved) {
                return false;
            }
        }
        self.highest_paused().is_none() || self.poll_paused(host)
    }

    #[inline(always)]
    fn next_polled_thread(&self, mut threads: Range<usize>) -> Option<usize> {
        let own = &self.rows.frames.threads[self.row];
        threads.find(|&thread| own[thread].needs_polling())
    }

    #[inline(never)]
    fn goes_on_after(&mut self, host: &mut dyn Host, has_moved: bool) -> bool {
        (self.scratch.change.has_happened, self.scratch.has_acted) = (false, true);
        if has_moved || self.is_asking() {
            self.settle(host);
        }
        self.is_undisturbed()
    }

    #[inline(never)]
    fn poll_paused(&mut self, host: &mut dyn Host) -> bool {
        if self.paused_threads().any(Thread::is_polled) {
            self.each_paused(|this| {
                this.top_threads().for_each(|it| _ = this.poll_if_action(host, it))
            });
        }
        self.is_running()
    }

    /// Returns whether the thread took a step.
    #[inline(always)]
    fn poll_thread(&mut self, host: &mut dyn Host, index: usize) -> bool {
        match self.site_of(index).kind {
            SiteKind::Until { test } => self.wake_if(host, index, test),
            SiteKind::EveryTick { body } => {
                self.run_thread(host, index, body);
                true
            }
            _ => self.poll_if_action(host, index),
        }
    }

    /// Returns whether the thread awaited an action that has now ended. One that started in this
    /// turn is first polled in the next.
    #[inline(never)]
    fn poll_if_action(&mut self, host: &mut dyn Host, thread: usize) -> bool {
        let before_the_turn = self.scratch.tickets_before_the_turn;
        matches!(self.threads()[thread].wait, Wait::Action(it) if it.polled && it.number <= before_the_turn)
            && self.is_running()
            && self.poll_action(host, thread, Phase::Poll)
    }

    /// Goes on with a turn from where a poll, a chain or a batch has left it.
    #[inline(never)]
    pub(super) fn resume_turn(&mut self, host: &mut dyn Host, resume: Resume) {
        self.scratch.change.has_happened = false;
        match resume {
            Resume::Update(entry) => self.update_from(host, entry as usize),
            Resume::Guard { transition, holds } => {
                self.scratch.decision.answered = Some((transition, holds));
                if matches!(self.program.transition(transition).trigger, Trigger::Always) {
                    self.settle(host);
                }
            }
        }
        if self.is_undisturbed() {
            self.check_conditions(host);
        }
        self.scratch.decision.answered = None;
    }

    fn update_from(&mut self, host: &mut dyn Host, entry: usize) {
        for entry in entry..self.entries() {
            if self.is_asking() {
                self.settle(host);
            }
            if !self.is_undisturbed() {
                return;
            }
            if let Some((index, state)) = self.state_at(entry) {
                self.run(host, state.update, Owner::State(index));
            }
        }
        self.settle(host);
    }

    #[inline]
    fn check_conditions(&mut self, host: &mut dyn Host) {
        let took = self.decide(host, Occasion::When);
        let todo = &self.scratch.todo;
        if took || self.is_asking() || todo.labels_changed || !todo.raised.is_empty() {
            self.settle(host);
        }
    }
}
