//! Reading an agent, from outside or in its own callbacks.

use ethogram::{AgentView, Status};
use mlua::prelude::*;

use super::AgentObject;
use crate::boundary::{Api, Text, failure};
use crate::ticket::TicketObject;
use crate::world_table::WorldTable;
use crate::{records, value};

pub fn define(class: &Api) -> LuaResult<()> {
    class.add("world", |_, agent: AgentObject| Ok(agent.world.table.clone()))?;
    class.add("is_alive", |_, AgentObject { world, handle }| match world.is_busy() {
        true => world.in_callback(|cx| Ok(cx.is_alive(handle))),
        false => Ok(world.lock()?.status(handle) != Status::Despawned),
    })?;
    class.add("status", |_, agent: AgentObject| match agent.world.is_busy() {
        true => agent.read(|it| Ok(records::variant(it.status()))),
        false => Ok(records::variant(agent.world.lock()?.status(agent.handle))),
    })?;
    class.add("name", |_, agent: AgentObject| name(&agent))?;
    class.add("__tostring", |_, agent: AgentObject| {
        Ok(name(&agent).unwrap_or_else(|_| "(despawned)".into()))
    })?;
    class.add("is_in", |_, (agent, state): (AgentObject, Text)| {
        agent.read(|it| Ok(it.is_in(&state)))
    })?;
    class.add("elapsed", |_, (agent, state): (AgentObject, Option<Text>)| {
        let state = state.as_deref();
        agent.read(|it| {
            Ok(state.or(it.state()).and_then(|state| it.elapsed(state)).map(|it| it.as_secs_f64()))
        })
    })?;
    class.add("get", |lua, (agent, variable): (AgentObject, Text)| {
        value::to_lua(lua, agent.read(|it| it.get(&variable).map_err(failure))?, &agent.world)
    })?;

    let property = |name, read: fn(&Lua, AgentView, &WorldTable) -> LuaResult<LuaValue>| {
        class.add(name, move |lua, agent: AgentObject| agent.read(|it| read(lua, it, &agent.world)))
    };
    property("key", |lua, it, _| it.key().into_lua(lua))?;
    property("machine", |lua, it, _| it.machine().into_lua(lua))?;
    property("group", |lua, it, _| it.group().into_lua(lua))?;
    property("now", |lua, it, _| it.now().as_secs_f64().into_lua(lua))?;
    property("state", |lua, it, _| it.state().into_lua(lua))?;
    property("leaves", |lua, it, _| lua.create_sequence_from(it.leaves())?.into_lua(lua))?;
    property("active", |lua, it, _| lua.create_sequence_from(it.active())?.into_lua(lua))?;
    property("stack", |lua, it, _| lua.create_sequence_from(it.stack())?.into_lua(lua))?;
    property("fault", |lua, it, world| {
        it.fault().map(|fault| records::fault(lua, fault, world)).transpose()?.into_lua(lua)
    })?;
    property("vars", |lua, it, world| {
        let table = lua.create_table()?;
        it.variables()
            .try_for_each(|(name, it)| table.raw_set(name, value::to_lua(lua, it, world)?))?;
        table.into_lua(lua)
    })?;
    property("actions", |lua, it, _| {
        let action = |(name, ticket): (&str, _)| {
            let fields =
                [("name", name.into_lua(lua)?), ("ticket", TicketObject(ticket).into_lua(lua)?)];
            lua.create_table_from(fields)
        };
        it.actions().map(action).collect::<LuaResult<Vec<_>>>()?.into_lua(lua)
    })?;
    property("history", |lua, it, world| {
        let history = it.history().map(|record| records::record(lua, &record, world));
        history.collect::<LuaResult<Vec<_>>>()?.into_lua(lua)
    })
}

/// Unlike the rest, any agent's callback can read this.
fn name(agent: &AgentObject) -> LuaResult<String> {
    if !agent.world.is_busy() {
        return agent.read(|it| Ok(it.name().into_owned()));
    }
    let name = agent.world.in_callback(|cx| Ok(cx.name_of(agent.handle).map(String::from)))?;
    name.ok_or_else(|| failure("the agent has despawned"))
}
