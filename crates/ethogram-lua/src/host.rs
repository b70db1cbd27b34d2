//! What the engine is lent for the length of one call from Lua.

use ethogram::{Agent, Cx, Record, Value};
use mlua::prelude::*;

use crate::functions::FunctionId;
use crate::world_table::WorldTable;
use crate::{frames, records, value};

pub struct Host {
    pub lua: Lua,
    pub world: WorldTable,
    /// The `data` of the agent that is being spawned, which is the first that is met.
    pub newcomer: Option<LuaValue>,
    /// The last library whose functions were needed.
    functions: Option<(u32, LuaTable)>,
    /// What went wrong in code that has no way to say so.
    pub trouble: Option<LuaError>,
}

impl Host {
    pub fn new(lua: &Lua, world: &WorldTable) -> Self {
        let (lua, world) = (lua.clone(), world.clone());
        Self { lua, world, newcomer: None, functions: None, trouble: None }
    }

    pub fn meet(&mut self, agent: Agent) -> LuaResult<LuaTable> {
        let agent = self.world.agent(&self.lua, agent)?;
        if let Some(data) = self.newcomer.take() {
            agent.raw_set("data", data)?;
        }
        Ok(agent)
    }

    fn function(&mut self, id: &FunctionId) -> LuaResult<LuaFunction> {
        let (library, index) = (*id.library, id.index);
        match &self.functions {
            Some((last, functions)) if *last == library => functions.raw_get(index),
            _ => {
                let functions = self.world.libraries()?.raw_get(library)?;
                self.functions.insert((library, functions)).1.raw_get(index)
            }
        }
    }

    pub fn call(
        &mut self,
        function: &FunctionId,
        cx: &mut Cx,
        arguments: Vec<Value>,
    ) -> LuaResult<LuaValue> {
        let (function, agent) = (self.function(function)?, self.meet(cx.agent())?);
        let arguments = value::all_to_lua(&self.lua, arguments, &self.world)?;
        frames::lend(self.world.id(), cx, || function.call((agent, arguments)))
    }

    /// A record has no [`Cx`], so the observer hears of it later, when it can use the world.
    pub fn observe(&mut self, record: &Record) {
        let queued = records::record(&self.lua, record, &self.world)
            .and_then(|record| self.world.tell("_observer", record));
        self.trouble = self.trouble.take().or(queued.err());
    }
}
