//! Delivers an event to an agent: to its observers, its transitions and its labels.

use super::actor::Actor;
use super::decision::Occasion;
use super::host::Host;
use super::scratch::{Raised, Scratch};
use crate::limits;
use crate::program::{Origin, Owner};
use crate::trace::{Detail, RecordKind};
use crate::typed::StateIndex;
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
    /// The payload is in `scratch.letter`.
    pub fn raise(&mut self, event: Symbol, origin: Origin) {
        if self.scratch.todo.raised.len() >= limits::MAIL {
            return self
                .fault(origin, format_args!("more than {} events are raised", limits::MAIL));
        }
        let Scratch { todo, letter, .. } = &mut *self.scratch;
        todo.raised.push_back(Raised::Event(event, letter.len()));
        todo.raised_words.extend(&**letter);
    }

    /// Delivers the next raised event, and returns whether there was one.
    #[inline(never)]
    pub fn deliver_raised(&mut self, host: &mut dyn Host) -> bool {
        let Scratch { todo, vm, .. } = &mut *self.scratch;
        match todo.raised.pop_front() {
            None => return false,
            Some(Raised::Finished(state)) => _ = self.deliver_finished(host, state),
            Some(Raised::Event(event, length)) => {
                vm.payload.clear();
                vm.payload.extend(todo.raised_words.drain(..length));
                self.deliver(host, event);
            }
        }
        true
    }

    #[inline]
    pub fn trace_event(
        &self,
        host: &mut dyn Host,
        kind: RecordKind,
        event: Symbol,
        reason: Option<&str>,
    ) {
        self.trace(host, kind, Detail::Event { event, payload: &self.scratch.vm.payload, reason });
    }

    pub fn drop_event(&self, host: &mut dyn Host, event: Symbol, reason: &str) -> Delivery {
        self.trace_event(host, RecordKind::Dropped, event, Some(reason));
        Delivery::Dropped
    }

    /// Drops an event that the last decision was about, with the first guard that stopped it.
    pub fn drop_untaken(&self, host: &mut dyn Host, event: Symbol) -> Delivery {
        let Some(guard) = self.scratch.decision.false_guard.filter(|_| self.common.observed) else {
            return self.drop_event(host, event, "nothing took it");
        };
        let (sources, guard) =
            (&self.definition.unit.module.sources, self.program.transition(guard).guard_span);
        let words =
            sources.excerpt(guard).map(|text| Vec::from_iter(text.split_whitespace()).join(" "));
        let (text, place) =
            (words.map(|it| format!(" `{it}`")).unwrap_or_default(), sources.place(guard));
        self.drop_event(
            host,
            event,
            &format!("the guard{text} is false ({}:{})", place.file(), place.line()),
        )
    }

    /// Delivers an event from outside, whose sender may have declared it differently.
    pub fn receive(&mut self, host: &mut dyn Host, event: Symbol) -> Delivery {
        if !self.is_running() {
            return self.drop_event(host, event, "the agent is not running");
        }
        let Some(declared) = self.definition.unit.event(event) else {
            let agent = self.agent();
            self.common.check_event_name(event, agent);
            self.trace_event(host, RecordKind::Event, event, None);
            return self.drop_event(host, event, "the machine has no such event");
        };
        match self.common.texts.fit_payload(
            &self.definition.unit,
            declared,
            &mut self.scratch.vm.payload,
        ) {
            Ok(()) => self.deliver(host, event),
            Err(error) => {
                self.warn_of_loss(event, &error.to_string());
                self.drop_event(host, event, &error.to_string())
            }
        }
    }

    /// The payload is in `vm.payload`.
    pub fn deliver(&mut self, host: &mut dyn Host, event: Symbol) -> Delivery {
        self.trace_event(host, RecordKind::Event, event, None);
        self.scratch.event = Some(event);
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
        } else if observed {
            Delivery::Dropped
        } else {
            self.drop_untaken(host, event)
        };
        self.scratch.event = None;
        delivery
    }

    pub fn show_to_observers(
        &mut self,
        host: &mut dyn Host,
        event: Symbol,
        index: StateIndex,
    ) -> bool {
        let mut shown = false;
        for observer in
            self.program.state(index).observers.iter().filter(|it| it.events.contains(&event))
        {
            self.run(host, Some(observer.code), Owner::State(index));
            shown = true;
        }
        shown
    }

    /// Gives the event to the transitions, then to the labels. Returns whether any took it.
    #[inline(always)]
    pub fn offer(&mut self, host: &mut dyn Host, event: Symbol) -> bool {
        let mut taken = self.decide(host, Occasion::Event(event));
        if self.program.layout.frame.threads > 0 {
            taken |= self.wake_on(host, event, 0..self.top_threads().end);
            self.each_paused(|this| taken |= this.wake_on(host, event, this.top_threads()));
        }
        taken
    }
}
