//! Machines from Lua tables, by way of the library's builder.
//!
//! Only the shape of the tables is checked here. Names and types are the checker's to judge.

mod node;
mod state;
mod steps;
mod transition;

use std::time::Duration;

use ethogram::{Agent, Builder, Machine, MachineBuilder, Shape, Type, Value};
use mlua::prelude::*;
pub use node::{Mistakes, Node};

use self::node::Part;
use crate::boundary::{Text, failure, unexpected};
use crate::callback::Callback;
use crate::functions::Functions;
use crate::host::Host;
use crate::time::Count;
use crate::value;

pub struct Definitions<'a> {
    pub functions: &'a Functions,
    /// The call that was given the tables. A table does not know where it was written.
    pub place: (String, u32),
}

impl Definitions<'_> {
    fn placed<Of>(&self, builder: Builder<Host, Of>) -> Builder<Host, Of> {
        builder.written_at(&self.place.0, self.place.1)
    }

    fn function(&self, part: &Part) -> Option<Callback> {
        part.check(match &part.value {
            LuaValue::Function(function) => self.functions.add(function.clone()).map(Callback),
            other => Err(unexpected("a function", other)),
        })
    }

    pub fn callback(&self, node: &Node, key: &'static str) -> Option<Callback> {
        self.function(&node.part(key)?)
    }

    pub fn machine(&self, node: &Node) -> MachineBuilder<Host> {
        let name = node.get::<Text>("name");
        let mut machine = self.placed(Machine::builder(name.as_deref().unwrap_or("Machine")));
        machine = optionally(machine, node.get::<Text>("group"), |it, group| it.group(group));
        machine = optionally(machine, node.get("rate"), |it, Count(rate)| it.rate(rate));
        machine = each_entry(machine, node, "parameters", |it, name, ty| parameter(it, name, &ty));
        machine = each_entry(machine, node, "shared", |it, name, default| {
            optionally(it, literal(&default), |it, default| it.shared(name, default))
        });
        machine = each_entry(machine, node, "events", |it, name, fields| {
            let types = fields.names().into_iter().filter_map(|it| fields.check(type_named(&it)));
            it.event_of(name, types)
        });
        machine = node.list("allow").iter().fold(machine, allow);
        self.contents(machine, node)
    }
}

/// Makes a call on a builder if there is something to make it with.
fn optionally<B, T>(builder: B, value: Option<T>, call: impl FnOnce(B, T) -> B) -> B {
    match value {
        Some(value) => call(builder, value),
        None => builder,
    }
}

/// Makes one for each field of the table under a key.
fn each_entry<B>(
    builder: B,
    node: &Node,
    key: &'static str,
    call: impl Fn(B, &str, Part) -> B,
) -> B {
    optionally(builder, node.node(key), |builder, map| {
        map.entries().fold(builder, |builder, (name, part)| call(builder, &name, part))
    })
}

/// A number is a `float`, since Lua 5.1 cannot tell `100` from `100.0`.
fn literal(part: &Part) -> Option<Value> {
    part.read(|lua, it| value::from_lua(lua, it, &Shape::Plain(Type::Float), None))
}

fn type_named(name: &str) -> LuaResult<Type> {
    use Type::{Agent, Bool, Duration, Float, Int, Text, Vec2, Vec3};
    let types = [Bool, Int, Float, Duration, Vec2, Vec3, Text, Agent];
    types.into_iter().find(|it| it.to_string() == name).ok_or_else(|| {
        let known = types.map(|it| it.to_string()).join(", ");
        failure(format_args!("there is no type `{name}`; there are: {known}"))
    })
}

fn parameter(machine: MachineBuilder<Host>, name: &str, ty: &Part) -> MachineBuilder<Host> {
    match ty.get::<Text>().and_then(|it| ty.check(type_named(&it))) {
        Some(Type::Bool) => machine.parameter::<bool>(name),
        Some(Type::Int) => machine.parameter::<i64>(name),
        Some(Type::Float) => machine.parameter::<f32>(name),
        Some(Type::Duration) => machine.parameter::<Duration>(name),
        Some(Type::Vec2) => machine.parameter::<[f32; 2]>(name),
        Some(Type::Vec3) => machine.parameter::<[f32; 3]>(name),
        Some(Type::Text) => machine.parameter::<String>(name),
        Some(Type::Agent) => machine.parameter::<Option<Agent>>(name),
        _ => machine,
    }
}

/// A side that is left out is any state.
fn allow(machine: MachineBuilder<Host>, row: &Node) -> MachineBuilder<Host> {
    match ["from", "to"].map(|side| row.part(side).map(|it| it.names())) {
        [Some(from), Some(to)] => machine.allow(from, to),
        [Some(from), None] => machine.allow_to_any(from),
        [None, Some(to)] => machine.allow_from_any(to),
        [None, None] => {
            row.mistake("it needs `from`, `to` or both");
            machine
        }
    }
}
