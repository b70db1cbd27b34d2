//! Keeps the events that a state defers, and offers what is kept again after each change.

use super::actor::Actor;
use super::events::Delivery;
use super::host::Host;
use super::scratch::Offers;
use crate::limits;
use crate::program::{Defer, Owner, SiteKind, State};
use crate::storage::Found;
use crate::trace::RecordKind;
use crate::typed::StateIndex;
use crate::value::Symbol;
use crate::world::data::{Deadline, Deferral, Deferred, Expiring, Marks, Thread, Wait, Work};

type Kept = Found<Deferral, Expiring>;
type Firsts = smallvec::SmallVec<[Kept; 8]>;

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
        let (row, payload) = (self.row, std::mem::take(&mut self.scratch.vm.payload));
        let queues = self.queues_mut();
        let mut count = queues.deferred.len(row);
        queues.defer(row, Deferred { event, keeper, expiry }, &payload);
        self.scratch.vm.payload = payload;

        // A state that stays for long must not gather what has expired.
        while let Some(expired) = self.first_deferred(|this, it| this.has_expired(it)) {
            self.take_deferred(host, expired, "it was deferred for too long");
            count = count.saturating_sub(1);
        }
        if count >= limits::MAIL
            && self.spend(Work::Instructions(count as u32), self.origin(keeper))
        {
            let all = self.queues_mut().deferred.in_order(row).into_iter();
            for expired in Vec::from_iter(all.filter(|it| self.has_expired(it))) {
                self.take_deferred(host, expired, "it was deferred for too long");
                count -= 1;
            }
        }
        if let Some(problem) = self.lack_of_room(count, "events are deferred") {
            self.fault(self.origin(keeper), format_args!("{problem}"));
        }
        self.catch_up(host);
        Delivery::Deferred
    }

    /// The oldest at the front of a pile that passes a test.
    fn first_deferred(&self, passes: impl Fn(&Self, &Kept) -> bool) -> Option<Kept> {
        let firsts = self.queues()?.deferred.firsts(self.row);
        firsts.filter(|it| passes(self, it)).min_by_key(|it| it.number)
    }

    fn is_kept_paused(&self, deferred: &Kept) -> bool {
        self.is_paused(self.program.state(deferred.kind.keeper).top)
    }

    fn has_expired(&self, deferred: &Kept) -> bool {
        let has_passed = |expiry| match expiry {
            Deadline::Time(time) => time <= self.scratch.base,
            Deadline::Tick(tick) => tick <= self.clock.tick,
        };
        deferred.item.expiry.is_some_and(has_passed) && !self.is_kept_paused(deferred)
    }

    /// Drops a deferred event.
    fn take_deferred(&mut self, host: &mut dyn Host, deferred: Kept, reason: &str) {
        let Some(queues) = &mut self.rows.queues else { return };
        queues.read(deferred.item.payload, &mut self.scratch.vm.payload);
        queues.remove_deferred(self.row, deferred);
        self.drop_event(host, deferred.kind.event, reason);
    }

    /// Has every deferred event and kept `FINISHED` offered afresh.
    #[inline]
    pub fn offer_again(&mut self) {
        let deferred =
            self.queues().map(|queues| &queues.deferred).filter(|it| !it.is_empty(self.row));
        let (last, listens) =
            (deferred.map_or(0, |it| it.arrivals), self.program.has.finish_listeners);
        self.scratch.todo.offers =
            (last > 0 || listens).then_some(Offers { from: 0, last, entry: 0 });
    }

    /// Goes on offering until something is taken, and returns whether it was.
    #[inline(never)]
    pub fn offer_kept(&mut self, host: &mut dyn Host) -> bool {
        while let Some(offers) = self.scratch.todo.offers {
            let taken = if let Some(deferred) = self.next_to_offer(offers) {
                let from = offers.from.max(deferred.number + 1);
                self.scratch.todo.offers = Some(Offers { from, ..offers });
                self.offer_deferred(host, deferred)
            } else {
                let marks = self.rows.frames.marks[self.row].iter().enumerate().skip(offers.entry);
                let pending =
                    marks.filter(|(_, it)| it.has(Marks::PENDING)).map(|(at, _)| at).next();
                self.scratch.todo.offers =
                    pending.map(|at| Offers { from: u64::MAX, entry: at + 1, ..offers });
                let state = pending.and_then(|entry| self.state_at(entry));
                state.is_some_and(|(state, _)| self.deliver_finished(host, state))
            };
            if taken || !self.is_running() {
                return true;
            }
        }
        false
    }

    /// Passes over the piles that an offer could only leave as they are.
    fn next_to_offer(&mut self, Offers { from, last, .. }: Offers) -> Option<Kept> {
        let mut firsts =
            Firsts::from_iter(self.queues().filter(|_| from <= last)?.deferred.firsts(self.row));
        if from == 0 {
            self.change_keepers(&firsts);
            firsts = self.queues()?.deferred.firsts(self.row).collect();
        }
        let next = |first: Kept| match () {
            _ if self.is_kept_paused(&first) => None,
            _ if self.has_expired(&first) => Some(first),
            _ if self.only_defers(first.kind.event) => None,
            _ => self.queues_mut().deferred.find_from(first, from),
        };
        firsts
            .into_iter()
            .filter_map(next)
            .filter(|it| it.number <= last)
            .min_by_key(|it| it.number)
    }

    /// What is deferred stays with the state that defers it now.
    fn change_keepers(&mut self, firsts: &[Kept]) {
        let row = self.row;
        for (at, first) in firsts.iter().enumerate() {
            let deferrer = self.deferrer(first.kind.event).filter(|_| !self.is_kept_paused(first));
            let kind =
                Deferral { keeper: deferrer.map_or(first.kind.keeper, |it| it.0), ..first.kind };
            // An earlier pile may have taken this one in.
            let is_there = kind != first.kind
                || firsts[..at].iter().all(|it| it.kind.event != kind.event)
                || self.queues_mut().deferred.firsts(row).any(|it| it.is_in_pile_of(first));
            if is_there {
                self.queues_mut().deferred.sort_again(row, *first, kind);
            }
        }
    }

    /// Whether an active state defers an event, and neither a transition nor a label waits for it.
    fn only_defers(&self, event: Symbol) -> bool {
        let awaits = |thread: &Thread| {
            thread.wait == Wait::Event
                && matches!(self.program.site(thread.site).kind, SiteKind::Event { event: it, .. } if it == event)
        };
        self.deferrer(event).is_some()
            && self.active().all(|(_, state)| state.handlers(event).is_empty())
            && !self.rows.frames.threads[self.row].iter().chain(self.paused_threads()).any(awaits)
    }

    fn offer_deferred(&mut self, host: &mut dyn Host, deferred: Kept) -> bool {
        if self.has_expired(&deferred) {
            self.take_deferred(host, deferred, "it was deferred for too long");
            return false;
        }
        let (Deferral { event, keeper, .. }, row) = (deferred.kind, self.row);
        if !self.spend(Work::Step, self.origin(keeper)) {
            self.catch_up(host);
            return false;
        }
        self.rows
            .queues
            .iter()
            .for_each(|it| it.read(deferred.item.payload, &mut self.scratch.vm.payload));
        self.scratch.event = Some(event);
        let taken = self.offer(host, event);
        self.scratch.event = None;
        if taken {
            self.queues_mut().remove_deferred(row, deferred);
        } else if self.deferrer(event).is_none() {
            self.queues_mut().remove_deferred(row, deferred);
            self.drop_untaken(host, event);
        }
        taken
    }
}
