//! The host in Lua.

use mlua::{Function, Lua};

use super::{AGENTS, COUNTER, beside_rust};
use crate::race::Runner;

const SCRIPT: &str = r#"
local source, agents = ...
local ethogram = require("ethogram")
local functions = { next = function(_, count) return count + 1 end }
local counter, world = ethogram.parse(source, { functions = functions }):machine("Counter"), ethogram.world()
for _ = 1, agents do world:spawn(counter) end
local step = ethogram.hz(60)
return function() world:tick(step) end, function() return world:checksum() end
"#;

struct InLua {
    tick: Function,
    checksum: Function,
    _lua: Lua,
}

impl Runner for InLua {
    fn step(&mut self, _: u32) {
        self.tick.call(()).unwrap()
    }

    fn result(&mut self) -> String {
        self.checksum.call(()).unwrap()
    }
}

pub fn run() {
    let in_lua = || -> Box<dyn Runner> {
        let lua = Lua::new();
        ethogram_lua::install(&lua).unwrap();
        let (tick, checksum) = lua.load(SCRIPT).call((COUNTER, AGENTS)).unwrap();
        Box::new(InLua { tick, checksum, _lua: lua })
    };
    beside_rust("a turn that calls a Lua 5.4 function", &in_lua);
}
