//! Rules 8 and 9: where an event goes, and `START`.

use ethogram::Delivery;

use crate::rig::started;

#[test]
fn observers_then_transitions_then_the_labels_that_survive() {
    let mut rig = started(
        r#"observe hit(n) { log "M sees {n}" }
        run { wait for hit(n); log "M woke {n}" }
        state P {
            observe hit { log "P sees" }
            run { wait for hit; log "P woke" }
            state A { observe hit { log "A sees" }; on hit -> B; run { wait for hit; log "no" } }
            state B { run { wait for hit; log "B woke" } }
        }"#,
        "+P +A",
    );
    assert_eq!(rig.dispatch(("hit", 7)), "'M sees 7' 'P sees' 'A sees' -A +B 'M woke 7' 'P woke'");
    assert_eq!(rig.dispatch(("hit", 8)), "'M sees 8' 'P sees' 'B woke'");
}

#[test]
fn dispatch_tells_what_became_of_an_event() {
    let mut rig = started("state A { on go {}; defer back; observe back, next {} }", "+A");
    let deliveries = ["go", "back", "next", "strange"]
        .map(|event| rig.world.dispatch(rig.agent, event, &mut rig.trace).unwrap());
    assert_eq!(
        deliveries,
        [Delivery::Taken, Delivery::Deferred, Delivery::Dropped, Delivery::Dropped]
    );
    assert_eq!(rig.take(), "[deferred back] [dropped strange: the machine has no such event]");
}

#[test]
fn a_wait_takes_only_an_event_that_passes_its_guard() {
    let body = r#"state A { defer hit; run { wait for hit(n) if n > 5; log "{n}" } }"#;
    let mut rig = started(body, "+A");
    assert_eq!(rig.dispatch(("hit", 1)), "[deferred hit(1)]");
    assert_eq!(rig.dispatch(("hit", 6)), "'6'");
}

#[test]
fn deferred_events_come_back_in_order_and_are_observed_once() {
    let mut rig = started(
        r#"observe hit(n) { log "saw {n}" }
        state A { defer hit; defer back; on go -> B }
        state B { defer hit; on go -> C }
        state C { on hit(n) { log "took {n}" } }"#,
        "+A",
    );
    assert_eq!(rig.dispatch(("hit", 1)), "'saw 1' [deferred hit(1)]");
    assert_eq!(rig.dispatch("back"), "[deferred back]");
    assert_eq!(rig.dispatch(("hit", 2)), "'saw 2' [deferred hit(2)]");
    assert_eq!(rig.dispatch("go"), "-A +B [dropped back: nothing took it]");
    assert_eq!(rig.dispatch("go"), "-B +C 'took 1' 'took 2'");
}

#[test]
fn a_deferred_event_that_changes_the_state_has_the_earlier_ones_offered_again() {
    let mut rig = started(
        "defer back; defer next
        state A { on go -> B }; state B { on next -> C }; state C { on back -> D }; state D {}",
        "+A",
    );
    assert_eq!(rig.dispatch("back") + &rig.dispatch("next"), "[deferred back][deferred next]");
    assert_eq!(rig.dispatch("go"), "-A +B -B +C -C +D");
}

#[test]
fn a_deferred_event_may_wake_the_new_states_label() {
    let body =
        r#"state A { defer hit; on go -> B }; state B { run { wait for hit(n); log "{n}" } }"#;
    let mut rig = started(body, "+A");
    assert_eq!(rig.dispatch(("hit", 4)), "[deferred hit(4)]");
    assert_eq!(rig.dispatch("go"), "-A +B '4'");
}

#[test]
fn an_event_is_deferred_for_no_longer_than_its_time() {
    for time in ["2s", "2 ticks"] {
        let body =
            format!("state A {{ defer next for {time}; on go -> B }}; state B {{ on next -> A }}");
        let mut rig = started(&body, "+A");
        assert_eq!(rig.dispatch("next") + &rig.ticks(1, 1000), "[deferred next]");
        assert_eq!(rig.dispatch("go"), "-A +B -B +A");
        assert_eq!(rig.dispatch("next") + &rig.ticks(2, 1000), "[deferred next]");
        assert_eq!(rig.dispatch("go"), "-A +B [dropped next: it was deferred for too long]");
    }
}

#[test]
fn start_comes_once_after_the_initial_states() {
    let body = r#"state P { on START { log "start" }; state A { enter { log "A" }; on go -> P } }"#;
    let mut rig = started(body, "+P +A 'A' 'start'");
    assert_eq!(rig.dispatch("go") + &rig.ticks(2, 10), "-A -P +P +A 'A'");
}

#[test]
fn start_reaches_the_state_that_the_agent_has_settled_in() {
    started("state A { always -> B }; state B { on START -> C }; state C {}", "+A -A +B -B +C");
}

#[test]
fn a_machine_with_its_own_start_transition_begins_in_no_state() {
    started("on START if flag -> A; on START -> B; state A {}; state B {}", "+B");
    started("allow A -> B; on START -> A; state A {}; state B {}", "+A");
    let mut rig = started(
        "on START if flag -> A; on go -> A; state A {}",
        "[dropped START: the guard `flag` is false (test.fsm:1)]",
    );
    assert_eq!(rig.active(), "");
    assert_eq!(rig.dispatch("go"), "+A");
}

#[test]
fn an_event_deferred_since_the_last_change_is_not_offered_again() {
    let mut rig = started(
        r#"defer hit; on hit(n) if ask("{n}", false) -> A
        state A { on go -> B }; state B { enter { raise hit(2) } }"#,
        "+A",
    );
    assert_eq!(rig.dispatch(("hit", 1)), "?1 [deferred hit(1)]");
    assert_eq!(rig.dispatch("go"), "-A +B ?2 [deferred hit(2)] ?1");
}

#[test]
fn expired_events_do_not_pile_up_behind_one_that_stays() {
    let mut rig = started(
        "state A { defer back; defer next for 10ms; on go -> B }; state B { on back { log \"kept\" } }",
        "+A",
    );
    rig.dispatch("back");
    let mut press = || rig.dispatch("next") + &rig.ticks(1, 10);
    assert_eq!(press(), "[deferred next]");
    let dropped = " [dropped next: it was deferred for too long]";
    (0..3).for_each(|_| assert_eq!(press(), format!("[deferred next]{dropped}")));
    assert_eq!(rig.dispatch("go"), format!("-A +B 'kept'{dropped}"));
}

#[test]
fn a_broadcast_fits_each_librarys_own_declaration() {
    let source = |ty| format!("event hurt(by: {ty}); machine M {{ on hurt(by) {{ log by / 2 }} }}");
    for types in [["int", "float"], ["float", "int"]] {
        let mut rig = crate::rig::Rig::linked(crate::rig::library(&source(types[0])));
        let other = crate::rig::library(&source(types[1])).link().unwrap().get("M").unwrap();
        rig.world.spawn(&other, &mut rig.trace).unwrap();
        rig.world.broadcast(("hurt", 3)).unwrap();
        let half = |ty| if ty == "int" { "'1'" } else { "'1.5'" };
        assert_eq!(rig.ticks(1, 10), format!("@1 {} M#1:{}", half(types[0]), half(types[1])));
    }
}
