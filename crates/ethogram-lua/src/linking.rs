//! From text, tables and options to a linked library.

use ethogram::Library;
use mlua::prelude::*;

use crate::boundary::{Text, caller, describe, failure, unexpected};
use crate::callback::Callback;
use crate::functions::Functions;
use crate::host::Host;
use crate::machine::LibraryObject;
use crate::sources::{SourceBytes, import};
use crate::tables::{Definitions, Mistakes, Node};

/// `only` is the table of a machine that is to have a library of its own.
pub fn link(
    lua: &Lua,
    text: Option<SourceBytes>,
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
        let source = text.named(name.as_deref().unwrap_or("(text)")).map_err(failure)?;
        library =
            library.include([source], |it| Ok(import(it, read.as_ref())?)).map_err(failure)?;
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
    let externs =
        library.externs().map(|it| (it.name().to_owned(), it.is_action(), it.shape(it.result())));
    for (name, is_action, result) in Vec::from_iter(externs) {
        let Some(table) = (if is_action { &actions } else { &functions }) else { continue };
        let number = |value: LuaValue| match value {
            LuaValue::Function(function) => numbered.add(function).map(Callback),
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
