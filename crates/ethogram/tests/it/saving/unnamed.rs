//! Timers, fired `when`s and the counters of a `choose` go by likeness.

use super::{in_machine, patched};

/// Patches the members of a state two seconds in.
#[track_caller]
fn state(old: &str, new: &str) -> [String; 2] {
    let file = |it| {
        in_machine(&format!(
            "var gold = 0; var kills = 10; state A {{ {it} }}; state B {{ }}; state C {{ }}"
        ))
    };
    patched(&file(old), 2, &file(new))
}

#[test]
fn a_timer_stays_itself_when_others_are_added_removed_moved_or_retuned() {
    let old = r#"after 1s { log "heal" }; after 4s { log "explode" }"#;
    for (new, report, trace) in [
        (r#"after 9s { log "explode" }"#, "", "@2 'explode'"),
        (r#"after 1s { log "explode" }"#, "", "@2 'explode'"),
        (r#"after 4s { log "explode" }; after 3s { log "heal" }"#, "", "@2 'explode'"),
        (r#"after 5s if gold == 0 { log "x"; log "explode" }"#, "", "@2 'x' 'explode'"),
        (r#"after 4s -> B"#, "", "@2 -A +B"),
        (
            r#"after 1s { log "new" }; after 1s { log "heal" }"#,
            "TimerLost A, TimerStarted A",
            "@1 'new'",
        ),
        (r#"after 6s { log "other" }"#, "TimerLost A, TimerStarted A", "@6 'other'"),
    ] {
        assert_eq!(state(old, new), [report, trace], "{new}");
    }
    let by_target =
        state("after 5s -> B; after 6s -> C", r#"after 1s { log "new" }; after 99s -> C"#);
    assert_eq!(by_target, ["TimerLost A, TimerStarted A", "@1 'new' @4 -A +C"]);
}

#[test]
fn what_has_fired_does_not_fire_again_for_being_retuned() {
    let paid = |amount| format!(r#"{{ gold += {amount}; log "{{gold}}" }}"#);
    for (old, new, trace) in [
        (format!("after 1s {}", paid(5)), format!("after 3s {}", paid(6)), ""),
        (format!("when kills >= 10 {}", paid(5)), format!("when kills > 8 {}", paid(6)), ""),
        (
            format!("when kills >= 10 {}", paid(5)),
            format!("when kills >= 1 {}; when kills >= 10 {}", paid(1), paid(6)),
            "@1 '6'",
        ),
        (
            format!("when kills >= 10 {}", paid(5)),
            format!("when gold > 0 {{ log \"new\" }}; when kills >= 9 for 1s {}", paid(5)),
            "@1 'new'",
        ),
    ] {
        assert_eq!(state(&old, &new), ["", trace], "{new}");
    }
}

#[test]
fn a_tie_is_reported() {
    let tie = state("after 1s { gold += 1 }; after 5s { gold += 2 }", "after 7s { gold += 3 }");
    assert_eq!(tie, ["TimerLost A, Guessed A", ""]);
    let loose = state("when kills >= 10 { gold += 1 }", "when kills >= 5 { log 1 }");
    assert_eq!(loose, ["Guessed A", ""]);
}

#[test]
fn the_arms_of_a_choose_keep_their_counters() {
    let arm = |it: &&str| format!(r#"1 streak 3 => {{ log "{it}" }}"#);
    let choose = |arms: &[&str]| {
        format!(
            "choose {{ {}; else => {{ goto B }} }}",
            Vec::from_iter(arms.iter().map(arm)).join("; ")
        )
    };
    let old = format!("update {{ {} }}", choose(&["old"]));
    let unlikely = r#"0 streak 1 => { log "never" }; 1 streak 3"#;
    for (new, report, trace) in [
        (
            format!("update {{ {} }}", choose(&["old"]).replace("1 streak 3", unlikely)),
            "",
            "@1 'old' @2 -A +B",
        ),
        (
            format!("update {{ {}; {} }}", choose(&["new"]), choose(&["old"])),
            "",
            "@1 'new' 'old' @2 'new' -A +B",
        ),
        (
            format!("run {{ every tick {{ {} }} }}", choose(&["old"])),
            "LabelStarted A.run",
            "@1 'old' @2 -A +B",
        ),
        (String::new(), "CountersLost A", ""),
    ] {
        assert_eq!(state(&old, &new), [report, trace], "{new}");
    }
}

#[test]
fn an_empty_arm_is_retuned() {
    let file =
        |weight| format!("update {{ choose {{ {weight} => {{ }}; 0 drought 8 => {{ log 1 }} }} }}");
    assert_eq!(state(&file(1), &file(3)), ["", "@7 '1'"]);
}
