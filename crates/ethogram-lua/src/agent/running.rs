//! What only an agent's own callbacks can ask and do.

use ethogram::{Cx, Shape, Type, Value};
use mlua::prelude::*;

use super::AgentObject;
use crate::boundary::{Api, Text};
use crate::machine::MachineObject;
use crate::ticket::TicketObject;
use crate::time::{Count, Delay, with_delay};
use crate::world_table::WorldTable;
use crate::{records, value};

fn method<A: FromLuaMulti + 'static, R: IntoLuaMulti + 'static>(
    class: &Api,
    name: &str,
    work: fn(&Lua, &mut Cx, &WorldTable, A) -> LuaResult<R>,
) -> LuaResult<()> {
    class.add(name, move |lua, (agent, arguments): (AgentObject, A)| {
        agent.in_callback(|cx| work(lua, cx, &agent.world, arguments))
    })
}

pub fn define(class: &Api) -> LuaResult<()> {
    method(class, "dt", |_, cx, _, ()| Ok(cx.dt()))?;
    method(class, "is_replay", |_, cx, _, ()| Ok(cx.is_replay()))?;
    method(class, "event", |_, cx, _, ()| Ok(cx.event().map(String::from)))?;
    method(class, "payload", |lua, cx, world, ()| {
        value::all_to_lua(lua, cx.payload::<Vec<Value>>().unwrap_or_default(), world)
    })?;
    method(class, "cause", |lua, cx, _, ()| {
        cx.cause().map(|it| records::cause(lua, &it)).transpose()
    })?;

    method(class, "random", |_, cx, _, (low, high): (Option<f32>, Option<f32>)| {
        Ok(cx.random(match (low, high) {
            (Some(high), None) => 0.0..high,
            _ => low.unwrap_or(0.0)..high.unwrap_or(1.0),
        }))
    })?;
    method(class, "random_int", |_, cx, _, (Count(low), Count(high))| {
        Ok(cx.random_int(low..=high))
    })?;
    method(class, "chance", |_, cx, _, probability| Ok(cx.chance(probability)))?;

    method(class, "phase", |_, cx, _, ()| Ok(cx.phase().map(records::variant)))?;
    method(class, "ticket", |_, cx, _, ()| Ok(cx.phase().map(|_| TicketObject(cx.ticket()))))?;
    method(class, "memo", |lua, cx, world, ()| {
        value::to_lua(lua, cx.memo().unwrap_or_default(), world)
    })?;
    method(class, "set_memo", |lua, cx, world, memo: LuaValue| {
        let wanted = if memo.is_nil() { Shape::Plain(Type::Nothing) } else { Shape::Any };
        value::from_lua(lua, &memo, &wanted, Some(world)).map(|memo| cx.set_memo(memo))
    })?;

    method(class, "log", |_, cx, _, text: LuaValue| text.to_string().map(|text| cx.log(text)))?;
    method(class, "jump", |_, cx, _, label: Text| {
        cx.jump(label);
        Ok(())
    })?;
    method(class, "spawn", |lua, cx, world, (machine, values): (MachineObject, _)| {
        let values = machine.values(lua, values, world)?;
        let values = Vec::from_iter(values.iter().map(|(name, it)| (&**name, it.clone())));
        cx.spawn(machine.machine.name(), &values).map(|it| world.agent(lua, it)).transpose()
    })?;
    // Its `self` is the receiver, as with `send`, and so may be any agent.
    class.add("send_after", |lua, (to, delay, event, payload): (AgentObject, Delay, Text, _)| {
        let payload = to.payload(lua, &event, &payload)?;
        to.world.in_callback(|cx| {
            with_delay!(delay, |time| cx.send_after(time, to.handle, (event, payload)));
            Ok(())
        })
    })
}
