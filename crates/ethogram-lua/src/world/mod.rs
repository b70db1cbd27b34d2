//! A world: the engine, and the [`WorldTable`] that goes with it.

mod attaching;
mod methods;
mod saving;

use std::ops::Deref;
use std::sync::{Arc, Mutex, MutexGuard, TryLockError};

use ethogram::{Cx, World};
pub use methods::{spawn, tick};
use mlua::prelude::*;

use crate::boundary::{Api, Class, failure};
use crate::frames;
use crate::host::Host;
use crate::time::Count;
use crate::world_table::{Marks, WorldTable};

const WORLD: Class = Class { name: "ethogram.World", phrase: "a world" };

pub fn define(module: &Api) -> LuaResult<()> {
    module.add("world", |lua, seed: Option<Count<u64>>| {
        Ok(WorldObject::new(lua, seed.map_or(0, |it| it.0))?.lua_half.table)
    })?;
    let class = module.class(WORLD)?;
    methods::define(&class)?;
    attaching::define(&class)?;
    saving::define(&class)
}

/// It never leaves its thread. The lock lets mlua's `send` feature be on, and remembers a panic.
type Engine = Arc<Mutex<World<Host>>>;

pub struct WorldObject {
    lua_half: WorldTable,
    engine: Engine,
}

impl Deref for WorldObject {
    type Target = WorldTable;

    fn deref(&self) -> &WorldTable {
        &self.lua_half
    }
}

impl FromLua for WorldObject {
    fn from_lua(value: LuaValue, _: &Lua) -> LuaResult<Self> {
        Self::of(value)
    }
}

impl WorldObject {
    pub fn new(lua: &Lua, seed: u64) -> LuaResult<Self> {
        let (engine, marks) = (Engine::new(World::new(seed).into()), Arc::<Marks>::default());
        let table = WORLD.object(lua, (engine.clone(), marks.clone()))?;
        WorldTable::prepare(lua, &table)?;
        Ok(Self { lua_half: WorldTable { table, marks }, engine })
    }

    pub fn of(value: LuaValue) -> LuaResult<Self> {
        let (table, native) = WORLD.open::<(Engine, Arc<Marks>)>(value)?;
        let (engine, marks) = native.clone();
        Ok(Self { lua_half: WorldTable { table, marks }, engine })
    }

    /// Whether the engine is in the middle of a call, which is so in any callback.
    pub fn is_busy(&self) -> bool {
        matches!(self.engine.try_lock(), Err(TryLockError::WouldBlock))
    }

    /// For work that runs no agent.
    pub fn lock(&self) -> LuaResult<MutexGuard<'_, World<Host>>> {
        self.engine.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => busy(),
            TryLockError::Poisoned(_) => failure("an internal error has left this world unusable"),
        })
    }

    /// For work in one of this world's callbacks.
    pub fn in_callback<R>(&self, work: impl FnOnce(&mut Cx) -> LuaResult<R>) -> LuaResult<R> {
        let checked = |cx: &mut Cx| {
            let result = work(cx)?;
            cx.check().map(|()| result).map_err(failure)
        };
        frames::with(self.id(), checked)
            .unwrap_or_else(|| Err(failure("this works only in one of the agent's callbacks")))
    }

    /// For work that may run agents. The queued calls follow, even if it fails.
    pub fn run<R>(
        &self,
        lua: &Lua,
        work: impl FnOnce(&mut World<Host>, &mut Host) -> LuaResult<R>,
    ) -> LuaResult<R> {
        let mut host = Host::new(lua, self);
        let result = work(&mut *self.lock()?, &mut host);
        let drained = self.drain(lua).and_then(|()| self.forget_despawned(&*self.lock()?));
        let result = result?;
        host.trouble.map_or(drained, Err).map(|()| result)
    }

    /// The tables of all its agents, in spawn order.
    pub fn agents(&self, lua: &Lua) -> LuaResult<LuaTable> {
        let handles = Vec::from_iter(self.lock()?.agents().map(|it| it.agent()));
        let agents = lua.create_table_with_capacity(handles.len(), 0)?;
        handles.into_iter().try_for_each(|it| agents.raw_push(self.agent(lua, it)?))?;
        Ok(agents)
    }
}

pub fn busy() -> LuaError {
    failure("a callback cannot do this while its world runs; do it in `world:later(function)`")
}
