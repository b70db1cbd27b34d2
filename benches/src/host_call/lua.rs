//! The host in Lua.

use mlua::{Function, Lua};

use super::{AGENTS, COUNTER, beside_rust};
use crate::race::{Runner, best_of, timed};
use crate::report::row;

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
    let added = beside_rust("a turn that calls a Lua 5.4 function", &in_lua);

    let lua = Lua::new();
    let next: Function = lua.load("return function(_, count) return count + 1 end").eval().unwrap();
    let agent = lua.create_table().unwrap();
    let calls = || (0..10 * AGENTS).fold(0, |count: i64, _| next.call((&agent, count)).unwrap());
    let bare = (0..20).map(|_| best_of([&|| timed(calls)])[0]).fold(f64::MAX, f64::min);
    row(
        "what that call adds to the turn",
        added,
        "a bare mlua call",
        bare / f64::from(10 * AGENTS),
    );
}
