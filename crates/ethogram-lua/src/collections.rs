//! Lists, maps and records as Lua's tables. Inside one, `false` stands for no agent, since `nil` would
//! leave a hole.

use std::cmp::Ordering;

use ethogram::{Shape, Type, Value};
use mlua::prelude::*;

use crate::boundary::failure;
use crate::value::{Reader, to_lua};
use crate::world_table::WorldTable;

pub fn to_table(lua: &Lua, value: &Value, world: &WorldTable) -> LuaResult<LuaTable> {
    let part = |value: &Value| match value {
        Value::Agent(None) => Ok(LuaValue::Boolean(false)),
        _ => to_lua(lua, value.clone(), world),
    };
    let table = lua.create_table()?;
    match value {
        Value::List(items) => items.iter().try_for_each(|it| table.raw_push(part(it)?)),
        Value::Map(entries) => {
            entries.iter().try_for_each(|it| table.raw_set(part(&it.0)?, part(&it.1)?))
        }
        Value::Record(fields) => {
            fields.iter().try_for_each(|it| table.raw_set(&*it.0, part(&it.1)?))
        }
        _ => Ok(()),
    }?;
    Ok(table)
}

impl Reader<'_> {
    /// Where nothing is wanted, a sequence is a list, and any other table a map.
    pub fn collection(&mut self, table: &LuaTable, wanted: &Shape) -> LuaResult<Value> {
        let entries = table.pairs::<LuaValue, LuaValue>().collect::<LuaResult<Vec<_>>>()?;
        let is_sequence = entries.len() == table.sequence_values::<LuaValue>().count();
        let (keys, values) = match wanted {
            Shape::List(_) if !is_sequence => {
                return Err(failure(format_args!(
                    "a table for `{wanted}` must have only the keys 1 to n"
                )));
            }
            Shape::List(_) | Shape::Any | Shape::Plain(_) if is_sequence => {
                let item = if let Shape::List(item) = wanted { item } else { wanted };
                return table
                    .sequence_values()
                    .map(|it| self.part(&it?, item))
                    .collect::<LuaResult<_>>()
                    .map(Value::List);
            }
            Shape::Map(key, value) => (&**key, &**value),
            Shape::Plain(_) => (&Shape::Any, wanted),
            _ => (&Shape::Any, &Shape::Any),
        };
        let fields = if let Shape::Record(_, fields) = wanted { &fields[..] } else { &[] };
        let mut read = Vec::new();
        for (key, value) in &entries {
            let key = self.part(key, keys)?;
            let field = fields.iter().find(|it| matches!(&key, Value::Text(name) if *name == it.0));
            read.push((key, self.part(value, field.map_or(values, |it| &it.1))?));
        }
        // Lua's own order may differ between two runs.
        read.sort_by(|one, other| order(&one.0, &other.0));
        Ok(Value::Map(read.into()))
    }

    fn part(&mut self, value: &LuaValue, wanted: &Shape) -> LuaResult<Value> {
        match (value, wanted) {
            (LuaValue::Boolean(false), Shape::Plain(Type::Agent)) => Ok(Value::Agent(None)),
            _ => self.inside(value, wanted),
        }
    }
}

fn order(one: &Value, other: &Value) -> Ordering {
    match (one, other) {
        (Value::Int(one), Value::Int(other)) => one.cmp(other),
        (Value::Agent(one), Value::Agent(other)) => one.cmp(other),
        _ => one.to_string().cmp(&other.to_string()),
    }
}
