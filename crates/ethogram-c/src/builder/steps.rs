//! The steps of a label. A change of state or a piece of mail is a callback that asks for it.

use std::sync::Arc;

use super::{EthoBuilder, with_draft};
use crate::call::EthoCallback;
use crate::input::EthoString;
use crate::status::EthoStatus;
use crate::value::{EthoValue, timed};

/// Adds a step that runs a callback.
#[unsafe(no_mangle)]
pub extern "C" fn etho_builder_then(
    builder: *mut EthoBuilder,
    callback: EthoCallback,
) -> EthoStatus {
    with_draft(builder, |draft| {
        let callback = callback.required()?;
        draft.in_label(|it| it.then(callback.hook()))
    })
}

/// Adds a step that waits for a duration, or for an int of ticks.
#[unsafe(no_mangle)]
pub extern "C" fn etho_builder_wait(builder: *mut EthoBuilder, time: EthoValue) -> EthoStatus {
    with_draft(builder, |draft| {
        timed!(time.read_time()?, |time| draft.in_label(move |it| it.wait(time)))
    })
}

/// Adds a step that waits for a condition, which is asked at once and then in each tick.
#[unsafe(no_mangle)]
pub extern "C" fn etho_builder_wait_until(
    builder: *mut EthoBuilder,
    condition: EthoCallback,
) -> EthoStatus {
    with_draft(builder, |draft| {
        let condition = condition.required()?;
        draft.in_label(|it| it.wait_until(condition.condition()))
    })
}

/// Adds a step that waits for an event which a guard accepts. The guard may be all null.
#[unsafe(no_mangle)]
pub extern "C" fn etho_builder_wait_for(
    builder: *mut EthoBuilder,
    event: EthoString,
    guard: EthoCallback,
) -> EthoStatus {
    with_draft(builder, |draft| {
        let event = event.own("the event")?;
        draft.in_label(|it| match guard.optional() {
            Some(guard) => it.wait_for_if(event, guard.condition()),
            None => it.wait_for(event),
        })
    })
}

/// Adds a step that awaits a host action with no arguments and no result. Traces and saves show its name.
#[unsafe(no_mangle)]
pub extern "C" fn etho_builder_action(
    builder: *mut EthoBuilder,
    name: EthoString,
    action: EthoCallback,
) -> EthoStatus {
    with_draft(builder, |draft| {
        let (name, action) = (name.own("the name")?, Arc::new(action.required()?));
        let cancel = action.clone();
        draft.in_label(|it| {
            it.action(name, move |host, cx| action.call(host, cx, &[]).1)
                .on_cancel(move |host, cx| _ = cancel.call(host, cx, &[]))
        })
    })
}
