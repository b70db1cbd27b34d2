//! Rules 18 and 19: cancelling, `all`, `race`, `choose`, and the code in labels.

use ethogram::World;

use crate::rig::{machine, started};

#[test]
fn cancel_waits_ends_each_kind_of_wait() {
    let mut rig = started(
        r#"on go { cancel waits }
        run { wait 9s; log "no" }
        state A {
            after 1s { log "after" }
            run {
                wait 9s; log "time"
                wait until false; log "until"
                wait for hit(n); log "for {n}"
                log "action {await walk(1)}"
                race { wait 9s => { log "no" }; await walk(2) => { log "no" } }; log "race"
                all { wait 9s; wait for back }; log "all"
                every tick { log "every" }
            }
        }"#,
        "+A",
    );
    assert_eq!(
        [(); 7].map(|()| rig.dispatch("go")),
        [
            "'time'",
            "'until'",
            "'for 0' [action_start walk(1)]",
            "[action_cancel walk] ~walk 'action 0' [action_start walk(2)]",
            "[action_cancel walk] ~walk 'race'",
            "'all'",
            "",
        ]
    );
    assert_eq!(rig.ticks(1, 1000), "@1 'after' 'every'");
}

#[test]
fn a_paused_label_is_cancelled_at_once_and_goes_on_at_the_resume() {
    let mut rig = started(
        r#"state Seeking { run { await walk(1); log "on" } }
        state Hurt { enter { cancel waits }; run { wait 1s }; on FINISHED -> pop }"#,
        "+Seeking [action_start walk(1)]",
    );
    assert_eq!(rig.push("Hurt"), "|Seeking +Hurt [action_cancel walk] ~walk");
    assert_eq!(rig.ticks(1, 1000), "@1 -Hurt >Seeking 'on'");
}

#[test]
fn stop_labels_ends_them_without_finished() {
    let mut rig = started(
        r#"run { wait 2s; log "machine" }
        state A { run { await walk(1); log "no" }; on FINISHED { log "no" } }
        state B { run { wait 1s; log "no" }; on FINISHED { log "no" } }"#,
        "+A [action_start walk(1)]",
    );
    assert_eq!(rig.push("B"), "|A +B");
    assert_eq!(rig.host(World::stop_labels), "[action_cancel walk] ~walk");
    assert_eq!(rig.ticks(2, 1000), "@2 'machine'");
    assert_eq!(rig.pop(), "-B >A");
}

#[test]
fn stop_labels_spares_only_the_states_that_are_being_entered() {
    let mut rig = started(
        r#"state A { enter { push B }; run { log "no" } }
        state B { enter { stop labels }; run { log "B" } }"#,
        "+A |A +B 'B'",
    );
    assert_eq!(rig.pop(), "-B >A");
    started(r#"state P { run { stop labels; log "no" }; state A { run { log "no" } } }"#, "+P +A");
}

#[test]
fn jump_cancels_the_label_that_runs() {
    let mut rig = started(
        r#"state A {
            run { await walk(1); log "no" }
            label other { log "other"; wait 1s }
            on go { jump other }
            on FINISHED { log "done" }
        }"#,
        "+A [action_start walk(1)]",
    );
    assert_eq!(rig.dispatch("go"), "[action_cancel walk] ~walk 'other'");
    assert_eq!(rig.ticks(1, 1000), "@1 'done'");
}

#[test]
fn all_starts_in_order_and_ends_with_the_last() {
    let mut rig = started(
        r#"state A {
            run {
                let sum = 0
                all {
                    { log "a"; let own = 1; wait 3s; sum += own }
                    all { log "b"; { let own = 10; wait 1s; sum += own } }
                    log "c"
                }
                log "{sum}"
            }
            on FINISHED -> B
        }
        state B { run { all { wait 1s; every tick {} } }; on FINISHED -> A }"#,
        "+A 'a' 'b' 'c'",
    );
    assert_eq!(rig.ticks(9, 1000), "@3 '11' -A +B");
}

