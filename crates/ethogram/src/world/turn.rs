//! An agent's turn in a tick, and when its next one must be.

use super::actor::{Actor, Owner};
use super::batch::Handover;
use super::clock::{self, Deadline};
use super::cx::Phase;
use super::frames::{Pending, Thread, Timer, Wait};
use super::host::{Callback, Host, Reply};
use super::table::Status;
use crate::kernel::Resume;
use crate::program::{self, SiteKind};
use crate::storage::Alarms;
use crate::trace::{Operation, Trigger, Why};
use crate::typed::ROOT;
use crate::value::Word;

impl Actor<'_> {
    /// Everything that runs an agent goes through here.
    #[inline]
    pub fn visit<T>(
        &mut self,
        host: &mut dyn Host,
        work: impl FnOnce(&mut Self, &mut dyn Host) -> T,
    ) -> T {
        let common = &mut *self.common;
        let history = common.directory.histories.get(self.rows.slots[self.row] as usize);
        let visit = &mut common.visit;
        (visit.base, visit.dt) = (self.clock.now, self.clock.dt);
        visit.traced = common.observed || history.is_some_and(Option::is_some);
        if visit.registers.len() < self.program.registers {
            visit.registers.resize(self.program.registers, Word::Nothing);
        }
        let result = work(self, host);
        if self.is_asking() || !self.common.visit.raised.is_empty() {
            self.settle(host);
        }
        if !self.is_running() {
            self.wind_down(host);
        }
        self.common.visit.offers = None;
        self.schedule();
        result
    }

    pub fn take_turn(&mut self, host: &mut dyn Host) {
        if let Some(&Handover { row, resume }) = self.rows.handovers.front()
            && row as usize == self.row
        {
            self.rows.handovers.pop_front();
            self.keep_pace();
            return self.resume_turn(host, resume);
        }
        if self.rows.validated && !self.is_valid(host) {
            return self.despawn(host, Why::new(Trigger::Host, Operation::Despawn));
        }
        self.age_actions();
        if self.rows.unsettled.contains(self.row) {
            self.rows.unsettled.remove(self.row);
            self.offer_again();
            self.settle(host);
        }
        while let Some(post) = self.next_letter() {
            self.open(host, post);
        }
        self.fire_due_timers(host);
        if self.is_running() && self.keep_pace() {
            self.poll(host);
        }
    }

    fn is_valid(&mut self, host: &mut dyn Host) -> bool {
        if self.status() == Status::Starting {
            return true;
        }
        let reply = self.tell_host(host, Callback::IsValid);
        !matches!(reply, Reply::Done(Word::Bool(false)))
    }

    /// Whether the machine's `rate` has the agent poll in this tick. If so, sets `dt`.
    #[inline]
    fn keep_pace(&mut self) -> bool {
        let rate = self.program.rate;
        if rate <= 1 {
            return rate == 1;
        }
        let pace = self.rows.pace.entry(self.row);
        let polls = pace.phase == self.clock.polling_phase(rate);
        if polls {
            let last = std::mem::replace(&mut pace.last_poll, self.clock.now);
            self.common.visit.dt = clock::seconds(self.clock.now.saturating_sub(last));
        }
        polls
    }

    /// Polled waits, then `update` hooks, then `when`, for as long as the states stay as they are.
    fn poll(&mut self, host: &mut dyn Host) {
        self.common.visit.changed = false;
        for thread in 0..self.top_threads().end {
            if self.poll_thread(host, thread) || self.is_asking() {
                self.settle(host);
            }
            if !self.is_undisturbed() {
                return;
            }
        }
        if self.highest_paused().is_some() && self.paused_threads().any(Thread::is_polled) {
            self.each_paused(|this| {
                this.top_threads().for_each(|it| _ = this.poll_if_action(host, it))
            });
        }
        self.update_from(host, 0);
    }

    #[inline]
    fn is_undisturbed(&self) -> bool {
        !self.common.visit.changed && self.is_running()
    }

    /// Goes on with a turn in which nothing has happened so far.
    pub(super) fn resume_turn(&mut self, host: &mut dyn Host, resume: Resume) {
        self.common.visit.changed = false;
        match resume {
            Resume::Update(entry) => self.update_from(host, entry as usize),
            Resume::Guard { transition, holds } => {
                self.common.visit.answered = Some((transition, holds));
                match self.program.transition(transition).trigger {
                    program::Trigger::Always => self.update_from(host, self.entries()),
                    _ => self.check_conditions(host),
                }
            }
        }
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
                self.run(host, state.update, Owner::state(index));
            }
        }
        self.settle(host);
        if self.is_undisturbed() {
            self.check_conditions(host);
        }
    }

    #[inline]
    pub fn check_conditions(&mut self, host: &mut dyn Host) {
        let took = self.decide(host, |_, state| state.when.iter().copied());
        if took || self.is_asking() || !self.common.visit.raised.is_empty() {
            self.settle(host);
        }
    }

    /// Returns whether the thread took a step.
    fn poll_thread(&mut self, host: &mut dyn Host, index: usize) -> bool {
        let before = self.threads()[index];
        if before.wait != Wait::Poll {
            return self.poll_if_action(host, index);
        }
        match self.site_of(index).kind {
            SiteKind::Until { test } => self.wake_if(host, index, test),
            SiteKind::EveryTick { body } => {
                self.run_thread(host, index, body);
                true
            }
            _ => false,
        }
    }

    /// Returns whether the thread awaited an action that has now ended.
    fn poll_if_action(&mut self, host: &mut dyn Host, thread: usize) -> bool {
        matches!(
            self.threads()[thread].wait,
            Wait::Action(Pending { polled: true, fresh: false, .. })
        ) && self.is_running()
            && self.poll_action(host, thread, Phase::Poll)
    }

    /// Actions that started before this turn may be polled in it.
    #[inline]
    fn age_actions(&mut self) {
        let age = |thread: &mut Thread| {
            if let Wait::Action(pending) = &mut thread.wait {
                pending.fresh = false;
            }
        };
        self.threads().iter_mut().for_each(age);
        let mut next = self.highest_paused();
        while let Some(node) = next {
            let queues = self.queues_mut();
            queues.paused.threads[queues.stack.get(node).frame as usize].iter_mut().for_each(age);
            next = queues.stack.next(node);
        }
    }

    /// Notes when the agent next has work, so that until then it is never visited.
    #[inline]
    pub fn schedule(&mut self) {
        let (mut time, mut tick) = (Alarms::NEVER, Alarms::NEVER);
        let mut wake_at = |deadline| match deadline {
            Deadline::Time(at) => time = time.min(at),
            Deadline::Tick(at) => tick = tick.min(at),
        };
        let root = self.program.state(ROOT);
        let (mut states_poll, mut batched, mut polls) = (root.polls, root.batched, false);
        for state in self.lanes().iter().map(|&state| self.program.state(state)) {
            (states_poll, batched) = (states_poll | state.polls, batched & state.batched);
        }
        for timer in &self.rows.frames.timers[self.row] {
            if let Timer::Running(deadline) = *timer {
                wake_at(deadline);
            }
        }
        for thread in &self.rows.frames.threads[self.row] {
            match thread.wait {
                Wait::Sleep(deadline) => wake_at(deadline),
                wait => polls |= wait == Wait::Poll || thread.is_polled(),
            }
        }
        if self.queues().is_some() {
            self.next_delayed().into_iter().flatten().for_each(&mut wake_at);
            polls |= self.paused_threads().any(Thread::is_polled);
        }
        let rate = if self.is_running() { i64::from(self.program.rate) } else { 0 };
        let validated = self.rows.validated && self.status() != Status::Despawned;
        // Even an idle agent takes its Nth ticks, so that `dt` is right once it has work again.
        let has_work = rate > 1 || (rate == 1 && (polls || states_poll));
        let is_steady = has_work && batched && !polls && !validated;
        if rate > 1 && !is_steady {
            let phase = i64::from(self.rows.pace.value(self.row).phase);
            wake_at(Deadline::Tick(self.clock.tick + rate - (self.clock.tick + phase) % rate));
        }
        self.rows.steady.set(self.row, is_steady);
        self.rows.polling.set(self.row, validated || (has_work && rate == 1 && !is_steady));
        self.rows.time_alarms.set(self.row, time);
        self.rows.tick_alarms.set(self.row, tick);
    }
}
