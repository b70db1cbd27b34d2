//! A world, and the Lua values that go with it.
//!
//! | field | holds |
//! |---|---|
//! | `_libraries` | the functions of each library that it runs, by the library's number |
//! | `_agents` | the one table for each agent, by handle, so that scripts can keep fields there |
//! | `_queue` | calls to make once the engine has returned: the observer's, and `later`'s |
//! | `_observer`, `_on_fault` | those functions |

mod attaching;
mod methods;
mod saving;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, TryLockError};

use ethogram::{Agent, Cx, Status, World};
pub use methods::{spawn, tick};
use mlua::prelude::*;

use crate::agent::AgentObject;
use crate::boundary::{Api, Class, failure};
use crate::callback::Functions;
use crate::frames::{self, WorldId};
use crate::host::Host;
use crate::time::Count;

const WORLD: Class = Class { name: "ethogram.World", phrase: "a world" };

/// Rounds of queued calls that queue more, before they are taken to be endless.
const ROUNDS: usize = 10_000;

pub fn define(module: &Api) -> LuaResult<()> {
    module.add("world", |lua, seed: Option<Count<u64>>| {
        Ok(WorldObject::new(lua, seed.map_or(0, |it| it.0))?.table)
    })?;
    let class = module.class(WORLD)?;
    methods::define(&class)?;
    attaching::define(&class)?;
    saving::define(&class)
}

/// It never leaves its thread. These types let mlua's `send` feature be on, and the lock also
/// remembers a panic.
struct Native {
    world: Mutex<World<Host>>,
    /// How many entries `_agents` has.
    known: AtomicUsize,
    has_queue: AtomicBool,
    is_draining: AtomicBool,
}

#[derive(Clone)]
pub struct WorldObject {
    pub table: LuaTable,
    native: Arc<Native>,
}

impl FromLua for WorldObject {
    fn from_lua(value: LuaValue, _: &Lua) -> LuaResult<Self> {
        Self::of(value)
    }
}

impl WorldObject {
    pub fn new(lua: &Lua, seed: u64) -> LuaResult<Self> {
        let (known, has_queue, is_draining) = Default::default();
        let native =
            Arc::new(Native { world: World::new(seed).into(), known, has_queue, is_draining });
        let table = WORLD.object(lua, native.clone())?;
        for field in ["_libraries", "_agents", "_queue"] {
            table.raw_set(field, lua.create_table()?)?;
        }
        Ok(Self { table, native })
    }

    pub fn of(value: LuaValue) -> LuaResult<Self> {
        let (table, native) = WORLD.open::<Arc<Native>>(value)?;
        Ok(Self { table, native: native.clone() })
    }

    pub fn id(&self) -> WorldId {
        Arc::as_ptr(&self.native).addr()
    }

    pub fn is(&self, other: &Self) -> bool {
        self.id() == other.id()
    }

    /// Whether the engine is in the middle of a call, which is so in any callback.
    pub fn is_busy(&self) -> bool {
        matches!(self.native.world.try_lock(), Err(TryLockError::WouldBlock))
    }

