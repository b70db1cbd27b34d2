//! Moving time, and what a tick reports.

use std::ffi::c_char;
use std::time::Duration;

use ethogram::{Agent, TimeStep};

use super::{Contents, EthoWorld, with_world};
use crate::fault::EthoFault;
use crate::input::{EthoString, required};
use crate::status::{ETHO_ERROR_FAULT, ETHO_ERROR_INVALID, EthoStatus, Result, boundary, fail};
use crate::time::etho_nanoseconds_in;
use crate::value::EthoAgent;

impl Contents {
    fn tick(&mut self, group: EthoString, step: TimeStep) -> Result {
        let report = match group.optional("the group")? {
            Some(group) => self.world.tick_group(group, step, &mut self.host),
            None => self.world.tick(step, &mut self.host),
        };
        report.faults().clone_into(&mut self.faults);
        report.warnings().clone_into(&mut self.warnings);
        match report.faults() {
            [] => Ok(()),
            [only] => fail(ETHO_ERROR_FAULT, only),
            [first, rest @ ..] => {
                fail(ETHO_ERROR_FAULT, format_args!("{first} (and {} more)", rest.len()))
            }
        }
    }
}

/// Ticks one group, or with null, every group. `ETHO_ERROR_FAULT` means that the whole tick ran and some
/// agents stopped in it; `etho_world_faults` lists them.
#[unsafe(no_mangle)]
pub extern "C" fn etho_world_tick(
    world: *mut EthoWorld,
    group: EthoString,
    nanoseconds: i64,
) -> EthoStatus {
    with_world(world, |it, _| match nanoseconds.try_into() {
        Ok(nanoseconds) => it.tick(group, Duration::from_nanos(nanoseconds).into()),
        Err(_) => fail(ETHO_ERROR_INVALID, "a tick cannot be of a negative time"),
    })
}

/// The same, by one tick of `rate` in a second, exactly: at 60 Hz, 100 ms is always 6 ticks.
#[unsafe(no_mangle)]
pub extern "C" fn etho_world_tick_hz(
    world: *mut EthoWorld,
    group: EthoString,
    rate: u32,
) -> EthoStatus {
    with_world(world, |it, _| it.tick(group, TimeStep::hz(rate)))
}

/// The same, by a time in seconds, as `etho_nanoseconds_in` reads it. A step of `1.0f / 60` keeps time
/// exactly as a rate of 60 does, and so on up to 1,000.
#[unsafe(no_mangle)]
pub extern "C" fn etho_world_tick_seconds(
    world: *mut EthoWorld,
    group: EthoString,
    seconds: f64,
) -> EthoStatus {
    if seconds.is_finite() {
        return etho_world_tick(world, group, etho_nanoseconds_in(seconds));
    }
    boundary(|| fail(ETHO_ERROR_INVALID, format_args!("a tick cannot be of {seconds} seconds")))
}

/// Faults, in the order in which they happened.
#[repr(C)]
pub struct EthoFaults {
    items: *const *const EthoFault,
    count: usize,
}

/// Gives the faults that the last tick reported.
#[unsafe(no_mangle)]
pub extern "C" fn etho_world_faults(
    world: *mut EthoWorld,
    faults: Option<&mut EthoFaults>,
) -> EthoStatus {
    with_world(world, |it, output| {
        let all = Vec::from_iter(it.faults.iter().map(|fault| EthoFault::new(fault, output)));
        *required(faults, "`faults`")? =
            EthoFaults { count: all.len(), items: output.pointers(all) };
        Ok(())
    })
}

/// Something that came to nothing and is probably a mistake, such as an event whose name no machine
/// knows. It may gain fields.
#[repr(C)]
pub struct EthoWarning {
    /// The first agent that lost mail, if that is what happened, or else 0.
    agent: EthoAgent,
    /// For people: what came to nothing, and how often.
    description: *const c_char,
}

/// Warnings, each once.
#[repr(C)]
pub struct EthoWarnings {
    items: *const *const EthoWarning,
    count: usize,
}

/// Gives the warnings of the last tick, and of the calls since the one before it.
#[unsafe(no_mangle)]
pub extern "C" fn etho_world_warnings(
    world: *mut EthoWorld,
    warnings: Option<&mut EthoWarnings>,
) -> EthoStatus {
    with_world(world, |it, output| {
        let all = Vec::from_iter(it.warnings.iter().map(|warning| EthoWarning {
            agent: warning.agent().map_or(0, Agent::to_bits),
            description: output.string(&warning.to_string()),
        }));
        *required(warnings, "`warnings`")? =
            EthoWarnings { count: all.len(), items: output.pointers(all) };
        Ok(())
    })
}
