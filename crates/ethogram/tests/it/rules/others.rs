//! Reading other agents, `time_scale`, `cancel` and `came_from`.

use ethogram::TimeStep;

use crate::rig::{Rig, machine, started, stocked};

#[test]
fn a_read_in_a_tick_gives_what_was_so_when_it_began() {
    let mut rig = Rig::linked(stocked(
        r#"machine M {
            public var n = 0; public var trail: [int]; var other: agent
            update { n += 1; trail.add(n); log "{other.n} {other.trail} {other in Late}" }
            observe go { log "{other.n} {other in Late}" }
            state Early { when n == 2 -> Late }
            public state Late { }
        }"#,
    ));
    let (first, second) = (rig.agent, rig.spawn("M", "b"));
    rig.set("other", second);
    rig.world.set(second, "other", first).unwrap();
    rig.take();
    assert_eq!(
        rig.ticks(3, 10),
        "@1 '0 [] false' b:'0 [] false' @2 '1 [1] false' -Early +Late b:'1 [1] false' b:-Early b:+Late \
         @3 '2 [1, 2] true' b:'2 [1, 2] true'"
    );
    assert_eq!(rig.dispatch("go"), "'3 true'");
    rig.world.despawn(second, &mut Vec::new()).unwrap();
    assert_eq!(rig.ticks(1, 10), "@1 '0 [] false'");
}

#[test]
fn what_is_not_public_in_the_other_machine_reads_as_the_zero() {
    let mut rig = Rig::linked(stocked(
        r#"machine M { public var n = 1; var other: agent; public state A { }; update { log "{other.n} {other in A}" } }
        machine Shy { var n = 5; state A { } }"#,
    ));
    let shy = rig.spawn("Shy", "shy");
    rig.set("other", shy);
    rig.take();
    assert_eq!(rig.ticks(1, 10), "@1 '0 false'");
}

#[test]
fn a_time_scale_counts_from_the_next_tick_and_keeps_the_time_that_is_left() {
    let mut rig = started(
        r#"observe go { log "go at {now}" }
        state A { after 4s -> B; run { send go after 3s; wait 3 ticks; log "{dt} {elapsed}" } }
        state B { enter { time_scale = 4 }; after 8s -> C }
        state C { }"#,
        "+A",
    );
    assert_eq!(rig.ticks(1, 1000), "");
    rig.set("time_scale", 0.5);
    assert_eq!(rig.ticks(9, 1000), "@2 '0.5 2s' @4 'go at 3s' @6 -A +B @8 -B +C");
    assert_eq!(rig.get::<f32>("time_scale"), 4.0);
}

#[test]
fn a_scale_of_zero_stops_time_while_events_arrive() {
    let mut rig = started(
        "enter { time_scale = 0 }; observe go { log now }; state A { after 1s -> B }; state B { }",
        "+A",
    );
    rig.send("go");
    assert_eq!(rig.ticks(5, 1000), "@1 '0s'");
    rig.set("time_scale", 1);
    assert_eq!(rig.ticks(1, 1000), "@1 -A +B");
    let error = rig.world.set(rig.agent, "time_scale", -1.0).unwrap_err();
    assert_eq!(
        error.to_string(),
        "`time_scale` must be a finite number that is not negative, not -1"
    );
}

#[test]
fn a_scaled_wait_is_never_a_tick_late() {
    for (scale, ticks) in [(0.5, 120), (0.1, 600), (0.3, 200), (3.0, 20)] {
        let mut rig = started("state A { after 1s -> B }; state B { }", "+A");
        rig.set("time_scale", scale);
        assert_eq!(
            (1..999).find(|_| !rig.tick(TimeStep::hz(60)).is_empty()),
            Some(ticks),
            "{scale}"
        );
    }
}

#[test]
fn cancel_withdraws_the_delayed_mail_of_one_event() {
    let mut rig = machine(
        r#"enter { send go after 1s; send next after 2s; send go after 3 ticks }
        observe back { cancel go; send go after 4s }; observe go { log "go" }; observe next { log "next" }"#,
    );
    assert_eq!(rig.dispatch("back"), "");
    assert_eq!(rig.ticks(5, 1000), "@2 'next' @4 'go'");
}

#[test]
fn came_from_tells_what_the_entry_left_or_paused_for_as_long_as_the_state_lasts() {
    let mut rig = started(
        r#"state A { state Inner { }; on go -> B }
        state B { on go -> C; observe next { log "{came_from(A)} {came_from(Inner)} {came_from(C)}" } }
        state C { enter { log "{came_from(A)} {came_from(B)}" }; on go -> B }"#,
        "+A +Inner",
    );
    assert_eq!(rig.dispatch("go") + &rig.dispatch("next"), "-Inner -A +B'true true false'");
    assert_eq!(rig.dispatch("go"), "-B +C 'false true'");
    assert_eq!(rig.dispatch("go") + &rig.dispatch("next"), "-C +B'false false true'");
    assert_eq!(rig.push("C"), "|B +C 'false true'");
}

#[test]
fn reading_others_and_a_time_scale_keep_a_state_in_its_batch() {
    let source = "machine M { public var x = 0.0; var other: agent
        public state A { update { x += dt * time_scale + other.x }; when other in A && x > 9 -> B }; state B { } }";
    let explained = crate::rig::library(source)
        .link()
        .unwrap()
        .get("M")
        .unwrap()
        .explain_batching()
        .to_string();
    assert_eq!(explained, "machine M\n  A: in batches\n  B: asleep: it has no work in a tick\n");
}
