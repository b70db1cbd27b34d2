//! Where Lua calls Rust.
//!
//! mlua raises a Rust error, or a panic, as a userdata, and scripts expect a string. So a function
//! here never raises: it returns a flag first, and a thin Lua function around it raises the message.

use std::cell::Cell;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use mlua::chunk::Chunk;
use mlua::prelude::*;

/// How this crate's own Lua shows in a traceback.
const OWN_CHUNK: &str = "[ethogram]";

/// How deep calls may nest through callbacks. LuaJIT has no limit of its own, and would overflow
/// the process's stack.
const DEEPEST: u32 = 48;

thread_local!(static DEPTH: Cell<u32> = const { Cell::new(0) });

pub fn chunk<'a>(lua: &Lua, source: &'a str) -> Chunk<'a> {
    lua.load(source).set_name(format!("={OWN_CHUNK}"))
}

pub fn failure(message: impl Display) -> LuaError {
    LuaError::runtime(message)
}

pub fn unexpected(wanted: &str, got: &LuaValue) -> LuaError {
    let got = if got.is_integer() { "number" } else { got.type_name() };
    failure(format_args!("expected {wanted}, got {got}"))
}

/// An error in Lua's words, without mlua's prefix.
pub fn describe(error: LuaError) -> String {
    match error {
        LuaError::RuntimeError(message) => message,
        other => other.to_string(),
    }
}

/// The file and line of the innermost script that is running.
pub fn caller(lua: &Lua) -> Option<(String, u32)> {
    let place = |frame: &mlua::debug::Debug| {
        let file = frame.source().short_src.filter(|file| file != OWN_CHUNK)?;
        Some((file.into_owned(), frame.current_line()?.try_into().ok()?))
    };
    (1..).map_while(|level| lua.inspect_stack(level, place)).flatten().next()
}

/// A table of functions that is being filled: the module, or the methods of a class.
pub struct Api<'a> {
    pub lua: &'a Lua,
    table: LuaTable,
    raising: LuaFunction,
}

impl<'a> Api<'a> {
    pub fn module(lua: &'a Lua) -> LuaResult<Self> {
        let raising = chunk(lua, include_str!("../lua/raising.lua")).call(())?;
        Ok(Self { lua, table: lua.create_table()?, raising })
    }

    /// The table is also the metatable of the class's objects.
    pub fn class(&self, class: Class) -> LuaResult<Self> {
        let table = self.lua.create_table()?;
        table.raw_set("__index", &table)?;
        table.raw_set("__name", class.name)?;
        self.lua.set_named_registry_value(class.name, &table)?;
        Ok(Self { lua: self.lua, table, raising: self.raising.clone() })
    }

    pub fn table(&self) -> &LuaTable {
        &self.table
    }

    pub fn add<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        function: impl Fn(&Lua, A) -> LuaResult<R> + Send + 'static,
    ) -> LuaResult<()> {
        self.add_erased(
            name,
            Box::new(move |lua, arguments| {
                function(lua, A::from_lua_multi(arguments, lua)?)?.into_lua_multi(lua)
            }),
        )
    }

    fn add_erased(&self, name: &str, function: Erased) -> LuaResult<()> {
        let flagged = self.lua.create_function(move |lua, arguments| {
            let depth = DEPTH.replace(DEPTH.get() + 1);
            let outcome = catch_unwind(AssertUnwindSafe(|| match depth {
                ..DEEPEST => function(lua, arguments),
                _ => Err(failure(format_args!("callbacks nest more than {DEEPEST} deep"))),
            }));
            DEPTH.set(depth);
            let message = match outcome {
                Ok(Ok(results)) => return Ok((true, results)),
                Ok(Err(error)) => describe(error),
                Err(panic) => {
                    let text = panic.downcast_ref::<String>().map(String::as_str);
                    let text = text.or(panic.downcast_ref::<&str>().copied());
                    format!("internal error in Ethogram: {}", text.unwrap_or("a panic"))
                }
            };
            let place = caller(lua).map(|(file, line)| format!("{file}:{line}: "));
            Ok((false, (place.unwrap_or_default() + &message).into_lua_multi(lua)?))
        })?;
        self.table.raw_set(name, self.raising.call::<LuaFunction>(flagged)?)
    }
}

type Erased = Box<dyn Fn(&Lua, LuaMultiValue) -> LuaResult<LuaMultiValue> + Send>;

/// A kind of object: a table with methods, whose field `_native` is Rust's part of it.
#[derive(Clone, Copy)]
pub struct Class {
    pub name: &'static str,
    /// What a message calls it.
    pub phrase: &'static str,
}

impl Class {
    pub fn object(self, lua: &Lua, native: impl Send + Sync + 'static) -> LuaResult<LuaTable> {
        let object = lua.create_table()?;
        object.raw_set("_native", lua.create_any_userdata(native)?)?;
        object.set_metatable(lua.named_registry_value(self.name)?)?;
        Ok(object)
    }

    pub fn open<T: 'static>(self, value: LuaValue) -> LuaResult<(LuaTable, LuaUserDataRef<T>)> {
        if let LuaValue::Table(object) = &value
            && let LuaValue::UserData(native) = object.raw_get("_native")?
            && native.is::<T>()
        {
            return Ok((object.clone(), native.borrow()?));
        }
        let mistake = describe(unexpected(self.phrase, &value));
        Err(failure(format_args!("{mistake} (a method is called with `:`)")))
    }
}

/// The Rust value in a userdata that has no methods.
pub fn plain<T: Clone + 'static>(value: &LuaValue) -> Option<T> {
    value.as_userdata()?.borrow_scoped(T::clone).ok()
}

/// A string argument. Unlike mlua's own, it takes no number, and says what it wanted.
pub struct Text(LuaBorrowedStr);

impl FromLua for Text {
    fn from_lua(value: LuaValue, _: &Lua) -> LuaResult<Self> {
        let text = value.as_string().ok_or_else(|| unexpected("a string", &value))?;
        text.to_str().map(Self).map_err(|_| failure("the string is not UTF-8"))
    }
}

impl std::ops::Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl ethogram::Name for Text {
    fn name(&self) -> &str {
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_reaches_lua_as_an_ordinary_error() -> LuaResult<()> {
        let lua = Lua::new();
        let module = Api::module(&lua)?;
        module.add("explode", |_, ()| -> LuaResult<()> { panic!("planted") })?;
        let script = "local module = ...\nreturn pcall(function() module.explode() end)";
        let caught: (bool, String) = lua.load(script).set_name("=game").call(module.table())?;
        assert_eq!(caught, (false, "game:2: internal error in Ethogram: planted".into()));
        Ok(())
    }
}
