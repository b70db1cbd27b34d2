//! How a callback answers.

use ethogram::Progress;

use super::{EthoCall, Frame, within};
use crate::input::EthoString;
use crate::status::{ETHO_ERROR_INVALID, EthoStatus, Result, fail};
use crate::value::EthoValue;

impl Frame<'_, '_> {
    fn in_action(&self) -> Result {
        self.cx
            .phase()
            .map_or_else(|| fail(ETHO_ERROR_INVALID, "this is only for an action"), |_| Ok(()))
    }
}

/// Gives the result of a function, a condition, or an action that ends. One of the wrong type
/// faults the agent when the callback returns.
#[unsafe(no_mangle)]
pub extern "C" fn etho_call_return(call: *const EthoCall, result: EthoValue) -> EthoStatus {
    within(call, |frame, _| {
        frame.result = result.read()?;
        Ok(())
    })
}

/// Has an action called again in the next tick. Otherwise it ends when its callback returns.
#[unsafe(no_mangle)]
pub extern "C" fn etho_call_poll_again(call: *const EthoCall) -> EthoStatus {
    within(call, |frame, _| {
        frame.in_action()?;
        frame.progress = Progress::Running;
        Ok(())
    })
}

/// Has an action wait, uncalled, until its ticket is given to `etho_world_finish`.
#[unsafe(no_mangle)]
pub extern "C" fn etho_call_finish_later(call: *const EthoCall) -> EthoStatus {
    within(call, |frame, _| {
        frame.in_action()?;
        frame.progress = Progress::Waiting;
        Ok(())
    })
}

/// Keeps a value until an action's next call. It is saved and rolled back with the agent.
#[unsafe(no_mangle)]
pub extern "C" fn etho_call_set_memo(call: *const EthoCall, memo: EthoValue) -> EthoStatus {
    within(call, |frame, _| {
        frame.in_action()?;
        frame.cx.set_memo(memo.read()?);
        Ok(())
    })
}

/// Stops the agent, and no other.
#[unsafe(no_mangle)]
pub extern "C" fn etho_call_fault(call: *const EthoCall, reason: EthoString) -> EthoStatus {
    within(call, |frame, _| {
        frame.cx.fault(reason.read("the reason")?);
        Ok(())
    })
}

/// Adds a line to the trace.
#[unsafe(no_mangle)]
pub extern "C" fn etho_call_log(call: *const EthoCall, text: EthoString) -> EthoStatus {
    within(call, |frame, _| {
        frame.cx.log(text.read("the text")?);
        Ok(())
    })
}
