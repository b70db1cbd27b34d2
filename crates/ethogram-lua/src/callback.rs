//! Lua functions as the engine's closures.

use ethogram::{Cx, Progress, Shape, Value};
use mlua::prelude::*;

use crate::boundary::{Api, describe, plain};
use crate::functions::FunctionId;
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

pub struct Callback(pub FunctionId);

/// A Lua error, with its traceback. It faults the agent.
type Called<T> = Result<T, String>;

impl Callback {
    /// Calls the function with its agent, and then `arguments`.
    pub fn call(&self, host: &mut Host, cx: &mut Cx, arguments: Vec<Value>) -> Called<LuaValue> {
        host.call(&self.0, cx, arguments).map_err(describe)
    }

    pub fn run(&self, host: &mut Host, cx: &mut Cx, arguments: Vec<Value>) -> Called<()> {
        self.call(host, cx, arguments).map(drop)
    }

    pub fn test(&self, host: &mut Host, cx: &mut Cx, arguments: Vec<Value>) -> Called<bool> {
        self.call(host, cx, arguments).map(|result| value::is_true(&result))
    }

    pub fn function(
        self,
        result: Shape,
    ) -> impl Fn(&mut Host, &mut Cx, Vec<Value>) -> Called<Value> {
        move |host, cx, arguments| typed(&self.call(host, cx, arguments)?, &result, host)
    }

    pub fn action(
        self,
        result: Shape,
    ) -> impl Fn(&mut Host, &mut Cx, Vec<Value>) -> Called<Progress<Value>> {
        move |host, cx, arguments| {
            let answer = self.call(host, cx, arguments)?;
            plain(&answer).map_or_else(|| typed(&answer, &result, host).map(Progress::Done), Ok)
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

fn typed(answer: &LuaValue, result: &Shape, host: &Host) -> Called<Value> {
    value::result(&host.lua, answer, result, &host.world).map_err(describe)
}
