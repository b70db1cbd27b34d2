//! Faults, for a tick's list of them and for the agent that has one.

use std::ffi::c_char;

use ethogram::Fault;

use crate::output::Output;
use crate::value::EthoAgent;

/// An error that stopped one agent. It may gain fields.
#[repr(C)]
pub struct EthoFault {
    /// The agent that stopped.
    agent: EthoAgent,
    /// The state whose code failed, or null if it was the machine's own.
    state: *const c_char,
    /// What went wrong, such as the reason that was given to `etho_call_fault`.
    message: *const c_char,
    /// For people: the message, with the agent, the state and the source line.
    description: *const c_char,
}

impl EthoFault {
    pub fn new(fault: &Fault, output: &mut Output) -> Self {
        Self {
            agent: fault.agent().to_bits(),
            state: output.optional(fault.state()),
            message: output.string(fault.message()),
            description: output.string(&fault.to_string()),
        }
    }
}
