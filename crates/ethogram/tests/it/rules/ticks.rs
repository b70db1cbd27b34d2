//! Rules 11 and 13: groups, the order of a turn, and `rate`.

use std::time::Duration;

use ethogram::TimeStep;

use crate::rig::{Rig, machine, started, stocked};

#[test]
fn at_sixty_hertz_a_tenth_of_a_second_is_always_six_ticks() {
    for lead in 0..3 {
        let mut rig = started("state A { on go -> B }; state B { after 100ms -> B }", "+A");
        (0..lead).for_each(|_| _ = rig.tick(TimeStep::hz(60)));
        rig.dispatch("go");
        let fired = (1..=600).filter(|_| !rig.tick(TimeStep::hz(60)).is_empty());
        assert_eq!(Vec::from_iter(fired), Vec::from_iter((1..=100).map(|lap| lap * 6)));
    }
}

#[test]
fn a_group_that_is_not_ticked_keeps_its_time() {
    let mut rig = Rig::linked(stocked(
        r#"machine M(time: duration = 1s) { group "Slow"; after time { log "{now}" } }"#,
    ));
    let second =
        rig.machines.get("M").unwrap().agent().name("b").set("time", Duration::from_secs(2));
    rig.world.spawn(second, &mut rig.trace).unwrap();
    let mut tick = |group: &str, seconds| {
        rig.world.tick_group(group, Duration::from_secs(seconds), &mut rig.trace);
        rig.take()
    };
    assert_eq!([tick("Other", 10), tick("Slow", 1), tick("Slow", 1)], ["", "'1s'", "b:'2s'"]);
}

#[test]
fn the_clock_moves_first() {
    let mut rig = machine(r#"state A { on go { log "{now}" }; update { log "{dt} {elapsed}" } }"#);
    rig.take();
    rig.send("go");
    assert_eq!(rig.ticks(2, 250), "@1 '250ms' '0.25 250ms' @2 '0.25 500ms'");
}

#[test]
fn turns_go_in_spawn_order_across_machines_and_reused_slots() {
    let mut rig = Rig::linked(stocked(
        r#"machine M { update { log "m" } }; machine N { update { log "n" } }"#,
    ));
    let early = rig.spawn("N", "b");
    rig.spawn("M", "c");
    rig.spawn("N", "d");
    rig.world.despawn(early, &mut rig.trace).unwrap();
    rig.spawn("M", "e");
    assert_eq!(rig.ticks(1, 10), "@1 b:[despawn] 'm' c:'m' d:'n' e:'m'");
}

#[test]
fn a_turn_is_mail_timers_polls_updates_and_when() {
    let mut rig = started(
        r#"update { log "update M" }
        state P {
            when true { log "when" }
            update { log "update P" }
            run { wait until now > 0s; log "until" }
            after 1 tick { log "tick" }
            after 900ms { log "late" }
            after 500ms { log "tie 1" }
            on go { log "mail" }
            state A {
                run { all { { wait 500ms; log "tie 2" }; every tick { log "every" }; await turn(1) } }
                after 500ms { log "tie 3" }
                update { log "update A" }
            }
        }"#,
        "+P +A [action_start turn(1)]",
    );
    rig.send("go");
    assert_eq!(
        rig.ticks(1, 1000),
        "@1 'mail' 'tie 1' 'tie 2' 'tie 3' 'late' 'tick' 'until' 'every' [action_finish turn(1)] \
         'update M' 'update P' 'update A' 'when'"
    );
}

#[test]
fn a_state_entered_by_mail_or_a_timer_is_updated_in_that_tick() {
    let mut rig = started(
        r#"state A { after 1s -> B }; state B { update { log "B" }; when true -> C }; state C {}"#,
        "+A",
    );
    assert_eq!(rig.ticks(1, 1000), "@1 -A +B 'B' -B +C");
}

#[test]
fn when_takes_one_step_in_a_tick() {
    let mut rig = started("state A { when true -> B }; state B { when true -> A }", "+A");
    assert_eq!(rig.ticks(2, 10), "@1 -A +B @2 -B +A");
}

#[test]
fn a_change_while_polling_skips_the_rest_of_the_turn() {
    let rest = r#"state Move { update { log "no" } }; state Rest { update { log "rest" }; when true -> Move }"#;
    let mut rig = started(
        &format!("state P {{ update {{ if now == 1s {{ goto Rest }} }}; {rest} }}"),
        "+P +Move",
    );
    assert_eq!(rig.ticks(2, 1000), "@1 -Move +Rest @2 'rest' -Rest +Move");
    let mut rig = started(
        &format!("state P {{ run {{ wait until now > 0s; goto Rest }}; {rest} }}"),
        "+P +Move",
    );
    assert_eq!(rig.ticks(2, 1000), "@1 -Move +Rest @2 'rest' -Rest +Move");
}

#[test]
fn writing_variables_checks_no_guard() {
    let mut rig =
        started(r#"var n = 0; state A { when ask("guard", n == 5) -> B }; state B {}"#, "+A");
    (1..=9).for_each(|n| rig.set("n", n));
    assert_eq!(rig.take(), "");
    assert_eq!(rig.ticks(1, 10), "@1 ?guard");
}

#[test]
fn a_rate_spreads_the_agents_and_gives_the_time_since_the_last_update() {
    let mut rig = machine(r#"rate 3; update { log "{dt}" }"#);
    rig.spawn("M", "b");
    rig.spawn("M", "c");
    assert_eq!(rig.ticks(6, 1000), "@1 c:'1' @2 b:'2' @3 '3' @4 c:'3' @5 b:'3' @6 '3'");
}

#[test]
fn with_a_rate_mail_and_timers_stay_on_time_and_idle_time_is_not_counted() {
    let mut rig = started(
        r#"rate 3; on go { log "mail" }; state A { after 10s -> B }; state B { update { log "{dt}" } }"#,
        "+A",
    );
    rig.send("go");
    assert_eq!(rig.ticks(15, 1000), "@1 'mail' @10 -A +B @12 '3' @15 '3'");
}

#[test]
fn rate_zero_is_driven_by_mail_and_timers_alone() {
    let mut rig = started(
        r#"rate 0; update { log "no" }; when true { log "no" }; run { every tick { log "no" } }
        on go { log "mail" }; after 2 ticks { log "timer" }"#,
        "",
    );
    rig.send("go");
    assert_eq!(rig.ticks(4, 1000), "@1 'mail' @2 'timer'");
}

#[test]
fn with_a_rate_the_time_before_a_reset_is_not_counted() {
    let mut rig = started(r#"rate 2; on go { fail() }; update { log "{dt}" }"#, "");
    assert_eq!(rig.dispatch("go") + &rig.ticks(8, 1000), "[fault it broke]");
    assert_eq!(rig.host(ethogram::World::reset) + &rig.ticks(2, 1000), "@2 '2'");
}
