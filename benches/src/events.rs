//! An event for every agent, in a hierarchy of three levels whose states all count their entries
//! and exits. Four events make a round: across a parent, a grandparent, a parent, and the top.

use ethogram::{Agent, Id, World};
use statig::prelude::*;

use crate::race::{Course, Runner, race};
use crate::report::row;

const AGENTS: usize = 100_000;

const PATROL: &str = "
event next
machine Patrol {
    var entries = 0
    var exits = 0
    state Calm {
        enter { entries += 1 }; exit { exits += 1 }
        state Walking {
            enter { entries += 1 }; exit { exits += 1 }
            state Out { enter { entries += 1 }; exit { exits += 1 }; on next -> Back }
            state Back { enter { entries += 1 }; exit { exits += 1 }; on next -> Sitting }
        }
        state Resting {
            enter { entries += 1 }; exit { exits += 1 }
            state Sitting { enter { entries += 1 }; exit { exits += 1 } }
            on next -> Aiming
        }
    }
    state Alert {
        enter { entries += 1 }; exit { exits += 1 }
        state Fighting {
            enter { entries += 1 }; exit { exits += 1 }
            state Aiming { enter { entries += 1 }; exit { exits += 1 } }
        }
        on next -> Out
    }
}";

struct Patrols {
    world: World,
    agents: Vec<Agent>,
    next: Id,
}

impl Runner for Patrols {
    fn step(&mut self, _: u32) {
        for &agent in &self.agents {
            self.world.dispatch(agent, &self.next, &mut ()).unwrap();
        }
    }

    fn result(&mut self) -> String {
        let sum = |name| -> i64 {
            self.world.get_each::<i64>(name, self.agents.iter().copied()).map(Result::unwrap).sum()
        };
        format!("{} entries, {} exits", sum("entries"), sum("exits"))
    }
}

#[derive(Default)]
struct Patrol {
    entries: i64,
    exits: i64,
}

struct Next;

#[state_machine(initial = "State::out()")]
impl Patrol {
    #[action]
    fn enter(&mut self) {
        self.entries += 1;
    }

    #[action]
    fn exit(&mut self) {
        self.exits += 1;
    }

    #[superstate(entry_action = "enter", exit_action = "exit")]
    fn calm() -> Outcome<State> {
        Super
    }

    #[superstate(superstate = "calm", entry_action = "enter", exit_action = "exit")]
    fn walking() -> Outcome<State> {
        Super
    }

    #[state(superstate = "walking", entry_action = "enter", exit_action = "exit")]
    fn out(event: &Next) -> Outcome<State> {
        let Next = event;
        Transition(State::back())
    }

    #[state(superstate = "walking", entry_action = "enter", exit_action = "exit")]
    fn back() -> Outcome<State> {
        Transition(State::sitting())
    }

    #[superstate(superstate = "calm", entry_action = "enter", exit_action = "exit")]
    fn resting() -> Outcome<State> {
        Transition(State::aiming())
    }

    #[state(superstate = "resting", entry_action = "enter", exit_action = "exit")]
    fn sitting() -> Outcome<State> {
        Super
    }

    #[superstate(entry_action = "enter", exit_action = "exit")]
    fn alert() -> Outcome<State> {
        Transition(State::out())
    }

    #[superstate(superstate = "alert", entry_action = "enter", exit_action = "exit")]
    fn fighting() -> Outcome<State> {
        Super
    }

    #[state(superstate = "fighting", entry_action = "enter", exit_action = "exit")]
    fn aiming() -> Outcome<State> {
        Super
    }
}

struct Statig(Vec<statig::blocking::InitializedStateMachine<Patrol>>);

impl Runner for Statig {
    fn step(&mut self, _: u32) {
        self.0.iter_mut().for_each(|patrol| patrol.handle(&Next));
    }

    fn result(&mut self) -> String {
        let sum =
            |count: fn(&Patrol) -> i64| self.0.iter().map(|it| count(it.inner())).sum::<i64>();
        format!("{} entries, {} exits", sum(|it| it.entries), sum(|it| it.exits))
    }
}

/// `head_start` is how many events each agent has had before the first step.
fn beside_statig(workload: &str, head_start: fn(usize) -> u64) {
    let ours = || -> Box<dyn Runner> {
        let (machine, mut world) = (crate::machine(PATROL), World::new(0));
        let agents = world.spawn_all((0..AGENTS).map(|_| &machine), &mut ()).unwrap();
        for (index, &agent) in agents.iter().enumerate() {
            (0..head_start(index))
                .for_each(|_| _ = world.dispatch(agent, "next", &mut ()).unwrap());
        }
        Box::new(Patrols { world, agents, next: machine.event_id("next").unwrap() })
    };
    let statig = || -> Box<dyn Runner> {
        let start = |index| {
            let mut patrol = Patrol::default().uninitialized_state_machine().init();
            (0..head_start(index)).for_each(|_| patrol.handle(&Next));
            patrol
        };
        Box::new(Statig((0..AGENTS).map(start).collect()))
    };
    let (times, _) = race(Course { warm_up: 0, laps: 8, steps_in_a_lap: 4 }, [&ours, &statig]);
    let [ours, statig] = times.map(|time| time / AGENTS as f64);
    row(workload, ours, "statig", statig);
}

pub fn run() {
    let scattered = |agent: usize| xxhash_rust::xxh3::xxh3_64(&agent.to_le_bytes()) % 4;
    beside_statig("an event to 100,000 agents in mixed states, per event", scattered);
    beside_statig("an event to 100,000 agents in one state, per event", |_| 0);
}
