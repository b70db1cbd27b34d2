//! Rules 14 and 15: timers, waits and host actions.

use std::time::Duration;

use crate::rig::started;

#[test]
fn a_time_is_evaluated_once_after_the_enter_hook() {
    let mut rig = started(
        r#"var time = 9s
        state A { enter { time = 2s }; after time { log "after" }; run { wait time; log "wait" } }"#,
        "+A",
    );
    rig.set("time", Duration::from_secs(1));
    assert_eq!(rig.ticks(4, 700), "@3 'after' 'wait'");
}

#[test]
fn an_after_with_a_false_guard_is_spent() {
    let mut rig = started("state A { after 1s if flag -> B }; state B {}", "+A");
    assert_eq!(rig.ticks(1, 1000), "");
    rig.flag(true);
    assert_eq!(rig.ticks(3, 1000), "");
}

#[test]
fn a_rhythm_does_not_depend_on_the_frame_rate() {
    let mut rig = started(r#"run { loop { wait 100ms; log "{now}" } }"#, "");
    assert_eq!(rig.ticks(6, 70), "@2 '140ms' @3 '210ms' @5 '350ms' @6 '420ms'");
    let mut rig = started(
        "state A { run { wait 100ms }; on FINISHED -> B }; state B { after 100ms -> A }",
        "+A",
    );
    assert_eq!(rig.ticks(2, 350), "@1 -A +B -B +A -A +B @2 -B +A -A +B -B +A -A +B");
}

#[test]
fn a_long_tick_runs_a_thousand_deadlines_and_the_rest_follow() {
    let mut rig = started("var n = 0; run { loop { wait 1ms; n += 1 } }", "");
    let counts = [2500, 0, 0, 0].map(|step| (rig.ticks(1, step), rig.get::<i64>("n")).1);
    assert_eq!(counts, [1000, 2000, 2500, 2500]);
}

#[test]
fn a_wait_for_no_time_lasts_until_the_next_tick() {
    let mut rig =
        started(r#"run { wait 0s; log "a"; wait -1s; log "b"; wait 0 ticks; log "c" }"#, "");
    assert_eq!(rig.ticks(4, 1000), "@1 'a' @2 'b' @3 'c'");
    assert_eq!(started("state A { after 0s -> A }", "+A").ticks(2, 10), "@1 -A +A @2 -A +A");
}

#[test]
fn wait_until_is_tested_at_once_and_then_once_in_each_tick() {
    let body = r#"run { wait until true; log "a"; wait until ask("b", now >= 2s); log "b" }"#;
    assert_eq!(started(body, "'a' ?b").ticks(3, 1000), "@1 ?b @2 ?b 'b'");
}

#[test]
fn when_for_counts_from_the_first_of_an_unbroken_run() {
    for time in ["2s", "2 ticks"] {
        let mut rig =
            started(&format!("state A {{ when flag for {time} -> B }}; state B {{}}"), "+A");
        for value in [true, true, false] {
            rig.flag(value);
            assert_eq!(rig.ticks(1, 1000), "");
        }
        rig.flag(true);
        assert_eq!(rig.ticks(4, 1000), "@3 -A +B");
    }
}

#[test]
fn the_timers_of_one_state_are_independent() {
    let mut rig = started(
        r#"state A { after 8s -> B; run { wait 1s; wait 4s; log "on" } }; state B {}"#,
        "+A",
    );
    assert_eq!(rig.ticks(9, 1000), "@5 'on' @8 -A +B");
}

#[test]
fn leaving_cancels_timers_and_waits() {
    let mut rig = started(
        r#"state A { after 1s -> B; after 1s { log "no" }; run { wait 1s; log "no" } }; state B {}"#,
        "+A",
    );
    assert_eq!(rig.ticks(3, 1000), "@1 -A +B");
}

#[test]
fn an_action_is_polled_from_the_next_tick_on() {
    let mut rig = started(
        r#"state A { run { log "{await turn(0)}"; wait 1s; log "{await turn(2)}" } }"#,
        "+A [action_start turn(0)] [action_finish turn(0)] '0'",
    );
    assert_eq!(rig.ticks(4, 1000), "@1 [action_start turn(2)] @3 [action_finish turn(2)] '2'");
}

#[test]
fn leaving_cancels_an_action_once_and_its_late_answer_is_dropped() {
    let mut rig = started(
        r#"state Chase { run { log "{await walk(1)}" }; exit { log "exit" }; on go -> Stunned }
        state Stunned { on back -> Chase }"#,
        "+Chase [action_start walk(1)]",
    );
    let first = rig.ticket();
    assert_eq!(rig.dispatch("go"), "-Chase [action_cancel walk] ~walk 'exit' +Stunned");
    assert_eq!(rig.dispatch("back"), "-Stunned +Chase [action_start walk(1)]");
    assert!(!rig.world.finish(first, 5, &mut rig.trace).unwrap());
    assert_eq!(rig.ticks(2, 10), "");

    let second = rig.ticket();
    assert!(rig.world.finish(second, 6, &mut rig.trace).unwrap());
    assert!(!rig.world.finish(second, 7, &mut rig.trace).unwrap());
    assert_eq!(rig.take(), "[action_finish walk(6)]");
    assert_eq!(rig.ticks(2, 10), "@1 '6'");
    assert_eq!(rig.dispatch("go"), "-Chase 'exit' +Stunned");
}

/// The ticks in which something is logged.
fn logs(body: &str, step: impl Into<ethogram::TimeStep> + Copy, ticks: u32) -> Vec<u32> {
    let mut rig = crate::rig::machine(body);
    (1..=ticks).filter(|_| !rig.tick(step).is_empty()).collect()
}

#[test]
fn a_float_time_is_the_decimal_that_it_prints_as() {
    let at_60_hz = |time: &str| {
        let body = format!("var x = 0.2; run {{ loop {{ wait {time}; log \"now\" }} }}");
        logs(&body, ethogram::TimeStep::hz(60), 25)
    };
    for time in ["seconds(x)", "seconds(0.2)", "1s * x", "x * 1s", "40ms / x", "lerp(0s, 1s, x)"] {
        assert_eq!(at_60_hz(time), [12, 24], "{time}");
    }
}

#[test]
fn a_step_of_one_nth_of_a_second_keeps_time_like_that_rate() {
    use std::time::Duration;
    for rate in [30_u16, 60, 90, 144] {
        let (wide, narrow) = (1.0 / f64::from(rate), 1.0 / f32::from(rate));
        let truncated = Duration::from_nanos((narrow * 1e9) as u64);
        for step in [Duration::from_secs_f64(wide), Duration::from_secs_f32(narrow), truncated] {
            let rate = u32::from(rate);
            assert_eq!(logs("run { wait 1s; log \"now\" }", step, rate + 1), [rate], "{step:?}");
        }
    }
    let odd = Duration::from_nanos(16_666_000);
    assert_eq!(ethogram::TimeStep::from(odd).duration(), odd);
}
