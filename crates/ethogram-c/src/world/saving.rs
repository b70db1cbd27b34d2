//! Snapshots, checksums, saves and reloads.

use std::ffi::c_char;
use std::sync::Mutex;

use ethogram::{Agent, Machines, Migration, Save, Snapshot};

use super::{EthoWorld, with_world};
use crate::call::Host;
use crate::handle::{self, Object};
use crate::input::{self, EthoString, required};
use crate::library::EthoMachines;
use crate::output::{Output, put};
use crate::status::{EthoStatus, Result};
use crate::value::{EthoAgent, EthoBytes, read_agent};

/// All that was in a world at one moment, for rollback. It cannot leave the process.
pub struct EthoSnapshot(Mutex<Snapshot<Host>>);

impl Object for EthoSnapshot {
    const KIND: &str = "snapshot";
}

/// Copies everything in a world.
#[unsafe(no_mangle)]
pub extern "C" fn etho_world_snapshot(
    world: *mut EthoWorld,
    snapshot: Option<&mut *mut EthoSnapshot>,
) -> EthoStatus {
    with_world(world, |it, _| handle::give(snapshot, EthoSnapshot(it.world.snapshot()?.into())))
}

/// The same, over an earlier snapshot. Once that has been as large, it allocates nothing.
#[unsafe(no_mangle)]
pub extern "C" fn etho_world_snapshot_into(
    world: *mut EthoWorld,
    snapshot: *mut EthoSnapshot,
) -> EthoStatus {
    with_world(world, |it, _| {
        let snapshot = handle::find(snapshot)?;
        Ok(it.world.snapshot_into(&mut *handle::lock(&snapshot.0, EthoSnapshot::KIND)?)?)
    })
}

/// Goes back to a snapshot. No callback runs. The agents and tickets of that moment are valid again.
#[unsafe(no_mangle)]
pub extern "C" fn etho_world_restore(
    world: *mut EthoWorld,
    snapshot: *const EthoSnapshot,
) -> EthoStatus {
    with_world(world, |it, _| {
        let snapshot = handle::find(snapshot)?;
        it.world.restore(&*handle::lock(&snapshot.0, EthoSnapshot::KIND)?);
        Ok(())
    })
}

/// Gives a number that is the same for two worlds in the same state, on any platform and from any
/// language, within one release. It leaves out the agents' keys.
#[unsafe(no_mangle)]
pub extern "C" fn etho_world_checksum(
    world: *mut EthoWorld,
    checksum: Option<&mut u64>,
) -> EthoStatus {
    with_world(world, |it, _| {
        *required(checksum, "`checksum`")? = it.world.checksum();
        Ok(())
    })
}

/// Gives a world as bytes for a file, which outlive builds and edits.
#[unsafe(no_mangle)]
pub extern "C" fn etho_world_save(
    world: *mut EthoWorld,
    save: Option<&mut EthoBytes>,
) -> EthoStatus {
    with_world(world, |it, output| {
        *required(save, "`save`")? = EthoBytes::new(it.world.save()?.to_bytes(), output);
        Ok(())
    })
}

/// Agents. With a `count` of 0, `items` may be null.
#[repr(C)]
pub struct EthoAgents {
    items: *const EthoAgent,
    count: usize,
}

impl EthoAgents {
    fn new(agents: impl Iterator<Item = Agent>, output: &mut Output) -> Self {
        let agents = Vec::from_iter(agents.map(Agent::to_bits));
        Self { count: agents.len(), items: output.array(agents) }
    }

    fn read(&self) -> Result<Vec<Agent>> {
        // SAFETY: C promises `count` agents that outlast the call. Those made here are not read.
        let agents = unsafe { input::slice(self.items, self.count, "the list of agents") }?;
        agents.iter().map(|&it| read_agent(it)).collect()
    }
}

