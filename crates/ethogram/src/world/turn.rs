//! An agent's turn in a tick, and when its next one must be.

use super::actor::Actor;
use super::clock::Deadline;
use super::frames::{Thread, Timer, Wait};
use super::host::{Callback, Host, Reply};
use super::table::Status;
use crate::kernel::Resume;
use crate::limits;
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
        self.begin_visit();
        let result = work(self, host);
        self.end_visit(host);
        result
    }

    #[inline(always)]
    pub(super) fn begin_visit(&mut self) {
        let visit = &mut self.common.visit;
        (visit.base, visit.dt, visit.stirred) = (self.clock.now, self.clock.dt, false);
        visit.tickets_before_the_turn = self.common.tickets;
        if visit.registers.len() < self.program.registers {
            visit.registers.reserve_exact(self.program.registers - visit.registers.len());
            visit.registers.resize(self.program.registers, Word::Nothing);
        }
    }

    #[inline]
    fn end_visit(&mut self, host: &mut dyn Host) {
        if self.is_asking() || !self.common.visit.raised.is_empty() {
            self.settle(host);
        }
        if !self.is_running() {
            self.wind_down(host);
        }
        (self.common.visit.offers, self.common.visit.meddled) = (None, false);
        self.schedule();
    }

    /// The turn of an agent that has no mail, no due timer and nothing to settle.
    #[inline]
    pub(super) fn take_quiet_turn(&mut self, host: &mut dyn Host) {
        self.begin_visit();
        if self.rows.validated && !self.is_valid(host) {
            return self.end_visit(host);
        }
        if self.is_running() && self.keep_pace() {
            self.poll(host);
        }
        if self.common.visit.stirred {
            self.end_visit(host);
        }
    }

    /// `begun` is where the turn goes on, if a batch has begun it.
    #[inline]
    pub(super) fn take_due_turn(&mut self, host: &mut dyn Host, begun: Option<Resume>) {
        self.begin_visit();
        if let Some(resume) = begun {
            self.keep_pace();
            self.resume_turn(host, resume);
        } else if self.is_only_woken() && self.end_only_sleep(host) {
            if !self.common.visit.stirred && self.sleep_on() {
                return;
            }
            self.settle(host);
            self.finish_turn(host, limits::TIMERS_IN_A_TICK - 1);
        } else {
            self.take_whole_turn(host);
        }
        self.end_visit(host);
    }

    /// Whether its turn has nothing in it but deadlines, unless one of those stirs something.
    #[inline(always)]
    fn is_only_woken(&self) -> bool {
        let (rows, row) = (&*self.rows, self.row);
        self.program.has.quiet_sleeps
            && self.queues().is_none_or(|queues| queues.inbox.len(row) == 0)
            && !(rows.polling.contains(row) || rows.steady.contains(row))
            && !rows.unsettled.contains(row)
    }

    /// Sets the alarms of an agent whose label has only gone from one sleep to the next, unless it
    /// has more to do in this tick. Returns whether it did.
    #[inline(always)]
    fn sleep_on(&mut self) -> bool {
        let (time, tick, _) = self.next_deadlines();
        let sleeps = time > self.clock.now && tick > self.clock.tick;
        if sleeps {
            self.rows.time_alarms.set(self.row, time);
            self.rows.tick_alarms.set(self.row, tick);
        }
        sleeps
    }

    #[inline(never)]
    fn take_whole_turn(&mut self, host: &mut dyn Host) {
        if self.rows.validated && !self.is_valid(host) {
            return;
        }
        if self.rows.unsettled.contains(self.row) {
            self.rows.unsettled.remove(self.row);
            self.offer_again();
            self.settle(host);
        }
        while let Some(post) = self.next_letter() {
            self.open(host, post);
        }
        self.finish_turn(host, limits::TIMERS_IN_A_TICK);
    }

    fn finish_turn(&mut self, host: &mut dyn Host, most_timers: usize) {
        self.fire_due_timers(host, most_timers);
        if self.is_running() && self.keep_pace() {
            self.poll(host);
        }
    }

    /// Despawns the agent if its context is not valid.
    fn is_valid(&mut self, host: &mut dyn Host) -> bool {
        let is_valid = self.status() == Status::Starting
            || !matches!(self.tell_host(host, Callback::IsValid), Reply::Done(Word::Bool(false)));
        if !is_valid {
            self.despawn(host, Why::new(Trigger::Host, Operation::Despawn));
        }
        is_valid
    }

    /// Notes when the agent next has work, so that until then it is never visited.
    #[inline]
    pub fn schedule(&mut self) {
        let program = self.program;
        let frame = &program.layout.frame;
        let can_wait =
            frame.timers + frame.threads > 0 || self.queues().is_some() || program.rate > 1;
        if can_wait || program.has.polling_states || self.rows.validated {
            self.schedule_work(can_wait);
        }
    }

    fn schedule_work(&mut self, can_wait: bool) {
        let program = self.program;
        let (states_poll, states_are_steady) = match program.has.polling_states {
            true => self.polling_of_states(),
            false => (false, !program.has.closure_routines),
        };
        let (time, mut tick, threads_poll) = match can_wait {
            true => self.next_deadlines(),
            false => (Alarms::NEVER, Alarms::NEVER, false),
        };

        let rate = if self.is_running() { program.rate } else { 0 };
        let validated = self.rows.validated && self.status() != Status::Despawned;
        // Even an idle agent takes its Nth ticks, so that `dt` is right once it has work again.
        let has_work = rate > 1 || (rate == 1 && (threads_poll || states_poll));
        let is_steady = has_work && states_are_steady && !threads_poll && !validated;
        if rate > 1 && !is_steady {
            let (rate, phase) = (i64::from(rate), i64::from(self.rows.pace.value(self.row).phase));
            tick = tick.min(self.clock.tick + rate - (self.clock.tick + phase) % rate);
        }
        self.rows.steady.set(self.row, is_steady);
        self.rows.polling.set(self.row, validated || (has_work && rate == 1 && !is_steady));
        if can_wait {
            self.rows.time_alarms.set(self.row, time);
            self.rows.tick_alarms.set(self.row, tick);
        }
    }

    /// Whether any active state has work in every tick, and whether all of it can be done in bulk.
    #[inline]
    fn polling_of_states(&self) -> (bool, bool) {
        let root = self.program.state(ROOT);
        let (mut poll, mut are_steady) = (root.polls, root.is_steady);
        for state in self.lanes().iter().filter(|&&it| it != ROOT).map(|&it| self.program.state(it))
        {
            poll |= state.polls;
            are_steady = state.is_steady && (are_steady || self.program.has.closure_routines);
        }
        (poll, are_steady)
    }

    /// The earliest time and tick that it waits for, and whether any thread is polled.
    #[inline(always)]
    fn next_deadlines(&self) -> (i64, i64, bool) {
        let (mut time, mut tick, mut polls) = (Alarms::NEVER, Alarms::NEVER, false);
        let mut wake_at = |deadline| match deadline {
            Deadline::Time(at) => time = time.min(at),
            Deadline::Tick(at) => tick = tick.min(at),
        };
        for timer in &self.rows.frames.timers[self.row] {
            if let Timer::Running(deadline) = *timer {
                wake_at(deadline);
            }
        }
        for thread in &self.rows.frames.threads[self.row] {
            match thread.wait {
                Wait::Sleep(deadline) => wake_at(deadline),
                _ => polls |= thread.needs_polling(),
            }
        }
        if self.queues().is_some() {
            self.next_delayed().into_iter().flatten().for_each(&mut wake_at);
            polls |=
                self.highest_paused().is_some() && self.paused_threads().any(Thread::is_polled);
        }
        (time, tick, polls)
    }
}
