//! Watching a world.

use std::ffi::{c_char, c_void};

use ethogram::Record;

use super::{EthoWorld, with_agent, with_world};
use crate::cause::EthoCause;
use crate::input::{EthoBool, required};
use crate::output::Output;
use crate::status::EthoStatus;
use crate::user::EthoUser;
use crate::value::{EthoAgent, EthoValue, EthoValues, nanoseconds};

/// One thing that happened to an agent. It lasts until the observer returns. A pointer that does not
/// apply is null. It may gain fields.
#[repr(C)]
pub struct EthoRecord {
    /// "spawn", "enter", "exit", "pause", "resume", "set", "event", "deferred", "dropped", "refused",
    /// "log", "action_start", "action_finish", "action_cancel", "fault", "end" or "despawn".
    kind: *const c_char,
    /// For people, such as "enter Patrol".
    description: *const c_char,
    /// The agent's name.
    name: *const c_char,
    /// The name of its machine.
    machine: *const c_char,
    /// The state that changed, that a refused change targeted, or whose code ran.
    state: *const c_char,
    /// The event that was delivered, deferred or dropped.
    event: *const c_char,
    /// The host action that started, finished or was cancelled.
    action: *const c_char,
    /// What was logged, or the reason for a refusal, a fault or a dropped event.
    text: *const c_char,
    /// Why a state changed, or what asked for a change that was refused.
    cause: *const EthoCause,
    /// An event's payload, the arguments of an action that starts, or the result of one that ends.
    values: EthoValues,
    /// To whom it happened.
    agent: EthoAgent,
    /// The agent's key.
    key: u64,
    /// How many ticks the agent's group had begun.
    tick: u64,
    /// The agent's clock, in nanoseconds.
    time: i64,
    /// Whether the tick is played again after `etho_world_restore`.
    is_replay: EthoBool,
}

/// Is told of records. It must return: no exception and no `longjmp`.
#[repr(C)]
pub struct EthoObserver {
    function: Option<unsafe extern "C" fn(data: *mut c_void, record: *const EthoRecord)>,
    user: EthoUser,
}

impl EthoObserver {
    fn tell(&self, record: &Record<'_>) {
        let (Some(function), output) = (self.function, &mut Output::default()) else { return };
        let values = Vec::from_iter(record.values().map(|it| EthoValue::new(&it, output)));
        let record = EthoRecord {
            kind: output.string(record.kind().as_str()),
            description: output.string(&record.to_string()),
            name: output.string(&record.name()),
            machine: output.string(record.machine()),
            state: output.optional(record.state()),
            event: output.optional(record.event()),
            action: output.optional(record.action()),
            text: output.optional(record.text().as_deref()),
            cause: EthoCause::give(record.cause(), output),
            values: EthoValues::of(&values),
            agent: record.agent().to_bits(),
            key: record.key(),
            tick: record.tick(),
            time: nanoseconds(record.time()),
            is_replay: record.is_replay().into(),
        };
        // SAFETY: C made the observer for this call, and promises that it returns.
        unsafe { function(self.user.data(), &record) };
    }
}

/// Has everything that happens reported, in place of any earlier observer. One with a null function
/// stops the reports. To observe changes nothing about a run.
#[unsafe(no_mangle)]
pub extern "C" fn etho_world_set_observer(
    world: *mut EthoWorld,
    observer: EthoObserver,
) -> EthoStatus {
    with_world(world, |it, _| {
        match observer.function {
            Some(_) => it.world.set_observer(move |_, record| observer.tell(record)),
            None => it.world.clear_observer(),
        }
        Ok(())
    })
}

/// Reports the last 100 changes of an agent that was spawned with `keep_history`, oldest first.
#[unsafe(no_mangle)]
pub extern "C" fn etho_agent_history(
    world: *mut EthoWorld,
    agent: EthoAgent,
    observer: EthoObserver,
) -> EthoStatus {
    with_agent(world, agent, |world, agent, _| {
        required(observer.function, "the observer's function")?;
        world.agent(agent)?.history().for_each(|record| observer.tell(&record));
        Ok(())
    })
}
