//! Libraries and machines as Lua objects. Each holds the functions that its closures call.

use ethogram::{Machine, Machines, Shape, Value};
use mlua::prelude::*;

use crate::boundary::{Class, Text};
use crate::host::Host;
use crate::value;
use crate::world_table::WorldTable;

pub const LIBRARY: Class = Class { name: "ethogram.Library", phrase: "a library or a machine" };
pub const MACHINE: Class = Class { name: "ethogram.Machine", phrase: "a machine" };

pub struct LibraryObject {
    pub machines: Machines<Host>,
    pub functions: LuaTable,
}

impl LibraryObject {
    pub fn machine(&self, lua: &Lua, machine: Machine<Host>) -> LuaResult<LuaTable> {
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
        lua: &Lua,
        given: Option<LuaTable>,
        world: &WorldTable,
    ) -> LuaResult<Vec<(String, Value)>> {
        let mut values = Vec::new();
        for pair in given.iter().flat_map(LuaTable::pairs::<Text, LuaValue>) {
            let (name, given) = pair?;
            let declared = self.machine.variables().find(|it| it.0 == &*name);
            let shape = declared.map_or(Shape::Any, |(_, ty)| self.machine.shape(ty));
            values.push((name.to_string(), value::from_lua(lua, &given, &shape, Some(world))?));
        }
        values.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(values)
    }
}
