//! Worlds, and their `shared` values.

mod agents;
mod attaching;
mod control;
mod limits;
mod records;
mod saving;
mod spawning;
mod sync_test;
mod ticking;

use std::ffi::c_void;
use std::sync::Mutex;

use ethogram::{Agent, Fault, Warning, World};

use crate::call::Host;
use crate::handle::{self, Object};
use crate::input::{EthoString, required, sized};
use crate::output::Output;
use crate::status::{EthoStatus, Result, boundary, giving};
use crate::value::{EthoAgent, EthoValue, read_agent};

/// Any number of agents, of any number of machines. It takes one call at a time.
pub struct EthoWorld(Mutex<Contents>);

struct Contents {
    world: World<Host>,
    host: Host,
    /// These two are the last tick's.
    faults: Vec<Fault>,
    warnings: Vec<Warning>,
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

fn with_agent(
    world: *mut EthoWorld,
    agent: EthoAgent,
    body: impl FnOnce(&mut World<Host>, Agent, &mut Host) -> Result,
) -> EthoStatus {
    with_world(world, |it, _| body(&mut it.world, read_agent(agent)?, &mut it.host))
}

/// How to make a world. It may gain fields.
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
        let contents = Contents {
            world: World::new(seed),
            host: Host(host),
            faults: Vec::new(),
            warnings: Vec::new(),
        };
        handle::give(world, EthoWorld(Mutex::new(contents)))
    })
}

/// Reads a `shared` value.
#[unsafe(no_mangle)]
pub extern "C" fn etho_world_shared(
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
