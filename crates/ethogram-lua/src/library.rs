//! The functions that make libraries and machines, and their methods.

use mlua::prelude::*;

use crate::boundary::{Api, Text, failure};
use crate::linking::link;
use crate::machine::{LIBRARY, LibraryObject, MACHINE, MachineObject};
use crate::sources::SourceBytes;
use crate::tables::{Mistakes, Node};
use crate::time::Count;
use crate::world::{self, WorldObject};

pub fn define(module: &Api) -> LuaResult<()> {
    module.add("parse", |lua, (text, options): (SourceBytes, _)| {
        link(lua, Some(text), options, None)?.into_lua(lua)
    })?;
    module.add("library", |lua, options| link(lua, None, options, None)?.into_lua(lua))?;
    module.add("machine", |lua, definition: LuaValue| {
        let library = link(lua, None, LuaNil, Some(definition))?;
        library.machines.iter().next().map(|machine| library.machine(lua, machine)).transpose()
    })?;

    let class = module.class(LIBRARY)?;
    class.add("machine", |lua, (library, name): (LibraryObject, Text)| {
        library.machine(lua, library.machines.get(name).map_err(failure)?)
    })?;
    class.add("machines", |lua, library: LibraryObject| {
        library.machines.iter().map(|it| library.machine(lua, it)).collect::<LuaResult<Vec<_>>>()
    })?;
    class.add("warnings", warnings)?;

    let class = module.class(MACHINE)?;
    class.add("name", |lua, it: MachineObject| it.machine.name().into_lua(lua))?;
    class.add("states", |lua, it: MachineObject| lua.create_sequence_from(it.machine.states()))?;
    class.add("allows", |_, (it, from, to): (MachineObject, Text, Text)| {
        it.machine.allows(from, to).map_err(failure)
    })?;
    class.add("warnings", warnings)?;
    class.add("start", start)
}

fn warnings(lua: &Lua, library: LibraryObject) -> LuaResult<LuaTable> {
    lua.create_sequence_from(library.machines.warnings().iter().map(ToString::to_string))
}

/// One agent, in a world of its own.
fn start(lua: &Lua, (machine, options): (MachineObject, LuaValue)) -> LuaResult<LuaTable> {
    let mistakes = Mistakes::default();
    let options = Node::optional(lua, &mistakes, "options", options)?;
    let world = WorldObject::new(lua, options.get("seed").map_or(0, |Count(seed)| seed))?;
    let agent = world::spawn(lua, &world, &machine, options)?;
    let fault = world.lock()?.agent(agent).ok().and_then(|it| it.fault().map(failure));
    fault.map_or_else(|| world.agent(lua, agent), Err)
}
