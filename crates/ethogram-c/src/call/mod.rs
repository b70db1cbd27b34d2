//! Calling C: one type of callback serves as function, action, hook and guard.
//!
//! A callback answers through functions, and not by its return value, so a text is copied while it
//! is still alive. Those functions find the call through this thread's innermost [`Frame`], so an
//! `EthoCall` that was kept too long is a status.

mod answers;
mod reading;
mod requests;

use std::cell::Cell;
use std::ffi::c_void;

use ethogram::{Cx, Phase, Progress, Value};
use smallvec::SmallVec;

use crate::input::required;
use crate::output::Output;
use crate::status::{ETHO_ERROR_NULL, ETHO_ERROR_STALE, EthoStatus, Result, fail, giving};
use crate::user::EthoUser;
use crate::value::{EthoAgent, EthoTicket, EthoValue, EthoValues};

/// Why an action's callback is being called. It will be given no others unless it asks for them.
pub type EthoPhase = u32;
/// It is no action's.
pub const ETHO_PHASE_NONE: EthoPhase = 0;
/// A label has just begun to await it.
pub const ETHO_PHASE_START: EthoPhase = 1;
/// It called `etho_call_poll_again` in an earlier tick.
pub const ETHO_PHASE_POLL: EthoPhase = 2;
/// It was pending in a save that has just been loaded. No time has passed: answer as before.
pub const ETHO_PHASE_RESTORED: EthoPhase = 3;
/// Nothing waits for it any more. It has its ticket and its memo, and no arguments.
pub const ETHO_PHASE_CANCEL: EthoPhase = 4;

/// One call of a callback. It lasts until the callback returns, and is for that thread only.
/// It may gain fields.
#[repr(C)]
pub struct EthoCall {
    /// What the world was made with.
    host: *mut c_void,
    /// The agent that is running.
    agent: EthoAgent,
    /// The number that ties the agent to the game's own object.
    key: u64,
    /// An extern's arguments. For a builder's callback, the payload of the event being delivered.
    arguments: EthoValues,
    /// The length of the tick in seconds, or with a `rate`, the time since the last update.
    dt: f32,
    /// In an action, why it is being called.
    phase: EthoPhase,
    /// In an action, what `etho_world_finish` takes.
    ticket: EthoTicket,
    /// In an action, what it last gave to `etho_call_set_memo`.
    memo: EthoValue,
}

/// A function, an action, a hook or a condition. It must return: no exception and no `longjmp`.
#[repr(C)]
pub struct EthoCallback {
    /// It answers through `etho_call_return` and its kin.
    function: Option<unsafe extern "C" fn(data: *mut c_void, call: *const EthoCall)>,
    user: EthoUser,
}

/// The address that a world was made with.
pub struct Host(pub usize);

/// A call in progress.
struct Frame<'a, 'b> {
    call: *const EthoCall,
    cx: &'a mut Cx<'b>,
    result: Value,
    progress: Progress,
}

thread_local! {
    static INNERMOST: Cell<*mut Frame<'static, 'static>> = const { Cell::new(std::ptr::null_mut()) };
}

impl EthoCallback {
    pub fn optional(self) -> Option<Self> {
        self.function.is_some().then_some(self)
    }

    pub fn required(self) -> Result<Self> {
        required(self.optional(), "the callback's function")
    }

    #[inline]
    pub fn call(&self, host: &Host, cx: &mut Cx<'_>, arguments: &[Value]) -> (Value, Progress) {
        let mut output = Output::default();
        let arguments: SmallVec<[_; 4]> =
            arguments.iter().map(|it| EthoValue::new(it, &mut output)).collect();
        let call = EthoCall {
            host: std::ptr::with_exposed_provenance_mut(host.0),
            agent: cx.agent().to_bits(),
            key: cx.key(),
            arguments: EthoValues::of(&arguments),
            dt: cx.dt(),
            phase: match cx.phase() {
                Some(Phase::Start) => ETHO_PHASE_START,
                Some(Phase::Poll) => ETHO_PHASE_POLL,
                Some(Phase::Restored) => ETHO_PHASE_RESTORED,
                Some(Phase::Cancel) => ETHO_PHASE_CANCEL,
                _ => ETHO_PHASE_NONE,
            },
            ticket: EthoTicket::new(cx.phase().map(|_| cx.ticket())),
            memo: EthoValue::new(&cx.memo().unwrap_or_default(), &mut output),
        };
        let mut frame =
            Frame { call: &call, cx, result: Value::Nothing, progress: Progress::Done(()) };
        if let Some(function) = self.function {
            let outer = INNERMOST.replace((&raw mut frame).cast());
            // SAFETY: C made the callback for this call, and promises that it returns.
            unsafe { function(self.user.data(), &call) };
            INNERMOST.set(outer);
        }
        (frame.result, frame.progress)
    }

    fn call_with_payload(&self, host: &Host, cx: &mut Cx<'_>) -> (Value, Progress) {
        let payload: Vec<Value> = cx.payload().unwrap_or_default();
        self.call(host, cx, &payload)
    }

    pub fn hook(self) -> impl Fn(&mut Host, &mut Cx<'_>) + Send + Sync + 'static {
        move |host, cx| _ = self.call_with_payload(host, cx)
    }

    pub fn condition(self) -> impl Fn(&mut Host, &mut Cx<'_>) -> bool + Send + Sync + 'static {
        move |host, cx| match self.call_with_payload(host, cx).0 {
            Value::Bool(answer) => answer,
            other => {
                cx.fault(format_args!("a condition must return a bool, and gave {}", other.ty()));
                false
            }
        }
    }
}

/// The body of a function that a callback calls. A mistake that the engine finds is its status.
#[inline]
fn within(
    call: *const EthoCall,
    body: impl FnOnce(&mut Frame<'_, '_>, &mut Output) -> Result,
) -> EthoStatus {
    giving(|output| {
        // SAFETY: a frame is the innermost only while its owner waits for C to return, so it is alive
        // and unused. `body` runs no C, so this is the only reference, and it cannot keep that.
        match unsafe { INNERMOST.get().as_mut() } {
            Some(frame) if frame.call == call => {
                body(frame, output)?;
                Ok(frame.cx.check()?)
            }
            _ if call.is_null() => fail(ETHO_ERROR_NULL, "the call is null"),
            _ => fail(
                ETHO_ERROR_STALE,
                "the call is not that of the callback which this thread is in",
            ),
        }
    })
}