/// Gives some agents as bytes, for `etho_world_load_agents`. They stay in this world until they are
/// despawned.
#[unsafe(no_mangle)]
pub extern "C" fn etho_world_save_agents(
    world: *mut EthoWorld,
    agents: EthoAgents,
    save: Option<&mut EthoBytes>,
) -> EthoStatus {
    with_world(world, |it, output| {
        let bytes = it.world.save_agents(agents.read()?)?.to_bytes();
        *required(save, "`save`")? = EthoBytes::new(bytes, output);
        Ok(())
    })
}

/// The machines that agents go on in, which are matched by name.
#[repr(C)]
pub struct EthoMachinesList {
    items: *const *const EthoMachines,
    count: usize,
}

impl EthoMachinesList {
    fn read(&self) -> Result<Vec<Machines<Host>>> {
        // SAFETY: only C makes one, and it promises `count` handles that outlast the call.
        let handles = unsafe { input::slice(self.items, self.count, "the list of machines") }?;
        handles.iter().map(|&it| Ok(handle::find(it)?.0.clone())).collect()
    }
}

/// What did not carry over as it was, in a load or a reload. It may gain fields.
#[repr(C)]
pub struct EthoMigration {
    /// How many things had to be adjusted.
    adjustment_count: usize,
    /// For people: a line for each.
    description: *const c_char,
    /// The agents that were loaded or reloaded, in spawn order.
    agents: EthoAgents,
    /// The handle that each of those had before. They differ only after `etho_world_load_agents`.
    former_agents: EthoAgents,
}

impl EthoMigration {
    fn give(migration: &Migration, output: &mut Output) -> *const Self {
        let made = Self {
            adjustment_count: migration.adjustments().len(),
            description: output.string(&migration.to_string()),
            agents: EthoAgents::new(migration.agents().map(|(_, now)| now), output),
            former_agents: EthoAgents::new(migration.agents().map(|(before, _)| before), output),
        };
        output.one(made)
    }
}

/// Replaces all that is in a world with a save. Each pending action is called with `ETHO_PHASE_RESTORED`.
/// `migration` may be null. On a failure nothing has changed.
#[unsafe(no_mangle)]
pub extern "C" fn etho_world_load(
    world: *mut EthoWorld,
    save: EthoBytes,
    machines: EthoMachinesList,
    migration: Option<&mut *const EthoMigration>,
) -> EthoStatus {
    with_world(world, |it, output| {
        let save = Save::from_bytes(save.read("the save")?)?;
        let done = it.world.load(&save, machines.read()?, &mut it.host)?;
        put(migration, EthoMigration::give(&done, output));
        Ok(())
    })
}

/// Adds the agents of a save to those that are here, with new handles and tickets. Their handles to
/// each other are translated, and any other becomes none. All else is as for `etho_world_load`.
#[unsafe(no_mangle)]
pub extern "C" fn etho_world_load_agents(
    world: *mut EthoWorld,
    save: EthoBytes,
    machines: EthoMachinesList,
    migration: Option<&mut *const EthoMigration>,
) -> EthoStatus {
    with_world(world, |it, output| {
        let save = Save::from_bytes(save.read("the save")?)?;
        let done = it.world.load_agents(&save, machines.read()?, &mut it.host)?;
        put(migration, EthoMigration::give(&done, output));
        Ok(())
    })
}

/// Moves the running agents to new versions of their machines, and leaves other agents alone.
/// `migration` may be null. On a failure nothing has changed.
#[unsafe(no_mangle)]
pub extern "C" fn etho_world_reload(
    world: *mut EthoWorld,
    machines: EthoMachinesList,
    migration: Option<&mut *const EthoMigration>,
) -> EthoStatus {
    with_world(world, |it, output| {
        let done = it.world.reload(machines.read()?, &mut it.host)?;
        put(migration, EthoMigration::give(&done, output));
        Ok(())
    })
}

/// From now on, has loads and reloads drop and report the agents of this machine if it is gone,
/// where they would fail.
#[unsafe(no_mangle)]
pub extern "C" fn etho_world_drop_if_removed(
    world: *mut EthoWorld,
    machine: EthoString,
) -> EthoStatus {
    with_world(world, |it, _| {
        it.world.drop_if_removed(machine.read("the machine")?);
        Ok(())
    })
}
