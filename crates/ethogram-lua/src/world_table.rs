//! The Lua values that go with a world. Unlike the engine, they can be used while that runs.
//!
//! | field | holds |
//! |---|---|
//! | `_libraries` | the functions of each library that it runs, by the library's number |
//! | `_agents` | the one table for each agent, by handle, so that scripts can keep fields there |
//! | `_queue` | calls to make once the engine has returned: the observer's, and `later`'s |
//! | `_observer`, `_on_fault` | those functions |

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ethogram::{Agent, Lent, Status, Warning, World};
use mlua::prelude::*;

use crate::boundary::{Class, chunk, failure};
use crate::frames::WorldId;
use crate::functions::Functions;

pub const AGENT: Class = Class { name: "ethogram.Agent", phrase: "an agent" };

/// Rounds of queued calls that queue more, before they are taken to be endless.
const ROUNDS: usize = 10_000;

/// In the registry, the function of `copy.lua`.
const COPY: &str = "ethogram.copy";

pub fn define(lua: &Lua) -> LuaResult<()> {
    let copy: LuaFunction = chunk(lua, include_str!("../lua/copy.lua")).call(())?;
    lua.set_named_registry_value(COPY, copy)
}

/// What every call asks of the table, kept where that is cheap.
#[derive(Default)]
pub struct Marks {
    /// How many entries `_agents` has.
    known: AtomicUsize,
    has_queue: AtomicBool,
    is_draining: AtomicBool,
    past_saves: Mutex<Vec<u64>>,
    warnings: Mutex<Vec<Warning>>,
    /// Agents that are known to have tables while they live, in spawn order.
    met: Mutex<Vec<Agent>>,
}

#[derive(Clone)]
pub struct WorldTable {
    pub table: LuaTable,
    pub marks: Arc<Marks>,
}

/// An agent's world and handle.
pub fn open_agent(value: LuaValue) -> LuaResult<(LuaTable, Agent)> {
    let (table, handle) = AGENT.open::<Agent>(value)?;
    Ok((table.raw_get("_world")?, *handle))
}

pub fn handle_in(
    world: Option<&WorldTable>,
    (home, handle): (LuaTable, Agent),
) -> LuaResult<Agent> {
    let handle = world.is_some_and(|it| it.table == home).then_some(handle);
    handle.ok_or_else(|| failure("the agent belongs to another world"))
}

impl WorldTable {
    pub fn prepare(lua: &Lua, table: &LuaTable) -> LuaResult<()> {
        let fields = ["_libraries", "_agents", "_queue"];
        fields.into_iter().try_for_each(|field| table.raw_set(field, lua.create_table()?))
    }

    pub fn id(&self) -> WorldId {
        Arc::as_ptr(&self.marks).addr()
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
        self.agent_in(&self.agents_table()?, lua, handle)
    }

    /// It is only ever replaced while no agent runs.
    pub fn agents_table(&self) -> LuaResult<LuaTable> {
        self.table.raw_get("_agents")
    }

    /// As [`agent`](Self::agent), for one who has the table of them at hand.
    #[inline]
    pub fn agent_in(&self, agents: &LuaTable, lua: &Lua, handle: Agent) -> LuaResult<LuaTable> {
        let key = key(lua, handle)?;
        if let Some(agent) = agents.raw_get(&key)? {
            return Ok(agent);
        }
        let agent = AGENT.object(lua, handle)?;
        agent.raw_set("_world", &self.table)?;
        agents.raw_set(key, &agent)?;
        self.marks.known.fetch_add(1, Relaxed);
        Ok(agent)
    }

    /// Gives each living agent a table, and copies `_agents` for
    /// [`restore_agents`](Self::restore_agents). Only those who are new since the last time are looked up.
    pub fn copy_agents(&self, lua: &Lua, living: &[Agent]) -> LuaResult<LuaTable> {
        let (agents, mut met) = (self.agents_table()?, self.replace_met(&[]).into_iter());
        for &handle in living.iter().filter(|&&handle| !met.any(|it| it == handle)) {
            self.agent_in(&agents, lua, handle)?;
        }
        self.replace_met(living);
        Ok(copy(lua, &agents)?.0)
    }

