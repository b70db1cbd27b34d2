//! Rules 6 and 7: requests, and the order in which an agent settles.

use crate::rig::{Rig, started, stocked};

const NOT_FIRST: &str = "another change was asked for first in this step";

#[test]
fn an_accepted_request_ends_the_whole_hook_and_waits_for_the_step() {
    started(
        r#"fn leave() { goto B; log "no" }
        state P { enter { leave(); log "no" }; run { log "no" }; state A { enter { log "A" } } }
        state B {}"#,
        "+P +A 'A' -A -P +B",
    );
}

#[test]
fn a_goto_ends_the_label_with_all_its_branches_even_if_its_state_stays() {
    let mut rig = started(
        r#"state P {
            run { all { { wait 1s; goto B; log "no" }; { wait 2s; log "no" } } }
            on FINISHED { log "no" }
            state A {}; state B {}
        }"#,
        "+P +A",
    );
    assert_eq!(rig.ticks(3, 1000), "@1 -A +B");
}

#[test]
fn a_push_ends_a_hook_and_suspends_a_label() {
    let mut rig = started(
        r#"state A { run { push B; log "back" }; resume { log "hook" }; on go { push B; log "no" } }
        state B {}"#,
        "+A |A +B",
    );
    assert_eq!(rig.pop(), "-B >A 'hook' 'back'");
    assert_eq!(rig.dispatch("go") + " " + &rig.pop(), "|A +B -B >A 'hook'");
}

#[test]
fn the_machines_own_label_goes_straight_on_after_a_push() {
    started(r#"run { push B; log "on" }; state A {}; state B {}"#, "+A |A +B 'on'");
}

#[test]
fn the_first_request_of_a_step_wins() {
    started(
        r#"state P { enter { goto X }; state A { enter { push Y; log "goes on" } } }
        state X {}; state Y {}"#,
        &format!("+P +A [refused push Y: {NOT_FIRST}] 'goes on' -A -P +X"),
    );
}

#[test]
fn a_host_function_asks_like_a_statement_and_the_script_goes_on() {
    let source = r#"extern fn leave()
        machine M { state A { enter { leave(); goto C; log "on" } }; state B {}; state C {} }"#;
    let mut rig = Rig::linked(stocked(source).function("leave", |_, cx, ()| _ = cx.goto("B")));
    assert_eq!(rig.take(), format!("+A [refused goto C: {NOT_FIRST}] 'on' -A +B"));
}

#[test]
fn a_request_in_an_action_follows_its_transition() {
    let body = "state A { on go -> B { goto C } }; state B {}; state C {}";
    assert_eq!(started(body, "+A").dispatch("go"), "-A +B -B +C");
}

#[test]
fn exit_and_pause_may_request_nothing() {
    let mut rig = started(
        r#"state A { pause { pop; log "on" }; exit { goto C; log "on" } }; state B {}; state C {}"#,
        "+A",
    );
    let why = "code that leaves, pauses or cancels may ask for none";
    assert_eq!(rig.push("B"), format!("|A [refused pop: {why}] 'on' +B"));
    assert_eq!(rig.force("B"), format!("-B -A [refused goto C: {why}] 'on' +B"));
}

#[test]
fn jump_and_despawn_end_the_code_that_runs_them() {
    started(
        r#"state A { enter { jump last; log "no" }; label last { log "last"; despawn; log "no" } }"#,
        "+A 'last' -A [despawn]",
    );
}

#[test]
fn labels_then_always_then_raised_then_deferred_then_queued_pushes() {
    let mut rig = started(
        r#"var once = true
        state X { defer back; on go -> P }
        state P {
            enter { queue push Y; raise hit(1); raise hit(2) }
            on back { log "deferred" }
            on hit(n) { log "raised {n}" }
            always if once { once = false; log "always" }
            run { log "outer" }
            state A { run { log "inner" } }
        }
        state Y {}"#,
        "+X",
    );
    assert_eq!(rig.dispatch("back"), "[deferred back]");
    assert_eq!(
        rig.dispatch("go"),
        "-X +P +A 'outer' 'inner' 'always' 'raised 1' 'raised 2' 'deferred' |A |P +Y"
    );
}

#[test]
fn a_kept_timer_comes_after_labels_and_before_always() {
    let mut rig = started(
        r#"state A {
            keep_time
            var back = false
            resume { back = true }
            always if back { back = false; log "always" }
            after 1s { log "timer" }
            run { wait 2s; log "label" }
        }
        state B {}"#,
        "+A",
    );
    assert_eq!(rig.push("B") + &rig.ticks(3, 1000), "|A +B");
    assert_eq!(rig.pop(), "-B >A 'label' 'timer' 'always'");
}

#[test]
fn the_agent_settles_after_all_update_hooks() {
    let mut rig = started(
        r#"state P { update { raise go }; on go -> X; state A { update { log "A" } } }; state X {}"#,
        "+P +A",
    );
    assert_eq!(rig.ticks(1, 10), "@1 'A' -A -P +X");
    let mut rig = started(
        "var n = 0; state A { update { n += 1 }; always if n == 2 -> B }; state B {}",
        "+A",
    );
    assert_eq!(rig.ticks(3, 10), "@2 -A +B");
}

#[test]
fn it_settles_after_a_label_that_comes_back_to_the_same_wait() {
    let mut rig = started(
        r#"var ready = false
        state A {
            run { loop { wait until ready; ready = false; raise go } }
            on go { log "go" }
            update { log "update" }
        }"#,
        "+A",
    );
    rig.set("ready", true);
    assert_eq!(rig.ticks(1, 10), "@1 'go' 'update'");
}

#[test]
fn a_parents_always_never_leaves_two_siblings_active() {
    let rig = started("state P { always if in(A) -> B; state A {}; state B {} }", "+P +A -A +B");
    assert_eq!(rig.active(), "P B");
}

#[test]
fn an_event_raised_on_entry_waits_for_the_change_to_complete() {
    let body =
        "state Ground { on go -> Air }; state Air { enter { raise back }; on back -> Ground }";
    let mut rig = started(body, "+Ground");
    assert_eq!([(); 2].map(|()| rig.dispatch("go")), ["-Ground +Air -Air +Ground"; 2]);
}

#[test]
fn asking_four_times_changes_once() {
    started("state A { enter { repeat 4 { goto B } } }; state B {}", "+A -A +B");
}
