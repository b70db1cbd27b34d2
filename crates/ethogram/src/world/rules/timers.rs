//! What waits for a deadline: `after`, `wait` and delayed mail.

use super::actor::Actor;
use super::decision::passes;
use super::host::Host;
use super::settle::FREE_STEPS;
use crate::chart::TimeUnit;
use crate::limits;
use crate::program::{Owner, State, Transition, Trigger};
use crate::typed::ROOT;
use crate::value::Word;
use crate::world::data::{Alarm, Deadline, Timer, Wait, Work};

impl<'a> Actor<'a> {
    #[inline]
    pub fn deadline(&self, amount: Word, unit: TimeUnit) -> Deadline {
        self.clock.deadline(self.scratch.base, amount.whole(), unit)
    }

    #[inline]
    pub fn start_timers(&mut self, host: &mut dyn Host, state: &State) {
        state.after.iter().for_each(|&transition| self.start_timer(host, transition));
    }

    #[inline]
    pub fn start_timer(&mut self, host: &mut dyn Host, index: u32) {
        let transition = self.program.transition(index);
        if let Trigger::After { timer, time } = transition.trigger {
            let amount = self.evaluate(host, time.code, Owner::State(transition.source));
            let deadline = self.deadline(amount, time.unit);
            self.timers()[timer] = Timer::Running(deadline);
            self.add_to_timetable(deadline, Alarm::After { transition: index, timer });
        }
    }

    /// The `after` transitions of the active states, each with its timer's index and state.
    fn afters(&self) -> impl Iterator<Item = (u32, &'a Transition, usize, Timer)> {
        self.active().flat_map(|(_, state)| &state.after).filter_map(|&index| {
            let transition = self.program.transition(index);
            let Trigger::After { timer, .. } = transition.trigger else { return None };
            Some((index, transition, timer, self.rows.frames.timers[self.row][timer]))
        })
    }

    /// The deadlines at the heads of the two queues of delayed mail.
    #[inline]
    pub fn next_delayed(&self) -> [Option<Deadline>; 2] {
        let Some(queues) = self.queues() else { return [None; 2] };
        queues.delayed.each_ref().map(|queue| Some(queue.peek(self.row)?.0))
    }

    #[inline(always)]
    fn is_any_after_due(&self) -> bool {
        let is_due =
            |timer: &Timer| matches!(*timer, Timer::Running(it) if self.clock.has_reached(it));
        self.program.layout.frame.timers > 0 && self.rows.frames.timers[self.row].iter().any(is_due)
    }

    /// Gives each running `after`, unless the caller knows that it needs none, and each sleeping thread.
    #[inline(always)]
    pub(super) fn each_deadline(&self, with_afters: bool, mut each: impl FnMut(Deadline, Alarm)) {
        if with_afters {
            self.afters().for_each(|(transition, _, timer, state)| {
                if let Timer::Running(deadline) = state {
                    each(deadline, Alarm::After { transition, timer });
                }
            });
        }
        for (thread, state) in self.rows.frames.threads[self.row].iter().enumerate() {
            if let Wait::Sleep(deadline) = state.wait {
                each(deadline, Alarm::Sleep { thread });
            }
        }
    }

    #[inline]
    fn earliest_due(&mut self) -> Option<(Deadline, Alarm)> {
        let (timetable, mut earliest) = (self.heads_of_timetable(), None);
        let mut consider = |deadline: Deadline, alarm| match earliest {
            _ if !self.clock.has_reached(deadline) => {}
            Some((first, _)) if first < deadline => {}
            Some((first, other))
                if first == deadline && self.tie_order(other) < self.tie_order(alarm) => {}
            _ => earliest = Some((deadline, alarm)),
        };
        match timetable {
            Some(heads) => heads.into_iter().flatten().for_each(|(at, alarm)| consider(at, alarm)),
            None => self.each_deadline(self.is_any_after_due(), &mut consider),
        }
        if self.queues().is_some() {
            self.next_delayed()
                .into_iter()
                .flatten()
                .for_each(|deadline| consider(deadline, Alarm::Mail));
        }
        earliest
    }