    fn replace_met(&self, met: &[Agent]) -> Vec<Agent> {
        let mut last = self.marks.met.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::replace(&mut last, met.into())
    }

    /// Those in `met` must have tables among `agents`.
    pub fn restore_agents(&self, lua: &Lua, agents: &LuaTable, met: &[Agent]) -> LuaResult<()> {
        let (agents, known) = copy(lua, agents)?;
        self.replace_met(met);
        self.marks.known.store(known, Relaxed);
        self.table.raw_set("_agents", agents)
    }

    /// Forgets the tables of all other agents. Returns `_agents` as it was.
    pub fn keep_agents(&self, lua: &Lua, kept: impl Iterator<Item = Agent>) -> LuaResult<LuaTable> {
        let (before, agents) = (self.table.raw_get::<LuaTable>("_agents")?, lua.create_table()?);
        for handle in kept {
            let key = key(lua, handle)?;
            agents.raw_set(&key, before.raw_get::<LuaValue>(&key)?)?;
        }
        self.restore_agents(lua, &agents, &[]).map(|()| before)
    }

    /// Those of the last tick.
    pub fn warnings(&self) -> MutexGuard<'_, Vec<Warning>> {
        self.marks.warnings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A hash of each save that was made on the way to the present, the earliest first. Since then
    /// no handle has come to mean another agent.
    pub fn past_saves(&self) -> MutexGuard<'_, Vec<u64>> {
        self.marks.past_saves.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// It waits until it can drop half of the tables, so that its cost for each is constant.
    pub fn forget_despawned<H: Lent>(&self, world: &World<H>) -> LuaResult<()> {
        if self.marks.known.load(Relaxed) <= 2 * world.len() {
            return Ok(());
        }
        let (agents, mut known) = (self.table.raw_get::<LuaTable>("_agents")?, 0);
        agents.for_each(|key: LuaValue, agent: LuaValue| {
            if world.status(open_agent(agent)?.1) == Status::Despawned {
                return agents.raw_set(key, LuaNil);
            }
            known += 1;
            Ok(())
        })?;
        self.marks.known.store(known, Relaxed);
        Ok(())
    }

    /// Queues a call of the function in one of the world's fields.
    pub fn tell(&self, listener: &str, news: LuaTable) -> LuaResult<()> {
        self.queue(self.table.raw_get(listener)?, Some(news))
    }

    pub fn queue(&self, function: LuaFunction, argument: Option<LuaTable>) -> LuaResult<()> {
        let queue: LuaTable = self.table.raw_get("_queue")?;
        self.marks.has_queue.store(true, Relaxed);
        queue.raw_push(function)?;
        queue.raw_push(argument.as_ref().unwrap_or(&self.table))
    }

    /// What a queued call queues comes after the rest. An error stops no other call.
    pub fn drain(&self, lua: &Lua) -> LuaResult<()> {
        let Marks { has_queue, is_draining, .. } = &*self.marks;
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

/// A handle can have more bits than a number of Lua 5.1.
fn key(lua: &Lua, handle: Agent) -> LuaResult<LuaValue> {
    match handle.to_bits() {
        bits if bits < 1 << f64::MANTISSA_DIGITS => Ok(LuaValue::Number(bits as f64)),
        bits => lua.create_string(bits.to_le_bytes()).map(LuaValue::String),
    }
}

fn call_each(queue: &LuaTable) -> LuaResult<()> {
    let call = |at| queue.raw_get::<LuaFunction>(at)?.call(queue.raw_get::<LuaValue>(at + 1)?);
    (1..queue.raw_len()).step_by(2).map(call).fold(Ok(()), Result::and)
}

fn copy(lua: &Lua, table: &LuaTable) -> LuaResult<(LuaTable, usize)> {
    lua.named_registry_value::<LuaFunction>(COPY)?.call(table)
}
