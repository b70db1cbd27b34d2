//! Tickets, which a script can only keep, compare and hand back.

use ethogram::Ticket;
use mlua::prelude::*;

use crate::boundary::{plain, unexpected};

/// Names a pending action or a queued push.
#[derive(Clone, Copy)]
pub struct TicketObject(pub Ticket);

impl LuaUserData for TicketObject {
    fn add_methods<M: LuaUserDataMethods<Self>>(methods: &mut M) {
        methods.add_meta_function("__eq", |_, (a, b): (LuaValue, LuaValue)| {
            Ok(plain::<Self>(&a).zip(plain::<Self>(&b)).is_some_and(|(a, b)| a.0 == b.0))
        });
    }
}

impl FromLua for TicketObject {
    fn from_lua(value: LuaValue, _: &Lua) -> LuaResult<Self> {
        plain(&value).ok_or_else(|| unexpected("a ticket", &value))
    }
}
