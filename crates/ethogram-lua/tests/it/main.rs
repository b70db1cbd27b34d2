//! Runs the scripts of `tests/lua` and of the manual in the embedded interpreter. CI also runs the
//! former in Debian's interpreters, against the native module.

use ethogram_lua::mlua::prelude::*;

/// Luau's `require` takes no bare names.
const REQUIRE: &str = r#"
    local check, inner = ..., require
    require = function(name)
        return name == "check" and check or inner(_VERSION:find("Luau") and "@" .. name or name)
    end"#;

fn interpreter() -> Lua {
    let lua = Lua::new();
    ethogram_lua::install(&lua).unwrap();
    let check: LuaTable = lua.load(include_str!("../lua/check.lua")).eval().unwrap();
    lua.load(REQUIRE).call::<()>(check).unwrap();
    lua
}

fn run(lua: &Lua, name: &str, script: &str) {
    lua.load(script).set_name(format!("={name}")).exec().unwrap_or_else(|error| panic!("{error}"));
}

macro_rules! scripts {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            let script = include_str!(concat!("../lua/", stringify!($name), ".lua"));
            run(&interpreter(), concat!(stringify!($name), ".lua"), script);
        }
    )*};
}

scripts!(callbacks, permitted_transitions, polled_predicates, tables, text, values);

/// Each snippet goes on from the one before.
#[test]
fn the_manual_runs() {
    let blocks = include_str!("../../../../docs/lua.md").split("```lua").skip(1);
    let blocks = Vec::from_iter(blocks.map(|block| block.split("```").next().unwrap()));
    assert!(blocks.len() > 5);
    run(&interpreter(), "lua.md", &blocks.concat());
}

#[test]
fn the_courier_gives_the_shared_trace() -> LuaResult<()> {
    let (lua, lines) = (
        interpreter(),
        "local lines = {}
        print = function(line) lines[#lines + 1] = line end
        local source = ...
        io = { open = function() return { read = function() return source end, close = type } end }
        return lines",
    );
    let lines: LuaTable =
        lua.load(lines).call(include_str!("../../../../examples/courier/courier.fsm"))?;
    lua.load(include_str!("../../examples/courier.lua")).call::<()>("courier.fsm")?;
    let expected = include_str!("../../../../examples/courier/expected.txt");
    assert_eq!(
        lines.sequence_values().collect::<LuaResult<Vec<String>>>()?,
        Vec::from_iter(expected.lines())
    );
    Ok(())
}

#[test]
fn a_hosts_own_userdata_is_a_vector() -> LuaResult<()> {
    struct Point;
    impl LuaUserData for Point {
        fn add_fields<F: LuaUserDataFields<Self>>(fields: &mut F) {
            fields.add_field("x", 1.5);
            fields.add_field("y", 2);
        }
    }
    let script = "local machine = require('ethogram').machine({ vars = { at = { 0, 0 } }, states = { A = {} } })
        local at = machine:start({ vars = { at = ... } }):get('at')
        return at.x, at.y, at.z";
    assert_eq!(
        interpreter().load(script).call::<(f32, f32, Option<f32>)>(Point)?,
        (1.5, 2.0, None)
    );
    Ok(())
}

#[cfg(feature = "debug")]
#[test]
fn the_studio_pushes_a_text_that_calls_the_same_lua_function() -> LuaResult<()> {
    use std::io::Write;

    let text = |line| {
        format!("extern fn say(n: int); machine M {{ update {{ say({line}) }}; state A {{ }} }}")
    };
    let lua = interpreter();
    let script = "local ethogram = require 'ethogram'
        world = ethogram.world()
        local library = ethogram.parse(..., { name = 'm.fsm', functions = { say = function(_, n) said = n end } })
        world:spawn(library:machine('M'))
        return world:listen()";
    let address: String = lua.load(script).call(text(1))?;
    let (place, token) = address.split_once('/').unwrap();
    let mut studio = std::net::TcpStream::connect(place)?;
    writeln!(studio, r#"{{"ethogram":1,"token":"{token}"}}"#)?;
    writeln!(studio, r#"{{"ask":"reload","files":[{{"name":"m.fsm","text":"{}"}}]}}"#, text(2))?;
    let script = "local deadline = os.time() + 60
        repeat assert(os.time() < deadline) until world:answer_studio()
        collectgarbage()
        world:tick(0.1)
        return said";
    assert_eq!(lua.load(script).eval::<i32>()?, 2);
    Ok(())
}

#[cfg(not(feature = "debug"))]
#[test]
fn to_listen_needs_the_debug_feature() {
    let refusal = interpreter().load("require('ethogram').world():listen()").exec().unwrap_err();
    assert!(refusal.to_string().contains("`debug` feature"), "{refusal}");
}

#[cfg(feature = "luau")]
#[test]
fn it_runs_in_a_luau_sandbox_and_takes_its_vectors() -> LuaResult<()> {
    let lua = Lua::new();
    ethogram_lua::install(&lua)?;
    lua.sandbox(true)?;
    let script = "local machine = require('@ethogram').machine({ vars = { at = { 0, 0, 0 } }, states = { A = {} } })
        return machine:start({ vars = { at = vector.create(1, 2, 3) } }):get('at').z";
    assert_eq!(lua.load(script).eval::<f32>()?, 3.0);
    Ok(())
}
