//! Ethogram for Lua and Luau: the modules `ethogram`, `fsm2` and `FSM`.
//!
//! ```
//! # #[cfg(not(feature = "luau"))] {
//! let lua = ethogram_lua::mlua::Lua::new();
//! ethogram_lua::install(&lua)?;
//! let script = r#"
//!     local ethogram = require "ethogram"
//!     local library = ethogram.parse "event pull; machine Door { state Shut { on pull -> Open }; state Open { } }"
//!     local door = library:machine("Door"):start()
//!     door:dispatch "pull"
//!     return door:state()
//! "#;
//! assert_eq!(lua.load(script).eval::<String>()?, "Open");
//! # }
//! # Ok::<(), ethogram_lua::mlua::Error>(())
//! ```
//!
//! Lua's collector cannot see through Rust, so no Rust value here outlives a call while holding a
//! Lua one. Every object is a Lua table. Functions and agents hang from those tables, and Rust's
//! part, a userdata in one of their fields, knows them only by number.

// Each group uses none of those after it.
mod boundary;
mod collections;
mod frames;
mod functions;
mod ticket;
mod time;

mod records;
mod value;
mod world_table;

mod callback;
mod host;
mod machine;
mod tables;

mod agent;
mod library;
mod linking;
mod sources;
mod world;

/// The version of `mlua` that [`install`] takes.
pub use mlua;
use mlua::{Function, Lua, Result, Table};

use crate::boundary::{Api, chunk};

const FSM2: &str = include_str!("../lua/fsm2.lua");
const FSM: &str = include_str!("../lua/FSM.lua");

/// Lets scripts `require` the modules `ethogram`, `fsm2` and `FSM`. In Luau, whose `require` takes
/// no bare names, they are `@ethogram`, `@fsm2` and `@FSM`.
///
/// It sets no global, and gives scripts no access to files that they did not have.
pub fn install(lua: &Lua) -> Result<()> {
    let prefix = if cfg!(feature = "luau") { "@" } else { "" };
    let register = |name, module: Table| lua.register_module(&format!("{prefix}{name}"), module);
    let ethogram = open(lua)?;
    register("fsm2", open_adapter(lua, FSM2, &ethogram)?)?;
    register("FSM", open_adapter(lua, FSM, &ethogram)?)?;
    register("ethogram", ethogram)
}

fn open(lua: &Lua) -> Result<Table> {
    let module = Api::module(lua)?;
    value::define(&module)?;
    time::define(&module)?;
    callback::define(&module)?;
    library::define(&module)?;
    world_table::define(lua)?;
    world::define(&module)?;
    agent::define(&module)?;
    chunk(lua, include_str!("../lua/files.lua")).call::<()>(module.table())?;
    Ok(module.table().clone())
}

/// An adapter gives another library's API, and is written on top of `ethogram`.
fn open_adapter(lua: &Lua, source: &str, ethogram: &Table) -> Result<Table> {
    // A sandbox may have no `debug` library.
    let traceback: Function = lua.create_function(|lua, ()| lua.traceback(None, 2))?;
    let calls: Table = chunk(lua, include_str!("../lua/calls.lua")).call(traceback)?;
    chunk(lua, source).call((ethogram, calls))
}

/// The `luaopen_` functions, all in one library.
#[cfg(feature = "module")]
mod entry_points {
    use super::{FSM, FSM2, Function, Lua, Result, Table, open, open_adapter};

    fn require_adapter(lua: &Lua, source: &str) -> Result<Table> {
        open_adapter(lua, source, &lua.globals().get::<Function>("require")?.call("ethogram")?)
    }

    #[mlua::lua_module]
    fn ethogram(lua: &Lua) -> Result<Table> {
        open(lua)
    }

    #[mlua::lua_module]
    fn fsm2(lua: &Lua) -> Result<Table> {
        require_adapter(lua, FSM2)
    }

    #[mlua::lua_module(name = "FSM")]
    fn fsm(lua: &Lua) -> Result<Table> {
        require_adapter(lua, FSM)
    }
}
