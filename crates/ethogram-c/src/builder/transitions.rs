//! How a state answers events, conditions and time.

use ethogram::{Builder, Target};

use super::{EthoBuilder, in_state, with_draft};
use crate::call::{EthoCallback, Host};
use crate::input::{EthoBool, EthoString, required, sized};
use crate::status::{ETHO_ERROR_INVALID, EthoStatus, Result, fail};
use crate::value::{EthoValue, Time, timed};

/// What makes a transition fire.
pub type EthoTrigger = u32;
/// Its `event`.
pub const ETHO_TRIGGER_ON: EthoTrigger = 0;
/// Its guard, which is asked once in each tick. With a `time`, it must be true for that long.
pub const ETHO_TRIGGER_WHEN: EthoTrigger = 1;
/// The state has been active for its `time`.
pub const ETHO_TRIGGER_AFTER: EthoTrigger = 2;
/// It is tried after every step.
pub const ETHO_TRIGGER_ALWAYS: EthoTrigger = 3;

/// What a transition does.
pub type EthoChange = u32;
/// It goes to its `target`, or with none, only runs its action.
pub const ETHO_CHANGE_GOTO: EthoChange = 0;
/// It leaves and enters its `target`, even if that is active.
pub const ETHO_CHANGE_RESTART: EthoChange = 1;
/// It pushes its `target`.
pub const ETHO_CHANGE_PUSH: EthoChange = 2;
/// It pops.
pub const ETHO_CHANGE_POP: EthoChange = 3;

/// A transition. The fields that do not apply are zero. It may gain fields.
#[repr(C)]
pub struct EthoTransition {
    /// `sizeof(EthoTransition)`.
    size: usize,
    /// What makes it fire.
    trigger: EthoTrigger,
    /// What it does.
    change: EthoChange,
    /// The event that it is on.
    event: EthoString,
    /// A duration, or an int of ticks.
    time: EthoValue,
    /// The state that it leads to.
    target: EthoString,
    /// The label that the target starts at.
    label: EthoString,
    /// Whether it is tried first, and passes any hold.
    urgent: EthoBool,
}

enum Trigger {
    On(String),
    When(EthoCallback, Option<Time>),
    After(Time),
    Always,
}

struct Transition {
    trigger: Trigger,
    target: Target,
    guard: Option<EthoCallback>,
    action: Option<EthoCallback>,
    urgent: bool,
}

impl EthoTransition {
    fn read(
        &self,
        mut guard: Option<EthoCallback>,
        action: Option<EthoCallback>,
    ) -> Result<Transition> {
        let time = (!self.time.is_nothing()).then(|| self.time.read_time()).transpose()?;
        let trigger = match (self.trigger, self.event.own_optional("the event")?, time) {
            (ETHO_TRIGGER_ON, Some(event), None) => Trigger::On(event),
            (ETHO_TRIGGER_WHEN, None, time) => {
                Trigger::When(required(guard.take(), "the guard")?, time)
            }
            (ETHO_TRIGGER_AFTER, None, Some(time)) => Trigger::After(time),
            (ETHO_TRIGGER_ALWAYS, None, None) => Trigger::Always,
            _ => {
                return fail(
                    ETHO_ERROR_INVALID,
                    "`event` and `time` do not suit the transition's `trigger`",
                );
            }
        };
        let mut target = match (self.change, self.target.optional("the target")?) {
            (ETHO_CHANGE_GOTO, None) => Target::stay(),
            (ETHO_CHANGE_GOTO, Some(state)) => Target::states(state),
            (ETHO_CHANGE_RESTART, Some(state)) => Target::restart(state),
            (ETHO_CHANGE_PUSH, Some(state)) => Target::push(state),
            (ETHO_CHANGE_POP, None) => Target::pop(),
            _ => {
                return fail(
                    ETHO_ERROR_INVALID,
                    "`target` does not suit the transition's `change`",
                );
            }
        };
        if let Some(label) = self.label.optional("the label")? {
            target = target.at(label);
        }
        Ok(Transition { trigger, target, guard, action, urgent: self.urgent != 0 })
    }
}

impl Transition {
    fn add_to<Of>(self, state: Builder<Host, Of>) -> Builder<Host, Of> {
        let Self { trigger, target, guard, action, urgent } = self;
        let mut state = match trigger {
            Trigger::On(event) => state.on(event, target),
            Trigger::When(test, None) => state.when(test.condition(), target),
            Trigger::When(test, Some(time)) => {
                timed!(time, |time| state.when_for(test.condition(), time, target))
            }
            Trigger::After(time) => timed!(time, |time| state.after(time, target)),
            Trigger::Always => state.always(target),
        };
        if let Some(guard) = guard {
            state = state.guard(guard.condition());
        }
        if let Some(action) = action {
            state = state.then(action.hook());
        }
        if urgent { state.urgent() } else { state }
    }
}

/// Adds a transition. Within a state, the first that is enabled wins. The guard is a condition, and
/// the action runs between the exits and the entries; either may be all null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn etho_builder_transition(
    builder: *mut EthoBuilder,
    transition: *const EthoTransition,
    guard: EthoCallback,
    action: EthoCallback,
) -> EthoStatus {
    with_draft(builder, |draft| {
        // SAFETY: C promises that the struct has the size that it says.
        let transition = required(unsafe { sized(transition) }?, "the transition")?;
        let transition = transition.read(guard.optional(), action.optional())?;
        in_state!(draft, |it| transition.add_to(it))
    })
}

/// Runs a callback on an event before any transition is tried, and takes nothing away from them.
#[unsafe(no_mangle)]
pub extern "C" fn etho_builder_observe(
    builder: *mut EthoBuilder,
    event: EthoString,
    callback: EthoCallback,
) -> EthoStatus {
    with_draft(builder, |draft| {
        let (event, callback) = (event.own("the event")?, callback.required()?);
        in_state!(draft, |it| it.observe(event, callback.hook()))
    })
}

/// Keeps an event that nothing takes, and offers it again after each change of state.
#[unsafe(no_mangle)]
pub extern "C" fn etho_builder_defer(builder: *mut EthoBuilder, event: EthoString) -> EthoStatus {
    with_draft(builder, |draft| {
        let event = event.own("the event")?;
        in_state!(draft, |it| it.defer(event))
    })
}

/// Removes this state's transitions that lead to a state.
#[unsafe(no_mangle)]
pub extern "C" fn etho_builder_remove_transitions_to(
    builder: *mut EthoBuilder,
    target: EthoString,
) -> EthoStatus {
    with_draft(builder, |draft| {
        let target = target.own("the target")?;
        in_state!(draft, |it| it.remove_transitions_to(target))
    })
}

/// Removes this state's transitions on an event.
#[unsafe(no_mangle)]
pub extern "C" fn etho_builder_remove_transitions_on(
    builder: *mut EthoBuilder,
    event: EthoString,
) -> EthoStatus {
    with_draft(builder, |draft| {
        let event = event.own("the event")?;
        in_state!(draft, |it| it.remove_transitions_on(event))
    })
}
