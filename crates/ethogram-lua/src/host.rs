//! What the engine is lent for the length of one call from Lua.

use ethogram::{Agent, Cx, Record, Value};
use mlua::prelude::*;

use crate::functions::FunctionId;
use crate::world_table::WorldTable;
use crate::{frames, records, value};

/// Each takes a place on a stack of Lua's, which has room for a few thousand.
const FUNCTIONS_AT_HAND: usize = 32;

pub struct Host {
    pub lua: Lua,
    pub world: WorldTable,
    /// The `data` of the agent that is being spawned, which is the first that is met.
    pub newcomer: Option<LuaValue>,
    /// What has been fetched from the world's table: its agents, and the last functions, each with
    /// its library and index.
    agents: Option<LuaTable>,
    functions: [Option<((u32, usize), LuaFunction)>; FUNCTIONS_AT_HAND],
    /// What went wrong in code that has no way to say so.
    pub trouble: Option<LuaError>,
}

impl Host {
    pub fn new(lua: &Lua, world: &WorldTable) -> Self {
        let (lua, world) = (lua.clone(), world.clone());
        Self {
            lua,
            world,
            newcomer: None,
            agents: None,
            functions: Default::default(),
            trouble: None,
        }
    }

    pub fn meet(&mut self, agent: Agent) -> LuaResult<LuaTable> {
        let agents = match &mut self.agents {
            Some(agents) => agents,
            none => none.insert(self.world.agents_table()?),
        };
        let agent = self.world.agent_in(agents, &self.lua, agent)?;
        if let Some(data) = self.newcomer.take() {
            agent.raw_set("data", data)?;
        }
        Ok(agent)
    }

    /// The place of a function in `functions`, which it is fetched to unless it is there.
    fn fetch(&mut self, id: &FunctionId) -> LuaResult<usize> {
        let (key, place) = ((*id.library, id.index), id.index % FUNCTIONS_AT_HAND);
        if self.functions[place].as_ref().is_none_or(|(known, _)| *known != key) {
            let library: LuaTable = self.world.libraries()?.raw_get(key.0)?;
            self.functions[place] = Some((key, library.raw_get(key.1)?));
        }
        Ok(place)
    }

    pub fn call(
        &mut self,
        function: &FunctionId,
        cx: &mut Cx,
        mut arguments: Vec<Value>,
    ) -> LuaResult<LuaValue> {
        let (place, agent) = (self.fetch(function)?, self.meet(cx.agent())?);
        let (_, function) = self.functions[place].as_ref().expect("it has just been fetched");
        let Self { lua, world, .. } = &*self;
        // A list of Lua values would be allocated.
        frames::lend(world.id(), cx, || match arguments.len() {
            0 => function.call(&agent),
            1 => function.call((&agent, value::to_lua(lua, arguments.remove(0), world)?)),
            _ => function.call((&agent, value::all_to_lua(lua, arguments, world)?)),
        })
    }

    /// A record has no [`Cx`], so the observer hears of it later, when it can use the world.
    pub fn observe(&mut self, record: &Record) {
        let queued = records::record(&self.lua, record, &self.world)
            .and_then(|record| self.world.tell("_observer", record));
        self.trouble = self.trouble.take().or(queued.err());
    }
}
