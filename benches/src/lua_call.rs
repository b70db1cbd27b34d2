//! What it costs to call the host: each agent's update calls one extern, with a number in and a
//! number out. The time includes the rest of the agent's turn.

use ethogram::{Library, Step, World};
use mlua::{Function, Lua};

use crate::race::{Course, Runner, race};
use crate::report::{Goal, row};

const AGENTS: u32 = 1_000;

const COUNTER: &str = "
extern fn next(count: int) -> int
machine Counter {
    var count = 0
    state Counting { update { count = next(count) } }
}";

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

struct InRust(World);

impl Runner for InRust {
    fn step(&mut self, _: u32) {
        self.0.tick(Step::hz(60), &mut ()).check().unwrap();
    }

    fn result(&mut self) -> String {
        format!("{:016x}", self.0.checksum())
    }
}

pub fn run() {
    let in_lua = || -> Box<dyn Runner> {
        let lua = Lua::new();
        ethogram_lua::install(&lua).unwrap();
        let (tick, checksum) = lua.load(SCRIPT).call((COUNTER, AGENTS)).unwrap();
        Box::new(InLua { tick, checksum, _lua: lua })
    };
    let in_rust = || -> Box<dyn Runner> {
        let library = Library::<()>::parse("counter.fsm", COUNTER).unwrap();
        let machines = library.function("next", |_, _, count: i64| count + 1).link().unwrap();
        let (counter, mut world) = (machines.get("Counter").unwrap(), World::new(0));
        world.spawn_all((0..AGENTS).map(|_| &counter), &mut ()).unwrap();
        Box::new(InRust(world))
    };
    let (times, _) = race(Course { warm_up: 2, laps: 10, steps_in_a_lap: 10 }, [&in_lua, &in_rust]);
    let [lua, rust] = times.map(|time| time / f64::from(AGENTS));
    row("a turn that calls a Lua 5.4 function", lua, "a Rust closure", rust, Goal::None);
}
