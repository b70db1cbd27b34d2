//! A built machine is the same machine in the next build, however its Rust has moved.

use ethogram::{AdjustmentKind, MachineBuilder, Progress, Steps, Target};

use super::{SECOND, built, m, play, say};
use crate::rig::{Rig, Trace};

fn routine(steps: Steps<Trace>, rest: u32) -> Steps<Trace> {
    steps.for_each("A.lap", [1, 2], |l| {
        l.race(|r| {
            r.arm(|l| l.wait_for("hit").receive(|_, cx, n: i64| cx.log(n)), |l| l)
                .arm(|l| l.wait_with(move |_, _| rest * SECOND), |l| l.then(say("rested")))
        })
        .action(
            "bow",
            |_, cx| if cx.tick() % 2 == 0 { Progress::Done(()) } else { Progress::Running },
        )
        .then(|_, cx| cx.log(cx.get::<i64>("A.lap")))
    })
}

fn dancer(start: MachineBuilder<Trace>, rest: u32) -> MachineBuilder<Trace> {
    start.event::<i64>("hit").state("A", |s| s.var("lap", 0).run(|l| routine(l, rest)))
}

/// Loads a save of one rig into another, and gives what had to be adjusted.
fn carry_over(from: &Rig, to: &mut Rig) -> Vec<AdjustmentKind> {
    let migration =
        to.world.load(&from.world.save().unwrap(), &to.machines, &mut to.trace).unwrap();
    to.take();
    migration.adjustments().iter().map(|it| it.kind()).collect()
}

#[test]
fn a_label_keeps_its_place_when_closures_are_added_before_it() {
    for ticks in 0..7 {
        let mut unbroken = built(dancer(m(), 3));
        unbroken.ticks(ticks, 1000);
        let mut loaded = built(dancer(m().on("go", Target::stay()).then(say("new")), 3));
        assert_eq!(carry_over(&unbroken, &mut loaded), []);
        unbroken.take();
        let [unbroken, loaded] = [unbroken, loaded].map(|rig| play(rig, "* * hit:5 * * * * *"));
        assert!(unbroken.contains("'2'"), "{unbroken}");
        assert_eq!(loaded, unbroken, "after {ticks} ticks");
    }
}

#[test]
fn a_label_keeps_its_place_when_steps_are_added_around_its_wait() {
    let script = |steps: fn(Steps<Trace>) -> Steps<Trace>| built(m().state("A", |s| s.run(steps)));
    let mut old = script(|l| l.then(say("paid")).wait(SECOND).log("half").wait(SECOND).log("done"));
    old.ticks(3, 500);
    let mut new = script(|l| {
        let l = l.then(say("hello")).then(say("paid")).wait(SECOND).wait(SECOND).log("half");
        l.hold(|l| l.wait(9 * SECOND)).log("done").then(say("bye"))
    });
    assert_eq!(carry_over(&old, &mut new), []);
    assert_eq!(new.ticks(9, 500), "@1 'done' 'bye'");

    let mut crossed = script(|l| l.wait(SECOND).log("half").wait(SECOND).then(say("paid")));
    assert_eq!(carry_over(&old, &mut crossed), [AdjustmentKind::StatementRepeated]);
}

#[test]
fn a_label_with_nothing_in_common_starts_again() {
    let mut old = built(dancer(m(), 3));
    old.ticks(5, 1000);
    let mut new = built(m().state("A", |s| s.var("lap", 0).run(|l| l.log("new").wait_for("go"))));
    assert_eq!(carry_over(&old, &mut new), [AdjustmentKind::LabelStarted]);
}

#[test]
fn a_closure_that_is_added_among_its_like_is_a_tie() {
    let watcher =
        |s: ethogram::StateBuilder<Trace>| s.when(|_, _| true, Target::stay()).then(say("seen"));
    let mut old = built(m().state("A", watcher));
    assert_eq!(old.ticks(1, 1000), "@1 +A 'seen'");
    let mut new = built(m().state("A", |s| watcher(watcher(s))));
    assert_eq!(carry_over(&old, &mut new), [AdjustmentKind::Guessed]);
}

#[test]
fn a_label_and_mail_follow_their_earlier_names() {
    let mut old =
        built(m().state("A", |s| s.on("ping", Target::stay()).run(|l| l.wait(SECOND).log("done"))));
    old.send("ping");
    let state = |s: ethogram::StateBuilder<Trace>| {
        let s = s.on("pong", Target::stay()).then(say("pong"));
        s.label("side", |l| l.wait(SECOND).log("done")).label_was("side", "run")
    };
    let mut new = built(m().state("A", state).event::<()>("pong").event_was("pong", "ping"));
    assert_eq!(carry_over(&old, &mut new), []);
    assert_eq!(new.ticks(2, 1000), "@1 'pong' 'done'");
}

#[test]
fn earlier_names_are_followed() {
    let mut old = built(m().var("hp", 1).states("Idle").state("Walk", |s| s.var("n", 0)));
    old.goto("Walk");
    old.set("hp", 7);
    old.set("Walk.n", 8);
    let renamed = m().parameter_or("health", 1).var_was("health", "hp").states("Idle");
    let mut new =
        built(renamed.state("Patrol", |s| s.was("Walk").var("laps", 0).var_was("laps", "n")));
    carry_over(&old, &mut new);
    assert_eq!((new.active(), new.get("health"), new.get("Patrol.laps")), ("Patrol".into(), 7, 8));
}
