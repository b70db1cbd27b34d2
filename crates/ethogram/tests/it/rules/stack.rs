//! Rules 16 and 17: the stack, and what a pause keeps.

use ethogram::World;

use crate::rig::{Rig, started, stocked};

const FLAT: &str = "on go -> A; on next -> push C; on back -> pop; on hit { goto A }
    state A {}; state B {}; state C {}";

/// With this stack, from the bottom up.
fn stacked(states: &[&str]) -> Rig {
    let mut rig = started(FLAT, "+A");
    rig.pop();
    states.iter().for_each(|state| _ = rig.push(state));
    rig
}

#[test]
fn pushes_and_pops_pair_up() {
    let mut rig = stacked(&[]);
    let steps = [rig.goto("A"), rig.push("B"), rig.push("C"), rig.pop(), rig.pop(), rig.pop()];
    assert_eq!(steps.join(" "), "+A |A +B |B +C -C >B -B >A -A");
    assert_eq!(rig.pop(), "[refused pop: the stack is empty]");
    assert_eq!(rig.push("B"), "+B");
}

#[test]
fn a_state_is_never_on_the_stack_twice() {
    let mut rig = stacked(&["B", "C", "A"]);
    for state in ["A", "B", "C"] {
        assert_eq!(
            rig.push(state),
            format!("[refused push {state}: {state} is already on the stack]")
        );
    }
    assert_eq!(rig.goto("B"), "[refused goto B: B is paused below]");
    assert_eq!(rig.goto("A"), "-A +A");
    assert_eq!(Vec::from_iter(rig.world.agent(rig.agent).unwrap().stack()), ["A", "C", "B"]);
}

#[test]
fn a_push_enters_the_ancestors_and_pauses_all_that_is_active() {
    let mut rig = started(
        r#"parallel P { state R { state A { update { log "A" } } }; state S {} }
        state Q { state B {}; state C { on go -> A; on next -> X } }
        state X {}"#,
        "+P +R +A +S",
    );
    assert_eq!(rig.push("C") + &rig.ticks(1, 10), "|S |A |R |P +Q +C");
    assert_eq!(rig.push("B"), "[refused push B: Q is already on the stack]");
    assert_eq!(
        rig.dispatch("go"),
        "[refused goto A: P is paused below] [dropped go: nothing took it]"
    );
    assert_eq!(rig.dispatch("next"), "-C -Q +X");
    assert_eq!(rig.pop(), "-X >P >R >A >S");
}

#[test]
fn the_machines_own_transition_force_and_clear_exit_the_whole_stack() {
    assert_eq!(stacked(&["A", "B"]).dispatch("go"), "-B -A +A");
    assert_eq!(stacked(&["A", "B"]).force("C"), "-B -A +C");
    assert_eq!(stacked(&["A", "B"]).host(World::clear_stack), "-B -A");
}

#[test]
fn the_machines_own_push_pop_and_goto_touch_only_the_top() {
    assert_eq!(stacked(&["A", "B"]).dispatch("next"), "|B +C");
    assert_eq!(stacked(&["A", "B"]).dispatch("back"), "-B >A");
    assert_eq!(stacked(&["C", "B"]).dispatch(("hit", 0)), "-B +A");
}

#[test]
fn hooks_can_ask_for_the_cause_and_the_other_state() {
    let hooks = "enter { why() }; exit { why() }; pause { why() }; resume { why() }";
    let source =
        format!("extern fn why(); machine M {{ state A {{ {hooks} }}; state B {{ {hooks} }} }}");
    let mut rig = Rig::linked(stocked(&source).function("why", |trace, cx, ()| {
        let cause = cx.cause().unwrap();
        let [from, to] = [cause.from(), cause.to()].map(|state| state.unwrap_or("none"));
        trace.push(format!("({} {from} {to})", cause.operation()));
    }));
    assert_eq!(rig.take(), "+A (start none A)");
    assert_eq!(rig.push("B"), "|A (push A B) +B (push A B)");
    assert_eq!(rig.pop(), "-B (pop B A) >A (pop B A)");
    assert_eq!(rig.goto("B"), "-A (goto A B) +B (goto A B)");
}

