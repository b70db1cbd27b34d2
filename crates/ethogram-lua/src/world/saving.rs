//! Snapshots, saves and reloads.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use ethogram::{Agent, Machines, Save, Snapshot};
use mlua::prelude::*;

use super::WorldObject;
use crate::boundary::{Api, Class, Text, chunk, failure, unexpected};
use crate::host::Host;
use crate::machine::LibraryObject;
use crate::records::adjustments;
use crate::world_table::{handle_in, open_agent};

/// In the registry, the function of `pressure.lua`.
const PRESSURE: &str = "ethogram.pressure";
const SNAPSHOT: Class = Class { name: "ethogram.Snapshot", phrase: "a snapshot" };

pub fn define(class: &Api) -> LuaResult<()> {
    class.class(SNAPSHOT)?;
    let pressure: LuaFunction = chunk(class.lua, include_str!("../../lua/pressure.lua")).call(())?;
    class.lua.set_named_registry_value(PRESSURE, pressure)?;
    class.add("snapshot", snapshot)?;
    class.add("restore", restore)?;
    class.add("checksum", |_, it: WorldObject| Ok(format!("{:016x}", it.lock()?.checksum())))?;
    class.add("save", |lua, world: WorldObject| {
        let bytes = world.lock()?.save().map_err(failure)?.to_bytes();
        world.past_saves().push(hash(&bytes));
        lua.create_string(bytes)
    })?;
    class.add("save_agents", |lua, (world, agents): (WorldObject, LuaTable)| {
        let handles = agents.sequence_values().map(|it| handle_in(Some(&world), open_agent(it?)?));
        let handles = handles.collect::<LuaResult<Vec<_>>>()?;
        lua.create_string(world.lock()?.save_agents(handles).map_err(failure)?.to_bytes())
    })?;
    class.add("load", load)?;
    class.add(
        "load_agents",
        |lua, (world, Bytes { save, .. }, libraries): (WorldObject, _, _)| {
            let machines = adopt(lua, &world, libraries)?;
            let loaded = world
                .run(lua, |it, host| it.load_agents(&save, machines, host).map_err(failure))?;
            let agents = lua.create_table()?;
            loaded.agents().try_for_each(|(_, new)| agents.raw_push(world.agent(lua, new)?))?;
            Ok((agents, adjustments(lua, &loaded)?))
        },
    )?;
    class.add("drop_if_removed", |_, (world, machine): (WorldObject, Text)| {
        world.lock()?.drop_if_removed(machine);
        Ok(())
    })?;
    class.add("reload", |lua, (world, libraries): (WorldObject, _)| {
        let machines = adopt(lua, &world, libraries)?;
        adjustments(lua, &world.run(lua, |it, host| it.reload(machines, host).map_err(failure))?)
    })
}

struct Bytes {
    save: Save,
    hash: u64,
}

impl FromLua for Bytes {
    fn from_lua(value: LuaValue, _: &Lua) -> LuaResult<Self> {
        let bytes = value.as_string().ok_or_else(|| unexpected("a save, as a string", &value))?;
        let bytes = bytes.as_bytes();
        Ok(Self { save: Save::from_bytes(&bytes).map_err(failure)?, hash: hash(&bytes) })
    }
}

fn hash(bytes: &[u8]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(bytes)
}

/// A handle in the save means the agent that has it here only if the save is from this world's own
/// past. Any other agent gets a new table, and does so before its actions are restored.
fn load(
    lua: &Lua,
    (world, Bytes { save, hash }, libraries): (WorldObject, Bytes, LuaMultiValue),
) -> LuaResult<Vec<LuaTable>> {
    let machines = adopt(lua, &world, libraries)?;
    let loaded = world.run(lua, |engine, host| {
        let past = world.past_saves().iter().position(|&it| it == hash).map_or(0, |at| at + 1);
        let before = world.keep_agents(lua, save.agents().map(|it| it.0).filter(|_| past > 0))?;
        match engine.load(&save, machines, host) {
            Ok(migration) => {
                world.past_saves().truncate(past);
                Ok(migration)
            }
            Err(error) => world.restore_agents(lua, &before, &[]).and(Err(failure(error))),
        }
    })?;
    adjustments(lua, &loaded)
}

fn adopt(lua: &Lua, world: &WorldObject, given: LuaMultiValue) -> LuaResult<Vec<Machines<Host>>> {
    if given.is_empty() {
        return Err(unexpected("a library or a machine", &LuaNil));
    }
    let adopt = |value| {
        let library = LibraryObject::from_lua(value, lua)?;
        world.adopt(&library.functions).map(|()| library.machines)
    };
    given.into_iter().map(adopt).collect()
}

/// Rust's part of a snapshot.
struct Moment {
    engine: Snapshot<Host>,
    past_saves: Vec<u64>,
    living: Vec<Agent>,
}

/// It keeps a table for every agent, so that a restore brings back the same one, with its fields.
fn snapshot(lua: &Lua, world: WorldObject) -> LuaResult<LuaTable> {
    let engine = world.lock()?.snapshot().map_err(failure)?;
    lua.named_registry_value::<LuaFunction>(PRESSURE)?.call::<()>(engine.size() >> 10)?;
    let living = Vec::from_iter(world.lock()?.agents().map(|it| it.agent()));
    let (agents, past_saves) = (world.copy_agents(lua, &living)?, world.past_saves().clone());
    let snapshot = SNAPSHOT.object(lua, Moment { engine, past_saves, living })?;
    snapshot.raw_set("_world", &world.table)?;
    snapshot.raw_set("_agents", agents)?;
    Ok(snapshot)
}

fn restore(lua: &Lua, (world, snapshot): (WorldObject, LuaValue)) -> LuaResult<()> {
    let (table, moment) = SNAPSHOT.open::<Moment>(snapshot)?;
    if world.table != table.raw_get::<LuaTable>("_world")? {
        return Err(failure("the snapshot is of another world; use `save` and `load`"));
    }
    world.lock()?.restore(&moment.engine);
    world.past_saves().clone_from(&moment.past_saves);
    world.restore_agents(lua, &table.raw_get("_agents")?, &moment.living)
}
