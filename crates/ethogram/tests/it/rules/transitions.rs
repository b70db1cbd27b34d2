//! Rules 1 to 3: which transitions are taken, and what they leave and enter.

use crate::rig::{Rig, started};

#[test]
fn exits_then_the_action_then_entries() {
    let mut rig = Rig::new(
        r#"event go(n: int)
        machine M {
            state P { state A { on go(n) -> D { log "action {n}" } } }
            parallel Q {
                state R { state C { }; state D { run { wait 2s; log "woke" }; on FINISHED -> P } }
                state S { }
            }
        }"#,
    );
    assert_eq!(rig.take(), "+P +A");
    assert_eq!(rig.dispatch(("go", 3)), "-A -P 'action 3' +Q +R +D +S");
    assert_eq!(rig.ticks(3, 1000), "@2 'woke' -S -D -R -Q +P +A");
}

#[test]
fn each_hook_runs_with_its_own_change() {
    let hooks = |name| format!(r#"enter {{ log "in {name}" }}; exit {{ log "out {name}" }}"#);
    let [m, p, a, b] = ["M", "P", "A", "B"].map(hooks);
    let body = format!("{m}; state P {{ {p}; state A {{ {a}; on go -> B }} }}; state B {{ {b} }}");
    let mut rig = started(&body, "'in M' +P 'in P' +A 'in A'");
    assert_eq!(rig.dispatch("go"), "-A 'out A' -P 'out P' +B 'in B'");
}

#[test]
fn initial_may_name_descendants_in_several_regions() {
    let body = "initial B, D
        parallel P { state R { state A {}; state B {} }; state S { state C {}; state D {} } }";
    started(body, "+P +R +B +S +D");
}

#[test]
fn a_deep_target_skips_the_initial_child() {
    let mut rig = started(
        r#"state X { on go -> B }; state P { state A { enter { log "no" } }; state B {} }"#,
        "+X",
    );
    assert_eq!(rig.dispatch("go"), "-X +P +B");
}

#[test]
fn regions_move_together_in_one_step() {
    let mut rig = started(
        r#"parallel P {
            state R { state A { on go -> B { log "r" } }; state B {} }
            state S { state C { on go -> D { log "s" } }; state D {} }
        }"#,
        "+P +R +A +S +C",
    );
    assert_eq!(rig.dispatch("go"), "-C -A 'r' 's' +B +D");
}

#[test]
fn of_two_regions_in_conflict_the_earlier_wins() {
    let (out, within) =
        ("state R { on go -> X }", "state S { state A { on go -> B }; state B {} }");
    let mut rig =
        started(&format!("parallel P {{ {out}; {within} }}; state X {{}}"), "+P +R +S +A");
    assert_eq!(rig.dispatch("go"), "-A -S -R -P +X");
    assert_eq!(rig.active(), "X");
    let mut rig =
        started(&format!("parallel P {{ {within}; {out} }}; state X {{}}"), "+P +S +A +R");
    assert_eq!(rig.dispatch("go"), "-A +B");
}

#[test]
fn a_later_region_beats_the_parent_that_an_earlier_one_fell_back_on() {
    let mut rig = started(
        "parallel P { on go -> X; state R {}; state S { state A { on go -> B }; state B {} } }
        state X {}",
        "+P +R +S +A",
    );
    assert_eq!(rig.dispatch("go"), "-A +B");
    assert_eq!(rig.dispatch("go"), "-B -S -R -P +X");
}

#[test]
fn a_target_in_another_region_leaves_the_parallel_state() {
    let mut rig = started(
        "parallel P { state R { on go -> B }; state S { state A {}; state B {} } }",
        "+P +R +S +A",
    );
    assert_eq!(rig.dispatch("go"), "-A -S -R -P +P +R +S +B");
}

const REMEMBERING: &str = "
    state X { on go -> Shallow; on next -> Deep }
    state P {
        history Shallow -> Q
        deep history Deep
        on back -> X
        state A {}
        state Q { state B { on go -> C }; state C {} }
    }";

#[test]
fn a_history_starts_with_its_default_or_the_initial_state() {
    assert_eq!(started(REMEMBERING, "+X").dispatch("go"), "-X +P +Q +B");
    assert_eq!(started(REMEMBERING, "+X").dispatch("next"), "-X +P +A");
}

