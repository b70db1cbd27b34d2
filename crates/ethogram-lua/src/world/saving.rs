//! Snapshots, saves and reloads.

use ethogram::{Machines, Save, Snapshot};
use mlua::prelude::*;

use super::WorldObject;
use crate::boundary::{Api, Class, failure, unexpected};
use crate::host::Host;
use crate::machine::LibraryObject;
use crate::records::adjustments;
use crate::world_table::{handle_in, open_agent};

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
        let handles = agents.sequence_values().map(|it| handle_in(Some(&world), open_agent(it?)?));
        let handles = handles.collect::<LuaResult<Vec<_>>>()?;
        lua.create_string(world.lock()?.save_agents(handles).map_err(failure)?.to_bytes())
    })?;
    class.add("load", |lua, (world, Bytes(save), libraries): (WorldObject, _, _)| {
        let machines = adopt(lua, &world, libraries)?;
        let loaded = world.run(lua, |it, host| it.load(&save, machines, host).map_err(failure))?;
        adjustments(lua, &loaded)
    })?;
    class.add("load_agents", |lua, (world, Bytes(save), libraries): (WorldObject, _, _)| {
        let machines = adopt(lua, &world, libraries)?;
        let loaded =
            world.run(lua, |it, host| it.load_agents(&save, machines, host).map_err(failure))?;
        let agents = lua.create_table()?;
        loaded.agents().try_for_each(|(_, new)| agents.raw_push(world.agent(lua, new)?))?;
        Ok((agents, adjustments(lua, &loaded)?))
    })?;
    class.add("reload", |lua, (world, libraries): (WorldObject, _)| {
        let machines = adopt(lua, &world, libraries)?;
        adjustments(lua, &world.run(lua, |it, host| it.reload(machines, host).map_err(failure))?)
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
    snapshot.raw_set("_agents", world.copy_agents(lua)?)?;
    Ok(snapshot)
}

fn restore(lua: &Lua, (world, snapshot): (WorldObject, LuaValue)) -> LuaResult<()> {
    let (table, snapshot) = SNAPSHOT.open::<Snapshot<Host>>(snapshot)?;
    if world.table != table.raw_get::<LuaTable>("_world")? {
        return Err(failure("the snapshot is of another world; use `save` and `load`"));
    }
    world.lock()?.restore(&snapshot);
    world.restore_agents(lua, &table.raw_get("_agents")?)
}
