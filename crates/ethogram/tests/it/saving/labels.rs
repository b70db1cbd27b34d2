//! A label keeps its place through a patch.

use super::{in_machine, library, patched, running};
use crate::rig::Rig;

const HELPERS: &str = r#"var gold = 0
    fn pay() -> int { gold += 100; log "paid"; return gold }
    fn deliver() { gold -= 1; log "delivered" }
    fn nap(time: duration) { let kept = gold; wait time; log "napped {kept}" }"#;

/// Patches the code of a label one second in.
#[track_caller]
fn label(old: &str, new: &str) -> [String; 2] {
    let [old, new] = [old, new].map(|it| in_machine(&format!("{HELPERS}\nrun {{ {it} }}")));
    patched(&old, 1, &new)
}

#[test]
fn statements_come_and_go_around_the_wait() {
    let old = r#"pay(); log "a"; wait 3s; log "b""#;
    for (new, trace) in [
        (r#"log "x"; pay(); log "a"; log "y"; wait 3s; log "z"; log "b""#, "@2 'z' 'b'"),
        (r#"wait 3s; log "b""#, "@2 'b'"),
        (r#"wait 1s; pay(); log "A"; wait 60s"#, ""),
        (
            r#"pay(); log "a"; hold { if gold > 0 { repeat 2 { wait 3s; log "b" } } }"#,
            "@2 'b' @5 'b'",
        ),
        (r#"pay(); log "a"; nap(3s); log "b""#, "@2 'napped 100' 'b'"),
    ] {
        assert_eq!(label(old, new), ["", trace], "{new}");
    }
}

#[test]
fn equal_waits_are_told_apart_by_their_neighbours() {
    let old = r#"wait 1s; pay(); wait 1s; deliver(); wait 1s; log "end""#;
    for (new, trace) in [
        (r#"pay(); wait 1s; deliver(); wait 1s; log "end""#, "@1 'delivered' @2 'end'"),
        (r#"wait 1s; wait 1s; pay(); wait 1s; deliver(); wait 1s"#, "@1 'delivered'"),
        (
            r#"wait 1s; pay(); log "x"; wait 1s; log "y"; wait 1s; deliver(); wait 1s"#,
            "@1 'delivered'",
        ),
    ] {
        assert_eq!(label(old, new), ["", trace], "{new}");
    }
    let (a, b) = (r#"{ wait 3s; log "a" }"#, r#"{ wait 3s; log "b" }"#);
    let swapped = label(&format!("if true {a} else {b}"), &format!("if false {b} else {a}"));
    assert_eq!(swapped, ["", "@2 'a'"]);
    let retuned = label("wait 2s; pay(); wait 5s; deliver()", "wait 5s; pay(); wait 2s; deliver()");
    assert_eq!(retuned, ["", "@1 'paid' @3 'delivered'"]);
}

#[test]
fn a_lost_wait_goes_on_after_the_last_statement_that_was_passed() {
    for (old, new, trace) in [
        ("pay(); wait 9s; deliver()", "pay(); deliver()", "'delivered'"),
        ("pay(); wait 9s; deliver()", "pay(); wait until gold > 0; deliver()", "'delivered'"),
        (r#"pay(); log "a"; wait 9s; deliver()"#, r#"log "new"; pay(); deliver()"#, "'delivered'"),
        ("if gold == 0 { pay() }; wait 9s", "if gold == 0 { pay(); deliver() }; log \"x\"", "'x'"),
        ("if pay() == 100 { wait 9s; deliver() }", "if pay() == 100 { deliver() }", "'delivered'"),
        ("pay(); if true { wait 9s }", "pay(); if gold < 0 { deliver() }", ""),
        ("repeat 2 { pay(); wait 9s }", "repeat 2 { pay() }", "'paid'"),
        (
            "if gold == 0 { gold = 1 }; wait 9s; deliver()",
            "if gold >= 0 { deliver() }",
            "'delivered'",
        ),
        (
            "pay(); await walk(1); deliver()",
            "pay(); deliver()",
            "[action_cancel walk] ~walk 'delivered'",
        ),
    ] {
        assert_eq!(label(old, new), ["WaitLost M.run", trace], "{new}");
    }
    let unrelated = label("pay(); await walk(1)", "deliver(); wait 1s");
    assert_eq!(unrelated, ["LabelStarted M.run", "[action_cancel walk] ~walk 'delivered'"]);
}

#[test]
fn a_wait_is_not_taken_for_its_like_elsewhere() {
    let earlier = label(
        "wait 1s; pay(); deliver(); wait 1s; log 1",
        "wait 1s; wait 1s; pay(); deliver(); log 1",
    );
    assert_eq!(earlier, ["WaitLost M.run", "'1'"]);
    let in_a_race = label(
        "wait 1s; race { wait for go => { } }",
        "race { wait 1s => { pay() }; wait for go => { } }",
    );
    assert_eq!(in_a_race, ["BranchStarted M.run, StatementRepeated M.run", "@1 'paid'"]);
}

#[test]
fn an_arm_that_is_gone_is_not_followed_by_another() {
    let (taken, other) = ("{ pay(); wait 9s }", "{ deliver() }");
    for (old, new) in [
        (
            format!("choose {{ 1 => {taken}; 0 => {other} }}"),
            format!("choose {{ 2 if gold > 0 => {other} }}"),
        ),
        (format!("if gold == 0 {taken} else {other}"), format!("if gold > 0 {other}")),
        (
            format!("race {{ wait 1 tick => {taken}; wait until gold > 0 => {other} }}"),
            format!("race {{ wait until gold > 0 => {other} }}"),
        ),
    ] {
        let [old, new] = [old, new].map(|it| format!("{it}; log 1"));
        assert_eq!(label(&old, &new), ["WaitLost M.run", "'1'"], "{new}");
    }
}

#[test]
fn what_crosses_the_wait_is_named() {
    let report = |old: &str, new: &str| {
        let mut rig = running(&format!("{HELPERS}\nrun {{ {old} }}"));
        let new = super::machines(&in_machine(&format!("{HELPERS}\nrun {{ {new} }}")));
        let migration = rig.world.reload(&new, &mut rig.trace).unwrap();
        super::assert_foreseen(&migration, &rig.machines.diff(&new));
        migration.to_string().replace("M: label `M.run` ", "").replace(" at line 5 (1 agent)", "")
    };
    for (old, new, expected) in [
        (
            "pay(); wait 2s; deliver()",
            "deliver(); wait 2s; pay()",
            "skips `deliver()`\nrepeats `pay()`",
        ),
        (
            "gold += 1; wait 2s; gold += 9",
            "gold += 9; wait 2s; gold += 1",
            "skips `gold += 9`\nrepeats `gold += 1`",
        ),
        ("gold += 100; wait 2s", "wait 2s; gold += 120", "repeats `gold += 120`"),
        (
            "pay(); deliver(); wait 2s",
            r#"wait 2s; log "{pay()}"; deliver()"#,
            "repeats `pay()`\nrepeats `deliver()`",
        ),
        ("wait 2s; pay()", "if gold == 0 { wait 2s } else { pay() }", "skips `pay()`"),
        ("wait 2s; nap(1s)", "nap(1s); wait 2s", "skips `nap(1s)`"),
        (
            r#"wait 2s; let a = ask("a", true)"#,
            r#"let a = ask("a", true); wait 2s"#,
            r#"skips `ask("a", true)`"#,
        ),
        ("nap(1s); nap(2s)", "nap(2s); nap(1s)", "skips `nap(2s)`\nrepeats `nap(1s)`"),
        ("repeat 2 { pay() }; wait 2s", "repeat 2 { pay(); wait 2s }", "repeats `pay()`"),
        (
            "while gold < 900 { pay(); wait 2s }",
            "while gold < 900 { pay() }; wait 2s",
            "skips `pay()`",
        ),
        ("pay(); wait 2s", "wait 2s; gold += 100", "repeats `gold += 100`"),
        ("wait 2s; gold -= 1", "deliver(); wait 2s", "skips `gold -= 1` at line 3 (1 agent)"),
        (r#"wait 2s; let a = pay(); log a"#, r#"let a = pay(); wait 2s; log a"#, ""),
        ("gold += 1; wait 2s; gold += 1", "gold += 2; wait 2s; gold += 3", ""),
        ("pay(); wait 2s", "pay(); wait 2s; pay()", ""),
        (
            "wait 2s",
            "all { wait 2s; { wait for go } }",
            "starts the new branch `wait for go` (1 agent)",
        ),
    ] {
        assert_eq!(report(old, new), expected, "{new}");
    }
}

#[test]
fn a_race_or_an_all_gains_and_loses_branches() {
    let (slow, fast) = (r#"wait 4s => { log "slow" }"#, r#"wait 2s => { log "fast" }"#);
    let race = |arms: &[&str]| format!("pay(); race {{ {} }}", arms.join("; "));
    let all = |branches: &str| format!(r#"pay(); all {{ {branches} }}; log "end""#);
    let (one, other) = (r#"{ wait 4s; log "one" }"#, r#"{ wait 2s; log "other" }"#);
    for (old, new, report, trace) in [
        (race(&[slow]), race(&[fast, slow]), "BranchStarted M.run", "@2 'fast'"),
        (race(&[fast, slow]), race(&[slow]), "WaitLost M.run", "@3 'slow'"),
        (race(&[fast, slow]), race(&[slow, fast]), "", "@1 'fast'"),
        (
            race(&[fast, slow]),
            race(&[&fast.replace('2', "4"), &slow.replace('4', "2")]),
            "",
            "@1 'fast'",
        ),
        (
            race(&[fast, slow]),
            r#"pay(); wait 4s; log "slow""#.into(),
            "WaitLost M.run",
            "@3 'slow'",
        ),
        (
            "pay(); wait 4s".into(),
            race(&["wait for go => { }", slow]),
            "BranchStarted M.run",
            "@3 'slow'",
        ),
        (
            all(one),
            all(&format!("{other}; {one}")),
            "BranchStarted M.run",
            "@2 'other' @3 'one' 'end'",
        ),
        (all(one), all(&format!("log \"past\"; {one}")), "", "@3 'one' 'end'"),
        (all(&format!("{other}; {one}")), all(other), "WaitLost M.run", "@1 'other' 'end'"),
        (
            all(&format!("{{ wait 1s; deliver() }}; {one}")),
            all(&format!("{one}; {{ wait 1s; deliver(); log \"past\" }}")),
            "",
            "@3 'one' 'end'",
        ),
        (
            all(&format!("{{ wait 1s; deliver() }}; {one}")),
            all("{ wait 1s; deliver() }"),
            "WaitLost M.run",
            "'end'",
        ),
    ] {
        assert_eq!(label(&old, &new), [report, trace], "{new}");
    }
}

#[test]
fn laps_are_kept() {
    let old = r#"repeat 3 { wait 700ms; log "lap" }"#;
    let new = r#"repeat 3 { log "other" }; repeat 3 { log "in"; wait 700ms; log "lap" }"#;
    assert_eq!(label(old, new), ["", "@1 'lap' 'in' @2 'lap'"]);
    let renamed = label(
        r#"for n in [4, 5, 6] { wait 700ms; log "{n}" }"#,
        r#"for m in [4, 5, 6] { wait 700ms; log "{m}!" }"#,
    );
    assert_eq!(renamed, ["", "@1 '5!' @2 '6!'"]);
    assert_eq!(label(old, r#"wait 700ms; log "lap""#), ["LocalLost M.run", "@1 'lap'"]);
}

#[test]
fn locals_go_by_name_or_by_their_initialisers() {
    let old = r#"let a = gold + 1; let b = gold + 2; pay(); wait 2s; log "{a} {b}""#;
    for (new, report, trace) in [
        (r#"let b = gold + 2; let a = gold + 1; pay(); wait 2s; log "{a} {b}""#, "", "@1 '1 2'"),
        (r#"let y = gold + 2; let x = gold + 1; pay(); wait 2s; log "{x} {y}""#, "", "@1 '1 2'"),
        (r#"let a = gold + 2; let b = gold + 1; pay(); wait 2s; log "{a} {b}""#, "", "@1 '1 2'"),
        (r#"let a = 0.5; let x = gold + 7; pay(); wait 2s; log "{a} {x}""#, "", "@1 '1 2'"),
        (
            r#"let a = gold + 1; let b = gold + 2; let c = a + gold; let d = c * 2; pay(); wait 2s; log "{d}""#,
            "",
            "@1 '202'",
        ),
        (r#"let a = gold + 1; let b = gold + 2; let unused = pay(); pay(); wait 2s"#, "", ""),
        (
            r#"let a = gold + 1; let b = gold + 2; let c = await walk(1); pay(); wait 2s; log "{c}""#,
            "LocalReset M.run",
            "@1 '0'",
        ),
        (
            r#"let a = gold + 1; let b = gold + 2; let c = pay(); wait 2s; log "{c}""#,
            "LocalReset M.run",
            "@1 '0'",
        ),
        (
            r#"let a = true; pay(); wait 2s; log "{a}""#,
            "LocalLost M.run, LocalReset M.run",
            "@1 'true'",
        ),
    ] {
        assert_eq!(label(old, new), [report, trace], "{new}");
    }
}

#[test]
fn an_operand_is_never_taken_for_another() {
    let file = |code: &str| {
        in_machine(&format!(r#"var a = 10; var b = 20; run {{ {code}; log "{{a}} {{b}}" }}"#))
    };
    for (new, expected) in
        [("log \"x\"; a += await turn(2)", "'12 20'"), ("b += await turn(2)", "'10 22'")]
    {
        let patch = patched(&file("a += await turn(2)"), 1, &file(new));
        assert_eq!(patch, [String::new(), format!("@1 [action_finish turn(2)] {expected}")]);
    }
}

#[test]
fn a_pending_action_goes_on_under_its_new_name() {
    let old = crate::rig::library(
        "extern action fly(to: int, speed: int)\nmachine M { run { await fly(1, 2) } }",
    );
    let new = crate::rig::library(
        r#"extern action glide was fly(speed: int, loud: bool, to: int)
        machine M { run { log "new"; await glide(7, true, 8); log "landed" } }"#,
    );
    let mut rig =
        Rig::linked(old.action("fly", |_, _, _: (i64, i64)| ethogram::Progress::<()>::Running));
    let new = new.action("glide", |trace, _, arguments: (i64, bool, i64)| {
        trace.push(format!("{arguments:?}"))
    });
    rig.take();
    assert!(rig.world.reload(new.link().unwrap(), &mut rig.trace).unwrap().is_empty());
    assert_eq!(rig.ticks(1, 1000), "@1 (2, true, 1) [action_finish glide] 'landed'");
}

#[test]
fn a_waiting_function_is_edited_and_renamed() {
    let file = |function: &str, call: &str| {
        format!("{function}\nmachine M {{ run {{ {call}(1); {call}(2) }} }}")
    };
    let old = file(r#"fn nap(n: int) { log "in"; wait 1500ms; log "{n}" }"#, "nap");
    let new =
        file(r#"fn rest was nap(m: int) { log "in"; log "new"; wait 1500ms; log "{m}!" }"#, "rest");
    assert_eq!(patched(&old, 2, &new), ["", "@1 '2!'"]);
}

#[test]
fn a_function_that_no_longer_waits_does_not_act_again() {
    let file =
        |it: &str| in_machine(&format!("{HELPERS}\nfn job() {{ {it} }}; run {{ job(); log 1 }}"));
    for (old, report) in [
        ("pay(); wait 9s", "WaitLost M.run"),
        ("pay(); wait 9s; deliver()", "WaitLost M.run, StatementSkipped M.run"),
    ] {
        assert_eq!(patched(&file(old), 1, &file(&old.replace("; wait 9s", ""))), [report, "'1'"]);
    }
}

#[test]
fn a_paused_label_keeps_its_place_between_two_statements() {
    let file = |code: &str| format!("{HELPERS}\nstate A {{ run {{ {code} }} }}; state B {{ }}");
    let mut rig = running(&file("let n = 4; pay(); wait 2s; log \"{n}\""));
    rig.push("B");
    assert_eq!(
        rig.edit(&file("let n = 4; let m = gold; pay(); log \"{n} {m}\"")),
        ["WaitLost A.run", ""]
    );
    assert_eq!(
        rig.edit(&file("let n = 5; let m = gold; log \"x\"; pay(); log \"{n} {m}!\"")),
        ["", ""]
    );
    assert_eq!(rig.loaded().pop(), "-B >A '4 100!'");
}

#[test]
fn what_a_removed_hold_kept_back_happens_at_once() {
    let file = |code: &str| {
        in_machine(&format!("state A {{ after 1s -> B; run {{ {code} }} }}; state B {{ }}"))
    };
    assert_eq!(patched(&file("hold { wait 60s }"), 2, &file("wait 60s")), ["", "-A +B"]);
}

#[test]
fn a_huge_label_is_aligned_too() {
    let steps = String::from_iter((0..3000).map(|it| format!("n = {it}; wait 1s\n")));
    let mut rig = Rig::linked(library(&in_machine(&format!("var n = 0; run {{ {steps} }}"))));
    rig.tick(std::time::Duration::from_secs(900));
    let new =
        super::machines(&in_machine(&format!("var n = 0; run {{ wait 1s; {steps} wait 1s }}")));
    assert!(rig.world.reload(&new, &mut rig.trace).unwrap().is_empty());
    rig.ticks(1, 1000);
    assert_eq!(rig.get::<i64>("n"), 901);
}
