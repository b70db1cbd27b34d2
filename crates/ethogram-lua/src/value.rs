//! Values, between Lua and the engine.
//!
//! Lua 5.1 and Luau have one kind of number, so a number becomes whichever type the machine
//! declares in its place. Lua 5.4's integers are not told apart, so that every dialect agrees.

use ethogram::{Type, Value};
use mlua::prelude::*;

use crate::boundary::{Api, chunk, failure, plain, unexpected};
use crate::time;
use crate::world_table::{WorldTable, handle_in, open_agent};

const NANOSECONDS: f64 = 1e9;
/// In the registry, the function of `vector.lua`.
const VECTOR: &str = "ethogram.vector";

pub fn define(module: &Api) -> LuaResult<()> {
    let vector: LuaFunction = chunk(module.lua, include_str!("../lua/vector.lua")).call(())?;
    module.lua.set_named_registry_value(VECTOR, vector)?;
    // These are for places where nothing declares a type.
    for (name, ty) in [("int", Type::Int), ("float", Type::Float), ("duration", Type::Duration)] {
        module.add(name, move |lua, number: LuaValue| {
            match from_lua(lua, &number, Some(ty), None)? {
                value if value.ty() == ty => lua.create_any_userdata(value),
                value => Err(failure(format_args!("`{value}` is no {ty}"))),
            }
        })?;
    }
    Ok(())
}

pub fn to_lua(lua: &Lua, value: Value, world: &WorldTable) -> LuaResult<LuaValue> {
    let vector = |parts: &[f32]| {
        lua.create_table_from(["x", "y", "z"].into_iter().zip(parts.iter().copied()))?.into_lua(lua)
    };
    match value {
        Value::Bool(value) => value.into_lua(lua),
        Value::Int(value) => value.into_lua(lua),
        Value::Float(value) => value.into_lua(lua),
        Value::Duration(nanoseconds) => (nanoseconds as f64 / NANOSECONDS).into_lua(lua),
        Value::Vec2(parts) => vector(&parts),
        Value::Vec3(parts) => vector(&parts),
        Value::Text(text) => (&*text).into_lua(lua),
        Value::Agent(Some(agent)) => world.agent(lua, agent)?.into_lua(lua),
        _ => Ok(LuaNil),
    }
}

pub fn all_to_lua(
    lua: &Lua,
    values: impl IntoIterator<Item = Value>,
    world: &WorldTable,
) -> LuaResult<LuaMultiValue> {
    values.into_iter().map(|value| to_lua(lua, value, world)).collect()
}

/// A value that is not of the `wanted` type keeps its own, for the engine to refuse by name.
/// Agents must be those of `world`.
pub fn from_lua(
    lua: &Lua,
    value: &LuaValue,
    wanted: Option<Type>,
    world: Option<&WorldTable>,
) -> LuaResult<Value> {
    Ok(match value {
        LuaValue::Nil if matches!(wanted, None | Some(Type::Agent)) => Value::Agent(None),
        LuaValue::Nil => Value::Nothing,
        &LuaValue::Boolean(value) => Value::Bool(value),
        #[allow(clippy::useless_conversion, reason = "an integer's width depends on the dialect")]
        &LuaValue::Integer(whole) => match wanted {
            Some(Type::Float | Type::Duration) => number(whole as f64, wanted)?,
            _ => Value::Int(whole.into()),
        },
        &LuaValue::Number(value) => number(value, wanted)?,
        LuaValue::String(text) => {
            Value::Text((*text.to_str().map_err(|_| failure("the string is not UTF-8"))?).into())
        }
        #[cfg(feature = "luau")]
        LuaValue::Vector(it) if wanted == Some(Type::Vec2) => Value::Vec2([it.x(), it.y()]),
        #[cfg(feature = "luau")]
        LuaValue::Vector(it) => Value::Vec3([it.x(), it.y(), it.z()]),
        LuaValue::Table(_) => match open_agent(value.clone()) {
            Ok(agent) => Value::Agent(Some(handle_in(world, agent)?)),
            Err(_) => vector(lua, value)?,
        },
        _ => plain(value).map_or_else(|| vector(lua, value), Ok)?,
    })
}

pub fn is_true(value: &LuaValue) -> bool {
    !matches!(value, LuaValue::Nil | LuaValue::Boolean(false))
}

/// The result of a function or an action, for which any value serves as a `bool`.
pub fn result(lua: &Lua, answer: &LuaValue, wanted: Type, world: &WorldTable) -> LuaResult<Value> {
    match wanted {
        Type::Nothing => Ok(Value::Nothing),
        Type::Bool => Ok(Value::Bool(is_true(answer))),
        _ => from_lua(lua, answer, Some(wanted), Some(world)),
    }
}

/// An event's payload, by the types that it is declared with, if any.
pub fn payload(
    lua: &Lua,
    values: &LuaMultiValue,
    types: Option<impl Iterator<Item = Type>>,
    world: &WorldTable,
) -> LuaResult<Vec<Value>> {
    let mut types = types.into_iter().flatten();
    values.iter().map(|value| from_lua(lua, value, types.next(), Some(world))).collect()
}

fn number(value: f64, wanted: Option<Type>) -> LuaResult<Value> {
    let fits = |value: f64| value.abs() < i64::MAX as f64;
    Ok(match wanted {
        Some(Type::Duration) if fits(value * NANOSECONDS) => {
            Value::Duration((time::meant(value) * NANOSECONDS).round() as i64)
        }
        Some(Type::Duration) => return Err(failure(format_args!("{value:e} s is no duration"))),
        Some(Type::Float) => Value::Float(value as f32),
        _ if value.fract() == 0.0 && fits(value) => Value::Int(value as i64),
        _ => Value::Float(value as f32),
    })
}

/// Whatever has an `x` and a `y`, or a list of its parts.
fn vector(lua: &Lua, value: &LuaValue) -> LuaResult<Value> {
    match lua.named_registry_value::<LuaFunction>(VECTOR)?.call(value)? {
        (Some(x), Some(y), None) => Ok(Value::Vec2([x, y])),
        (Some(x), Some(y), Some(z)) => Ok(Value::Vec3([x, y, z])),
        _ if value.is_table() => {
            Err(failure("the only tables that a machine can hold are vectors and agents"))
        }
        _ => Err(unexpected("a value that a machine can hold", value)),
    }
}
