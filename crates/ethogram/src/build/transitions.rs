//! How a state answers events, conditions and time.
//!
//! A guard or an action is a call of its own that amends the transition before it. Were it part of
//! an argument, Rust could not infer the types of its closure.

use std::sync::Arc;

use super::code::{Code, Delay, Erased};
use super::writer::{Writer, own_name};
use super::{Builder, Target};
use crate::chart::{self, Trigger};
use crate::host::{Context, Outcome};
use crate::name::{Name, Names};
use crate::time::Time;

/// Transitions. Within a state, the first that is enabled wins.
impl<C: Context + ?Sized, Of> Builder<C, Of> {
    /// A transition on an event, or on any of several.
    #[track_caller]
    pub fn on(self, events: impl Names, to: impl Into<Target>) -> Self {
        let events = events.names();
        self.transition(to.into(), None, |writer| {
            Trigger::On(events.into_iter().map(|event| writer.pattern(event)).collect())
        })
    }

    /// A transition whose condition is asked once in each tick, after the `update` hooks.
    #[track_caller]
    pub fn when<R: Outcome<Value = bool>>(
        self,
        condition: impl Code<C, R>,
        to: impl Into<Target>,
    ) -> Self {
        self.transition(to.into(), Some(Erased::value(condition)), |_| Trigger::When(None))
    }

    /// A transition for when a condition has been true for a time without a break.
    #[track_caller]
    pub fn when_for<R: Outcome<Value = bool>>(
        self,
        condition: impl Code<C, R>,
        time: impl Time,
        to: impl Into<Target>,
    ) -> Self {
        self.watch(Erased::value(condition), Delay::fixed(time), to.into())
    }

    /// The same, with a time that a closure gives when the condition turns true.
    #[track_caller]
    pub fn when_for_with<R: Outcome<Value = bool>, T: Time>(
        self,
        condition: impl Code<C, R>,
        time: impl Code<C, T>,
        to: impl Into<Target>,
    ) -> Self {
        self.watch(Erased::value(condition), Delay::computed(time), to.into())
    }

    #[track_caller]
    fn watch(self, condition: Erased<C>, time: Delay<C>, to: Target) -> Self {
        self.transition(to, Some(condition), |writer| Trigger::When(Some(writer.time(time))))
    }

    /// A transition for when the state has been active for a time.
    #[track_caller]
    pub fn after(self, time: impl Time, to: impl Into<Target>) -> Self {
        let time = Delay::fixed(time);
        self.transition(to.into(), None, |writer| Trigger::After(writer.time(time)))
    }

    /// The same, with a time that a closure gives on each entry.
    #[track_caller]
    pub fn after_with<T: Time>(self, time: impl Code<C, T>, to: impl Into<Target>) -> Self {
        let time = Delay::computed(time);
        self.transition(to.into(), None, |writer| Trigger::After(writer.time(time)))
    }

    /// A transition that is tried after every step, so usually with a [`guard`](Self::guard).
    #[track_caller]
    pub fn always(self, to: impl Into<Target>) -> Self {
        self.transition(to.into(), None, |_| Trigger::Always)
    }

    #[track_caller]
    fn transition(
        self,
        to: Target,
        condition: Option<Erased<C>>,
        trigger: impl FnOnce(&mut Writer<C>) -> Trigger + Send + 'static,
    ) -> Self {
        let added = self.add(|writer, state| {
            state.transitions.push(chart::Transition {
                span: writer.span,
                urgent: false,
                trigger: trigger(writer),
                guard: condition.map(|condition| writer.call(condition)),
                target: writer.target(to),
                action: None,
            });
        });
        Self { after_transition: true, ..added }
    }

    /// Enables the transition before it only if a closure agrees. The closure can read an event's
    /// [`payload`](crate::Cx::payload).
    #[track_caller]
    pub fn guard<R: Outcome<Value = bool>>(self, guard: impl Code<C, R>) -> Self {
        let guard = Erased::value(guard);
        self.amend("guard", |writer, transition| writer.narrow(&mut transition.guard, guard))
    }

    /// Gives the transition before it an action, which runs between the exits and the entries.
    #[track_caller]
    pub fn then<R: Outcome>(self, action: impl Code<C, R>) -> Self {
        let action = Erased::statement(action);
        self.amend("then", |writer, transition| {
            transition.action.get_or_insert_default().push(writer.run(action));
        })
    }

    /// Has the transition before it tried first, and lets it through any `hold`.
    #[track_caller]
    pub fn urgent(self) -> Self {
        self.amend("urgent", |_, transition| transition.urgent = true)
    }

    #[track_caller]
    fn amend(
        self,
        method: &'static str,
        amend: impl FnOnce(&mut Writer<C>, &mut chart::Transition) + Send + 'static,
    ) -> Self {
        let after_transition = self.after_transition;
        let amended = self.add(move |writer, state| {
            match state.transitions.last_mut().filter(|_| after_transition) {
                Some(transition) => amend(writer, transition),
                None => writer.misplaced(method, "a transition"),
            }
        });
        Self { after_transition, ..amended }
    }
}

/// Events that no transition need take.
impl<C: Context + ?Sized, Of> Builder<C, Of> {
    /// Runs on an event before any transition is tried, and takes nothing away from them.
    #[track_caller]
    pub fn observe<R: Outcome>(self, events: impl Names, hook: impl Code<C, R>) -> Self {
        let (events, hook) = (events.names(), Erased::statement(hook));
        self.add(|writer, state| {
            let patterns = events.into_iter().map(|event| writer.pattern(event)).collect();
            let body = vec![writer.run(hook)];
            state.observers.push(chart::Observer { patterns, body });
        })
    }

    /// Keeps an event that nothing takes, and offers it again after each change of state.
    #[track_caller]
    pub fn defer(self, event: impl Name) -> Self {
        self.keep(own_name(event), None)
    }

    /// The same, for no longer than a time.
    #[track_caller]
    pub fn defer_for(self, event: impl Name, time: impl Time) -> Self {
        self.keep(own_name(event), Some(Delay::fixed(time)))
    }

    /// The same, with a time that a closure gives for each event.
    #[track_caller]
    pub fn defer_for_with<T: Time>(self, event: impl Name, time: impl Code<C, T>) -> Self {
        self.keep(own_name(event), Some(Delay::computed(time)))
    }

    #[track_caller]
    fn keep(self, event: Arc<str>, time: Option<Delay<C>>) -> Self {
        self.add(|writer, state| {
            let time = time.map(|time| writer.time(time));
            state.defers.push(chart::Defer { event: writer.event(event), time });
        })
    }
}