#[test]
fn a_shallow_history_keeps_the_child_and_a_deep_one_the_leaves() {
    let mut rig = started(REMEMBERING, "+X");
    assert_eq!(rig.goto("C"), "-X +P +Q +C");
    assert_eq!(rig.dispatch("back"), "-C -Q -P +X");
    assert_eq!(rig.dispatch("next"), "-X +P +Q +C");
    assert_eq!(rig.dispatch("back"), "-C -Q -P +X");
    assert_eq!(rig.dispatch("go"), "-X +P +Q +B");
}

#[test]
fn a_deep_history_keeps_every_region() {
    let mut rig = started(
        "parallel P {
            deep history H
            on back -> X
            state R { state A { on go -> B }; state B {} }
            state S { state C { on go -> D }; state D {} }
        }
        state X { on go -> H }",
        "+P +R +A +S +C",
    );
    assert_eq!(rig.dispatch("go"), "-C -A +B +D");
    assert_eq!(rig.dispatch("back"), "-D -S -B -R -P +X");
    assert_eq!(rig.dispatch("go"), "-X +P +R +B +S +D");
}

#[test]
fn a_history_notes_an_exit_and_not_a_pause() {
    let body = "state P { history H -> C; state A { on go -> H }; state C {} }; state X {}";
    let mut rig = started(body, "+P +A");
    assert_eq!(rig.push("X") + " " + &rig.pop(), "|A |P +X -X >P >A");
    assert_eq!(rig.dispatch("go"), "-A +C");

    let mut rig = started(body, "+P +A");
    assert_eq!(rig.push("X"), "|A |P +X");
    assert_eq!(rig.force("H"), "-X -A -P +P +A");
}

#[test]
fn the_innermost_handler_wins_and_the_machine_is_the_last_resort() {
    let mut rig = started(
        r#"on hit { log "M" }
        state P {
            on hit(n) if n < 3 { log "P" }
            state A { on hit(n) if n < 1 { log "first" }; on hit(n) if n < 2 { log "second" } }
        }"#,
        "+P +A",
    );
    assert_eq!(
        [0, 1, 2, 3].map(|n| rig.dispatch(("hit", n))),
        ["'first'", "'second'", "'P'", "'M'"]
    );
}

#[test]
fn urgent_goes_first_and_outermost_first() {
    let mut rig = started(
        r#"urgent on go if ask("M", false) -> X
        state P {
            on go if ask("P, ordinary", true) -> X
            urgent on go if ask("P", flag) -> X
            state A { on go if ask("A, ordinary", false) -> X; urgent on go if ask("A", false) -> X }
        }
        state X { on back -> P }"#,
        "+P +A",
    );
    assert_eq!(rig.dispatch("go"), "?M ?P ?A ?A, ordinary ?P, ordinary -A -P +X");
    assert_eq!(rig.dispatch("back"), "-X +P +A");
    rig.flag(true);
    assert_eq!(rig.dispatch("go"), "?M ?P -A -P +X");
}

#[test]
fn urgent_beats_only_what_it_conflicts_with() {
    let mut rig = started(
        "parallel P {
            state R { state A { on go -> X; on next -> B }; state B {} }
            state S { state C { urgent on go, next -> D }; state D { urgent on next -> C } }
        }
        state X {}",
        "+P +R +A +S +C",
    );
    assert_eq!(rig.dispatch("go"), "-C +D");
    assert_eq!(rig.dispatch("next"), "-D -A +B +C");
}

#[test]
fn a_guard_that_several_regions_reach_is_evaluated_once() {
    let mut rig = started(
        r#"parallel P {
            on go if ask("on", false) -> X
            when ask("when", false) -> X
            on next { log "once" }
            state R {}; state S {}
        }
        state X {}"#,
        "+P +R +S",
    );
    assert_eq!(
        rig.dispatch("go"),
        r#"?on [dropped go: the guard `ask("on", false)` is false (test.fsm:2)]"#
    );
    assert_eq!(rig.dispatch("next"), "'once'");
    assert_eq!(rig.ticks(2, 10), "@1 ?when @2 ?when");
}

#[test]
fn a_state_that_targets_itself_is_left_and_its_timers_start_again() {
    let mut rig = started(
        r#"state P { on back -> P; after 4s { log "P" }; state A { on go -> A; after 2s { log "A" } } }"#,
        "+P +A",
    );
    assert_eq!(rig.ticks(1, 1000), "");
    assert_eq!(rig.dispatch("go"), "-A +A");
    assert_eq!(rig.ticks(2, 1000), "@2 'A'");
    assert_eq!(rig.dispatch("back"), "-A -P +P +A");
    assert_eq!(rig.ticks(5, 1000), "@2 'A' @4 'P'");
}

