//! Adding an agent.

use super::{EthoWorld, with_world};
use crate::handle;
use crate::input::{EthoBool, EthoString, sized};
use crate::library::EthoMachines;
use crate::output::put;
use crate::status::EthoStatus;
use crate::value::{EthoAgent, EthoVars};

/// What a new agent is given. Any field but `size` may be zero. It may gain fields.
#[repr(C)]
pub struct EthoSpawnOptions {
    /// `sizeof(EthoSpawnOptions)`.
    size: usize,
    /// Its name in traces and faults.
    name: EthoString,
    /// A group other than its machine's.
    group: EthoString,
    /// Values for its parameters, and for variables in place of their initial ones.
    vars: EthoVars,
    /// A number that ties it to the game's own object.
    key: u64,
    /// Whether it keeps its last 100 changes, for `etho_agent_history`.
    keep_history: EthoBool,
}

/// Adds an agent of the named machine, and enters its first states. If it faults as it starts, it is
/// spawned all the same, and the next tick reports that. `options` and `agent` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn etho_world_spawn(
    world: *mut EthoWorld,
    machines: *const EthoMachines,
    machine: EthoString,
    options: *const EthoSpawnOptions,
    agent: Option<&mut EthoAgent>,
) -> EthoStatus {
    with_world(world, |it, _| {
        let mut spawn = handle::find(machines)?.0.get(machine.read("the machine")?)?.agent();
        // SAFETY: C promises that the struct has the size that it says.
        if let Some(options) = unsafe { sized(options) }? {
            spawn = spawn.key(options.key);
            if let Some(name) = options.name.optional("the name")? {
                spawn = spawn.name(name);
            }
            if let Some(group) = options.group.optional("the group")? {
                spawn = spawn.group(group);
            }
            if options.keep_history != 0 {
                spawn = spawn.keep_history();
            }
            for (variable, value) in options.vars.read()? {
                spawn = spawn.set(variable, value);
            }
        }
        put(agent, it.world.spawn(spawn, &mut it.host)?.to_bits());
        Ok(())
    })
}
