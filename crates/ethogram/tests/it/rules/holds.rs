//! Rule 5: `hold`.

use crate::rig::started;

#[test]
fn only_an_urgent_transition_gets_through() {
    let mut rig = started(
        "state P { on go -> X; on next -> push X; urgent on back -> X; state A { run { hold { wait 9s } } } }
        state X {}",
        "+P +A",
    );
    assert_eq!(
        rig.dispatch("go"),
        "[refused goto X: A is in a hold] [dropped go: nothing took it]"
    );
    assert_eq!(
        rig.dispatch("next"),
        "[refused push X: A is in a hold] [dropped next: nothing took it]"
    );
    assert_eq!(rig.goto("X"), "[refused goto X: A is in a hold]");
    assert_eq!(rig.pop(), "[refused pop: A is in a hold]");
    assert_eq!(rig.dispatch("back"), "-A -P +X");
}

#[test]
fn the_label_may_leave_and_the_states_other_code_may_not() {
    let mut rig = started(
        r#"state A { update { goto B; log "goes on" }; run { hold { wait 2s; goto B } } }; state B {}"#,
        "+A",
    );
    assert_eq!(rig.ticks(2, 1000), "@1 [refused goto B: A is in a hold] 'goes on' @2 -A +B");
}

#[test]
fn the_action_of_an_urgent_transition_is_urgent_too() {
    let body = "urgent on go { push B }; state A { run { hold { wait 9s } } }; state B {}";
    assert_eq!(started(body, "+A").dispatch("go"), "|A +B");
}

#[test]
fn what_does_not_leave_the_state_goes_on() {
    let mut rig = started(
        r#"parallel P {
            state R { run { hold { wait 9s } }; after 1s { log "timer" }; state A { on go -> B }; state B {} }
            state S { state C { on go -> D }; state D {} }
        }"#,
        "+P +R +A +S +C",
    );
    assert_eq!(rig.dispatch("go"), "-C -A +B +D");
    assert_eq!(rig.ticks(1, 1000), "@1 'timer'");
}

#[test]
fn a_due_after_fires_once_the_label_next_waits() {
    let mut rig = started(
        r#"state A { after 1s -> B; run { hold { wait 3s }; log "released"; wait 1s; log "no" } }
        state B { after 2s -> A }"#,
        "+A",
    );
    assert_eq!(rig.ticks(5, 1000), "@3 'released' -A +B @5 -B +A");
}

#[test]
fn a_when_is_checked_afresh() {
    let body =
        r#"state A { when flag -> B; run { hold { wait 2s }; log "released" } }; state B {}"#;
    let mut rig = started(body, "+A");
    rig.flag(true);
    assert_eq!(rig.ticks(1, 1000), "");
    rig.flag(false);
    assert_eq!(rig.ticks(3, 1000), "@1 'released'");

    let mut rig = started(body, "+A");
    rig.flag(true);
    assert_eq!(rig.ticks(3, 1000), "@2 'released' -A +B");
}

#[test]
fn only_deferred_events_outlast_it() {
    let mut rig = started(
        "state A { on go -> B; on next -> C; defer next; run { hold { wait 1s }; wait 9s } }
        state B {}; state C {}",
        "+A",
    );
    assert_eq!(
        rig.dispatch("go"),
        "[refused goto B: A is in a hold] [dropped go: nothing took it]"
    );
    assert_eq!(rig.dispatch("next"), "[refused goto C: A is in a hold] [deferred next]");
    assert_eq!(rig.ticks(2, 1000), "@1 -A +C");
}

#[test]
fn always_and_a_queued_push_wait_for_the_release() {
    let mut rig = started("state A { always -> B; run { hold { wait 2s } } }; state B {}", "+A");
    assert_eq!(rig.ticks(2, 1000), "@2 -A +B");
    let mut rig = started("state A { run { hold { queue push B; wait 2s } } }; state B {}", "+A");
    assert_eq!(rig.ticks(2, 1000), "@2 |A +B");
}

#[test]
fn it_ends_with_the_branch_or_the_function_that_it_is_in() {
    let mut rig = started(
        "fn swing() { hold { wait 1s; return } }
        state A { when true -> B; run { race { hold { wait 9s } => {}; wait 2s => {} }; wait 9s } }
        state B { when true -> C; run { swing(); wait 9s } }
        state C {}",
        "+A",
    );
    assert_eq!(rig.ticks(4, 1000), "@2 -A +B @3 -B +C");
}
