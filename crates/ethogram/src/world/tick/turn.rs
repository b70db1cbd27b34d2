//! An agent's turn in a tick.

use crate::kernel::Resume;
use crate::storage::set_bits;
use crate::trace::{Operation, Trigger, Why};
use crate::value::Word;
use crate::world::data::Status;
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
        (scratch.base, scratch.vm.dt, scratch.has_acted) = (self.clock.now, self.clock.dt, false);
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
        self.begin_visit();
        if let Some(resume) = begun {
            self.keep_pace();
            self.resume_turn(host, resume);
        } else if !self.rows.validated || self.is_valid(host) {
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
        self.end_visit(host);
    }

    /// The turns of agents that have no mail, no due timer and nothing to settle, and so only poll.
    /// There is a bit for each row from this one. Leaves `row` at the last.
    #[inline(never)]
    pub(super) fn take_quiet_turns(&mut self, host: &mut dyn Host, rows: u64) {
        let (first, always_polls) = (self.row, !self.rows.validated && self.program.rate == 1);
        let has_labels = self.program.layout.frame.threads > 0;
        self.begin_visit();
        for at in set_bits(rows) {
            self.row = first + at;
            if has_labels {
                self.rows.fetch_labels_after(self.row);
            }
            let polls = always_polls || self.checks_in(host);
            if polls && self.poll_inline(host, has_labels) || self.scratch.has_acted {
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
