use ethogram::{Cx, Progress, Steps, Target, Ticks};

use super::{SECOND, built, flag, hit, m, play, say, twins};
use crate::rig::Trace;

/// Twins whose first state has this label, logs `end` when it finishes, and has a counter `n`.
#[track_caller]
fn labels(text: &str, steps: impl FnOnce(Steps<Trace>) -> Steps<Trace>, script: &str) -> String {
    let body = format!(
        r#"var n = 0
        state A {{ run {{ {text}
            }}; label other {{ log "other" }}; on FINISHED {{ log "end" }} }}
        state B {{ }}"#
    );
    let machine = m().var("n", 0).state("A", |s| {
        s.run(steps)
            .label("other", |l| l.log("other"))
            .on("FINISHED", Target::stay())
            .then(say("end"))
    });
    twins(&body, machine.states("B"), script)
}

fn n(cx: &Cx) -> i64 {
    cx.get("n")
}

fn count(_: &mut Trace, cx: &mut Cx) {
    cx.set("n", n(cx) + 1);
}

fn show(_: &mut Trace, cx: &mut Cx) {
    cx.log(n(cx));
}

/// The twin of the stock `turn(2)`.
fn turn(_: &mut Trace, cx: &mut Cx) -> Progress<i64> {
    let so_far = cx.memo().unwrap_or(0_i64);
    cx.set_memo(so_far + 1);
    if so_far == 2 { Progress::Done(2) } else { Progress::Running }
}

#[test]
fn waits_of_every_kind() {
    let trace = labels(
        r#"wait 1s; log "a"; wait 2 ticks; log "b"; n += 1; wait n ticks; log "c"
        wait until flag; log "d"; wait for go; log "e"; wait for hit(x) if x > 1; log "f {x}""#,
        |l| {
            let l = l.wait(SECOND).log("a").wait(Ticks(2)).log("b").then(count);
            let l = l.wait_with(|_, cx| Ticks(cx.get("n"))).log("c");
            l.wait_until(flag)
                .log("d")
                .wait_for("go")
                .log("e")
                .wait_for_if("hit", |_, cx| hit(cx) > 1)
                .receive(|_, cx, x: i64| cx.log(format!("f {x}")))
        },
        "* * * * * +flag * go hit:1 hit:2",
    );
    assert_eq!(trace, "+A/'a'//'b'/'c'//'d'/'e'/[dropped hit(1): nothing took it]/'f 2' 'end'");
}

#[test]
fn host_actions_give_results_and_are_cancelled() {
    let steps = |l: Steps<Trace>| {
        l.action("turn", turn)
            .receive(|_, cx, turned: i64| cx.log(turned))
            .action("walk", |_, _| Progress::<i64>::Waiting)
            .on_cancel(|trace, _| trace.push("~walk".into()))
    };
    let machine = m().state("A", |s| s.run(steps)).states("B");
    assert_eq!(
        play(built(machine), "* * goto:B"),
        "+A [action_start turn]//[action_finish turn(2)] '2' [action_start walk]/\
         -A [action_cancel walk] ~walk +B"
    );
}

#[test]
fn a_host_action_is_finished_by_its_ticket() {
    let mut rig = built(m().state("A", |s| {
        s.run(|l| {
            l.action("ask", |_, _| Progress::<String>::Waiting)
                .receive(|_, cx, answer: String| cx.log(answer))
        })
    }));
    let ticket = rig.ticket();
    assert!(rig.world.finish(ticket, "yes", &mut rig.trace).unwrap());
    assert_eq!(rig.tick(SECOND), "+A [action_start ask] [action_finish ask(yes)] 'yes'");
}

#[test]
fn a_race() {
    let race = |script| {
        labels(
            r#"race {
                wait 2s => { log "late" }
                wait for hit(x) => { log "{x}"; log "hit" }
                wait until flag => { }
            }"#,
            |l| {
                l.race(|r| {
                    r.arm(|l| l.wait(2 * SECOND), |l| l.log("late"))
                        .arm(
                            |l| l.wait_for("hit").receive(|_, cx, x: i64| cx.log(x)),
                            |l| l.log("hit"),
                        )
                        .arm(|l| l.wait_until(flag), |l| l)
                })
            },
            script,
        )
    };
    assert_eq!(race("* *"), "+A//'late' 'end'");
    assert_eq!(race("* hit:4 *"), "+A//'4' 'hit' 'end'/");
    assert_eq!(race("+flag * *"), "+A/'end'/");
}

