//! Rule 4: `allow`, `blocks` and `force`.

use ethogram::Library;

use crate::rig::started;

const ENEMY: &str = r#"
    allow Idle -> Chase
    allow Chase -> Attack, Idle
    allow * -> Dead
    on go -> Attack
    on go { log "next in line" }
    on next { goto Attack; log "goes on" }
    state Idle {}; state Chase {}; state Attack {}; state Dead {}"#;

#[test]
fn a_change_needs_a_row_from_an_active_state() {
    let mut rig = started(ENEMY, "+Idle");
    let why = "Attack: from Idle the `allow` table leads to Chase, Dead";
    assert_eq!(rig.goto("Attack"), format!("[refused goto {why}]"));
    assert_eq!(rig.push("Attack"), format!("[refused push {why}]"));
    assert_eq!(rig.dispatch("next"), format!("[refused goto {why}] 'goes on'"));
    assert_eq!(rig.goto("Chase"), "-Idle +Chase");
    assert_eq!(rig.dispatch("next"), "-Chase +Attack");
    assert_eq!(rig.goto("Dead"), "-Attack +Dead");
}

#[test]
fn a_transition_that_would_be_refused_gives_way_to_the_next() {
    assert_eq!(
        started(ENEMY, "+Idle").dispatch("go"),
        "[refused goto Attack: from Idle the `allow` table leads to Chase, Dead] 'next in line'"
    );
    let body = "state A { blocks B; when true -> B; when true -> C }; state B {}; state C {}";
    assert_eq!(started(body, "+A").ticks(1, 10), "@1 -A +C");
}

#[test]
fn a_row_may_start_at_an_ancestor_and_not_at_a_paused_state() {
    let body = "allow P -> X, Y; state P { state A {} }; state X {}; state Y {}";
    let mut rig = started(body, "+P +A");
    assert_eq!(rig.push("X"), "|A |P +X");
    assert_eq!(rig.goto("Y"), "[refused goto Y: from X the `allow` table leads to nothing]");
    assert_eq!(rig.pop(), "-X >P >A");
}

#[test]
fn a_transition_that_no_row_could_allow_is_a_build_error() {
    let source = "event go; machine M { allow A -> B; state A {}; state B { on go -> A } }";
    let error = Library::<()>::parse("test.fsm", source).err().unwrap();
    assert!(error.to_string().contains("E0405"), "{error}");
}

#[test]
fn blocks_lasts_while_its_state_is_active() {
    let mut rig = started("state A { blocks B }; state B {}; state C { blocks A }", "+A");
    assert_eq!(rig.goto("B"), "[refused goto B: A blocks it]");
    assert_eq!(rig.push("B"), "[refused push B: A blocks it]");
    assert_eq!(rig.push("C"), "|A +C");
    assert_eq!(rig.goto("B"), "-C +B");
    assert_eq!(rig.goto("C"), "-B +C");
    assert_eq!(rig.pop(), "-C >A");
}

#[test]
fn a_blocked_state_is_not_entered_by_any_way() {
    let mut rig = started(
        "state X { blocks Q, A }
        state P { history H; state A {}; state B {} }
        state Q { state C {} }",
        "+X",
    );
    for target in ["C", "P", "H"] {
        assert_eq!(rig.goto(target), format!("[refused goto {target}: X blocks it]"));
    }
    assert_eq!(rig.goto("B") + " " + &rig.goto("X"), "-X +P +B -B -P +X");
    assert_eq!(rig.goto("H"), "-X +P +B");
}

#[test]
fn blocks_all_spares_its_exceptions_and_its_own_children() {
    let mut rig = started(
        "state P { blocks all except Dead; state A { on go -> B }; state B {} }
        state X {}; state Dead {}",
        "+P +A",
    );
    assert_eq!(rig.goto("X"), "[refused goto X: P blocks it]");
    assert_eq!(rig.goto("P"), "[refused goto P: P blocks it]");
    assert_eq!(rig.dispatch("go"), "-A +B");
    assert_eq!(rig.goto("Dead"), "-B -P +Dead");
}

#[test]
fn force_ignores_holds_allow_and_blocks() {
    let body = "allow B -> A; state A { blocks B; run { hold { wait 9s } } }; state B {}";
    assert_eq!(started(body, "+A").force("B"), "-A +B");
}
