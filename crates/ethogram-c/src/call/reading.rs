//! What a callback can read and write of its agent.

use std::ffi::c_char;

use super::{EthoCall, within};
use crate::cause::EthoCause;
use crate::input::{EthoBool, EthoString, required};
use crate::status::EthoStatus;
use crate::value::{EthoValue, nanoseconds};

/// What a callback seldom needs. A string that does not apply is null. It may gain fields.
#[repr(C)]
pub struct EthoCallInfo {
    /// The agent's name.
    name: *const c_char,
    /// The name of its machine.
    machine: *const c_char,
    /// The state whose code this is.
    state: *const c_char,
    /// The event that is being delivered.
    event: *const c_char,
    /// Why the states are changing, or null.
    cause: *const EthoCause,
    /// How many ticks the agent's group has begun.
    tick: u64,
    /// The agent's clock, in nanoseconds.
    now: i64,
    /// How long `state` has run, in nanoseconds.
    elapsed: i64,
    /// Whether the tick is played again after `etho_world_restore`.
    is_replay: EthoBool,
}

/// Gives the names, the times and the cause of a call.
#[unsafe(no_mangle)]
pub extern "C" fn etho_call_info(
    call: *const EthoCall,
    info: Option<&mut *const EthoCallInfo>,
) -> EthoStatus {
    within(call, |frame, output| {
        let cx = &*frame.cx;
        let found = EthoCallInfo {
            name: output.string(&cx.name()),
            machine: output.string(cx.machine()),
            state: output.optional(cx.state()),
            event: output.optional(cx.event()),
            cause: EthoCause::give(cx.cause(), output),
            tick: cx.tick(),
            now: nanoseconds(cx.now()),
            elapsed: nanoseconds(cx.elapsed()),
            is_replay: cx.is_replay().into(),
        };
        *required(info, "`info`")? = output.one(found);
        Ok(())
    })
}

/// Whether a state is active.
#[unsafe(no_mangle)]
pub extern "C" fn etho_call_is_in(
    call: *const EthoCall,
    state: EthoString,
    active: Option<&mut bool>,
) -> EthoStatus {
    within(call, |frame, _| {
        *required(active, "`active`")? = frame.cx.is_in(state.read("the state")?);
        Ok(())
    })
}

/// Reads a variable. A state's data is named like "Patrol.laps".
#[unsafe(no_mangle)]
pub extern "C" fn etho_call_get(
    call: *const EthoCall,
    variable: EthoString,
    value: Option<&mut EthoValue>,
) -> EthoStatus {
    within(call, |frame, output| {
        let found = frame.cx.get(variable.read("the variable")?);
        *required(value, "`value`")? = EthoValue::new(&found, output);
        Ok(())
    })
}

/// Writes a variable.
#[unsafe(no_mangle)]
pub extern "C" fn etho_call_set(
    call: *const EthoCall,
    variable: EthoString,
    value: EthoValue,
) -> EthoStatus {
    within(call, |frame, _| {
        frame.cx.set(variable.read("the variable")?, value.read()?);
        Ok(())
    })
}

/// Reads a `shared` value.
#[unsafe(no_mangle)]
pub extern "C" fn etho_call_shared(
    call: *const EthoCall,
    name: EthoString,
    value: Option<&mut EthoValue>,
) -> EthoStatus {
    within(call, |frame, output| {
        let found = frame.cx.shared(name.read("the name")?);
        *required(value, "`value`")? = EthoValue::new(&found, output);
        Ok(())
    })
}

/// Changes the agent's key, as when a script has spawned it. This call's `key` stays.
#[unsafe(no_mangle)]
pub extern "C" fn etho_call_set_key(call: *const EthoCall, key: u64) -> EthoStatus {
    within(call, |frame, _| {
        frame.cx.set_key(key);
        Ok(())
    })
}

/// The next number of the agent's own stream, from `low` up to but not including `high`.
#[unsafe(no_mangle)]
pub extern "C" fn etho_call_random(
    call: *const EthoCall,
    low: f32,
    high: f32,
    number: Option<&mut f32>,
) -> EthoStatus {
    within(call, |frame, _| {
        let number = required(number, "`number`")?;
        *number = frame.cx.random(low..high);
        Ok(())
    })
}

/// The same for whole numbers, with both ends included.
#[unsafe(no_mangle)]
pub extern "C" fn etho_call_random_int(
    call: *const EthoCall,
    low: i64,
    high: i64,
    number: Option<&mut i64>,
) -> EthoStatus {
    within(call, |frame, _| {
        let number = required(number, "`number`")?;
        *number = frame.cx.random_int(low..=high);
        Ok(())
    })
}
