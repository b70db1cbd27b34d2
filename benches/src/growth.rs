//! Whether costs grow in step with the job: each is done at one size and at ten times that.

use std::fmt::Write;
use std::time::Duration;

use ethogram::{Agent, TimeStep, World};

use crate::race::{best_of, timed};
use crate::report::row;

const NODE: &str = "
event ping
event relay
event shout
machine Node(next: agent = none) {
    var pings = 0
    on ping { pings += 1 }
    on relay { send ping to next }
    on shout { broadcast ping }
    state Listening { }
}";

/// Each agent knows the one before it.
fn chain(agents: usize) -> (World, Vec<Agent>) {
    let (machine, mut world, mut last) = (crate::machine(NODE), World::new(0), None);
    let spawn = |_| *last.insert(world.spawn(machine.agent().set("next", last), &mut ()).unwrap());
    let agents = (0..agents).map(spawn).collect();
    (world, agents)
}

fn despawn(agents: usize) -> Duration {
    let (mut world, agents) = chain(agents);
    timed(|| agents.iter().for_each(|&agent| world.despawn(agent, &mut ()).unwrap()))
}

fn broadcast(agents: usize) -> Duration {
    let (mut world, agents) = chain(agents);
    timed(|| world.dispatch(agents[0], "shout", &mut ()).unwrap())
}

fn mail(agents: usize) -> Duration {
    let (mut world, _) = chain(agents);
    timed(|| {
        world.broadcast("relay").unwrap();
        world.tick(TimeStep::hz(60), &mut ())
    })
}

fn compile(states: usize) -> Duration {
    let mut source = String::from("event next\nmachine Ring {\n    var heat = 0.0\n");
    for state in 0..states {
        let (next, far) = ((state + 1) % states, (state * 7 + 3) % states);
        let body =
            format!("update {{ heat += dt }}; on next -> S{next}; when heat > {state} -> S{far}");
        writeln!(source, "    state S{state} {{ {body} }}").unwrap();
    }
    source.push('}');
    timed(|| crate::machine(&source))
}

/// Spawns one agent of a machine with this body, and ticks it.
fn one_agent(body: &str, ticks: u32) -> Duration {
    let machine = crate::machine(&format!("event a; event b\nmachine M {{ {body} }}"));
    timed(|| {
        let mut instance = machine.start(&mut ()).unwrap();
        (0..ticks).for_each(|_| instance.tick(TimeStep::hz(60), &mut ()).check().unwrap());
    })
}

fn delayed(letters: usize) -> Duration {
    one_agent(
        &format!("enter {{ repeat {letters} {{ send a after random(0s, 1s) }} }}; on a {{ }}"),
        61,
    )
}

fn deferred(events: usize) -> Duration {
    let sends = format!("enter {{ repeat {events} {{ send a }}; repeat {events} {{ send b }} }}");
    let keeps = "defer a; defer b; after 1 tick -> B";
    one_agent(&format!("{sends}; state A {{ {keeps} }}; state B {{ defer a; on b -> B }}"), 2)
}

fn pushes(count: usize) -> Duration {
    let queues = format!("enter {{ repeat {count} {{ queue push B }} }}");
    one_agent(
        &format!("state A {{ {queues} }}; state B {{ blocks B; after 1 tick -> pop }}"),
        count as u32,
    )
}

fn regions(count: usize) -> Duration {
    let region =
        |it| format!("state R{it} {{ state A{it} {{ on a -> B{it} }}; state B{it} {{ }} }}\n");
    one_agent(
        &format!(
            "parallel P {{ run {{ raise a }}; {} }}",
            String::from_iter((0..count).map(region))
        ),
        1,
    )
}

fn timers(count: usize) -> Duration {
    let afters =
        String::from_iter((0..count).map(|it| format!("after {}ms {{ }}\n", 1 + it * 7919 % 999)));
    one_agent(&format!("state A {{ {afters} }}"), 61)
}

/// Reports the time for each item, which stays the same if the job is linear.
pub fn tenfold(job: &str, item: &str, size: usize, work: fn(usize) -> Duration) {
    let [large, small] = best_of([&|| work(10 * size), &|| work(size)]);
    let (large, small) = (large / (10 * size) as f64, small / size as f64);
    let workload = format!("{job} {},000 {item}s, per {item}", size / 100);
    row(&workload, large, &format!("{},000", size / 1000), small);
}

pub fn run() {
    tenfold("spawning", "agent", 50_000, |agents| timed(|| chain(agents)));
    tenfold("despawning", "agent", 50_000, despawn);
    tenfold("a broadcast to", "agent", 50_000, broadcast);
    tenfold("mail between", "agent", 50_000, mail);
    tenfold("delaying", "letter", 2_000, delayed);
    tenfold("taking from behind others", "deferred event", 1_000, deferred);
    tenfold("queueing", "state", 2_000, pushes);
    tenfold("an event in", "region", 1_000, regions);
    tenfold("firing", "timer", 1_000, timers);
    tenfold("compiling", "state", 1_000, compile);
}
