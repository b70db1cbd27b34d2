//! An agent's turn in a tick.

use crate::kernel::Resume;
use crate::storage::set_bits;
use crate::trace::{Operation, Trigger, Why};
use crate::value::Word;
use crate::world::data::{Deadline, Status, Wait};
use crate::world::rules::{Actor, Callback, Host, Reply};

impl Actor<'_> {
    /// Everything that runs an agent goes through here.
    #[inline(always)]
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
        let scratch = &mut *self.scratch;
        (scratch.base, scratch.vm.dt, scratch.has_acted) =
            (self.clock.now, self.rows.dt(self.row, self.clock), false);
        scratch.tickets_before_the_turn = self.common.tickets;
        scratch.vm.prepare(self.program);
    }

    #[inline(always)]
    pub(super) fn end_visit(&mut self, host: &mut dyn Host) {
        if self.is_asking() || !self.scratch.todo.raised.is_empty() {
            self.settle(host);
        }
        if !self.is_running() {
            self.wind_down(host);
        }
        (self.scratch.todo.offers, self.scratch.todo.labels_changed) = (None, false);
        self.schedule();
    }

    /// The turn of an agent that is due. `begun` is where it goes on, if a batch has begun it.
    #[inline]
    pub(super) fn take_turn(&mut self, host: &mut dyn Host, begun: Option<Resume>) {
        if self.rows.is_suspended(self.row) {
            return;
        }
        self.begin_visit();
        if let Some(resume) = begun {
            self.keep_pace();
            self.resume_turn(host, resume);
        } else if let Some(time) = self.lone_sleep() {
            self.scratch.base = time;
            self.run_thread(host, 0, self.site_of(0).resume);
            let next = self.lone_sleep_ends().filter(|&next| next > self.clock.now);
            if let Some(next) = next.filter(|_| self.is_running() && !self.has_business()) {
                return self.rows.time_alarms.set(self.row, next);
            }
            self.settle(host);
            self.fire_due_timers(host, 1);
        } else if !self.rows.validated || self.is_valid(host) {
            if self.rows.unsettled.contains(self.row) {
                self.rows.unsettled.remove(self.row);
                self.offer_again();
                self.settle(host);
            }
            while let Some(post) = self.next_letter() {
                self.open(host, post);
            }
            self.fire_due_timers(host, 0);
            if self.is_running() && self.keep_pace() {
                self.poll(host);
            }
        }
        self.end_visit(host);
    }

    /// A shortcut: the time at which its one label was to wake, if that is all that it is due for.
    #[inline(always)]
    fn lone_sleep(&self) -> Option<i64> {
        let is_alone = self.program.has.lone_sleeps
            && !self.rows.validated
            && !self.rows.unsettled.contains(self.row);
        is_alone.then(|| self.lone_sleep_ends()).flatten().filter(|&time| time <= self.clock.now)
    }

    #[inline(always)]
    fn lone_sleep_ends(&self) -> Option<i64> {
        match (self.queues(), self.rows.frames.threads[(self.row, 0)].wait) {
            (None, Wait::Sleep(Deadline::Time(time))) => Some(time),
            _ => None,
        }
    }

    /// The turns of agents that have no mail, no due timer and nothing to settle, and so only poll.
    /// There is a bit for each row from this one. Leaves `row` at the last.
    #[inline(never)]
    pub(super) fn take_quiet_turns(&mut self, host: &mut dyn Host, rows: u64) {
        let (first, always_polls) = (
            self.row,
            !self.rows.validated && self.program.rate == 1 && self.rows.out_of_step.is_empty(),
        );
        let has_waits = self.program.has.polled_waits;
        self.begin_visit();
        for at in set_bits(rows) {
            self.row = first + at;
            if has_waits {
                self.rows.fetch_labels_after(self.row);
            }
            let polls = always_polls || self.checks_in(host);
            if polls && self.poll_inline(host, has_waits) || self.scratch.has_acted {
                self.visit_next(host);
            }
        }
    }

    #[inline(never)]
    fn visit_next(&mut self, host: &mut dyn Host) {
        self.end_visit(host);
        self.begin_visit();
    }

    /// Whether an agent that is not due is valid, and polls in this tick.
    #[inline(never)]
    fn checks_in(&mut self, host: &mut dyn Host) -> bool {
        self.begin_visit();
        if self.rows.validated && !self.is_valid(host) {
            self.visit_next(host);
        }
        self.is_running() && self.keep_pace()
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
}
