use ethogram::{ErrorKind, Machine, MachineBuilder};

use crate::builder::{built, m, play, say};
use crate::rig::Trace;

fn enemy() -> MachineBuilder<Trace> {
    m().states(["Idle", "Chase", "Attack"])
        .allow("Idle", "Chase")
        .allow("Chase", ["Attack", "Idle"])
}

#[test]
fn a_change_checks_the_table_then_exits_and_enters() {
    let turnstile = m()
        .state("Locked", |s| s.enter(say("lock")).update(say("wait")).exit(say("click")))
        .state("Unlocked", |s| s.enter(say("open")))
        .allow("Locked", "Unlocked")
        .allow("Unlocked", "Locked");
    assert_eq!(
        play(built(turnstile), "* goto:Locked goto:Unlocked * goto:Locked"),
        "+Locked 'lock'/'wait'/\
         [refused goto Locked: from Locked the `allow` table leads to Unlocked]/\
         -Locked 'click' +Unlocked 'open'//-Unlocked +Locked 'lock'"
    );
}

#[test]
fn the_initial_state_is_named() {
    assert_eq!(built(enemy().initial("Chase")).take(), "+Chase");
}

#[test]
fn the_enemy_reaches_attack_only_through_chase() {
    assert_eq!(
        play(built(enemy()), "goto:Attack goto:Chase goto:Idle goto:Chase goto:Attack"),
        "+Idle/[refused goto Attack: from Idle the `allow` table leads to Chase]/\
         -Idle +Chase/-Chase +Idle/-Idle +Chase/-Chase +Attack"
    );
}

#[test]
fn a_row_may_lead_from_a_list() {
    let machine = enemy().states("Dead").allow(["Chase", "Attack"], "Dead").build().unwrap();
    for (from, is_allowed) in [("Idle", false), ("Chase", true), ("Attack", true)] {
        let mut instance = machine.start(&mut Trace::new()).unwrap();
        instance.set_state(from, &mut Trace::new()).unwrap();
        assert_eq!(instance.goto("Dead", &mut Trace::new()).is_ok(), is_allowed, "from {from}");
    }
}

#[test]
fn a_refusal_is_an_error_that_says_what_is_allowed() {
    let (machine, trace) = (enemy().build().unwrap(), &mut Trace::new());
    let mut instance = machine.start(trace).unwrap();
    instance.goto("Chase", trace).unwrap();
    let error = instance.goto("Chase", trace).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Refused);
    assert!(error.to_string().ends_with("from Chase the `allow` table leads to Idle, Attack"));
    assert_eq!(instance.goto("Flee", trace).unwrap_err().kind(), ErrorKind::UnknownName);
    assert_eq!(instance.state(), Some("Chase"));
}

#[test]
fn a_hook_is_held_to_the_table_too() {
    let eager =
        enemy().edit_state("Idle", |s| s.update(|_, cx| cx.goto("Attack") || cx.goto("Chase")));
    let mut rig = built(eager);
    let report = rig.world.tick(ethogram::TimeStep::hz(60), &mut rig.trace);
    assert_eq!(
        Vec::from_iter(report.refusals().iter().map(|it| it.cause().to())),
        [Some("Attack")]
    );
    assert_eq!(rig.active(), "Chase");
}

#[test]
fn the_states_and_the_table_can_be_read() {
    let machine = enemy().build().unwrap();
    assert_eq!(Vec::from_iter(machine.states()), ["Idle", "Chase", "Attack"]);
    let pairs = machine.states().flat_map(|from| machine.states().map(move |to| (from, to)));
    let allowed = pairs.filter(|&(from, to)| machine.allows(from, to).unwrap());
    assert_eq!(
        Vec::from_iter(allowed),
        [("Idle", "Chase"), ("Chase", "Idle"), ("Chase", "Attack")]
    );
    assert_eq!(machine.allows("Idle", "Flee").unwrap_err().kind(), ErrorKind::UnknownName);

    let nested = Machine::<()>::builder("M").state("P", |s| s.states("A")).states(["B", "C"]);
    let free = nested.build().unwrap();
    let strict = free.edit().allow("P", "B").build().unwrap();
    assert!(free.allows("A", "C").unwrap() && strict.allows("A", "B").unwrap());
    assert!(!strict.allows("A", "C").unwrap());
}
