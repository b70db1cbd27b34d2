//! Why states change, for callbacks and for observers.

use std::ffi::c_char;

use ethogram::Cause;

use crate::output::Output;

/// Why a state is entered, left, paused or resumed. A string that does not apply is null.
/// It may gain fields.
#[repr(C)]
pub struct EthoCause {
    /// "start", "goto", "push", "pop", "clear_stack", "force", "set", "reset", "despawn" or "migrate".
    operation: *const c_char,
    /// The innermost state that the change leaves or pauses.
    from: *const c_char,
    /// The state that it targets, or that a pop resumes.
    to: *const c_char,
    /// The event that was being handled.
    event: *const c_char,
    /// For people, such as "when health <= 0 -> Dead (guard.fsm:12)".
    description: *const c_char,
}

impl EthoCause {
    pub fn give(cause: Option<Cause<'_>>, output: &mut Output) -> *const Self {
        let Some(cause) = cause else { return std::ptr::null() };
        let cause = Self {
            operation: output.string(cause.operation().as_str()),
            from: output.optional(cause.from()),
            to: output.optional(cause.to()),
            event: output.optional(cause.event()),
            description: output.string(&cause.to_string()),
        };
        output.one(cause)
    }
}
