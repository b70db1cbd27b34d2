//! Lua functions as the engine's closures.
//!
//! A closure holds a function's number, not the function. The numbered functions of one library
//! are in a Lua table, which its objects hold, and so does each world that has run it.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Weak};

use ethogram::{Cx, Progress, Type, Value};
use mlua::prelude::*;

use crate::boundary::{Api, describe, plain};
use crate::host::Host;
use crate::value;

/// What an action returns while it has not ended.
pub fn define(module: &Api) -> LuaResult<()> {
    for (name, progress) in
        [("running", Progress::<Value>::Running), ("waiting", Progress::Waiting)]
    {
        module.table().raw_set(name, module.lua.create_any_userdata(progress)?)?;
    }
    Ok(())
}

/// Numbers the functions of a library that is being made.
pub struct Functions {
    library: Arc<u32>,
    pub table: LuaTable,
}

impl Functions {
    pub fn new(lua: &Lua) -> LuaResult<Self> {
        static LIBRARIES: AtomicU32 = AtomicU32::new(0);
        let library = Arc::new(LIBRARIES.fetch_add(1, Ordering::Relaxed));
        let table = lua.create_table()?;
        table.raw_set("library", *library)?;
        table.raw_set("closures", lua.create_any_userdata(Arc::downgrade(&library))?)?;
        Ok(Self { library, table })
    }

    pub fn add(&self, function: LuaFunction) -> LuaResult<Callback> {
        self.table.raw_push(function)?;
        Ok(Callback { library: self.library.clone(), index: self.table.raw_len() })
    }

    /// Whether any closure is left that could call a function of this table.
    pub fn are_needed(table: &LuaTable) -> LuaResult<bool> {
        let closures = plain::<Weak<u32>>(&table.raw_get("closures")?);
        Ok(closures.is_some_and(|it| it.strong_count() > 0))
    }
}

pub struct Callback {
    library: Arc<u32>,
    index: usize,
}

/// A Lua error, with its traceback. It faults the agent.
type Called<T> = Result<T, String>;

impl Callback {
    /// Calls the function with its agent, and then `arguments`.
    pub fn call(&self, host: &mut Host, cx: &mut Cx, arguments: Vec<Value>) -> Called<LuaValue> {
        host.call(*self.library, self.index, cx, arguments).map_err(describe)
    }

    pub fn run(&self, host: &mut Host, cx: &mut Cx, arguments: Vec<Value>) -> Called<()> {
        self.call(host, cx, arguments).map(drop)
    }

    pub fn test(&self, host: &mut Host, cx: &mut Cx, arguments: Vec<Value>) -> Called<bool> {
        self.call(host, cx, arguments).map(|result| value::is_true(&result))
    }

    pub fn function(
        self,
        result: Type,
    ) -> impl Fn(&mut Host, &mut Cx, Vec<Value>) -> Called<Value> {
        move |host, cx, arguments| typed(&self.call(host, cx, arguments)?, result, host)
    }

    pub fn action(
        self,
        result: Type,
    ) -> impl Fn(&mut Host, &mut Cx, Vec<Value>) -> Called<Progress<Value>> {
        move |host, cx, arguments| {
            let answer = self.call(host, cx, arguments)?;
            plain(&answer).map_or_else(|| typed(&answer, result, host).map(Progress::Done), Ok)
        }
    }

    pub fn hook(self) -> impl Fn(&mut Host, &mut Cx) -> Called<()> {
        move |host, cx| self.run(host, cx, Vec::new())
    }

    pub fn condition(self) -> impl Fn(&mut Host, &mut Cx) -> Called<bool> {
        move |host, cx| self.test(host, cx, Vec::new())
    }

    /// A hook that is given the payload of the event, if there is one.
    pub fn handler(self) -> impl Fn(&mut Host, &mut Cx) -> Called<()> {
        move |host, cx| self.run(host, cx, cx.payload().unwrap_or_default())
    }

    /// The same, for a condition.
    pub fn guard(self) -> impl Fn(&mut Host, &mut Cx) -> Called<bool> {
        move |host, cx| self.test(host, cx, cx.payload().unwrap_or_default())
    }

    /// For a closure that must give a `T` even as it faults the agent.
    pub fn giving<T: Default>(
        self,
        convert: fn(LuaValue, &Lua) -> LuaResult<T>,
    ) -> impl Fn(&mut Host, &mut Cx) -> T {
        move |host, cx| {
            let result = self.call(host, cx, Vec::new());
            let result = result.and_then(|it| convert(it, &host.lua).map_err(describe));
            result.map_err(|error| cx.fault(error)).unwrap_or_default()
        }
    }
}

fn typed(answer: &LuaValue, result: Type, host: &Host) -> Called<Value> {
    value::result(answer, result, &host.world).map_err(describe)
}