    /// Mail goes first, and the rest in source order.
    #[cold]
    pub(super) fn tie_order(&self, alarm: Alarm) -> (u32, Alarm) {
        let rank = match alarm {
            Alarm::Mail => 0,
            Alarm::After { transition, .. } => self.program.transition(transition).rank,
            // A wait may be written in a function, so it takes its label's place in the order.
            Alarm::Sleep { thread } => {
                let site = self.site_of(thread);
                self.program.state(site.state).labels[site.label as usize].rank
            }
        };
        (rank, alarm)
    }

    /// Has new timers count from a deadline, as if the clock had stopped at it.
    #[inline]
    fn count_from(&mut self, deadline: Deadline) {
        self.scratch.base = match deadline {
            Deadline::Time(time) => time,
            Deadline::Tick(_) => self.clock.now,
        };
    }

    /// Runs the deadlines that the tick has reached, in order, after those that it has `fired`.
    #[inline]
    pub fn fire_due_timers(&mut self, host: &mut dyn Host, fired: usize) {
        for fired in fired.. {
            let due = self.earliest_due().filter(|_| self.is_running());
            let Some((deadline, alarm)) = due else { break };
            if fired >= FREE_STEPS && !self.may_fire_another(host, fired) {
                break;
            }
            self.count_from(deadline);
            match alarm {
                Alarm::Sleep { thread } => {
                    self.run_thread(host, thread, self.site_of(thread).resume);
                }
                Alarm::After { transition, timer } => {
                    if self.is_held_back(self.program.transition(transition)) {
                        self.timers()[timer] = Timer::Kept(deadline);
                        self.drop_timetable();
                        continue;
                    }
                    self.fire(host, transition, timer);
                }
                Alarm::Mail => self.release_delayed(host, deadline.queue()),
            }
            self.settle(host);
        }
        self.scratch.base = self.clock.now;
    }

    /// A long tick is the host's doing, so each of its milliseconds has one deadline for free.
    #[cold]
    fn may_fire_another(&mut self, host: &mut dyn Host, fired: usize) -> bool {
        if fired == limits::TIMERS_IN_A_TICK {
            let (agent, State { name, symbol, .. }) = (self.agent(), self.program.state(ROOT));
            self.common.notes.warn(("timers", *symbol), Some(agent), || {
                format!("an agent of `{name}` falls behind: it has more than {fired} deadlines in one tick")
            });
            return false;
        }
        if fired as f32 > 1000.0 * self.clock.dt
            && !self.spend(Work::Step, self.origin(self.leaf()))
        {
            self.catch_up(host);
        }
        self.is_running()
    }

    fn is_held_back(&self, transition: &Transition) -> bool {
        transition.change.as_ref().is_some_and(|it| self.holder(it, passes(transition)).is_some())
    }

    fn fire(&mut self, host: &mut dyn Host, transition: u32, timer: usize) {
        self.timers()[timer] = Timer::Off;
        if self.is_enabled(host, transition) {
            self.scratch.decision.winners.push(transition);
            self.take_winners(host);
        }
    }

    #[inline(always)]
    pub fn has_kept_timer(&self) -> bool {
        let (timers, is_kept) =
            (&self.rows.frames.timers, |it: &Timer| matches!(it, Timer::Kept(_)));
        timers.width() > 0 && !self.has_timetable() && timers[self.row].iter().any(is_kept)
    }

    /// Fires the earliest timer that was kept back and no longer is. Returns whether there was one.
    #[inline]
    pub fn fire_kept_timer(&mut self, host: &mut dyn Host) -> bool {
        if !self.has_kept_timer() {
            return false;
        }
        let released = self.afters().filter_map(|(index, transition, timer, state)| match state {
            Timer::Kept(deadline) if !self.is_held_back(transition) => {
                Some((deadline, transition.rank, index, timer))
            }
            _ => None,
        });
        let Some((_, _, transition, timer)) = released.min() else { return false };
        self.fire(host, transition, timer);
        true
    }
}
