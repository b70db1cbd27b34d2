//! Telling an agent what to do, from outside or in a callback.

use ethogram::{Agent, Cx, Error, ErrorKind, Value, World};
use mlua::prelude::*;

use super::AgentObject;
use crate::boundary::{Api, Text, failure};
use crate::host::Host;
use crate::ticket::TicketObject;
use crate::time::{Count, LuaStep};
use crate::{records, value, world};

type Destination = (AgentObject, Text, Option<Text>);

pub fn define(class: &Api) -> LuaResult<()> {
    class.add("tick", |lua, (agent, LuaStep(step)): (AgentObject, _)| {
        world::tick(lua, &agent.world, step, None)
    })?;
    class.add("set", |lua, (agent, name, new): (AgentObject, Text, LuaValue)| {
        let shape = agent.read(|it| Ok(it.shape(it.variable_type(&name).map_err(failure)?)))?;
        let new = value::from_lua(lua, &new, &shape, Some(&agent.world))?;
        agent.act(
            lua,
            |cx| cx.set(&name, new.clone()),
            |world, it, _| world.set(it, &name, new.clone()),
        )
    })?;
    class.add("set_name", |lua, (agent, name): (AgentObject, Text)| {
        agent.act(lua, |cx| cx.set_name(&name), |world, it, _| world.set_name(it, &name))
    })?;
    class.add("set_key", |lua, (agent, Count(key)): (AgentObject, _)| {
        agent.act(lua, |cx| cx.set_key(key), |world, it, _| world.set_key(it, key))
    })?;
    class.add("cancel_waits", |lua, agent: AgentObject| {
        agent.act(lua, |cx| cx.cancel_waits(), World::cancel_waits)
    })?;
    class.add("stop_labels", |lua, agent: AgentObject| {
        agent.act(lua, |cx| cx.stop_labels(), World::stop_labels)
    })?;
    class.add("despawn", |lua, agent: AgentObject| {
        agent.act(lua, |cx| cx.despawn(), World::despawn)
    })?;
    class.add("reset", |lua, agent: AgentObject| agent.run(lua, World::reset))?;
    define_changes(class)?;
    define_mail(class)
}

fn define_changes(class: &Api) -> LuaResult<()> {
    // `goto` is a keyword of Lua 5.4 and LuaJIT.
    class.add("go_to", |lua, (agent, state, label): Destination| {
        let to = (&state, label.as_ref());
        agent.change(lua, |cx| cx.goto(to), |world, it, host| world.goto(it, to, host))
    })?;
    class.add("push", |lua, (agent, state, label): Destination| {
        let to = (&state, label.as_ref());
        agent.change(lua, |cx| cx.push(to), |world, it, host| world.push(it, to, host))
    })?;
    class.add("pop", |lua, agent: AgentObject| agent.change(lua, |cx| cx.pop(), World::pop))?;
    class.add("clear_stack", |lua, agent: AgentObject| {
        agent.change(lua, |cx| cx.clear_stack(), World::clear_stack)
    })?;
    class.add("queue_push", |lua, (agent, state, label): Destination| {
        let to = (&state, label.as_ref());
        let ticket = agent.act(
            lua,
            |cx| cx.queue_push(to),
            |world, it, host| world.queue_push(it, to, host).map(Some),
        )?;
        Ok(ticket.map(TicketObject))
    })?;
    class.add("force", |lua, (agent, state): (AgentObject, Text)| {
        if !agent.world.is_busy() {
            return agent.run(lua, |world, it, host| world.force(it, &state, host));
        }
        agent.world.in_callback(|cx| {
            cx.force(agent.handle, &state);
            Ok(())
        })
    })?;
    class.add("set_state", |lua, (agent, state, label): Destination| {
        let to = (&state, label.as_ref());
        agent.run(lua, |world, it, host| world.set_state(it, to, host))
    })
}

type Mail = (AgentObject, Text, LuaMultiValue);

fn define_mail(class: &Api) -> LuaResult<()> {
    class.add("send", |lua, (agent, event, payload): Mail| {
        let payload = agent.payload(lua, &event, &payload)?;
        if !agent.world.is_busy() {
            return agent.world.lock()?.send(agent.handle, (event, payload)).map_err(failure);
        }
        agent.world.in_callback(|cx| {
            cx.send(agent.handle, (event, payload));
            Ok(())
        })
    })?;
    class.add("dispatch", |lua, (agent, event, payload): Mail| {
        let payload = agent.payload(lua, &event, &payload)?;
        if !agent.world.is_busy() {
            let delivery =
                agent.run(lua, |it, to, host| it.dispatch(to, (event, payload), host))?;
            return Ok(records::variant(delivery));
        }
        // Nothing nests, so it is delivered as soon as the rules allow.
        agent.world.in_callback(|cx| {
            match cx.agent() == agent.handle {
                true => cx.raise((event, payload)),
                false => cx.send(agent.handle, (event, payload)),
            }
            Ok("queued".into())
        })
    })
}

impl AgentObject {
    /// In a callback, it is the sender's library that declares the types.
    pub(super) fn payload(
        &self,
        lua: &Lua,
        event: &str,
        values: &LuaMultiValue,
    ) -> LuaResult<Vec<Value>> {
        let world = &self.world;
        match world.is_busy() {
            true => {
                world.in_callback(|cx| value::payload(lua, values, event, Some(cx.view()), world))
            }
            false => self.read(|it| value::payload(lua, values, event, Some(it), world)),
        }
    }

    fn run<R>(
        &self,
        lua: &Lua,
        work: impl FnOnce(&mut World<Host>, Agent, &mut Host) -> Result<R, Error>,
    ) -> LuaResult<R> {
        self.world.run(lua, |world, host| work(world, self.handle, host).map_err(failure))
    }

    fn act<R>(
        &self,
        lua: &Lua,
        inside: impl FnOnce(&mut Cx) -> R,
        outside: impl FnOnce(&mut World<Host>, Agent, &mut Host) -> Result<R, Error>,
    ) -> LuaResult<R> {
        if self.world.is_busy() {
            self.in_callback(|cx| Ok(inside(cx)))
        } else {
            self.run(lua, outside)
        }
    }

    /// A refusal is no mistake, so it is returned, as `false` and the reason.
    fn change(
        &self,
        lua: &Lua,
        inside: impl FnOnce(&mut Cx) -> bool,
        outside: impl FnOnce(&mut World<Host>, Agent, &mut Host) -> Result<(), Error>,
    ) -> LuaResult<LuaMultiValue> {
        let refusal = self.act(
            lua,
            |cx| (!inside(cx)).then(|| "refused; the observer is told why".to_owned()),
            |world, agent, host| match outside(world, agent, host) {
                Err(refusal) if refusal.kind() == ErrorKind::Refused => {
                    Ok(Some(refusal.to_string()))
                }
                result => result.map(|()| None),
            },
        )?;
        refusal.map_or(true.into_lua_multi(lua), |reason| (false, reason).into_lua_multi(lua))
    }
}
