//! Reading and writing agents from outside.

use std::ffi::c_char;

use ethogram::Status;

use super::{EthoWorld, with_agent, with_world};
use crate::fault::EthoFault;
use crate::input::{EthoString, required};
use crate::output::Output;
use crate::status::EthoStatus;
use crate::value::{EthoAgent, EthoTicket, EthoValue, nanoseconds, read_agent};

/// Where an agent is in its life.
pub type EthoAgentStatus = u32;
/// It is gone, and its handle is stale.
pub const ETHO_AGENT_DESPAWNED: EthoAgentStatus = 0;
/// An agent of another group has spawned it, and it starts in its own group's next tick.
pub const ETHO_AGENT_STARTING: EthoAgentStatus = 1;
/// It takes its turns.
pub const ETHO_AGENT_RUNNING: EthoAgentStatus = 2;
/// It entered a top-level final state. It can be read, and does nothing more.
pub const ETHO_AGENT_ENDED: EthoAgentStatus = 3;
/// A fault stopped it. It does nothing until it is reset or despawned.
pub const ETHO_AGENT_FAULTED: EthoAgentStatus = 4;

/// Names of states.
#[repr(C)]
pub struct EthoNames {
    items: *const *const c_char,
    count: usize,
}

impl EthoNames {
    fn new<'a>(names: impl Iterator<Item = &'a str>, output: &mut Output) -> Self {
        let names = Vec::from_iter(names.map(|name| output.string(name)));
        Self { count: names.len(), items: output.array(names) }
    }
}

/// A host action that an agent awaits. It may gain fields.
#[repr(C)]
pub struct EthoAction {
    /// The action's name.
    name: *const c_char,
    /// What `etho_world_finish` takes.
    ticket: EthoTicket,
}

/// Host actions.
#[repr(C)]
pub struct EthoActions {
    items: *const *const EthoAction,
    count: usize,
}

/// An agent at one moment. It may gain fields.
#[repr(C)]
pub struct EthoAgentInfo {
    /// Its name in traces and faults.
    name: *const c_char,
    /// The name of its machine.
    machine: *const c_char,
    /// The name of its group.
    group: *const c_char,
    /// What stopped it, or null.
    fault: *const EthoFault,
    /// All its active states, in source order.
    active: EthoNames,
    /// The top-level states on its stack, from the top down.
    stack: EthoNames,
    /// Those that it awaits, in its paused states too.
    actions: EthoActions,
    /// The number that ties it to the game's own object.
    key: u64,
    /// Its clock, in nanoseconds.
    now: i64,
}

/// Writes the first `capacity` agents in spawn order, and how many there are in all. The array is
/// the caller's, so that it lasts while each is asked about. With no capacity it may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn etho_world_agents(
    world: *mut EthoWorld,
    agents: *mut EthoAgent,
    capacity: usize,
    count: Option<&mut usize>,
) -> EthoStatus {
    with_world(world, |it, _| {
        *required(count, "`count`")? = it.world.len();
        if capacity > 0 {
            let agents = required(std::ptr::NonNull::new(agents), "`agents`")?;
            for (index, view) in it.world.agents().take(capacity).enumerate() {
                // SAFETY: C promises room for `capacity` agents.
                unsafe { agents.add(index).write(view.agent().to_bits()) };
            }
        }
        Ok(())
    })
}

/// Where an agent is in its life. This alone takes a stale agent without failing.
#[unsafe(no_mangle)]
pub extern "C" fn etho_agent_status(
    world: *mut EthoWorld,
    agent: EthoAgent,
    status: Option<&mut EthoAgentStatus>,
) -> EthoStatus {
    with_world(world, |it, _| {
        *required(status, "`status`")? = match read_agent(agent).map(|agent| it.world.status(agent))
        {
            Ok(Status::Starting) => ETHO_AGENT_STARTING,
            Ok(Status::Running) => ETHO_AGENT_RUNNING,
            Ok(Status::Ended) => ETHO_AGENT_ENDED,
            Ok(Status::Faulted) => ETHO_AGENT_FAULTED,
            _ => ETHO_AGENT_DESPAWNED,
        };
        Ok(())
    })
}

/// Gives an agent's names, states and pending actions.
#[unsafe(no_mangle)]
pub extern "C" fn etho_agent_info(
    world: *mut EthoWorld,
    agent: EthoAgent,
    info: Option<&mut *const EthoAgentInfo>,
) -> EthoStatus {
    with_world(world, |it, output| {
        let view = it.world.agent(read_agent(agent)?)?;
        let fault = view.fault().map(|fault| EthoFault::new(fault, output));
        let actions = Vec::from_iter(view.actions().map(|(name, ticket)| EthoAction {
            name: output.string(name),
            ticket: EthoTicket::new(Some(ticket)),
        }));
        let found = EthoAgentInfo {
            name: output.string(&view.name()),
            machine: output.string(view.machine()),
            group: output.string(view.group()),
            fault: fault.map_or(std::ptr::null(), |fault| output.one(fault)),
            active: EthoNames::new(view.active(), output),
            stack: EthoNames::new(view.stack(), output),
            actions: EthoActions { count: actions.len(), items: output.pointers(actions) },
            key: view.key(),
            now: nanoseconds(view.now()),
        };
        *required(info, "`info`")? = output.one(found);
        Ok(())
    })
}

/// Gives an agent's innermost active state; with parallel regions, that of the first; with an empty
/// stack, null.
#[unsafe(no_mangle)]
pub extern "C" fn etho_agent_state(
    world: *mut EthoWorld,
    agent: EthoAgent,
    state: Option<&mut *const c_char>,
) -> EthoStatus {
    with_world(world, |it, output| {
        *required(state, "`state`")? = output.optional(it.world.agent(read_agent(agent)?)?.state());
        Ok(())
    })
}

/// Whether a state is active. A paused state is not, nor is one that the machine lacks.
#[unsafe(no_mangle)]
pub extern "C" fn etho_agent_is_in(
    world: *mut EthoWorld,
    agent: EthoAgent,
    state: EthoString,
    active: Option<&mut bool>,
) -> EthoStatus {
    with_agent(world, agent, |world, agent, _| {
        *required(active, "`active`")? = world.agent(agent)?.is_in(state.read("the state")?);
        Ok(())
    })
}

/// Reads a variable or a parameter. A state's data is named like "Patrol.laps".
#[unsafe(no_mangle)]
pub extern "C" fn etho_agent_get(
    world: *mut EthoWorld,
    agent: EthoAgent,
    variable: EthoString,
    value: Option<&mut EthoValue>,
) -> EthoStatus {
    with_world(world, |it, output| {
        let found = it.world.get(read_agent(agent)?, variable.read("the variable")?)?;
        *required(value, "`value`")? = EthoValue::new(&found, output);
        Ok(())
    })
}

/// Writes a variable. Nothing runs: guards see it in the agent's next turn.
#[unsafe(no_mangle)]
pub extern "C" fn etho_agent_set(
    world: *mut EthoWorld,
    agent: EthoAgent,
    variable: EthoString,
    value: EthoValue,
) -> EthoStatus {
    with_agent(world, agent, |world, agent, _| {
        Ok(world.set(agent, variable.read("the variable")?, value.read()?)?)
    })
}

/// Changes the number that ties an agent to the game's own object, as after a load.
#[unsafe(no_mangle)]
pub extern "C" fn etho_agent_set_key(
    world: *mut EthoWorld,
    agent: EthoAgent,
    key: u64,
) -> EthoStatus {
    with_agent(world, agent, |world, agent, _| Ok(world.set_key(agent, key)?))
}
