//! The boss of the examples, in an arena that plays its animations and now and then hits it.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use ethogram::{Agent, Id, Library, Machine, Phase, Progress, TimeStep, World};
use mlua::{BorrowedStr, Function, Lua, Table};

use crate::race::{Course, Runner, race};
use crate::report::row;
use crate::stream::Stream;

const DIALECT: &str = if cfg!(feature = "lua54") { "Lua 5.4" } else { "LuaJIT" };
const BOSSES: usize = 10_000;
const RATE: u32 = 64;
const DAMAGE: f32 = 12.0;

/// The game, which both sides call.
pub struct Arena {
    tick: u32,
    /// The tick at which each boss's animation ends.
    clip_ends: Vec<u32>,
    /// A digest of who played what, and when.
    played: u64,
}

impl Arena {
    pub fn new(bosses: usize) -> Self {
        Self { tick: 0, clip_ends: vec![0; bosses], played: 0 }
    }

    fn roll(&self, boss: usize) -> u32 {
        (boss as u32 ^ self.tick.wrapping_mul(0x9e37_79b9)).wrapping_mul(0x85eb_ca6b) >> 24
    }

    fn has_clear_line(&self, boss: usize) -> bool {
        self.roll(boss) < 192
    }

    fn player_is_close(&self, boss: usize) -> bool {
        self.roll(boss) == 0
    }

    fn play(&mut self, boss: usize, clip: &str) {
        self.clip_ends[boss] = self.tick + 8 + clip.len() as u32;
        let play = (boss as u64) << 32 | u64::from(self.tick) << 8 | clip.len() as u64;
        self.played = self.played.wrapping_add(play.wrapping_mul(play ^ 0x9e37_79b9_7f4a_7c15));
    }

    fn has_played(&self, boss: usize) -> bool {
        self.tick >= self.clip_ends[boss]
    }
}

/// One in `period` of the bosses, and others in each step.
fn some(step: u32, period: usize, bosses: usize) -> impl Iterator<Item = usize> {
    (step as usize % period..bosses).step_by(period)
}

pub fn machine() -> Machine<Arena> {
    Library::<Arena>::parse("boss.fsm", include_str!("../../examples/boss/boss.fsm"))
        .unwrap()
        .function("has_clear_line", |arena, cx, ()| arena.has_clear_line(cx.key() as usize))
        .function("player_is_close", |arena, cx, ()| arena.player_is_close(cx.key() as usize))
        .action("play", |arena, cx, clip: Arc<str>| {
            let boss = cx.key() as usize;
            if cx.phase() == Some(Phase::Start) {
                arena.play(boss, &clip);
            }
            if arena.has_played(boss) { Progress::Done(()) } else { Progress::Running }
        })
        .link()
        .and_then(|machines| machines.get("Boss"))
        .unwrap()
}

pub struct Fight {
    pub world: World<Arena>,
    pub arena: Arena,
    bosses: Vec<Agent>,
    events: [Id; 2],
}

impl Fight {
    pub fn new(bosses: usize) -> Self {
        let (machine, mut world, mut arena) = (machine(), World::new(0), Arena::new(bosses));
        let spawns = (0..bosses as u64).map(|key| machine.agent().key(key));
        let bosses = world.spawn_all(spawns, &mut arena).unwrap();
        Self {
            world,
            arena,
            bosses,
            events: ["hit", "touched_wall"].map(|it| machine.event_id(it).unwrap()),
        }
    }
}

impl Runner for Fight {
    fn step(&mut self, step: u32) {
        let Self { world, arena, bosses, events: [hit, touched_wall] } = self;
        for boss in some(step, 97, bosses.len()) {
            world.dispatch(bosses[boss], (&*hit, DAMAGE), arena).unwrap();
        }
        some(step, 61, bosses.len())
            .for_each(|boss| world.send(bosses[boss], &*touched_wall).unwrap());
        arena.tick += 1;
        world.tick(TimeStep::hz(RATE), arena);
    }

    fn result(&mut self) -> String {
        self.arena.played.to_string()
    }
}

struct LuaFight {
    arena: Rc<RefCell<Arena>>,
    hit: Function,
    touched_wall: Function,
    tick: Function,
    _lua: Lua,
}

impl LuaFight {
    fn new() -> mlua::Result<Self> {
        let (lua, arena) = (Lua::new(), Rc::new(RefCell::new(Arena::new(BOSSES))));
        let streams = Rc::new(RefCell::new(Vec::from_iter((0..BOSSES).map(Stream::of))));
        let host = lua.create_table()?;
        macro_rules! bind {
            ($name:literal, $shared:ident, |$arguments:tt: $types:ty| $result:expr) => {{
                let $shared = $shared.clone();
                host.set($name, lua.create_function(move |_, $arguments: $types| Ok($result))?)?;
            }};
        }
        bind!("has_clear_line", arena, |boss: usize| arena.borrow().has_clear_line(boss));
        bind!("player_is_close", arena, |boss: usize| arena.borrow().player_is_close(boss));
        bind!("has_played", arena, |boss: usize| arena.borrow().has_played(boss));
        bind!("play", arena, |(boss, clip): (usize, BorrowedStr)| arena
            .borrow_mut()
            .play(boss, &clip));
        bind!("fraction", streams, |boss: usize| streams.borrow_mut()[boss].fraction());
        bind!("between", streams, |(boss, low, high): (usize, i64, i64)| streams.borrow_mut()
            [boss]
            .between(low, high));
        let game: Table = lua.load(include_str!("../machines/boss.lua")).call((host, BOSSES))?;
        let (hit, touched_wall, tick) =
            (game.get("hit")?, game.get("touched_wall")?, game.get("tick")?);
        Ok(Self { arena, hit, touched_wall, tick, _lua: lua })
    }
}

impl Runner for LuaFight {
    fn step(&mut self, step: u32) {
        some(step, 97, BOSSES).for_each(|boss| self.hit.call((boss, DAMAGE)).unwrap());
        some(step, 61, BOSSES).for_each(|boss| self.touched_wall.call(boss).unwrap());
        self.arena.borrow_mut().tick += 1;
        self.tick.call::<()>(1_000_000_000 / RATE).unwrap();
    }

    fn result(&mut self) -> String {
        self.arena.borrow().played.to_string()
    }
}

pub fn beside_lua() {
    let course = Course { warm_up: 0, laps: 16, steps_in_a_lap: RATE };
    let (times, _) =
        race(course, [&|| Box::new(Fight::new(BOSSES)), &|| Box::new(LuaFight::new().unwrap())]);
    let [ours, lua] = times.map(|time| time / BOSSES as f64);
    row("10,000 bosses, per agent-tick", ours, &format!("{DIALECT} coroutines"), lua);
}
