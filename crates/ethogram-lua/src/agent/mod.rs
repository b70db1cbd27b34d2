//! An agent: one table, which `spawn` returns and each callback is given.
//!
//! A method goes to the world when that is idle, and in a callback to the [`Cx`], so a script
//! need not know which of the two it is in.

mod control;
mod reading;
mod running;

use ethogram::{Agent, AgentView, Cx};
use mlua::prelude::*;

use crate::boundary::{Api, failure};
use crate::world::{WorldObject, busy};
use crate::world_table::{AGENT, open_agent};

pub fn define(module: &Api) -> LuaResult<()> {
    let class = module.class(AGENT)?;
    // The table of a despawned agent is let go, so a stale handle may come to have two.
    class.add("__eq", |_, (a, b): (LuaValue, LuaValue)| {
        let both = AgentObject::of(a).ok().zip(AgentObject::of(b).ok());
        Ok(both.is_some_and(|(a, b)| a.handle == b.handle && a.world.table == b.world.table))
    })?;
    reading::define(&class)?;
    control::define(&class)?;
    running::define(&class)
}

struct AgentObject {
    world: WorldObject,
    handle: Agent,
}

impl FromLua for AgentObject {
    fn from_lua(value: LuaValue, _: &Lua) -> LuaResult<Self> {
        Self::of(value)
    }
}

impl AgentObject {
    fn of(value: LuaValue) -> LuaResult<Self> {
        let (world, handle) = open_agent(value)?;
        Ok(Self { world: WorldObject::of(LuaValue::Table(world))?, handle })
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
