//! Libraries and machines: reading text, binding its externs, and linking.

use std::path::{Component, Path, PathBuf};

use ethogram::{Import, Library, Machine, Machines, Source, Value};
use mlua::prelude::*;

use crate::boundary::{Api, Class, Text, caller, describe, failure, unexpected};
use crate::callback::Functions;
use crate::host::Host;
use crate::tables::{Definitions, Mistakes, Node};
use crate::time::Count;
use crate::value;
use crate::world::{self, WorldObject};

const LIBRARY: Class = Class { name: "ethogram.Library", phrase: "a library or a machine" };
const MACHINE: Class = Class { name: "ethogram.Machine", phrase: "a machine" };

pub fn define(module: &Api) -> LuaResult<()> {
    module.add("parse", |lua, (text, options): (Text, _)| {
        link(lua, Some(&text), options, None)?.into_lua(lua)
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

pub struct LibraryObject {
    pub machines: Machines<Host>,
    pub functions: LuaTable,
}

impl LibraryObject {
    fn machine(&self, lua: &Lua, machine: Machine<Host>) -> LuaResult<LuaTable> {
        let table = MACHINE.object(lua, machine)?;
        table.raw_set("_functions", &self.functions).map(|()| table)
    }
}

impl IntoLua for LibraryObject {
    fn into_lua(self, lua: &Lua) -> LuaResult<LuaValue> {
        let table = LIBRARY.object(lua, self.machines)?;
        table.raw_set("_functions", self.functions).map(|()| LuaValue::Table(table))
    }
}

/// A machine stands for its library.
impl FromLua for LibraryObject {
    fn from_lua(value: LuaValue, lua: &Lua) -> LuaResult<Self> {
        if let Ok(MachineObject { machine, functions }) = FromLua::from_lua(value.clone(), lua) {
            return Ok(Self { machines: machine.machines(), functions });
        }
        let (table, machines) = LIBRARY.open::<Machines<Host>>(value)?;
        Ok(Self { machines: machines.clone(), functions: table.raw_get("_functions")? })
    }
}

pub struct MachineObject {
    pub machine: Machine<Host>,
    pub functions: LuaTable,
}

impl FromLua for MachineObject {
    fn from_lua(value: LuaValue, _: &Lua) -> LuaResult<Self> {
        let (table, machine) = MACHINE.open::<Machine<Host>>(value)?;
        Ok(Self { machine: machine.clone(), functions: table.raw_get("_functions")? })
    }
}

impl MachineObject {
    /// The values for a spawn, in an order that does not depend on the table's.
    pub fn values(
        &self,
        given: Option<LuaTable>,
        world: &WorldObject,
    ) -> LuaResult<Vec<(String, Value)>> {
        let mut values = Vec::new();
        for pair in given.iter().flat_map(LuaTable::pairs::<Text, LuaValue>) {
            let (name, given) = pair?;
            let ty = self.machine.variables().find(|it| it.0 == &*name).map(|(_, ty)| ty);
            values.push((name.to_string(), value::from_lua(&given, ty, Some(world))?));
        }
        values.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(values)
    }
}

/// `only` is the table of a machine that is to have a library of its own.
fn link(
    lua: &Lua,
    text: Option<&str>,
    options: LuaValue,
    only: Option<LuaValue>,
) -> LuaResult<LibraryObject> {
    let (mistakes, functions) = (Mistakes::default(), Functions::new(lua)?);
    let place = caller(lua).unwrap_or_else(|| ("(Lua)".into(), 1));
    let definitions = Definitions { functions: &functions, place };
    let options = Node::optional(lua, &mistakes, "options", options)?;
    let only = only.map(|it| Node::required(lua, &mistakes, "machine", it)).transpose()?;

    let mut library = Library::new();
    for machine in only.into_iter().chain(options.list("machines")) {
        library = library.machine(definitions.machine(&machine));
    }
    library = lifecycle(library, &options, &definitions);
    let (name, read) = (options.get::<Text>("name"), options.get::<LuaFunction>("read"));
    let (bound_functions, bound_actions) = (options.get("functions"), options.get("actions"));
    options.finish()?;

    if let Some(text) = text {
        let source = Source::new(normal(Path::new(name.as_deref().unwrap_or("(text)"))), text);
        library = library.include([source], |it| import(it, read.as_ref())).map_err(failure)?;
        library = bind(library, &functions, bound_functions, bound_actions)?;
    }
    Ok(LibraryObject { machines: library.link().map_err(failure)?, functions: functions.table })
}

fn lifecycle(
    mut library: Library<Host>,
    options: &Node,
    definitions: &Definitions,
) -> Library<Host> {
    let on_spawn = definitions.callback(options, "on_spawn");
    // Even with no function, a new agent must be met before any other that it sends mail to.
    library = library.on_spawn(move |host, cx| match &on_spawn {
        Some(hook) => hook.run(host, cx, Vec::new()),
        None if host.newcomer.is_some() => host.meet(cx.agent()).map(drop).map_err(describe),
        None => Ok(()),
    });
    if let Some(hook) = definitions.callback(options, "on_despawn") {
        library = library.on_despawn(hook.hook());
    }
    if let Some(is_valid) = definitions.callback(options, "valid_while") {
        library = library.valid_while(is_valid.condition());
    }
    library
}

/// What is left unbound is for `link` to report.
fn bind(
    mut library: Library<Host>,
    numbered: &Functions,
    functions: Option<LuaTable>,
    actions: Option<LuaTable>,
) -> LuaResult<Library<Host>> {
    let externs = library.externs().map(|it| (it.name().to_owned(), it.is_action(), it.result()));
    for (name, is_action, result) in Vec::from_iter(externs) {
        let Some(table) = (if is_action { &actions } else { &functions }) else { continue };
        let number = |value: LuaValue| match value {
            LuaValue::Function(function) => numbered.add(function),
            _ => Err(unexpected(&format!("a function for `{name}`"), &value)),
        };
        library = match table.get(&*name)? {
            LuaValue::Nil => library,
            LuaValue::Table(parts) if is_action => {
                let library = library.action(&name, number(parts.get("run")?)?.action(result));
                match parts.get("cancel")? {
                    LuaValue::Nil => library,
                    cancel => library.on_cancel(&name, number(cancel)?.hook()),
                }
            }
            action if is_action => library.action(&name, number(action)?.action(result)),
            function => library.function(&name, number(function)?.function(result)),
        };
    }
    Ok(library)
}

/// Files are read by the script's own function, so a sandbox or an archive stays in charge.
fn import(import: &Import, read: Option<&LuaFunction>) -> Result<Source, String> {
    if import.is_module() {
        return Err("the only module is `engine`".into());
    }
    let read = read.ok_or("use `ethogram.load`, or give a `read` function")?;
    let path = normal(&Path::new(import.importer()).with_file_name(import.name()));
    match read.call::<(Option<Text>, LuaValue)>(&*path).map_err(describe)? {
        (Some(text), _) => Ok(Source::new(path, &*text)),
        (None, LuaValue::String(reason)) => Err(reason.to_string_lossy()),
        (None, _) => Err(format!("`read` gave nothing for `{path}`")),
    }
}

/// A file is loaded once for each name, so two ways to reach it must give the same one.
fn normal(path: &Path) -> String {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            _ => normal.push(part),
        }
    }
    normal.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
