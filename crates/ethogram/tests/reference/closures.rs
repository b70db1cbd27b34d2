//! Machines of closures, whose turns are chains.

use std::time::Duration;

use super::generate::{Dice, Trace, seeds};
use super::{compare, tick};
use crate::{Cx, Machine, StateBuilder, Target};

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

fn machine(name: &str, seed: u64) -> Machine<Trace> {
    let dice = &mut Dice::new(seed, name);
    let outer =
        |s| contents(s, dice).state("A", |s| contents(s, dice)).state("B", |s| contents(s, dice));
    let machine = Machine::<Trace>::builder(name).event::<()>("poke").state("Outer", outer);
    let machine = machine.state("C", |s| contents(s, dice));
    machine.state("Stunned", |s| s.after(Duration::from_millis(50), Target::pop())).build().unwrap()
}

/// The agents of two machines are mingled.
#[test]
fn closures_give_the_same_in_chains() {
    for seed in seeds(12) {
        compare(seed, |world, trace| {
            let (machines, mut dice) =
                (["Many", "Few"].map(|it| machine(it, seed)), Dice::new(seed, "host"));
            let crowd = Vec::from_iter((0..90).map(|_| &machines[usize::from(dice.percent(15))]));
            let agents = world.spawn_all(crowd, trace).unwrap();
            for _ in 0..20 {
                _ = world.send(dice.pick(&agents), "poke");
                _ = world.despawn(dice.pick(&agents), trace);
                _ = world.despawn(dice.pick(&agents), trace);
                tick(world, trace, dice.pick(&[16, 33]));
            }
        });
    }
}
