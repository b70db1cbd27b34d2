//! Whether one transition is enabled: its guard, what it remembers of earlier checks, and whether its
//! change is permitted.

use super::actor::Actor;
use super::decision::passes;
use super::host::Host;
use crate::program::{Change, Delay, Owner, Transition, Trigger};
use crate::trace::Reason;
use crate::typed::{ROOT, START};
use crate::value::Word;
use crate::world::data::{Deadline, Timer};

impl Actor<'_> {
    /// Evaluates the guard. A `when` with no target is noted, and never counts as enabled.
    #[inline(always)]
    pub fn is_enabled(&mut self, host: &mut dyn Host, index: u32) -> bool {
        let transition = self.program.transition(index);
        if matches!(transition.trigger, Trigger::Event | Trigger::After { .. }) {
            let holds = self.guard_holds(host, transition);
            if !holds {
                self.scratch.decision.false_guard.get_or_insert(index);
            }
            return holds && self.is_permitted(host, transition);
        }
        self.is_condition_met(host, index)
    }

    /// The same for a `when` or an `always`, whose guard a poll or a batch may have asked already.
    fn is_condition_met(&mut self, host: &mut dyn Host, index: u32) -> bool {
        let (transition, decision) = (self.program.transition(index), &mut self.scratch.decision);
        let answer = match decision.answered {
            None => None,
            Some((reached, _)) if reached != index => {
                if transition.is_watcher() {
                    decision.checked.push(index);
                }
                return false;
            }
            Some(_) => decision.answered.take().and_then(|(_, holds)| holds),
        };
        let owner = Owner::State(transition.source);
        let mut holds = answer.unwrap_or_else(|| self.guard_holds(host, transition));
        if let Trigger::Watch { timer, time } = transition.trigger {
            holds = self.watch(host, timer, time.filter(|_| holds), holds, owner);
            if transition.is_watcher() {
                self.scratch.decision.checked.push(index);
                if holds {
                    self.timers()[timer] = Timer::Spent;
                    self.scratch.decision.watchers.push(index);
                }
                return false;
            }
        }
        holds && self.is_permitted(host, transition)
    }

    #[inline]
    fn cannot_be_refused(&self, change: &Change) -> bool {
        let has = &self.program.has;
        matches!(change, Change::Go(_))
            && !(has.holds | has.allow | has.blocks)
            && self.highest_paused().is_none()
    }

    #[inline]
    fn guard_holds(&mut self, host: &mut dyn Host, transition: &Transition) -> bool {
        let at_target =
            |change: &Change| change.route().targets.iter().all(|&it| self.is_active(it));
        let idles = transition.idles_at_target && transition.change.as_ref().is_some_and(at_target);
        let owner = Owner::State(transition.source);
        !idles && transition.guard.is_none_or(|it| self.evaluate(host, it, owner).is_true())
    }

    /// Notes one check of a `when` that remembers, and returns whether it is ripe.
    fn watch(
        &mut self,
        host: &mut dyn Host,
        timer: usize,
        time: Option<Delay>,
        holds: bool,
        owner: Owner,
    ) -> bool {
        let counting = match self.timers()[timer] {
            _ if !holds => Timer::Off,
            Timer::Off => {
                let amount = time.map(|it| (self.evaluate(host, it.code, owner), it.unit));
                Timer::Counting(match amount {
                    Some((amount @ (Word::Duration(1..) | Word::Int(1..)), unit)) => {
                        self.deadline(amount, unit)
                    }
                    _ => Deadline::Tick(self.clock.tick),
                })
            }
            unchanged => unchanged,
        };
        self.timers()[timer] = counting;
        matches!(counting, Timer::Counting(deadline) if self.clock.has_reached(deadline))
    }

    #[inline]
    fn is_permitted(&mut self, host: &mut dyn Host, transition: &Transition) -> bool {
        let is_fit =
            |change| self.cannot_be_refused(change) || self.is_judged_fit(host, transition, change);
        transition.change.as_ref().is_none_or(is_fit)
    }

    fn is_judged_fit(
        &mut self,
        host: &mut dyn Host,
        transition: &Transition,
        change: &Change,
    ) -> bool {
        let Err(reason) = self.judge(change, passes(transition)) else { return true };
        let (events, event) = (&self.definition.unit.module.events, self.scratch.event);
        let is_start = event == Some(events[START as usize].symbol) && self.tracks()[0] == ROOT;
        match reason {
            // No row of the table can lead from nowhere to a machine's first state.
            Reason::NotAllowed(_) if is_start => return true,
            Reason::HeldBy(_) => self.scratch.decision.was_held = true,
            _ => {}
        }
        // A condition is checked in every tick, and to trace each refusal would drown the rest.
        if matches!(transition.trigger, Trigger::Event | Trigger::After { .. }) {
            self.refuse(self.cause_of(transition), reason);
            self.catch_up(host);
        }
        false
    }
}
