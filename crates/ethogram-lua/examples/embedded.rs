//! A game that embeds Lua, and hands a script the modules.

use ethogram_lua::mlua::{Lua, Result};

const SCRIPT: &str = r#"
local ethogram = require(_VERSION:find("Luau") and "@ethogram" or "ethogram")

local lamp = ethogram.machine({
  initial = "Dark",
  states = {
    Dark = { on = { motion = "Lit" } },
    Lit = { transitions = { { after = 2, to = "Dark" } } },
  },
}):start()

return function(second)
  if second == 2 then lamp:send("motion") end
  lamp:tick(1)
  return lamp:state()
end
"#;

fn main() -> Result<()> {
    let lua = Lua::new();
    ethogram_lua::install(&lua)?;
    let frame: ethogram_lua::mlua::Function = lua.load(SCRIPT).set_name("=lamp.lua").eval()?;
    for second in 1..=5 {
        println!("{second} s: {}", frame.call::<String>(second)?);
    }
    Ok(())
}
