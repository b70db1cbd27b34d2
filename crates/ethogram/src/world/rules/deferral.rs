//! Keeps the events that a state defers, and offers what is kept again after each change.

use super::actor::Actor;
use super::events::Delivery;
use super::host::Host;
use super::scratch::Offers;
use crate::limits;
use crate::program::{Defer, Owner, State};
use crate::storage::Node;
use crate::trace::RecordKind;
use crate::typed::StateIndex;
use crate::value::Symbol;
use crate::world::data::{Deadline, Deferred, Marks};

impl<'a> Actor<'a> {
    /// The innermost active state that defers the event.
    pub fn deferrer(&self, event: Symbol) -> Option<(StateIndex, &'a Defer)> {
        let defers = |(index, state): (StateIndex, &'a State)| {
            Some((index, state.defers.iter().find(|defer| defer.event == event)?))
        };
        (0..self.entries()).rev().filter_map(|entry| self.state_at(entry)).find_map(defers)
    }

    pub fn defer(
        &mut self,
        host: &mut dyn Host,
        event: Symbol,
        keeper: StateIndex,
        defer: &Defer,
    ) -> Delivery {
        let expiry = defer.time.map(|time| {
            let amount = self.evaluate(host, time.code, Owner::State(keeper));
            self.deadline(amount, time.unit)
        });
        self.trace_event(host, RecordKind::Deferred, event, None);
        let row = self.row;
        if self.queues_mut().deferred.len(row) >= limits::MAIL {
            let message = format_args!("more than {} events are deferred", limits::MAIL);
            self.fault(self.origin(keeper), message);
            self.catch_up(host);
        } else if let Some(queues) = &mut self.rows.queues {
            queues.deferred.push(row, Deferred { event, keeper, expiry }, &self.scratch.vm.payload);
        }
        if self.scratch.todo.offers.is_none() {
            self.drop_expired(host);
        }
        Delivery::Deferred
    }

    /// A state that stays for long must not gather what has expired. Behind an event that has not,
    /// they are only looked for when the queue has doubled, so that each costs a constant.
    fn drop_expired(&mut self, host: &mut dyn Host) {
        let (row, deferred) = (self.row, &self.queues_mut().deferred);
        let (count, mut next) = (deferred.len(row), deferred.first(row));
        let looks_behind = count >= 64 && count.is_power_of_two();
        while let Some(node) = next {
            next = self.queues_mut().deferred.next(node);
            if !self.drop_if_expired(host, node) && !looks_behind {
                break;
            }
        }
    }

    /// Loads a deferred event's payload, unless the state that keeps it is paused.
    fn recall_deferred(&mut self, node: Node) -> Option<Deferred> {
        let deferred = &self.rows.queues.as_ref()?.deferred;
        self.scratch.vm.payload.clear();
        self.scratch.vm.payload.extend(deferred.payload(node));
        Some(deferred.header(node)).filter(|it| !self.is_paused(self.program.state(it.keeper).top))
    }

    fn drop_if_expired(&mut self, host: &mut dyn Host, node: Node) -> bool {
        let has_passed = |expiry| match expiry {
            Deadline::Time(time) => time <= self.scratch.base,
            Deadline::Tick(tick) => tick <= self.clock.tick,
        };
        let expiry = self.queues().and_then(|queues| queues.deferred.header(node).expiry);
        if !expiry.is_some_and(has_passed) {
            return false;
        }
        let Some(Deferred { event, .. }) = self.recall_deferred(node) else { return false };
        let row = self.row;
        self.queues_mut().deferred.remove(row, node);
        self.drop_event(host, event, "it was deferred for too long");
        true
    }

    pub fn postpone_deferred(&mut self, top: StateIndex, time: i64, ticks: i64) {
        let (program, row) = (self.program, self.row);
        let deferred = &mut self.queues_mut().deferred;
        let mut next = deferred.first(row);
        while let Some(node) = next {
            let Deferred { keeper, expiry, .. } = deferred.header_mut(node);
            let keeper = program.state(*keeper);
            if let Some(expiry) = expiry.as_mut().filter(|_| keeper.top == top && !keeper.keep_time)
            {
                expiry.postpone(time, ticks);
            }
            next = deferred.next(node);
        }
    }

    /// Has every deferred event and kept `FINISHED` offered afresh.
    #[inline]
    pub fn offer_again(&mut self) {
        let deferred = self.queues().and_then(|queues| queues.deferred.first(self.row));
        let left = self.queues().map_or(0, |queues| queues.deferred.len(self.row));
        let has_any = left > 0 || self.program.has.finish_listeners;
        self.scratch.todo.offers = has_any.then_some(Offers { deferred, left, entry: 0 });
    }

    /// Goes on offering until something is taken, and returns whether it was.
    #[inline(never)]
    pub fn offer_kept(&mut self, host: &mut dyn Host) -> bool {
        while let Some(offers) = self.scratch.todo.offers {
            let taken = if let Some(node) = offers.deferred.filter(|_| offers.left > 0) {
                let deferred = self.queues_mut().deferred.next(node);
                self.scratch.todo.offers =
                    Some(Offers { deferred, left: offers.left - 1, ..offers });
                self.offer_deferred(host, node)
            } else {
                let marks = self.rows.frames.marks[self.row].iter().enumerate().skip(offers.entry);
                let pending =
                    marks.filter(|(_, it)| it.has(Marks::PENDING)).map(|(at, _)| at).next();
                self.scratch.todo.offers = pending.map(|at| Offers { entry: at + 1, ..offers });
                let state = pending.and_then(|entry| self.state_at(entry));
                state.is_some_and(|(state, _)| self.deliver_finished(host, state))
            };
            if taken || !self.is_running() {
                return true;
            }
        }
        false
    }

    fn offer_deferred(&mut self, host: &mut dyn Host, node: Node) -> bool {
        if self.drop_if_expired(host, node) {
            return false;
        }
        let Some(Deferred { event, .. }) = self.recall_deferred(node) else { return false };
        let before = self.scratch.todo.offers;
        self.scratch.event = Some(event);
        let taken = self.offer(host, event);
        self.scratch.event = None;
        if let Some((keeper, _)) = self.deferrer(event).filter(|_| !taken) {
            self.queues_mut().deferred.header_mut(node).keeper = keeper;
            return false;
        }
        let row = self.row;
        self.queues_mut().deferred.remove(row, node);
        // If it changed the states, the offers have begun again, with this very event among them.
        if self.scratch.todo.offers != before {
            self.offer_again();
        }
        if !taken {
            self.drop_event(host, event, "nothing took it");
        }
        taken
    }
}
