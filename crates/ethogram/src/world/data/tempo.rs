//! Agents whose time does not keep step with their group's.
//!
//! Every time that an agent holds is on its group's clock. At the start of a tick, those of an agent
//! that is slowed, hastened or suspended are moved by what it loses or gains. So nothing else in the
//! engine knows of this, apart from `dt`, and other agents pay nothing for it.

use super::clock::{Clock, Deadline};
use super::frames::{Frames, Timer, Wait};
use super::table::Rows;
use crate::storage::Alarms;
use crate::value::formulas::{SECOND, from_seconds};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tempo {
    /// Its `time_scale`, and what that was when this tick began.
    pub scale: f32,
    pub in_force: f32,
    pub is_suspended: bool,
}

impl Default for Tempo {
    fn default() -> Self {
        Self { scale: 1.0, in_force: 1.0, is_suspended: false }
    }
}

impl Clock {
    /// What it would show if it had always run at `billionths` of its speed. The difference between
    /// two of these is exact whenever it can be, so a scaled wait is never a tick late.
    fn scaled(&self, billionths: i64) -> i128 {
        let parts = i128::from(self.parts.max(1));
        let time = i128::from(self.now) * parts + i128::from(self.carry);
        time.saturating_mul(billionths.into()) / (parts * i128::from(SECOND))
    }
}

impl Rows {
    #[inline]
    pub fn is_suspended(&self, row: usize) -> bool {
        self.tempos.get(row).is_some_and(|tempo| tempo.is_suspended)
    }

    #[inline(always)]
    pub fn dt(&self, row: usize, clock: &Clock) -> f32 {
        self.tempos.get(row).map_or(clock.dt, |tempo| clock.dt * tempo.in_force)
    }

    pub fn set_tempo(&mut self, row: usize, tempo: Tempo) {
        if tempo != self.tempos.value(row) {
            *self.tempos.entry(row) = tempo;
            self.out_of_step.set(row, tempo != Tempo::default());
        }
    }

    /// Accounts for a tick that has moved the clock from `before` to `clock`.
    #[inline(never)]
    pub(super) fn keep_tempos(&mut self, before: &Clock, clock: &Clock, rate: u32) {
        let (mut from, mut known) = (0, (1.0, 0));
        while let Some(row) = self.out_of_step.first_from(from) {
            let tempo = self.tempos.value(row);
            let scale = if tempo.is_suspended { 0.0 } else { tempo.scale };
            if scale != known.0 {
                let billionths = from_seconds(scale);
                let own = (clock.scaled(billionths) - before.scaled(billionths)).max(0);
                known = (scale, clock.now - before.now - own.try_into().unwrap_or(i64::MAX));
            }
            self.set_tempo(row, Tempo { in_force: tempo.scale, ..tempo });
            self.fall_behind(row, known.1, tempo.is_suspended.into());
            // Its Nth ticks are counted among those in which it is awake.
            if let Some(pace) = self.pace.get_mut(row).filter(|_| tempo.is_suspended) {
                pace.phase = pace.phase.checked_sub(1).unwrap_or(rate.saturating_sub(1));
            }
            from = row + 1;
        }
    }

    /// Makes all that an agent remembers or waits for later by a time, and by a number of ticks.
    fn fall_behind(&mut self, row: usize, time: i64, ticks: i64) {
        let later = |moment: &mut i64| *moment = moment.saturating_add(time);
        let offset = self.clock_offsets.entry(row);
        *offset = offset.saturating_sub(time);
        self.pace.get_mut(row).into_iter().for_each(|pace| later(&mut pace.last_poll));
        later(&mut self.frames.entered[row][0]);
        self.frames.postpone(row, time, ticks);
        let alarm = self.time_alarms.get(row);
        if alarm != Alarms::NEVER {
            self.time_alarms.set(row, alarm.saturating_add(time));
        }
        let Some(queues) = &mut self.queues else { return };
        let mut next = queues.stack.first(row);
        while let Some(node) = next {
            let paused = queues.stack.get_mut(node);
            [&mut paused.now, &mut paused.base].into_iter().for_each(later);
            paused.tick += ticks;
            queues.paused.postpone(paused.frame as usize, time, ticks);
            next = queues.stack.next(node);
        }
        queues.postpone(row, time, ticks);
    }
}

impl Frames {
    /// All but the entry of the machine itself, which only the top frame has.
    fn postpone(&mut self, row: usize, time: i64, ticks: i64) {
        let postpone = |deadline: &mut Deadline| deadline.postpone(time, ticks);
        self.entered[row][1..]
            .iter_mut()
            .for_each(|entered| *entered = entered.saturating_add(time));
        for timer in &mut self.timers[row] {
            if let Timer::Running(it) | Timer::Kept(it) | Timer::Counting(it) = timer {
                postpone(it);
            }
        }
        for thread in &mut self.threads[row] {
            match &mut thread.wait {
                Wait::Sleep(deadline) => postpone(deadline),
                Wait::Ready(since) if *since != i64::MIN => *since = since.saturating_add(time),
                _ => {}
            }
        }
    }
}
