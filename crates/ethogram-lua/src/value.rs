//! Values, between Lua and the engine.
//!
//! Lua 5.1 and Luau have one kind of number, so a number becomes whichever type the machine
//! declares in its place. Lua 5.4's integers are not told apart, so that every dialect agrees.

use ethogram::{AgentView, Shape, Type, Value};
use mlua::prelude::*;

use crate::boundary::{Api, chunk, failure, plain, unexpected};
use crate::collections::to_table;
use crate::time;
use crate::world_table::{WorldTable, handle_in, open_agent};

const DEEPEST: usize = 64;
/// The keys and values of the largest map that a machine can hold.
const MOST_PARTS: usize = 200_000;
const NANOSECONDS: f64 = 1e9;
/// In the registry, the function of `vector.lua`.
const VECTOR: &str = "ethogram.vector";

pub fn define(module: &Api) -> LuaResult<()> {
    let vector: LuaFunction = chunk(module.lua, include_str!("../lua/vector.lua")).call(())?;
    module.lua.set_named_registry_value(VECTOR, vector)?;
    // These are for places where nothing declares a type.
    for (name, ty) in [("int", Type::Int), ("float", Type::Float), ("duration", Type::Duration)] {
        module.add(name, move |lua, number: LuaValue| {
            match from_lua(lua, &number, &Shape::Plain(ty), None)? {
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
        Value::List(_) | Value::Map(_) | Value::Record(_) => {
            to_table(lua, &value, world)?.into_lua(lua)
        }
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
    wanted: &Shape,
    world: Option<&WorldTable>,
) -> LuaResult<Value> {
    Reader { lua, world, depth: 0, count: 0 }.read(value, wanted)
}

/// Reads one value, with all that is inside it.
pub struct Reader<'a> {
    lua: &'a Lua,
    world: Option<&'a WorldTable>,
    depth: usize,
    count: usize,
}

impl Reader<'_> {
    /// A table may hold itself, or another many times over.
    pub fn inside(&mut self, value: &LuaValue, wanted: &Shape) -> LuaResult<Value> {
        (self.depth, self.count) = (self.depth + 1, self.count + 1);
        if self.depth > DEEPEST || self.count > MOST_PARTS {
            return Err(failure("the table is too large for a machine, or holds itself"));
        }
        self.read(value, wanted).inspect(|_| self.depth -= 1)
    }

    fn table(&mut self, value: &LuaValue, table: &LuaTable, wanted: &Shape) -> LuaResult<Value> {
        if let Ok(agent) = open_agent(value.clone()) {
            return Ok(Value::Agent(Some(handle_in(self.world, agent)?)));
        }
        let may_be_a_vector = match wanted {
            Shape::List(_) | Shape::Map(..) | Shape::Record(..) => false,
            Shape::Any => table.metatable().is_some() || is_only_a_vector(table)?,
            _ => table.raw_len() <= 3,
        };
        let found = may_be_a_vector.then(|| vector(self.lua, value, wanted)).transpose()?.flatten();
        found.map_or_else(|| self.collection(table, wanted), Ok)
    }

    fn read(&mut self, value: &LuaValue, shape: &Shape) -> LuaResult<Value> {
        let wanted = if let &Shape::Plain(ty) = shape { Some(ty) } else { None };
        Ok(match value {
            LuaValue::Nil if matches!(shape, Shape::Any | Shape::Plain(Type::Agent)) => {
                Value::Agent(None)
            }
            LuaValue::Nil => Value::Nothing,
            &LuaValue::Boolean(value) => Value::Bool(value),
            #[allow(
                clippy::useless_conversion,
                reason = "an integer's width depends on the dialect"
            )]
            &LuaValue::Integer(whole) => match wanted {
                Some(Type::Float | Type::Duration) => number(whole as f64, wanted)?,
                _ => Value::Int(whole.into()),
            },
            &LuaValue::Number(value) => number(value, wanted)?,
            LuaValue::String(text) => Value::Text(
                (*text.to_str().map_err(|_| failure("the string is not UTF-8"))?).into(),
            ),
            #[cfg(feature = "luau")]
            LuaValue::Vector(it) if wanted == Some(Type::Vec2) => Value::Vec2([it.x(), it.y()]),
            #[cfg(feature = "luau")]
            LuaValue::Vector(it) => Value::Vec3([it.x(), it.y(), it.z()]),
            LuaValue::Table(table) => self.table(value, table, shape)?,
            _ => match plain(value) {
                Some(typed) => typed,
                None => vector(self.lua, value, shape)?
                    .ok_or_else(|| unexpected("a value that a machine can hold", value))?,
            },
        })
    }
}

pub fn is_true(value: &LuaValue) -> bool {
    !matches!(value, LuaValue::Nil | LuaValue::Boolean(false))
}

/// The result of a function or an action, for which any value serves as a `bool`.
pub fn result(
    lua: &Lua,
    answer: &LuaValue,
    wanted: &Shape,
    world: &WorldTable,
) -> LuaResult<Value> {
    match wanted {
        Shape::Plain(Type::Nothing) => Ok(Value::Nothing),
        Shape::Plain(Type::Bool) => Ok(Value::Bool(is_true(answer))),
        _ => from_lua(lua, answer, wanted, Some(world)),
    }
}

/// An event's payload, by the types that the agent's library declares it with, if any.
pub fn payload(
    lua: &Lua,
    values: &LuaMultiValue,
    event: &str,
    agent: Option<AgentView>,
    world: &WorldTable,
) -> LuaResult<Vec<Value>> {
    let mut shapes = agent
        .into_iter()
        .flat_map(|it| it.payload_types(event).into_iter().flatten().map(move |ty| it.shape(ty)));
    values
        .iter()
        .map(|value| from_lua(lua, value, &shapes.next().unwrap_or(Shape::Any), Some(world)))
        .collect()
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
fn vector(lua: &Lua, value: &LuaValue, wanted: &Shape) -> LuaResult<Option<Value>> {
    Ok(match lua.named_registry_value::<LuaFunction>(VECTOR)?.call(value)? {
        (Some(x), Some(y), None) => Some(Value::Vec2([x, y])),
        (Some(x), Some(y), Some(0.0)) if *wanted == Shape::Plain(Type::Vec2) => {
            Some(Value::Vec2([x, y]))
        }
        (Some(x), Some(y), Some(z)) => Some(Value::Vec3([x, y, z])),
        _ => None,
    })
}

/// Whether a vector would lose nothing of a table: no other field, and no digit of a whole number.
fn is_only_a_vector(table: &LuaTable) -> LuaResult<bool> {
    let entries = table.pairs::<LuaValue, LuaValue>().take(4).collect::<LuaResult<Vec<_>>>()?;
    let is_axis = |key: &LuaValue| {
        key.as_string().is_some_and(|it| ["x", "y", "z"].iter().any(|axis| it == axis))
    };
    let fits = |value: &LuaValue| {
        let number = value.as_f64().or(value.as_i64().map(|it| it as f64));
        number.is_some_and(|it| it.fract() != 0.0 || f64::from(it as f32) == it)
    };
    let has_only_axes = entries.len() == table.raw_len() || entries.iter().all(|it| is_axis(&it.0));
    Ok(entries.len() <= 3 && has_only_axes && entries.iter().all(|it| fits(&it.1)))
}
