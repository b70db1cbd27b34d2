//! What a callback can ask for. It is judged at once, and done when the step is complete.

use ethogram::Agent;

use super::{EthoCall, Frame, within};
use crate::input::{EthoString, destination};
use crate::output::put;
use crate::status::{ETHO_ERROR_REFUSED, EthoStatus, Result, fail};
use crate::value::{EthoAgent, EthoTicket, EthoValue, EthoValues, EthoVars, read_agent, timed};

impl Frame<'_, '_> {
    fn judge(&mut self, accepted: bool) -> Result {
        self.cx.check()?;
        if accepted {
            Ok(())
        } else {
            fail(ETHO_ERROR_REFUSED, "the change is refused; the trace says why")
        }
    }
}

/// Asks for a change to a state. `label` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn etho_call_goto(
    call: *const EthoCall,
    state: EthoString,
    label: EthoString,
) -> EthoStatus {
    within(call, |frame, _| {
        let accepted = frame.cx.goto(destination(&state, &label)?);
        frame.judge(accepted)
    })
}

/// Asks to pause the top of the stack and enter a state above it. `label` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn etho_call_push(
    call: *const EthoCall,
    state: EthoString,
    label: EthoString,
) -> EthoStatus {
    within(call, |frame, _| {
        let accepted = frame.cx.push(destination(&state, &label)?);
        frame.judge(accepted)
    })
}

/// Pushes a state as soon as that is allowed. `label` and `ticket` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn etho_call_queue_push(
    call: *const EthoCall,
    state: EthoString,
    label: EthoString,
    ticket: Option<&mut EthoTicket>,
) -> EthoStatus {
    within(call, |frame, _| {
        let queued = frame.cx.queue_push(destination(&state, &label)?);
        put(ticket, EthoTicket::new(queued));
        frame.judge(queued.is_some())
    })
}

/// Asks to exit the top of the stack and resume the next.
#[unsafe(no_mangle)]
pub extern "C" fn etho_call_pop(call: *const EthoCall) -> EthoStatus {
    within(call, |frame, _| {
        let accepted = frame.cx.pop();
        frame.judge(accepted)
    })
}

/// Asks to exit the whole stack.
#[unsafe(no_mangle)]
pub extern "C" fn etho_call_clear_stack(call: *const EthoCall) -> EthoStatus {
    within(call, |frame, _| {
        let accepted = frame.cx.clear_stack();
        frame.judge(accepted)
    })
}

/// Starts another label of this code's state in place of the one that runs.
#[unsafe(no_mangle)]
pub extern "C" fn etho_call_jump(call: *const EthoCall, label: EthoString) -> EthoStatus {
    within(call, |frame, _| {
        frame.cx.jump(label.read("the label")?);
        Ok(())
    })
}

/// Ends every wait and host action of the states on the stack. Their labels go on.
#[unsafe(no_mangle)]
pub extern "C" fn etho_call_cancel_waits(call: *const EthoCall) -> EthoStatus {
    within(call, |frame, _| {
        frame.cx.cancel_waits();
        Ok(())
    })
}

/// Ends the labels of the states on the stack, without `FINISHED`.
#[unsafe(no_mangle)]
pub extern "C" fn etho_call_stop_labels(call: *const EthoCall) -> EthoStatus {
    within(call, |frame, _| {
        frame.cx.stop_labels();
        Ok(())
    })
}

/// Despawns the agent when this step is complete.
#[unsafe(no_mangle)]
pub extern "C" fn etho_call_despawn(call: *const EthoCall) -> EthoStatus {
    within(call, |frame, _| {
        frame.cx.despawn();
        Ok(())
    })
}

/// Delivers an event to this agent before it settles.
#[unsafe(no_mangle)]
pub extern "C" fn etho_call_raise(
    call: *const EthoCall,
    event: EthoString,
    payload: EthoValues,
) -> EthoStatus {
    within(call, |frame, _| {
        frame.cx.raise((event.read("the event")?, payload.read()?));
        Ok(())
    })
}

/// Mails an event.
#[unsafe(no_mangle)]
pub extern "C" fn etho_call_send(
    call: *const EthoCall,
    to: EthoAgent,
    event: EthoString,
    payload: EthoValues,
) -> EthoStatus {
    within(call, |frame, _| {
        frame.cx.send(read_agent(to)?, (event.read("the event")?, payload.read()?));
        Ok(())
    })
}

/// Mails an event after a duration, or after an int of ticks.
#[unsafe(no_mangle)]
pub extern "C" fn etho_call_send_after(
    call: *const EthoCall,
    delay: EthoValue,
    to: EthoAgent,
    event: EthoString,
    payload: EthoValues,
) -> EthoStatus {
    within(call, |frame, _| {
        let (to, message) = (read_agent(to)?, (event.read("the event")?, payload.read()?));
        timed!(delay.read_time()?, |delay| frame.cx.send_after(delay, to, message));
        Ok(())
    })
}

/// Mails an event to the other agents of this group.
#[unsafe(no_mangle)]
pub extern "C" fn etho_call_broadcast(
    call: *const EthoCall,
    event: EthoString,
    payload: EthoValues,
) -> EthoStatus {
    within(call, |frame, _| {
        frame.cx.broadcast((event.read("the event")?, payload.read()?));
        Ok(())
    })
}

/// Mails an order to change to a state, whatever the receiver's guards and tables say.
#[unsafe(no_mangle)]
pub extern "C" fn etho_call_force(
    call: *const EthoCall,
    agent: EthoAgent,
    state: EthoString,
) -> EthoStatus {
    within(call, |frame, _| {
        frame.cx.force(read_agent(agent)?, state.read("the state")?);
        Ok(())
    })
}

/// Spawns an agent of a machine in the same library. `agent` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn etho_call_spawn(
    call: *const EthoCall,
    machine: EthoString,
    vars: EthoVars,
    agent: Option<&mut EthoAgent>,
) -> EthoStatus {
    within(call, |frame, _| {
        let spawned = frame.cx.spawn(machine.read("the machine")?, &vars.read()?);
        put(agent, spawned.map_or(0, Agent::to_bits));
        Ok(())
    })
}