    /// For work that runs no agent.
    pub fn lock(&self) -> LuaResult<MutexGuard<'_, World<Host>>> {
        self.native.world.try_lock().map_err(|error| match error {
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
        let drained = self.drain(lua).and_then(|()| self.forget_despawned());
        let result = result?;
        host.trouble.map_or(drained, Err).map(|()| result)
    }

    pub fn libraries(&self) -> LuaResult<LuaTable> {
        self.table.raw_get("_libraries")
    }

    /// Keeps a library's functions, and lets go of those that reloads have left behind.
    pub fn adopt(&self, functions: &LuaTable) -> LuaResult<()> {
        let (libraries, library) = (self.libraries()?, functions.raw_get::<u32>("library")?);
        if libraries.contains_key(library)? {
            return Ok(());
        }
        libraries.for_each(|old: u32, functions: LuaTable| {
            match Functions::are_needed(&functions)? {
                true => Ok(()),
                false => libraries.raw_set(old, LuaNil),
            }
        })?;
        libraries.raw_set(library, functions)
    }

    /// The agent's table, which is made when it is first needed.
    pub fn agent(&self, lua: &Lua, handle: Agent) -> LuaResult<LuaTable> {
        let agents: LuaTable = self.table.raw_get("_agents")?;
        // A handle has more bits than a number of Lua 5.1.
        let key = lua.create_string(handle.to_bits().to_le_bytes())?;
        if let Some(agent) = agents.raw_get(&key)? {
            return Ok(agent);
        }
        let agent = AgentObject::table(lua, self, handle)?;
        agents.raw_set(key, &agent)?;
        self.native.known.fetch_add(1, Relaxed);
        Ok(agent)
    }

    /// The tables of all its agents, in spawn order.
    pub fn agents(&self, lua: &Lua) -> LuaResult<LuaTable> {
        let handles = Vec::from_iter(self.lock()?.agents().map(|it| it.agent()));
        let agents = lua.create_table_with_capacity(handles.len(), 0)?;
        handles.into_iter().try_for_each(|it| agents.raw_push(self.agent(lua, it)?))?;
        Ok(agents)
    }

    /// It waits until it can drop half of the tables, so that its cost for each is constant.
    fn forget_despawned(&self) -> LuaResult<()> {
        let world = self.lock()?;
        if self.native.known.load(Relaxed) <= 2 * world.len() {
            return Ok(());
        }
        let (agents, mut known) = (self.table.raw_get::<LuaTable>("_agents")?, 0);
        agents.for_each(|key: LuaString, agent: AgentObject| {
            if world.status(agent.handle) == Status::Despawned {
                return agents.raw_set(key, LuaNil);
            }
            known += 1;
            Ok(())
        })?;
        self.native.known.store(known, Relaxed);
        Ok(())
    }

    /// Queues a call of the function in one of the world's fields.
    pub fn tell(&self, listener: &str, news: LuaTable) -> LuaResult<()> {
        self.queue(self.table.raw_get(listener)?, Some(news))
    }

    fn queue(&self, function: LuaFunction, argument: Option<LuaTable>) -> LuaResult<()> {
        let queue: LuaTable = self.table.raw_get("_queue")?;
        self.native.has_queue.store(true, Relaxed);
        queue.raw_push(function)?;
        queue.raw_push(argument.as_ref().unwrap_or(&self.table))
    }

    /// What a queued call queues comes after the rest. An error stops no other call.
    fn drain(&self, lua: &Lua) -> LuaResult<()> {
        let Native { has_queue, is_draining, .. } = &*self.native;
        if !has_queue.load(Relaxed) || is_draining.swap(true, Relaxed) {
            return Ok(());
        }
        let (mut result, mut rounds) = (Ok(()), 0);
        while has_queue.swap(false, Relaxed) {
            rounds += 1;
            result = result.and(self.take_queue(lua).and_then(|queue| match rounds {
                ..=ROUNDS => call_each(&queue),
                _ => Err(failure(format_args!(
                    "`later` or the observer went on for {ROUNDS} rounds"
                ))),
            }));
        }
        is_draining.store(false, Relaxed);
        result
    }

    fn take_queue(&self, lua: &Lua) -> LuaResult<LuaTable> {
        let queue = self.table.raw_get("_queue")?;
        self.table.raw_set("_queue", lua.create_table()?).map(|()| queue)
    }
}

fn call_each(queue: &LuaTable) -> LuaResult<()> {
    let call = |at| queue.raw_get::<LuaFunction>(at)?.call(queue.raw_get::<LuaValue>(at + 1)?);
    (1..queue.raw_len()).step_by(2).map(call).fold(Ok(()), Result::and)
}

pub fn busy() -> LuaError {
    failure("a callback cannot do this while its world runs; do it in `world:later(function)`")
}
