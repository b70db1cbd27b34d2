//! Rule 10: `FINISHED` and final states.

use ethogram::Status;

use crate::rig::started;

#[test]
fn a_state_finishes_once_for_each_entry() {
    let mut rig = started(
        r#"state A { run { wait 1s }; label more { log "more" }; on go { jump more }; on FINISHED { log "done" } }"#,
        "+A",
    );
    assert_eq!(rig.ticks(2, 1000), "@1 'done'");
    assert_eq!(rig.dispatch("go"), "'more'");
    assert_eq!(rig.goto("A") + " " + &rig.ticks(1, 1000), "-A +A @1 'done'");
}

#[test]
fn a_final_child_finishes_its_parent_alone() {
    let mut rig = started(
        r#"on FINISHED { log "no" }
        state G {
            on FINISHED { log "no" }
            state P { on FINISHED -> X; state A { on go -> End }; final End {} }
        }
        state X {}"#,
        "+G +P +A",
    );
    assert_eq!(rig.dispatch("go"), "-A +End -End -P -G +X");
}

#[test]
fn a_parallel_state_finishes_with_its_last_region() {
    let mut rig = started(
        "parallel P {
            on FINISHED -> X
            state R { state A { after 1s -> End }; final End {} }
            parallel Q { state S { run { wait 3s } }; state T { run { wait 2s } } }
        }
        state X {}",
        "+P +R +A +Q +S +T",
    );
    assert_eq!(rig.ticks(3, 1000), "@1 -A +End @3 -T -S -Q -End -R -P +X");
}

#[test]
fn only_a_leaf_with_no_label_and_no_update_finishes_on_entry() {
    started("state A { on FINISHED -> B }; state B {}", "+A -A +B");
    started("state A { update {}; on FINISHED -> B }; state B {}", "+A");
    started("state A { label later {}; on FINISHED -> B }; state B {}", "+A");
    started("state P { on FINISHED -> B; state A {} }; state B {}", "+P +A");
    started("parallel P { on FINISHED -> B; state R {}; state S {} }; state B {}", "+P +R +S");
}

#[test]
fn it_is_lost_with_its_entry() {
    let mut rig = started(
        "state A { run { raise go }; on go -> B }; state B { run { wait 9s }; on FINISHED -> A }",
        "+A -A +B",
    );
    assert_eq!(rig.ticks(2, 1000), "");
    started(
        r#"var first = true
        state A {
            run { if first { first = false; raise go } else { wait 9s } }
            on go -> A
            on FINISHED { log "no" }
        }"#,
        "+A -A +A",
    );
}

#[test]
fn it_is_kept_through_a_hold() {
    let mut rig = started(
        "state P { run { wait 1s }; on FINISHED -> X; state A { run { hold { wait 3s } } } }; state X {}",
        "+P +A",
    );
    assert_eq!(rig.ticks(3, 1000), "@1 [refused goto X: A is in a hold] @3 -A -P +X");
}

#[test]
fn it_is_kept_through_a_pause() {
    let mut rig = started(
        "state A { run { raise go }; on go -> push B; on FINISHED -> C }; state B {}; state C {}",
        "+A |A +B",
    );
    assert_eq!(rig.ticks(2, 1000) + &rig.pop(), "-B >A -A +C");
}

#[test]
fn the_machine_finishes_with_its_own_label() {
    let mut rig = started("run { wait 1s }; on FINISHED -> B; state A {}; state B {}", "+A");
    assert_eq!(rig.ticks(2, 1000), "@1 -A +B");
}

#[test]
fn a_top_level_final_ends_the_agent_and_leaves_it_readable() {
    let mut rig = started(
        r#"var n = 0
        update { n += 1 }
        run { await walk(1) }
        on go -> A
        state A { after 2s -> Dead }
        final Dead { enter { log "bye" }; exit { log "gone" } }"#,
        "+A [action_start walk(1)]",
    );
    assert_eq!(rig.ticks(4, 1000), "@2 -A +Dead 'bye' [end] [action_cancel walk] ~walk");
    assert_eq!(rig.dispatch("go"), "[dropped go: the agent is not running]");
    assert_eq!(rig.force("A"), "[refused force A: the agent is not running]");
    assert_eq!((rig.world.status(rig.agent), rig.get("n")), (Status::Ended, 1));
    assert_eq!(rig.active(), "Dead");
    assert_eq!(rig.host(ethogram::World::despawn), "-Dead 'gone' [despawn]");
}
