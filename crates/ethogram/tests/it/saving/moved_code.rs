//! Code that a patch moves out of a label, into one, or under another name.

use super::{assert_foreseen, in_machine, machines, patched, running};

const HELPERS: &str = r#"var gold = 0; fn pay() { gold += 100; log "paid" }"#;

/// The report of a patch to a machine whose agent has just started, without the lines.
#[track_caller]
fn report(old: &str, new: &str) -> String {
    let mut rig = running(&format!("{HELPERS}; {old}"));
    let new = machines(&in_machine(&format!("{HELPERS}; {new}")));
    let (_, of_load) = rig.loaded_into(new.clone());
    let migration = rig.world.reload(&new, &mut rig.trace).unwrap();
    assert_eq!(of_load.to_string(), migration.to_string());
    assert_foreseen(&migration, &rig.machines.diff(&new));
    let lines = migration.adjustments().iter().map(|it| {
        let line = it.to_string().replace(" (1 agent)", "");
        line.split(" at line").next().unwrap().splitn(3, '`').last().unwrap().trim().to_owned()
    });
    Vec::from_iter(lines).join(", ")
}

#[test]
fn a_statement_moves_between_a_label_and_a_hook() {
    let (behind, ahead) =
        ("state A { run { pay(); wait 2s } }", "state A { run { wait 2s; pay() } }");
    let own = |hook: &str| format!("state A {{ {hook} {{ pay() }}; run {{ wait 2s }} }}");
    let outer = |code: &str| format!("state A {{ run {{ wait 2s }} }}; {code}");
    let (repeats, skips) = ("repeats `pay()`", "skips `pay()`");
    let (may_repeat, may_skip) = ("may repeat `pay()`", "may skip `pay()`");
    for (other, expected) in [
        (own("enter"), ["", skips, "", repeats]),
        (outer("enter { pay() }"), ["", skips, "", repeats]),
        (own("exit"), [repeats, "", skips, ""]),
        (own("on FINISHED"), [repeats, "", skips, ""]),
        (own("on go"), [may_repeat, may_skip, may_skip, may_repeat]),
        (outer("state B { enter { pay() } }"), [may_repeat, may_skip, may_skip, may_repeat]),
    ] {
        let moves = [(behind, &*other), (ahead, &other), (&other, behind), (&other, ahead)];
        assert_eq!(moves.map(|(old, new)| report(old, new)), expected, "{other}");
    }
    let inlined = "state A { exit { gold += 120 }; run { wait 2s } }";
    assert_eq!(report(behind, inlined), "repeats `gold += 120`");
    let copied = "state A { exit { pay() }; run { pay(); wait 2s } }";
    assert_eq!([report(behind, copied), report(copied, behind)], ["", ""]);
}

#[test]
fn a_statement_moves_between_two_labels() {
    let with_pay_at = |place: usize| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|it| if it == place { "pay()" } else { "gold = 1" });
        format!("run {{ {a}; jump one }}; label one {{ {b}; wait 2s; {c}; jump two }}; label two {{ {d} }}")
            .replace("gold = 1", "{ }")
    };
    for (from, to, expected) in [
        (0, 1, ""),
        (1, 0, ""),
        (2, 3, ""),
        (3, 2, ""),
        (0, 2, "repeats `pay()`"),
        (1, 3, "repeats `pay()`"),
        (2, 0, "skips `pay()`"),
        (3, 1, "skips `pay()`"),
    ] {
        assert_eq!(report(&with_pay_at(from), &with_pay_at(to)), expected, "{from} to {to}");
    }
}

#[test]
fn a_call_in_a_condition_crosses_the_wait() {
    let function = r#"fn has_key() -> bool { return !ask("key", true) }"#;
    for condition in
        [r#"if ask("key", true) { }"#, r#"while !ask("key", true) { }"#, "if has_key() { }"]
    {
        let behind = format!("{function}; run {{ {condition}; wait 2s }}");
        let ahead = format!("{function}; run {{ wait 2s; {condition} }}");
        assert_eq!(report(&behind, &ahead), r#"repeats `ask("key", true)`"#);
        assert_eq!(report(&ahead, &behind), r#"skips `ask("key", true)`"#);
    }
}

#[test]
fn a_late_effect_of_a_long_function_crosses_the_wait() {
    let moved = |effects: usize| {
        let first = format!("var n = 0; fn chores() {{ {}", "n += 1; ".repeat(effects));
        report(
            &format!("{first} gold += 5 }}; run {{ chores(); wait 2s }}"),
            &format!("{first} }}; run {{ chores(); wait 2s; gold += 5 }}"),
        )
    };
    assert_eq!(moved(40), "repeats `gold += 5`");
    assert!(moved(4_096).contains("past the first 4096 effects"));
}

#[test]
fn a_label_that_is_renamed_without_was_is_known_by_its_statements() {
    let file = |labels: &str| in_machine(&format!("{HELPERS}\n{labels}"));
    let old = file(r#"run { jump work }; label work { pay(); wait 3s; log "done" }"#);
    for labels in [
        r#"run { jump toil }; label toil { pay(); wait 3s; log "done" }"#,
        r#"run { jump toil }; label toil { log "new"; pay(); wait 5s; log "done" }"#,
        r#"run { jump toil }; label idle { wait 3s; log "done" }; label toil { pay(); wait 3s; log "done" }"#,
        r#"run { jump work }; label work { jump toil }; label toil { pay(); wait 3s; log "done" }"#,
    ] {
        assert_eq!(patched(&old, 1, &file(labels)), ["Guessed M.toil", "@2 'done'"], "{labels}");
        let forecast = machines(&old).diff(&machines(&file(labels)));
        let advice = Vec::from_iter(forecast.adjustments().iter().map(|it| it.advice()));
        assert_eq!(advice, [Some(r#"if `toil` is its new name, write `toil was "work"`"#)]);
    }
    let unlike = file(r#"run { jump rest }; label rest { wait 1s; log "rested" }"#);
    assert_eq!(patched(&old, 1, &unlike), ["LabelLost M.work, LabelStarted M.run", "@1 'rested'"]);
}
