//! Saves and snapshots.
//!
//! A save is the library's own, which any binding can load. The paths of its agents' nodes, and of
//! their behaviours, are in an attachment.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};
use std::rc::Rc;
use std::sync::LazyLock;

use ethogram::{AdjustmentKind, ErrorKind, Machines, Save};
use godot::global::{bytes_to_var, var_to_bytes};
use godot::prelude::*;

use crate::actions::Call;
use crate::agent::EthogramAgent;
use crate::behaviour::EthogramBehaviour;
use crate::report::Result;
use crate::runtime::{self, Host, World};
use crate::seating::{self, Seat};
use crate::ties::{Body, Tie};
use crate::{libraries, observing, starting};

const ATTACHMENT: &str = "godot";

static THIS_RUN: LazyLock<i64> = LazyLock::new(|| RandomState::new().hash_one(()) as i64);

/// All the agents at one moment, for `Ethogram.restore()`.
///
/// It is much faster than a save, and good only in the run that took it. It holds nothing of the nodes.
#[derive(GodotClass)]
#[class(no_init)]
pub struct EthogramSnapshot {
    world: ethogram::Snapshot<Host>,
    seats: Vec<Seat>,
    calls: Vec<Rc<Call>>,
}

#[godot_api]
impl EthogramSnapshot {}

pub fn snapshot(world: &mut World, runtime: Host) -> Result<Gd<EthogramSnapshot>> {
    let (seats, calls) = (seating::seats(world, runtime), runtime.actions.calls());
    Ok(Gd::from_object(EthogramSnapshot { world: world.snapshot()?, seats, calls }))
}

pub fn restore(world: &mut World, runtime: Host, snapshot: &EthogramSnapshot) {
    seating::reseat(world, runtime, &snapshot.seats);
    starting::call_off(runtime);
    world.restore(&snapshot.world);
    runtime.actions.rewind(runtime, world, &snapshot.calls);
}

pub fn save(world: &mut World, runtime: Host) -> Result<PackedByteArray> {
    let (mut save, mut nodes, mut files) =
        (world.save()?, VarDictionary::new(), VarDictionary::new());
    let seats = seating::seats(world, runtime);
    for Seat { agent, path, file, .. } in &seats {
        nodes.set(agent.to_bits() as i64, path);
        file.iter().for_each(|file| files.set(agent.to_bits() as i64, &**file));
    }
    let mut attachment = vdict! { "nodes" => &nodes, "files" => &files };
    if seats.iter().any(|it| seating::is_made_up(&it.path)) {
        attachment.set("run", *THIS_RUN);
    }
    save.attach(ATTACHMENT, var_to_bytes(&attachment.to_variant()).to_vec());
    Ok(save.to_bytes().into())
}

pub fn load(world: &mut World, mut runtime: Host, bytes: &[u8]) -> Result {
    let save = Save::from_bytes(bytes)?;
    let attachment = save.attachment(ATTACHMENT).map(|it| bytes_to_var(&it.into()));
    let attachment =
        attachment.and_then(|it| it.try_to::<VarDictionary>().ok()).unwrap_or_default();
    let part = |name| attachment.get(name).unwrap_or_default();
    let files = part("files").try_to::<VarDictionary>().unwrap_or_default();
    for file in BTreeSet::from_iter(files.iter_shared().map(|(_, file)| file.to_string())) {
        // A save is not to be trusted with loading any other resource, which could run a script.
        if file.starts_with("res://")
            && file.ends_with(".fsm")
            && godot::classes::ResourceLoader::singleton().exists(&file)
            && let Ok(behaviour) = try_load::<EthogramBehaviour>(&file)
        {
            libraries::adopt(world, runtime, &behaviour)?;
        }
    }

    // Actions need their nodes during the load, which must therefore be known to succeed.
    let machines = runtime.libraries.borrow().machines();
    check(&save, &machines)?;
    // With no machines a load runs nothing, and still tells a save of chosen agents.
    let probe = World::new(0).load(&save, &machines[..0], &mut runtime);
    if probe.is_err_and(|error| error.kind() == ErrorKind::BadSave) {
        return Err("the save is not of a world; give it to `EthogramAgent.load`".into());
    }
    let nodes = part("nodes").try_to::<VarDictionary>().unwrap_or_default();
    let is_of_this_run = part("run") == THIS_RUN.to_variant();
    let seats = Vec::from_iter(save.agents().map(|(agent, machine, _, name)| {
        let path: NodePath =
            nodes.get(agent.to_bits() as i64).and_then(|it| it.try_to().ok()).unwrap_or_default();
        let is_misleading = !is_of_this_run && seating::is_made_up(&path);
        let file = files.get(agent.to_bits() as i64).map(|it| it.to_string());
        let file = file.filter(|it| runtime.libraries.borrow().latest(it).is_ok()).map(Into::into);
        let (machine, name) = (machine.to_owned(), name.map(str::to_owned));
        Seat { agent, machine, name, path, is_misleading, file, tie: None }
    }));
    runtime.actions.forget_all();
    seating::reseat(world, runtime, &seats);
    starting::call_off(runtime);
    libraries::report_losses(&world.load(&save, &machines, &mut runtime)?);
    Ok(())
}

/// Replaces a node's agent with the one that a save holds.
pub fn load_one(world: &mut World, mut runtime: Host, id: InstanceId, bytes: &[u8]) -> Result {
    let (save, node) = (Save::from_bytes(bytes)?, runtime::find::<EthogramAgent>(id));
    let (node, count) = (node.ok_or("the node has been freed")?, save.agents().count());
    if count != 1 {
        return Err(format!("the save has {count} agents; give it to `Ethogram.load`").into());
    }
    let (body, behaviour) = (Body::of(&node)?, node.bind().behaviour.clone());
    let linked = libraries::adopt(world, runtime, &behaviour.expect("a body has a behaviour"))?;
    check(&save, std::slice::from_ref(&linked.machines))?;

    let old = runtime.ties.borrow().own_agent(id);
    if let Some(old) = old {
        starting::orphan(runtime, old);
        starting::despawn(world, runtime, old)?;
    }
    runtime.starting.borrow_mut().arriving = [body].into();
    let migration = world.load_agents(&save, &linked.machines, &mut runtime);
    let unmet = runtime.starting.borrow_mut().arriving.pop_front();
    let migration = migration?;
    if let Some((body, (_, agent))) = unmet.zip(migration.agents().next()) {
        runtime.ties.borrow_mut().insert(agent, Tie::Node(body));
        starting::welcome(world, runtime, agent)?;
    }
    libraries::report_losses(&migration);
    observing::emit(runtime, id, "restored", Vec::new());
    Ok(())
}

fn check(save: &Save, machines: &[Machines<Host>]) -> Result {
    let preview = save.preview::<Host>(machines)?;
    match preview.adjustments().iter().find(|it| it.kind() == AdjustmentKind::MachineLost) {
        Some(lost) => Err(format!("the save needs the machine `{}`", lost.machine()).into()),
        None => Ok(()),
    }
}
