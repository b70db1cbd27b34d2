//! Worlds: making them, spawning, and ticking.

mod agents;
mod attaching;
mod control;
mod records;
mod saving;

use std::ffi::{c_char, c_void};
use std::sync::Mutex;
use std::time::Duration;

use ethogram::{Fault, TimeStep, World};
pub use records::EthoCause;

use crate::call::Host;
use crate::handle::{self, Object};
use crate::input::{EthoBool, EthoString, required, sized};
use crate::library::EthoMachines;
use crate::output::{Output, put};
use crate::status::{ETHO_FAULT, ETHO_INVALID, EthoStatus, Result, boundary, fail, giving};
use crate::value::{EthoAgent, EthoSettings, EthoValue};

/// Any number of agents, of any number of machines. It takes one call at a time.
pub struct EthoWorld(Mutex<Contents>);

struct Contents {
    world: World<Host>,
    host: Host,
    /// Those of the last tick.
    faults: Vec<Fault>,
}

impl Object for EthoWorld {
    const KIND: &str = "world";
}

fn with_world(
    world: *mut EthoWorld,
    body: impl FnOnce(&mut Contents, &mut Output) -> Result,
) -> EthoStatus {
    giving(|output| body(&mut *handle::lock(&handle::find(world)?.0, EthoWorld::KIND)?, output))
}

/// How to make a world.
#[repr(C)]
pub struct EthoWorldOptions {
    /// `sizeof(EthoWorldOptions)`.
    size: usize,
    /// The same seed, inputs and steps always give the same run.
    seed: u64,
    /// Each `EthoCall` in this world has it.
    host: *mut c_void,
}

/// Makes an empty world. `options` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn etho_world_new(
    options: *const EthoWorldOptions,
    world: Option<&mut *mut EthoWorld>,
) -> EthoStatus {
    boundary(|| {
        // SAFETY: C promises that the struct has the size that it says.
        let options = unsafe { sized(options) }?;
        let (seed, host) = options.map_or((0, 0), |it| (it.seed, it.host.expose_provenance()));
        let contents = Contents { world: World::new(seed), host: Host(host), faults: Vec::new() };
        handle::give(world, EthoWorld(Mutex::new(contents)))
    })
}

/// What a new agent is given. Any field but `size` may be zero.
#[repr(C)]
pub struct EthoSpawnOptions {
    /// `sizeof(EthoSpawnOptions)`.
    size: usize,
    /// Its name in traces and faults.
    name: EthoString,
    /// A group other than its machine's.
    group: EthoString,
    /// Values for its parameters, and for variables in place of their initial ones.
    settings: EthoSettings,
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
            for (variable, value) in options.settings.read()? {
                spawn = spawn.set(variable, value);
            }
        }
        put(agent, it.world.spawn(spawn, &mut it.host)?.to_bits());
        Ok(())
    })
}

impl Contents {
    fn tick(&mut self, group: EthoString, step: TimeStep) -> Result {
        let report = match group.optional("the group")? {
            Some(group) => self.world.tick_group(group, step, &mut self.host),
            None => self.world.tick(step, &mut self.host),
        };
        report.faults().clone_into(&mut self.faults);
        match report.faults() {
            [] => Ok(()),
            [only] => fail(ETHO_FAULT, only),
            [first, rest @ ..] => {
                fail(ETHO_FAULT, format_args!("{first} (and {} more)", rest.len()))
            }
        }
    }
}

/// Ticks one group, or with null, every group. `ETHO_FAULT` means that the whole tick ran and some
/// agents stopped in it; `etho_world_faults` lists them.
#[unsafe(no_mangle)]
pub extern "C" fn etho_world_tick(
    world: *mut EthoWorld,
    group: EthoString,
    nanoseconds: i64,
) -> EthoStatus {
    with_world(world, |it, _| match nanoseconds.try_into() {
        Ok(nanoseconds) => it.tick(group, Duration::from_nanos(nanoseconds).into()),
        Err(_) => fail(ETHO_INVALID, "a tick cannot be of a negative time"),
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

/// An error that stopped one agent.
#[repr(C)]
pub struct EthoFault {
    agent: EthoAgent,
    /// It names the agent, the state and the source line.
    message: *const c_char,
}

/// Gives the faults that the last tick reported.
#[unsafe(no_mangle)]
pub extern "C" fn etho_world_faults(
    world: *mut EthoWorld,
    faults: Option<&mut *const EthoFault>,
    count: Option<&mut usize>,
) -> EthoStatus {
    with_world(world, |it, output| {
        let convert = |fault: &Fault| EthoFault {
            agent: fault.agent().to_bits(),
            message: output.string(&fault.to_string()),
        };
        let list = Vec::from_iter(it.faults.iter().map(convert));
        *required(count, "`count`")? = list.len();
        *required(faults, "`faults`")? = output.array(list);
        Ok(())
    })
}

/// Reads a `shared` value.
#[unsafe(no_mangle)]
pub extern "C" fn etho_world_get_shared(
    world: *mut EthoWorld,
    name: EthoString,
    value: Option<&mut EthoValue>,
) -> EthoStatus {
    with_world(world, |it, output| {
        let found = it.world.shared(name.read("the name")?)?;
        *required(value, "`value`")? = EthoValue::new(&found, output);
        Ok(())
    })
}

/// Writes a `shared` value for every machine that declares it, including those yet to be spawned.
#[unsafe(no_mangle)]
pub extern "C" fn etho_world_set_shared(
    world: *mut EthoWorld,
    name: EthoString,
    value: EthoValue,
) -> EthoStatus {
    with_world(world, |it, _| Ok(it.world.set_shared(name.read("the name")?, value.read()?)?))
}