#[test]
fn race_runs_the_first_arm_to_end_and_cancels_the_others() {
    let body = r#"run { race {
        wait 900ms => { log "slow" }
        wait 500ms => { log "first of two" }
        wait 500ms => { log "second of two" }
        wait for hit(n) => { wait 1s; log "hit {n}" }
        let end = await walk(1) => { log "walked {end}" }
    }; log "on" }"#;
    let start = || started(body, "[action_start walk(1)]");
    assert_eq!(start().ticks(2, 1000), "@1 [action_cancel walk] ~walk 'first of two' 'on'");
    let mut rig = start();
    assert_eq!(rig.dispatch(("hit", 3)), "[action_cancel walk] ~walk");
    assert_eq!(rig.ticks(2, 1000), "@1 'hit 3' 'on'");
    let mut rig = start();
    rig.world.finish(rig.ticket(), 4, &mut rig.trace).unwrap();
    assert_eq!(rig.ticks(2, 1000), "@1 [action_finish walk(4)] 'walked 4' 'on'");
}

#[test]
fn loops_and_functions_keep_their_locals_across_waits() {
    let mut rig = started(
        r#"fn slowly(n: int) -> int { wait 1 tick; return n * 10 }
        run {
            for n in [1, 2, 3, 4] {
                if n == 2 { continue }
                if n == 4 { break }
                log "{n + slowly(n) + slowly(1)}"
            }
            let left = 2
            while left > 0 { repeat left { wait 1 tick }; left -= 1; log "left {left}" }
        }"#,
        "",
    );
    assert_eq!(rig.ticks(9, 10), "@2 '21' @4 '43' @6 'left 1' @7 'left 0'");
}

/// The arms that a `choose` picks in a row, with its state entered afresh for each.
fn picks(arms: &[&str], count: usize) -> String {
    let arm = |(head, name)| format!(r#"{head} => {{ picks = "{{picks}}{name}" }}"#);
    let arms = Vec::from_iter(arms.iter().zip('a'..).map(arm)).join("; ");
    let mut rig = machine(&format!(
        r#"var picks = ""; var n = 0; state A {{ enter {{ choose {{ {arms} }}; n += 1 }} }}"#
    ));
    (1..count).for_each(|_| _ = rig.goto("A"));
    rig.get("picks")
}

#[test]
fn choose_follows_its_weights() {
    let picks = picks(&["3", "0", "1", "9 if false"], 2000);
    let [a, b, c, d] = ['a', 'b', 'c', 'd'].map(|arm| picks.matches(arm).count());
    assert!((1420..1580).contains(&a) && (b, c, d) == (0, 2000 - a, 0), "{a} {b} {c} {d}");
}

#[test]
fn a_streak_limits_repeats_until_no_arm_is_left() {
    assert_eq!(picks(&["1e9 streak 2", "1e-9"], 7), "aabaaba");
    assert_eq!(picks(&["1 streak 2", "else"], 7), "aabaaba");
    assert_eq!(picks(&["1 streak 2", "1 if false"], 4), "aaaa");
    assert_eq!(picks(&["1 if false", "else"], 2), "bb");
    assert_eq!(picks(&["1 if false"], 2), "");
}

#[test]
fn a_drought_forces_the_most_overdue_arm() {
    assert_eq!(picks(&["1", "0 drought 2"], 7), "aabaaba");
    assert_eq!(picks(&["1", "0 drought 2", "0 drought 2"], 6), "aabcab");
    assert_eq!(picks(&["1", "0 drought 1", "0 drought 1", "0 drought 1"], 4), "abcd");
}

#[test]
fn an_arm_whose_guard_is_false_is_neither_picked_nor_missed() {
    assert_eq!(picks(&["1", "0 if n < 1 || n > 3 drought 2"], 7), "aaaaaba");
}

#[test]
fn choose_draws_one_random_number_whatever_it_picks() {
    let next = |code: &str| machine(&format!(r#"enter {{ {code}; log "{{random()}}" }}"#)).take();
    let second = next("let first = random()");
    assert_ne!(next("let nothing = 0"), second);
    for arms in ["1 => {}; 2 => {}; 3 => {}", "1 => {}", "1 if false => {}; else => {}"] {
        assert_eq!(next(&format!("choose {{ {arms} }}")), second);
    }
}
