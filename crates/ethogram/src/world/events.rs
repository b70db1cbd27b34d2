//! Delivers events to an agent, and keeps those that it defers.

use super::actor::Actor;
use super::clock::Deadline;
use super::frames::Marks;
use super::host::Host;
use super::queues::Deferred;
use super::visit::{Offers, Raised};
use crate::chart::StateKind;
use crate::limits;
use crate::program::{Defer, Origin, Owner, State};
use crate::storage::Node;
use crate::trace::{Detail, RecordKind};
use crate::typed::{FINISHED, ROOT, StateIndex};
use crate::value::Symbol;

/// What became of an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Delivery {
    /// A transition or a waiting label took it.
    Taken,
    /// A state keeps it for later.
    Deferred,
    /// Nothing took it.
    Dropped,
}

impl<'a> Actor<'a> {
    /// The payload is in `visit.arguments`.
    pub fn raise(&mut self, event: Symbol, origin: Origin) {
        if self.common.visit.raised.len() >= limits::MAIL {
            return self
                .fault(origin, format_args!("more than {} events are raised", limits::MAIL));
        }
        let visit = &mut self.common.visit;
        visit.stirred = true;
        visit.raised.push_back(Raised::Event(event, visit.arguments.len()));
        visit.raised_words.extend(&visit.arguments);
    }

    /// Delivers the next raised event, and returns whether there was one.
    #[inline(never)]
    pub(super) fn deliver_raised(&mut self, host: &mut dyn Host) -> bool {
        let visit = &mut self.common.visit;
        match visit.raised.pop_front() {
            None => return false,
            Some(Raised::Finished(state)) => _ = self.deliver_finished(host, state),
            Some(Raised::Event(event, length)) => {
                visit.payload.clear();
                visit.payload.extend(visit.raised_words.drain(..length));
                self.deliver(host, event);
            }
        }
        true
    }

    #[inline]
    fn trace_event(
        &self,
        host: &mut dyn Host,
        kind: RecordKind,
        event: Symbol,
        reason: Option<&str>,
    ) {
        self.trace(
            host,
            kind,
            Detail::Event { event, payload: &self.common.visit.payload, reason },
        );
    }

    pub(super) fn drop_event(&self, host: &mut dyn Host, event: Symbol, reason: &str) -> Delivery {
        self.trace_event(host, RecordKind::Dropped, event, Some(reason));
        Delivery::Dropped
    }

    /// Delivers an event from outside, whose sender may have declared it differently.
    pub fn receive(&mut self, host: &mut dyn Host, event: Symbol) -> Delivery {
        if !self.is_running() {
            return self.drop_event(host, event, "the agent is not running");
        }
        let Some(declared) = self.definition.unit.event(event) else {
            self.trace_event(host, RecordKind::Event, event, None);
            return self.drop_event(host, event, "the machine has no such event");
        };
        match self.definition.fit_payload(declared, &mut self.common.visit.payload) {
            Ok(()) => self.deliver(host, event),
            Err(error) => self.drop_event(host, event, &error.to_string()),
        }
    }

    /// The payload is in `visit.payload`.
    pub(super) fn deliver(&mut self, host: &mut dyn Host, event: Symbol) -> Delivery {
        self.trace_event(host, RecordKind::Event, event, None);
        self.common.visit.event = Some(event);
        let mut observed = false;
        if self.program.has.observers {
            for entry in 0..self.entries() {
                if let Some((index, _)) = self.state_at(entry) {
                    observed |= self.show_to_observers(host, event, index);
                }
            }
        }
        let delivery = if self.offer(host, event) {
            Delivery::Taken
        } else if !self.is_running() {
            Delivery::Dropped
        } else if let Some((keeper, defer)) = self.deferrer(event) {
            self.defer(host, event, keeper, defer)
        } else {
            self.drop_event(
                host,
                event,
                if observed { "it was only observed" } else { "nothing took it" },
            )
        };
        self.common.visit.event = None;
        delivery
    }

    fn show_to_observers(&mut self, host: &mut dyn Host, event: Symbol, index: StateIndex) -> bool {
        let mut shown = false;
        for observer in
            self.program.state(index).observers.iter().filter(|it| it.events.contains(&event))
        {
            self.run(host, Some(observer.code), Owner::state(index));
            shown = true;
        }
        shown
    }

    /// Gives the event to the transitions, then to the labels. Returns whether any took it.
    #[inline]
    fn offer(&mut self, host: &mut dyn Host, event: Symbol) -> bool {
        let mut taken = self.decide(host, |_, state| state.handlers(event));
        if self.program.layout.frame.threads > 0 {
            taken |= self.wake_on(host, event, 0..self.top_threads().end);
            self.each_paused(|this| taken |= this.wake_on(host, event, this.top_threads()));
        }
        taken
    }

    /// The innermost active state that defers the event.
    fn deferrer(&self, event: Symbol) -> Option<(StateIndex, &'a Defer)> {
        let defers = |(index, state): (StateIndex, &'a State)| {
            Some((index, state.defers.iter().find(|defer| defer.event == event)?))
        };
        (0..self.entries()).rev().filter_map(|entry| self.state_at(entry)).find_map(defers)
    }