#[test]
fn a_state_that_targets_something_inside_it_stays() {
    let mut rig = started(
        "state P { on go -> B; on back -> P; state A {}; state B { on next -> P } }",
        "+P +A",
    );
    assert_eq!(rig.dispatch("go"), "-A +B");
    assert_eq!(rig.dispatch("go"), "-B +B");
    assert_eq!(rig.dispatch("next"), "-B -P +P +A");
}

#[test]
fn a_parallel_state_changes_only_the_regions_that_hold_a_target() {
    let mut rig = started(
        "parallel P {
            on go -> B; on next -> A, F; on back -> S
            state R { state A {}; state B {} }
            state S { state C {} }
            state T { state E {}; state F {} }
        }",
        "+P +R +A +S +C +T +E",
    );
    assert_eq!(rig.dispatch("go"), "-A +B");
    assert_eq!(rig.dispatch("next"), "-E -B +A +F");
    assert_eq!(rig.dispatch("back"), "-C -S +S +C");
}

#[test]
fn restart_leaves_an_active_state() {
    let mut rig = started(
        "state P { on go -> restart P, B; state A {}; state B { on back -> restart P; on next -> restart P, B } }",
        "+P +A",
    );
    assert_eq!(rig.dispatch("go"), "-A -P +P +B");
    assert_eq!(rig.dispatch("next"), "-B -P +P +B");
    assert_eq!(rig.dispatch("back"), "-B -P +P +A");
}

#[test]
fn an_ancestors_when_rests_at_its_target_unless_it_restarts() {
    let mut rig = started(r#"when ask("when", true) -> B; state A {}; state B {}"#, "+A");
    assert_eq!(rig.ticks(3, 10), "@1 ?when -A +B");
    let mut rig = started("when true -> restart B; state A {}; state B {}", "+A");
    assert_eq!(rig.ticks(2, 10), "@1 -A +B @2 -B +B");
    let mut rig = started("state A { when true -> A }", "+A");
    assert_eq!(rig.ticks(2, 10), "@1 -A +A @2 -A +A");
}

#[test]
fn a_when_with_no_target_runs_each_time_its_condition_turns_true() {
    let mut rig = started(r#"state A { when flag { log "on" } }"#, "+A");
    for _ in 0..2 {
        rig.flag(false);
        assert_eq!(rig.ticks(1, 10), "");
        rig.flag(true);
        assert_eq!(rig.ticks(3, 10), "@1 'on'");
    }
    assert_eq!(rig.goto("A") + " " + &rig.ticks(2, 10), "-A +A @1 'on'");
}

#[test]
fn a_when_with_no_target_neither_blocks_another_nor_misses_its_moment() {
    let mut rig = started(
        r#"when ask("M", true) { log "outer" }
        state A { when true { log "inner" }; when true -> B; when true { log "too late" } }
        state B {}"#,
        "+A",
    );
    assert_eq!(rig.ticks(1, 10), "@1 ?M 'inner' 'outer' -A +B");
}

#[test]
fn a_region_that_goes_to_its_own_history_leaves_the_other_alone() {
    let mut rig = started(
        "parallel P {
            state R { history H -> B; on go -> H; state A {}; state B { on back -> H } }
            state S { state C {} }
        }",
        "+P +R +A +S +C",
    );
    assert_eq!(rig.dispatch("go"), "-A +B");
    assert_eq!(rig.dispatch("back"), "-B +B");
}

#[test]
fn a_global_transition_applies_whatever_the_state_is_doing() {
    let mut rig = started(
        "urgent on go -> C
        state A { on go -> B; run { hold { await walk(1) } } }; state B {}; state C {}",
        "+A [action_start walk(1)]",
    );
    assert_eq!(rig.dispatch("go"), "-A [action_cancel walk] ~walk +C");
    assert_eq!(rig.dispatch("go"), "-C +C");
}

#[test]
fn a_guard_rolls_the_same_numbers_with_an_observer() {
    let [observed, alone] = [true, false].map(|observed| {
        let mut rig = started(
            "var n = 0; state A { when chance(0.5) -> A { n = n * 2 + 1 }; update { n *= 2 } }",
            "+A",
        );
        if !observed {
            rig.world.clear_observer();
        }
        rig.ticks(30, 10);
        rig.get::<i64>("n")
    });
    assert!(observed == alone && observed != 0);
}
