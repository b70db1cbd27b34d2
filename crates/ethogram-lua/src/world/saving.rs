//! Snapshots, saves and reloads.

use std::sync::atomic::Ordering::Relaxed;

use ethogram::{Machines, Save, Snapshot};
use mlua::prelude::*;

use super::WorldObject;
use crate::agent::AgentObject;
use crate::boundary::{Api, Class, failure, unexpected};
use crate::host::Host;
use crate::library::LibraryObject;
use crate::records::adjustments;

const SNAPSHOT: Class = Class { name: "ethogram.Snapshot", phrase: "a snapshot" };

pub fn define(class: &Api) -> LuaResult<()> {
    class.class(SNAPSHOT)?;
    class.add("snapshot", snapshot)?;
    class.add("restore", restore)?;
    class.add("checksum", |_, it: WorldObject| Ok(format!("{:016x}", it.lock()?.checksum())))?;
    class.add("save", |lua, world: WorldObject| {
        lua.create_string(world.lock()?.save().map_err(failure)?.to_bytes())
    })?;
    class.add("save_agents", |lua, (world, agents): (WorldObject, LuaTable)| {
        let handles = agents.sequence_values::<AgentObject>().map(|it| it?.handle_in(&world));
        let handles = handles.collect::<LuaResult<Vec<_>>>()?;
        lua.create_string(world.lock()?.save_agents(handles).map_err(failure)?.to_bytes())
    })?;
    class.add("load", |lua, (world, Bytes(save), libraries): (WorldObject, _, _)| {
        let machines = adopt(lua, &world, libraries)?;
        let loaded = world.run(lua, |it, host| it.load(&save, machines, host).map_err(failure))?;
        Ok(adjustments(&loaded))
    })?;
    class.add("load_agents", |lua, (world, Bytes(save), libraries): (WorldObject, _, _)| {
        let machines = adopt(lua, &world, libraries)?;
        let loaded =
            world.run(lua, |it, host| it.load_agents(&save, machines, host).map_err(failure))?;
        let agents = lua.create_table()?;
        loaded.agents().try_for_each(|(_, new)| agents.raw_push(world.agent(lua, new)?))?;
        Ok((agents, adjustments(&loaded)))
    })?;
    class.add("reload", |lua, (world, libraries): (WorldObject, _)| {
        let machines = adopt(lua, &world, libraries)?;
        Ok(adjustments(&world.run(lua, |it, host| it.reload(machines, host).map_err(failure))?))
    })
}

struct Bytes(Save);

impl FromLua for Bytes {
    fn from_lua(value: LuaValue, _: &Lua) -> LuaResult<Self> {
        let bytes = value.as_string().ok_or_else(|| unexpected("a save, as a string", &value))?;
        Save::from_bytes(&bytes.as_bytes()).map(Self).map_err(failure)
    }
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

/// It keeps a table for every agent, so that a restore brings back the same one, with its fields.
fn snapshot(lua: &Lua, world: WorldObject) -> LuaResult<LuaTable> {
    let snapshot = SNAPSHOT.object(lua, world.lock()?.snapshot().map_err(failure)?)?;
    world.agents(lua)?;
    snapshot.raw_set("_world", &world.table)?;
    snapshot.raw_set("_agents", copy(lua, &world.table.raw_get("_agents")?)?.0)?;
    Ok(snapshot)
}

fn restore(lua: &Lua, (world, snapshot): (WorldObject, LuaValue)) -> LuaResult<()> {
    let (table, snapshot) = SNAPSHOT.open::<Snapshot<Host>>(snapshot)?;
    if !world.is(&table.raw_get("_world")?) {
        return Err(failure("the snapshot is of another world; use `save` and `load`"));
    }
    let (agents, known) = copy(lua, &table.raw_get("_agents")?)?;
    world.lock()?.restore(&snapshot);
    world.native.known.store(known, Relaxed);
    world.table.raw_set("_agents", agents)
}

fn copy(lua: &Lua, table: &LuaTable) -> LuaResult<(LuaTable, usize)> {
    let (copy, mut length) = (lua.create_table()?, 0);
    table.for_each(|key: LuaValue, value: LuaValue| {
        length += 1;
        copy.raw_set(key, value)
    })?;
    Ok((copy, length))
}