#[test]
fn all_and_every_tick() {
    let trace = labels(
        r#"all { wait 2s; log "now"; { wait 1s; log "one" } }; every tick { log "tick" }"#,
        |l| {
            l.all(|l| l.wait(2 * SECOND).log("now").block(|l| l.wait(SECOND).log("one")))
                .every_tick(say("tick"))
        },
        "* * * *",
    );
    assert_eq!(trace, "+A 'now'/'one'/'tick'/'tick'/'tick'");
}

#[test]
fn a_hold() {
    let trace = labels(
        "hold { wait 1s }; wait 5s",
        |l| l.hold(|l| l.wait(SECOND)).wait(5 * SECOND),
        "goto:B * goto:B",
    );
    assert_eq!(trace, "+A/[refused goto B: A is in a hold]//-A +B");
}

#[test]
fn choose_draws_the_same_numbers() {
    let trace = labels(
        r#"loop {
            choose {
                6 streak 2 => { log "a" }
                0.5 drought 4 => { log "b" }
                n if flag => { log "c" }
            }
            choose { 1 if flag => { }; else => { log "none" } }
            n += 1; wait 1s
        }"#,
        |l| {
            l.forever(|l| {
                l.choose(|c| {
                    c.arm(6, |l| l.log("a"))
                        .streak(2)
                        .arm(0.5, |l| l.log("b"))
                        .drought(4)
                        .arm_with(|_, cx| n(cx), |l| l.log("c"))
                        .guard(flag)
                })
                .choose(|c| c.arm(1, |l| l).guard(flag).otherwise(|l| l.log("none")))
                .then(count)
                .wait(SECOND)
            })
        },
        &format!("{0} +flag {0}", "* ".repeat(20)),
    );
    assert_eq!(trace.matches("'none'").count(), 21);
    assert!(["'a'", "'b'", "'c'"].iter().all(|arm| trace.contains(arm)), "{trace}");
}

#[test]
fn loops() {
    let trace = labels(
        r#"repeat 2 { n += 1 }; repeat n { log "r" }
        while n < 4 { n += 1; wait 1s }
        for x in [7, 8, 9] { n = x; if n == 8 { continue }; log "{n}"; wait 1s }
        loop { n += 1; if n > 10 { break } }; log "{n}""#,
        |l| {
            l.repeat(2, |l| l.then(count))
                .repeat_with(|_, cx| n(cx), |l| l.log("r"))
                .repeat_while(|_, cx| n(cx) < 4, |l| l.then(count).wait(SECOND))
                .for_each("n", [0; 0], |l| l.log("never"))
                .for_each("n", [7, 8, 9], |l| {
                    l.if_then(|_, cx| n(cx) == 8, |l| l.continue_loop()).then(show).wait(SECOND)
                })
                .forever(|l| l.then(count).if_then(|_, cx| n(cx) > 10, |l| l.break_loop()))
                .then(show)
        },
        "* * * *",
    );
    assert_eq!(trace, "+A 'r' 'r'//'7'/'9'/'11' 'end'");
}

#[test]
fn conditions_and_an_early_end() {
    let trace = labels(
        r#"loop {
            if n == 0 { log "zero" } else if n == 1 { log "one" } else { return }
            n += 1
        }"#,
        |l| {
            l.forever(|l| {
                l.if_then(|_, cx| n(cx) == 0, |l| l.log("zero"))
                    .else_if(|_, cx| n(cx) == 1, |l| l.log("one"))
                    .otherwise(|l| l.end())
                    .then(count)
            })
        },
        "",
    );
    assert_eq!(trace, "+A 'zero' 'one' 'end'");
}

