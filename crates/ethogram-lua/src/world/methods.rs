//! Running a world: spawning, ticking, and listening to it.

use ethogram::{Agent, Limit, Shape, Ticket, TimeStep};
use mlua::prelude::*;

use super::WorldObject;
use crate::boundary::{Api, Text, failure};
use crate::host::Host;
use crate::machine::MachineObject;
use crate::tables::{Mistakes, Node};
use crate::ticket::TicketObject;
use crate::time::{Count, LuaStep};
use crate::{records, value};

const LIMITS: [Limit; 4] = [Limit::Work, Limit::Agents, Limit::Letters, Limit::Memory];

pub fn define(class: &Api) -> LuaResult<()> {
    class.add("spawn", |lua, (world, machine, options): (WorldObject, MachineObject, _)| {
        let mistakes = Mistakes::default();
        let options = Node::optional(lua, &mistakes, "options", options)?;
        world.agent(lua, spawn(lua, &world, &machine, options)?)
    })?;
    class.add("tick", |lua, (world, LuaStep(step), group): (WorldObject, _, Option<Text>)| {
        tick(lua, &world, step, group.as_deref())
    })?;
    class.add("agents", |lua, world: WorldObject| world.agents(lua))?;
    class.add("find", |lua, (world, name): (WorldObject, Text)| {
        let found = world.lock()?.agents().find(|it| it.name() == *name).map(|it| it.agent());
        found.map(|agent| world.agent(lua, agent)).transpose()
    })?;
    class.add("count", |_, world: WorldObject| Ok(world.lock()?.len()))?;
    class.add("is_busy", |_, world: WorldObject| Ok(world.is_busy()))?;
    class.add("set_limit", |_, (world, name, Count(to)): (WorldObject, Text, _)| {
        let limit =
            LIMITS.into_iter().find(|it| records::variant(it) == *name).ok_or_else(|| {
                let known = LIMITS.map(records::variant).join(", ");
                failure(format_args!("there is no limit `{}`; there are: {known}", &*name))
            })?;
        world.lock()?.set_limit(limit, to);
        Ok(())
    })?;
    define_inputs(class)?;
    define_listeners(class)
}

fn define_inputs(class: &Api) -> LuaResult<()> {
    class.add(
        "broadcast",
        |lua, (world, event, payload): (WorldObject, Text, LuaMultiValue)| {
            if world.is_busy() {
                return world.in_callback(|cx| {
                    let payload = value::payload(lua, &payload, &event, Some(cx.view()), &world)?;
                    cx.broadcast((&event, payload));
                    Ok(())
                });
            }
            let mut engine = world.lock()?;
            let knower = engine.agents().find(|it| it.payload_types(&event).is_some());
            let payload = value::payload(lua, &payload, &event, knower, &world)?;
            engine.broadcast((&event, payload)).map_err(failure)
        },
    )?;
    class.add("shared", |lua, (world, name): (WorldObject, Text)| {
        let shared = match world.is_busy() {
            true => world.in_callback(|cx| Ok(cx.shared(&name)))?,
            false => world.lock()?.shared(&name).map_err(failure)?,
        };
        value::to_lua(lua, shared, &world)
    })?;
    class.add("set_shared", |lua, (world, name, new): (WorldObject, Text, LuaValue)| {
        let shape = world.lock()?.shared_shape(&name).unwrap_or(Shape::Any);
        let new = value::from_lua(lua, &new, &shape, Some(&world))?;
        world.lock()?.set_shared(&name, new).map_err(failure)
    })?;
    class.add(
        "finish",
        |lua, (world, TicketObject(ticket), result): (WorldObject, _, LuaValue)| {
            world.run(lua, |engine, host| {
                let agent = engine.agent(Ticket::agent(ticket)).ok();
                let Some(shape) = agent.and_then(|it| Some(it.shape(it.result_type(ticket)?)))
                else {
                    return Ok(false);
                };
                let result = value::result(lua, &result, &shape, &world)?;
                engine.finish(ticket, result, host).map_err(failure)
            })
        },
    )?;
    class.add("cancel_push", |_, (world, TicketObject(ticket)): (WorldObject, _)| {
        Ok(world.lock()?.cancel_push(ticket))
    })
}

fn define_listeners(class: &Api) -> LuaResult<()> {
    class.add("set_observer", |_, (world, observer): (WorldObject, Option<LuaFunction>)| {
        match observer {
            Some(_) => world.lock()?.set_observer(Host::observe),
            None => world.lock()?.clear_observer(),
        }
        world.table.raw_set("_observer", observer)
    })?;
    class.add("on_fault", |_, (world, handler): (WorldObject, Option<LuaFunction>)| {
        world.table.raw_set("_on_fault", handler)
    })?;
    class.add("warnings", |lua, world: WorldObject| {
        let warnings = world.warnings().clone();
        warnings.iter().map(|it| records::warning(lua, it, &world)).collect::<LuaResult<Vec<_>>>()
    })?;
    class.add("later", |lua, (world, function): (WorldObject, LuaFunction)| {
        world.queue(function, None)?;
        if world.is_busy() { Ok(()) } else { world.drain(lua) }
    })
}

pub fn spawn(
    lua: &Lua,
    world: &WorldObject,
    machine: &MachineObject,
    options: Node,
) -> LuaResult<Agent> {
    let mut spawn = machine.machine.agent();
    if let Some(name) = options.get::<Text>("name") {
        spawn = spawn.name(&*name);
    }
    if let Some(Count(key)) = options.get("key") {
        spawn = spawn.key(key);
    }
    if let Some(group) = options.get::<Text>("group") {
        spawn = spawn.group(group);
    }
    if options.flag("keep_history") {
        spawn = spawn.keep_history();
    }
    let (values, data) = (options.get("vars"), options.get::<LuaValue>("data"));
    options.finish()?;
    for (name, value) in machine.values(lua, values, world)? {
        spawn = spawn.set(name, value);
    }
    world.run(lua, |engine, host| {
        world.adopt(&machine.functions)?;
        host.newcomer = Some(data.unwrap_or_default());
        engine.spawn(spawn, host).map_err(failure)
    })
}

/// A fault is not to pass unseen: with no handler, it is raised once the tick is complete.
pub fn tick(lua: &Lua, world: &WorldObject, step: TimeStep, group: Option<&str>) -> LuaResult<()> {
    world.run(lua, |engine, host| {
        let report = match group {
            Some(group) => engine.tick_group(group, step, host),
            None => engine.tick(step, host),
        };
        report.warnings().clone_into(&mut world.warnings());
        match report.faults() {
            [] => Ok(()),
            faults if world.table.contains_key("_on_fault")? => faults
                .iter()
                .try_for_each(|fault| world.tell("_on_fault", records::fault(lua, fault, world)?)),
            [fault] => Err(failure(fault)),
            [first, rest @ ..] => Err(failure(format_args!("{first}\n(and {} more)", rest.len()))),
        }
    })
}
