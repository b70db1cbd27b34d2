//! An agent: one table, which `spawn` returns and each callback is given.
//!
//! A method goes to the world when that is idle, and in a callback to the [`Cx`], so a script
//! need not know which of the two it is in.

mod control;
mod reading;
mod running;

use ethogram::{Agent, AgentView, Cx, Ticket};
use mlua::prelude::*;

use crate::boundary::{Api, Class, failure, plain, unexpected};
use crate::world::{WorldObject, busy};

const AGENT: Class = Class { name: "ethogram.Agent", phrase: "an agent" };

pub fn define(module: &Api) -> LuaResult<()> {
    let class = module.class(AGENT)?;
    // The table of a despawned agent is let go, so a stale handle may come to have two.
    class.add("__eq", |_, (a, b): (LuaValue, LuaValue)| {
        let both = AgentObject::of(a).ok().zip(AgentObject::of(b).ok());
        Ok(both.is_some_and(|(a, b)| a.handle == b.handle && a.world.is(&b.world)))
    })?;
    reading::define(&class)?;
    control::define(&class)?;
    running::define(&class)
}

pub struct AgentObject {
    pub world: WorldObject,
    pub handle: Agent,
}

impl FromLua for AgentObject {
    fn from_lua(value: LuaValue, _: &Lua) -> LuaResult<Self> {
        Self::of(value)
    }
}

impl AgentObject {
    pub fn table(lua: &Lua, world: &WorldObject, handle: Agent) -> LuaResult<LuaTable> {
        let table = AGENT.object(lua, handle)?;
        table.raw_set("_world", &world.table).map(|()| table)
    }

    pub fn of(value: LuaValue) -> LuaResult<Self> {
        let (table, handle) = AGENT.open::<Agent>(value)?;
        Ok(Self { world: WorldObject::of(table.raw_get("_world")?)?, handle: *handle })
    }

    pub fn handle_in(&self, world: &WorldObject) -> LuaResult<Agent> {
        let handle = self.world.is(world).then_some(self.handle);
        handle.ok_or_else(|| failure("the agent belongs to another world"))
    }

    /// For work in one of this agent's own callbacks.
    fn in_callback<R>(&self, work: impl FnOnce(&mut Cx) -> LuaResult<R>) -> LuaResult<R> {
        self.world.in_callback(|cx| if cx.agent() == self.handle { work(cx) } else { Err(busy()) })
    }

    fn read<R>(&self, read: impl FnOnce(AgentView) -> LuaResult<R>) -> LuaResult<R> {
        match self.world.is_busy() {
            true => self.in_callback(|cx| read(cx.view())),
            false => read(self.world.lock()?.agent(self.handle).map_err(failure)?),
        }
    }
}

/// Names a pending action or a queued push.
#[derive(Clone, Copy)]
pub struct TicketObject(pub Ticket);

impl LuaUserData for TicketObject {
    fn add_methods<M: LuaUserDataMethods<Self>>(methods: &mut M) {
        methods.add_meta_function("__eq", |_, (a, b): (LuaValue, LuaValue)| {
            Ok(plain::<Self>(&a).zip(plain::<Self>(&b)).is_some_and(|(a, b)| a.0 == b.0))
        });
    }
}

impl FromLua for TicketObject {
    fn from_lua(value: LuaValue, _: &Lua) -> LuaResult<Self> {
        plain(&value).ok_or_else(|| unexpected("a ticket", &value))
    }
}
