//! Letting the studio attach. The methods exist in every build, so that one script serves them all.

use mlua::prelude::*;

use super::WorldObject;
use crate::boundary::{Api, failure};

#[cfg(feature = "debug")]
pub fn define(class: &Api) -> LuaResult<()> {
    use crate::time::Count;

    class.add("listen", |_, (world, port): (WorldObject, Option<Count<u16>>)| {
        world.lock()?.listen(port.map_or(0, |it| it.0)).map_err(failure)
    })?;
    class.add("is_paused_by_studio", |_, world: WorldObject| {
        Ok(world.lock()?.is_paused_by_studio())
    })?;
    class.add("answer_studio", |lua, world: WorldObject| {
        world.run(lua, |engine, host| Ok(engine.answer_studio(host)))
    })
}

#[cfg(not(feature = "debug"))]
pub fn define(class: &Api) -> LuaResult<()> {
    class.add("listen", |_, _: WorldObject| -> LuaResult<()> {
        Err(failure("the studio can attach only to a build with the `debug` feature"))
    })?;
    class.add("is_paused_by_studio", |_, _: WorldObject| Ok(false))?;
    class.add("answer_studio", |_, _: WorldObject| Ok(false))
}
