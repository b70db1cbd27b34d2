//! When an agent next has work. Until then it is never visited.

use crate::storage::Alarms;
use crate::typed::ROOT;
use crate::world::data::{Deadline, Status, Thread, Timer, Wait};
use crate::world::rules::Actor;

impl Actor<'_> {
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
        let (states_poll, all_in_bulk) = match program.has.polling_states {
            true => self.polling_of_states(),
            false => (false, !program.has.chains),
        };
        let (time, mut tick, threads_poll) = match can_wait {
            true => self.next_deadlines(),
            false => (Alarms::NEVER, Alarms::NEVER, false),
        };

        let is_awake = !self.rows.is_suspended(self.row);
        let rate = if self.is_running() && is_awake { program.rate } else { 0 };
        let validated = self.rows.validated && is_awake && self.status() != Status::Despawned;
        // Even an idle agent takes its Nth ticks, so that `dt` is right once it has work again.
        let has_work = rate > 1 || (rate == 1 && (threads_poll || states_poll));
        let in_bulk = has_work && all_in_bulk && !threads_poll && !validated;
        if rate > 1 && !in_bulk {
            let (rate, phase) = (i64::from(rate), i64::from(self.rows.pace.value(self.row).phase));
            tick = tick.min(self.clock.tick + rate - (self.clock.tick + phase) % rate);
        }
        self.rows.bulk.set(self.row, in_bulk);
        self.rows.polling.set(self.row, validated || (has_work && rate == 1 && !in_bulk));
        if can_wait {
            let (time, tick) = if is_awake { (time, tick) } else { (Alarms::NEVER, Alarms::NEVER) };
            self.rows.time_alarms.set(self.row, time);
            self.rows.tick_alarms.set(self.row, tick);
        }
    }

    /// Whether any active state has work in every tick, and whether all of it can be done in bulk.
    #[inline]
    fn polling_of_states(&self) -> (bool, bool) {
        let root = self.program.state(ROOT);
        let (mut poll, mut in_bulk) = (root.polls, root.runs_in_bulk);
        for state in
            self.tracks().iter().filter(|&&it| it != ROOT).map(|&it| self.program.state(it))
        {
            poll |= state.polls;
            in_bulk = state.runs_in_bulk && (in_bulk || self.program.has.chains);
        }
        (poll, in_bulk)
    }

    /// The earliest time and tick that it waits for, and whether any thread is polled.
    #[inline(always)]
    fn next_deadlines(&mut self) -> (i64, i64, bool) {
        let (mut time, mut tick, mut polls) = (Alarms::NEVER, Alarms::NEVER, false);
        let mut wake_at = |deadline| match deadline {
            Deadline::Time(at) => time = time.min(at),
            Deadline::Tick(at) => tick = tick.min(at),
        };
        if let Some(heads) = self.heads_of_timetable() {
            heads.into_iter().flatten().for_each(|(deadline, _)| wake_at(deadline));
        } else {
            for timer in &self.rows.frames.timers[self.row] {
                if let Timer::Running(deadline) = *timer {
                    wake_at(deadline);
                }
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