#[test]
fn a_queued_push_waits_until_it_is_allowed_or_cancelled() {
    for cancelled in [false, true] {
        let mut rig = started("state A { blocks B }; state B {}; state C {}", "+A");
        let ticket = rig.world.queue_push(rig.agent, "B", &mut rig.trace).unwrap();
        assert_eq!(rig.ticks(2, 10), "");
        assert!(!cancelled || rig.world.cancel_push(ticket));
        assert_eq!(rig.push("C"), if cancelled { "|A +C" } else { "|A +C |C +B" });
        assert!(!rig.world.cancel_push(ticket));
    }
}

#[test]
fn a_state_may_start_at_another_label() {
    let mut rig = started(
        r#"state X { on go -> A at other; on next { push A at other } }
        state A { run { log "no" }; label other { log "other" } }"#,
        "+X",
    );
    assert_eq!(rig.dispatch("next") + " " + &rig.pop(), "|X +A 'other' -A >X");
    assert_eq!(rig.dispatch("go"), "-X +A 'other'");
}

#[test]
fn a_paused_states_timers_and_elapsed_stand_still() {
    let mut rig = started(
        r#"state A {
            after 3s { log "after {elapsed}" }
            when true for 3s { log "when" }
            run { wait 2 ticks; log "wait" }
        }
        state B {}"#,
        "+A",
    );
    assert_eq!(rig.ticks(1, 1000) + &rig.push("B") + &rig.ticks(9, 1000), "|A +B");
    assert_eq!(rig.pop(), "-B >A");
    assert_eq!(rig.ticks(4, 1000), "@1 'wait' @2 'after 3s' @3 'when'");
}

#[test]
fn a_pause_between_two_deadlines_is_exact_whatever_mail_comes() {
    let mut rig = started(
        r#"on go {}
        state A { after 100ms -> push B; run { wait 300ms; log "wait" } }
        state B { after 1s -> pop }"#,
        "+A",
    );
    assert_eq!(rig.ticks(1, 700), "@1 |A +B");
    rig.send("go");
    assert_eq!(rig.ticks(1, 700), "@1 -B >A 'wait'");
}

#[test]
fn with_keep_time_they_run_on_and_take_effect_on_the_resume() {
    let mut rig = started(
        r#"state A { keep_time; run { wait 2s; log "{elapsed}"; wait 1s; log "next" }; after 1s -> push B }
        state B { after 3500ms -> pop }"#,
        "+A",
    );
    assert_eq!(rig.ticks(12, 500), "@2 |A +B @9 -B >A '4.5s' @11 'next'");
}

#[test]
fn a_paused_states_actions_go_on() {
    let mut rig = started(
        r#"state A { run { all { log "{await walk(1)}"; log "{await turn(2)}" } } }; state B {}"#,
        "+A [action_start walk(1)] [action_start turn(2)]",
    );
    assert_eq!(rig.push("B"), "|A +B");
    assert!(rig.world.finish(rig.ticket(), 7, &mut rig.trace).unwrap());
    assert_eq!(rig.ticks(3, 10), "@1 [action_finish walk(7)] @2 [action_finish turn(2)]");
    assert_eq!(rig.pop(), "-B >A '7' '2'");
}

#[test]
fn a_paused_wait_notes_its_first_match_and_sees_the_true_states() {
    let mut rig = started(
        r#"state A { observe hit { log "no" }; run { wait for hit(n) if in(B) && !in(A); log "{n}" } }
        state B {}"#,
        "+A",
    );
    assert_eq!(rig.push("B") + &rig.dispatch(("hit", 1)), "|A +B");
    assert_eq!(rig.dispatch(("hit", 2)), "[dropped hit(2): nothing took it]");
    assert_eq!(rig.pop(), "-B >A '1'");
}

#[test]
fn deferred_events_stay_with_a_paused_state() {
    let mut rig = started(
        r#"state A { defer go for 2s; on go if flag { log "A" } }; state B { on go { log "no" } }"#,
        "+A",
    );
    assert_eq!(rig.dispatch("go"), "[deferred go]");
    assert_eq!(rig.push("B") + &rig.ticks(5, 1000), "|A +B");
    rig.flag(true);
    assert_eq!(rig.pop(), "-B >A 'A'");
}

#[test]
fn a_race_that_ended_during_a_pause_goes_to_the_earliest_arm() {
    let mut rig = started(
        r#"state A { keep_time; run { race { wait 3s => { log "time" }; wait for go => { log "go" } } } }
        state B {}"#,
        "+A",
    );
    assert_eq!(rig.push("B") + &rig.ticks(1, 1000) + &rig.dispatch("go"), "|A +B");
    assert_eq!(rig.ticks(5, 1000) + &rig.pop(), "-B >A 'go'");
}
