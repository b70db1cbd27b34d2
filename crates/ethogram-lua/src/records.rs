//! What the engine reports, as plain tables.

use ethogram::{Adjustment, Cause, Fault, Migration, Record, Warning};
use mlua::prelude::*;

use crate::value;
use crate::world_table::WorldTable;

/// A variant's name as Lua spells it: `StateLost` is `state_lost`.
pub fn variant(value: impl std::fmt::Debug) -> String {
    let mut name = String::new();
    for letter in format!("{value:?}").chars() {
        name.extend((letter.is_uppercase() && !name.is_empty()).then_some('_'));
        name.push(letter.to_ascii_lowercase());
    }
    name
}

pub fn record(lua: &Lua, record: &Record, world: &WorldTable) -> LuaResult<LuaTable> {
    let table = lua.create_table()?;
    table.raw_set("kind", record.kind().as_str())?;
    table.raw_set("agent", world.agent(lua, record.agent())?)?;
    table.raw_set("name", record.name())?;
    table.raw_set("machine", record.machine())?;
    table.raw_set("tick", record.tick())?;
    table.raw_set("time", record.time().as_secs_f64())?;
    table.raw_set("is_replay", record.is_replay())?;
    table.raw_set("state", record.state())?;
    table.raw_set("event", record.event())?;
    table.raw_set("action", record.action())?;
    table.raw_set("text", record.text())?;
    table.raw_set("place", record.place().map(|place| place.to_string()))?;
    table.raw_set("cause", record.cause().map(|it| cause(lua, &it)).transpose()?)?;
    let values = value::all_to_lua(lua, record.values(), world)?;
    table.raw_set("values", lua.create_sequence_from(values)?)?;
    table.raw_set("description", record.to_string())?;
    Ok(table)
}

pub fn cause(lua: &Lua, cause: &Cause) -> LuaResult<LuaTable> {
    let table = lua.create_table()?;
    table.raw_set("operation", cause.operation().as_str())?;
    table.raw_set("trigger", variant(cause.trigger()))?;
    table.raw_set("event", cause.event())?;
    table.raw_set("from", cause.from())?;
    table.raw_set("to", cause.to())?;
    table.raw_set("description", cause.to_string())?;
    Ok(table)
}

pub fn fault(lua: &Lua, fault: &Fault, world: &WorldTable) -> LuaResult<LuaTable> {
    let table = lua.create_table()?;
    table.raw_set("agent", world.agent(lua, fault.agent())?)?;
    table.raw_set("state", fault.state())?;
    table.raw_set("place", fault.place().to_string())?;
    table.raw_set("message", fault.message())?;
    table.raw_set("description", fault.to_string())?;
    Ok(table)
}

pub fn warning(lua: &Lua, warning: &Warning, world: &WorldTable) -> LuaResult<LuaTable> {
    let table = lua.create_table_from([("description", warning.to_string())])?;
    table.raw_set("agent", warning.agent().map(|it| world.agent(lua, it)).transpose()?)?;
    Ok(table)
}

pub fn adjustments(lua: &Lua, migration: &Migration) -> LuaResult<Vec<LuaTable>> {
    let table = |it: &Adjustment| {
        lua.create_table_from([("kind", variant(it.kind())), ("description", it.to_string())])
    };
    migration.adjustments().iter().map(table).collect()
}