    fn defer(
        &mut self,
        host: &mut dyn Host,
        event: Symbol,
        keeper: StateIndex,
        defer: &Defer,
    ) -> Delivery {
        let expiry = defer.time.map(|time| {
            let amount = self.evaluate(host, time.code, Owner::state(keeper));
            self.deadline(amount, time.unit)
        });
        self.trace_event(host, RecordKind::Deferred, event, None);
        let row = self.row;
        if self.queues_mut().deferred.len(row) >= limits::MAIL {
            let message = format_args!("more than {} events are deferred", limits::MAIL);
            self.fault(self.origin(keeper), message);
            self.catch_up(host);
        } else if let Some(queues) = &mut self.rows.queues {
            queues.deferred.push(
                row,
                Deferred { event, keeper, expiry },
                &self.common.visit.payload,
            );
        }
        // A state that stays for long must not gather what has expired.
        while let Some(node) = self.queues_mut().deferred.first(row)
            && self.common.visit.offers.is_none()
            && self.drop_if_expired(host, node)
        {}
        Delivery::Deferred
    }

    /// Loads a deferred event's payload, unless the state that keeps it is paused.
    fn recall_deferred(&mut self, node: Node) -> Option<Deferred> {
        let deferred = &self.rows.queues.as_ref()?.deferred;
        self.common.visit.payload.clear();
        self.common.visit.payload.extend(deferred.payload(node));
        Some(deferred.header(node)).filter(|it| !self.is_paused(self.program.state(it.keeper).top))
    }

    fn drop_if_expired(&mut self, host: &mut dyn Host, node: Node) -> bool {
        let has_passed = |expiry| match expiry {
            Deadline::Time(time) => time <= self.common.visit.base,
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

    pub(super) fn postpone_deferred(&mut self, top: StateIndex, time: i64, ticks: i64) {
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
    pub(super) fn offer_again(&mut self) {
        let deferred = self.queues().and_then(|queues| queues.deferred.first(self.row));
        let left = self.queues().map_or(0, |queues| queues.deferred.len(self.row));
        let has_any = left > 0 || self.program.has.finish_listeners;
        self.common.visit.offers = has_any.then_some(Offers { deferred, left, entry: 0 });
    }

    /// Goes on offering until something is taken, and returns whether it was.
    #[inline(never)]
    pub(super) fn offer_kept(&mut self, host: &mut dyn Host) -> bool {
        while let Some(offers) = self.common.visit.offers {
            let taken = if let Some(node) = offers.deferred.filter(|_| offers.left > 0) {
                let deferred = self.queues_mut().deferred.next(node);
                self.common.visit.offers =
                    Some(Offers { deferred, left: offers.left - 1, ..offers });
                self.offer_deferred(host, node)
            } else {
                let marks = self.rows.frames.marks[self.row].iter().enumerate().skip(offers.entry);
                let pending =
                    marks.filter(|(_, it)| it.has(Marks::PENDING)).map(|(at, _)| at).next();
                self.common.visit.offers = pending.map(|at| Offers { entry: at + 1, ..offers });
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
        let before = self.common.visit.offers;
        self.common.visit.event = Some(event);
        let taken = self.offer(host, event);
        self.common.visit.event = None;
        if let Some((keeper, _)) = self.deferrer(event).filter(|_| !taken) {
            self.queues_mut().deferred.header_mut(node).keeper = keeper;
            return false;
        }
        let row = self.row;
        self.queues_mut().deferred.remove(row, node);
        // If it changed the states, the offers have begun again, with this very event among them.
        if self.common.visit.offers != before {
            self.offer_again();
        }
        if !taken {
            self.drop_event(host, event, "nothing took it");
        }
        taken
    }

    /// Notes that a state's label has returned, or that its final child was entered.
    pub(super) fn finish(&mut self, index: StateIndex) {
        if !self.marks(index).add(Marks::FINISHED) {
            return;
        }
        self.announce_finish(index);
        let parent = self.program.state(index).parent;
        let regions = &self.program.state(parent).children;
        if index != ROOT
            && self.program.state(parent).kind == StateKind::Parallel
            && regions.iter().rev().all(|&region| self.marks(region).has(Marks::FINISHED))
        {
            self.finish(parent);
        }
    }

    pub(super) fn announce_finish(&mut self, index: StateIndex) {
        if self.program.state(index).awaits_finish && self.marks(index).add(Marks::ANNOUNCED) {
            self.marks(index).add(Marks::PENDING);
            self.common.visit.raised.push_back(Raised::Finished(index));
        }
    }

    /// Gives `FINISHED` to one state alone. It stays pending while a pause or a hold is in its way.
    fn deliver_finished(&mut self, host: &mut dyn Host, index: StateIndex) -> bool {
        if !self.is_active(index) || !self.marks(index).has(Marks::PENDING) {
            return false;
        }
        let event = self.definition.unit.module.events[FINISHED as usize].symbol;
        self.common.visit.payload.clear();
        self.common.visit.event = Some(event);
        self.marks(index).remove(Marks::PENDING);
        let mut observed = false;
        if self.marks(index).add(Marks::OBSERVED) {
            self.trace_event(host, RecordKind::Event, event, None);
            observed = self.show_to_observers(host, event, index);
        }
        let mut taken =
            self.decide(host, |it, state| state.handlers(event).filter(move |_| it == index));
        if !taken && self.common.visit.held {
            self.marks(index).add(Marks::PENDING);
        } else if self.is_active(index) {
            taken |= self.wake_on(host, event, self.program.state(index).threads.clone());
        }
        self.common.visit.event = None;
        taken || observed
    }
}
