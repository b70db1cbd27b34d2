//! Machines of closures take their turns in runs. Those must not be seen either.

use std::time::Duration;

use ethogram::{Cx, Machine, StateBuilder, Target, World};

use super::assert_same;
use crate::generate::{self, Dice, seeds};
use crate::rig::Trace;

const LEAVES: [&str; 3] = ["A", "B", "C"];

/// All that a closure can do, and that a run of turns must notice or may ignore.
const DEEDS: &[fn(&mut Cx)] = &[
    |cx| cx.log("aloud"),
    |cx| _ = cx.goto("A"),
    |cx| _ = cx.goto("C"),
    |cx| _ = cx.push("Stunned"),
    |cx| _ = cx.queue_push("Stunned"),
    |cx| _ = cx.pop(),
    |cx| cx.jump("other"),
    |cx| cx.cancel_waits(),
    |cx| cx.stop_labels(),
    |cx| cx.raise("poke"),
    |cx| cx.send(cx.agent(), "poke"),
    |cx| cx.send_after(Duration::from_millis(40), cx.agent(), "poke"),
    |cx| cx.despawn(),
    |cx| cx.fault("no"),
    |cx| _ = cx.get::<i64>("lost"),
];

/// Notes each call, now and then does a deed, and is seldom true.
fn closure(what: &'static str) -> impl Fn(&mut Trace, &mut Cx) -> bool + Send + Sync {
    move |trace, cx| {
        trace.push(format!("{} {what} {:?} {}", cx.name(), cx.state(), cx.dt()));
        if cx.chance(0.04) {
            DEEDS[cx.random_int(0..=DEEDS.len() as i64 - 1) as usize](cx);
        }
        cx.chance(0.03)
    }
}

fn contents(state: StateBuilder<Trace>, dice: &mut Dice) -> StateBuilder<Trace> {
    let state = state.run(|l| l.wait(Duration::from_millis(150)).log("woken"));
    let state = state.label("other", |l| l.log("jumped")).update(closure("update"));
    (0..dice.below(4)).fold(state, |state, _| {
        let to = dice.pick(&LEAVES);
        match dice.below(6) {
            0 => state.always(to).guard(closure("always")),
            1 => state.when(closure("urgent"), to).urgent(),
            2 => state.when(closure("push"), Target::push("Stunned")),
            3 => state.on("poke", to),
            _ => state.when(closure("when"), to),
        }
    })
}

/// The same machine twice. To be validated keeps the second to ordinary turns.
fn twins(name: &str, seed: u64) -> [Machine<Trace>; 2] {
    let [plain, validated] = [(); 2].map(|()| {
        let dice = &mut Dice::new(seed, name);
        let outer = |s| {
            contents(s, dice).state("A", |s| contents(s, dice)).state("B", |s| contents(s, dice))
        };
        let machine = Machine::<Trace>::builder(name).event::<()>("poke").state("Outer", outer);
        let machine = machine.state("C", |s| contents(s, dice));
        machine.state("Stunned", |s| s.after(Duration::from_millis(50), Target::pop()))
    });
    [plain, validated.valid_while(|_, _| true)].map(|it| it.build().unwrap())
}

/// The two machines' agents are mingled, and odd seeds have an observer.
fn run(machines: [&Machine<Trace>; 2], seed: u64) -> Trace {
    let (mut world, mut trace, mut dice) =
        (World::new(seed), Trace::new(), Dice::new(seed, "host"));
    if seed % 2 == 1 {
        generate::observe(&mut world);
    }
    let crowd = Vec::from_iter((0..90).map(|_| machines[usize::from(dice.percent(15))]));
    let agents = world.spawn_all(crowd, &mut trace).unwrap();
    for _ in 0..20 {
        _ = world.send(dice.pick(&agents), "poke");
        _ = world.despawn(dice.pick(&agents), &mut trace);
        _ = world.despawn(dice.pick(&agents), &mut trace);
        let report = world.tick(Duration::from_millis(dice.pick(&[16, 33])), &mut trace);
        trace.extend(report.faults().iter().map(ToString::to_string));
        trace.push(format!("checksum {}", world.checksum()));
    }
    trace
}

#[test]
fn closures_give_the_same_in_runs_as_in_ordinary_turns() {
    for seed in seeds(12) {
        let (many, few) = (twins("Many", seed), twins("Few", seed));
        let [in_runs, ordinary] = [0, 1].map(|at| run([&many[at], &few[at]], seed));
        assert_same(&in_runs, &ordinary, || format!("seed {seed}"));
    }
}