/// A statement, its step and its call on `Cx` all do the same.
#[track_caller]
fn three_ways(
    statement: &str,
    step: fn(Steps<Trace>) -> Steps<Trace>,
    call: fn(&mut Cx),
    script: &str,
) -> String {
    let text = format!(r#"{statement}; log "on"; wait 5s"#);
    let rest = |l: Steps<Trace>| l.log("on").wait(5 * SECOND);
    labels(&text, |l| rest(l.then(move |_, cx| call(cx))), script);
    labels(&text, |l| rest(step(l)), script)
}

#[test]
fn changes_of_state() {
    assert_eq!(three_ways("goto B", |l| l.goto("B"), |cx| _ = cx.goto("B"), ""), "+A -A +B");
    assert_eq!(
        three_ways("push B", |l| l.push("B"), |cx| _ = cx.push("B"), "* pop"),
        "+A |A +B//-B >A 'on'"
    );
    assert_eq!(
        three_ways("queue push B", |l| l.queue_push("B"), |cx| _ = cx.queue_push("B"), ""),
        "+A 'on' |A +B"
    );
    assert_eq!(three_ways("pop", |l| l.pop(), |cx| _ = cx.pop(), ""), "+A -A");
    assert_eq!(
        three_ways("clear stack", |l| l.clear_stack(), |cx| _ = cx.clear_stack(), ""),
        "+A -A"
    );
    assert_eq!(three_ways("despawn", |l| l.despawn(), |cx| cx.despawn(), ""), "+A -A [despawn]");
}

#[test]
fn changes_of_label() {
    assert_eq!(
        three_ways("jump other", |l| l.jump("other"), |cx| cx.jump("other"), ""),
        "+A 'other' 'end'"
    );
    assert_eq!(three_ways("stop labels", |l| l.stop_labels(), |cx| cx.stop_labels(), "*"), "+A/");
}

#[test]
fn a_jump_ends_the_hook_that_makes_it() {
    let trace = twins(
        r#"state A { update { jump l }; update { log "never" }; label l { log "l" } }"#,
        m().state("A", |s| {
            s.update(|_, cx| cx.jump("l")).update(say("never")).label("l", |l| l.log("l"))
        }),
        "*",
    );
    assert_eq!(trace, "+A/'l'");
}

#[test]
fn mail() {
    assert_eq!(
        three_ways("raise hit(1)", |l| l.raise(("hit", 1)), |cx| cx.raise(("hit", 1)), ""),
        "+A 'on' [dropped hit(1): nothing took it]"
    );
    assert_eq!(
        three_ways(
            "send go after 2 ticks",
            |l| l.send_after(Ticks(2), "go"),
            |cx| cx.send_after(Ticks(2), cx.agent(), "go"),
            "* *"
        ),
        "+A 'on'//[dropped go: nothing took it]"
    );
}

#[test]
fn a_broadcast_reaches_the_others() {
    let mut rig = built(m().state("A", |s| {
        s.run(|l| l.wait_for("go").broadcast("back")).on("back", Target::stay()).then(say("heard"))
    }));
    rig.spawn("M", "other");
    assert_eq!(play(rig, "go"), "+A other:+A/other:'heard'");
}

#[test]
fn cancel_waits_reaches_paused_states() {
    let text = r#"state A { run { wait for hit(x); log "{x}" } }
        state B { run { cancel waits; pop } }"#;
    let waiting =
        || m().state("A", |s| s.run(|l| l.wait_for("hit").receive(|_, cx, x: i64| cx.log(x))));
    let by_closure = waiting().state("B", |s| s.run(|l| l.then(|_, cx| cx.cancel_waits()).pop()));
    twins(text, by_closure, "push:B");
    let by_step = waiting().state("B", |s| s.run(|l| l.cancel_waits().pop()));
    assert_eq!(twins(text, by_step, "push:B"), "+A/|A +B -B >A '0'");
}

#[test]
fn a_sequence_is_a_function_that_waits() {
    let trace = twins(
        r#"fn rest() { wait 1s; if flag { return }; log "rested" }
        state A { run { rest(); log "between"; rest(); log "done" } }"#,
        m().sequence("rest", |l| l.wait(SECOND).if_then(flag, |l| l.end()).log("rested"))
            .state("A", |s| {
                s.run(|l| l.call("rest", ()).log("between").call("rest", ()).log("done"))
            }),
        "* +flag *",
    );
    assert_eq!(trace, "+A/'rested' 'between'/'done'");
}

#[test]
fn a_closure_in_a_sequence_can_push() {
    let trace = twins(
        r#"fn detour() { push B; log "back" }; state A { run { detour() } }; state B { }"#,
        m().sequence("detour", |l| l.then(|_, cx| cx.push("B")).log("back"))
            .state("A", |s| s.run(|l| l.call("detour", ())))
            .states("B"),
        "pop",
    );
    assert_eq!(trace, "+A |A +B/-B >A 'back'");
}
