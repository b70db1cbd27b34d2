//! How Rust names a Lua function without holding it.
//!
//! A closure holds a function's number. The numbered functions of one library are in a Lua table,
//! which its objects hold, and so does each world that has run it.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Weak};

use mlua::prelude::*;

use crate::boundary::plain;

pub struct FunctionId {
    pub library: Arc<u32>,
    pub index: usize,
}

/// Numbers the functions of a library that is being made.
pub struct Functions {
    library: Arc<u32>,
    pub table: LuaTable,
}

impl Functions {
    pub fn new(lua: &Lua) -> LuaResult<Self> {
        static LIBRARIES: AtomicU32 = AtomicU32::new(0);
        let library = Arc::new(LIBRARIES.fetch_add(1, Ordering::Relaxed));
        let table = lua.create_table()?;
        table.raw_set("library", *library)?;
        table.raw_set("closures", lua.create_any_userdata(Arc::downgrade(&library))?)?;
        Ok(Self { library, table })
    }

    pub fn add(&self, function: LuaFunction) -> LuaResult<FunctionId> {
        self.table.raw_push(function)?;
        Ok(FunctionId { library: self.library.clone(), index: self.table.raw_len() })
    }

    /// Whether any closure is left that could call a function of this table.
    pub fn are_needed(table: &LuaTable) -> LuaResult<bool> {
        let closures = plain::<Weak<u32>>(&table.raw_get("closures")?);
        Ok(closures.is_some_and(|it| it.strong_count() > 0))
    }
}
