//! `*` is the machine itself, and a state that is only ever a target blocks all.

use ethogram::{Cx, ErrorKind, Target};

use crate::builder::{SECOND, built, m, play, say};
use crate::rig::Trace;

/// A condition that notes that it was asked.
fn ask(name: &'static str, answer: bool) -> impl Fn(&mut Trace, &mut Cx) -> bool + Send + Sync {
    move |trace, _| {
        trace.push(format!("?{name}"));
        answer
    }
}

#[test]
fn a_tick_runs_the_function_then_the_states_conditions_then_those_of_any_state() {
    let machine = m()
        .when(ask("any", false), Target::restart("B"))
        .state("A", |s| s.update(say("tick")).when(ask("1", false), "B").when(ask("2", false), "B"))
        .states("B");
    assert_eq!(play(built(machine), "*"), "+A/'tick' ?1 ?2 ?any");
}

#[test]
fn the_first_true_condition_wins_and_two_may_share_both_ends() {
    let machine = m()
        .when(ask("any", true), Target::restart("A"))
        .state("A", |s| {
            let s = s.when(ask("1", false), "B").then(say("first"));
            s.when(ask("2", true), "B").then(say("second")).when(ask("3", true), "B")
        })
        .states("B");
    assert_eq!(play(built(machine), "*"), "+A/?1 ?2 -A 'second' +B");
}

#[test]
fn at_most_one_transition_in_a_tick() {
    let machine = m()
        .state("A", |s| s.when(|_, _| true, "B"))
        .state("B", |s| s.update(say("b")).when(|_, _| true, "A"));
    assert_eq!(play(built(machine), "* *"), "+A/-A +B/'b' -B +A");
}

#[test]
fn the_function_of_any_state_can_be_kept_for_those_without_one() {
    let machine = m()
        .update(|_, cx| {
            if !cx.is_in("A") {
                cx.log("any");
            }
        })
        .state("A", |s| s.update(say("own")))
        .states("B");
    assert_eq!(play(built(machine), "* goto:B *"), "+A/'own'/-A +B/'any'");
}

#[test]
fn a_transition_from_any_state_fires_even_in_its_target() {
    let machine = m().when(|_, _| true, Target::restart("B")).then(say("act")).states(["A", "B"]);
    assert_eq!(play(built(machine), "* *"), "+A/-A 'act' +B/-B 'act' +B");
}

#[test]
fn nothing_leaves_a_state_that_is_only_a_target() {
    let machine = m()
        .when(|_, _| true, Target::restart("A"))
        .state("A", |s| s.when(|_, _| true, "End"))
        .state("End", |s| s.blocks_all());
    assert_eq!(play(built(machine), "* * *"), "+A/-A +End//");
}

#[test]
fn set_runs_nothing_and_rejects_an_unknown_state() {
    let machine = m()
        .state("A", |s| s.exit(say("never")).blocks_all())
        .state("B", |s| s.enter(say("never")).update(say("b")));
    let mut rig = built(machine);
    let error = rig.world.set_state(rig.agent, "Z", &mut rig.trace).unwrap_err();
    assert_eq!((error.kind(), rig.active()), (ErrorKind::UnknownName, "A".into()));
    assert_eq!(rig.host(|world, agent, trace| world.set_state(agent, "B", trace)), "+A [set B]");
    assert_eq!(rig.tick(SECOND), "'b'");
}

#[test]
fn an_error_in_a_condition_reaches_the_caller() {
    let mut rig = built(m().state("A", |s| s.when(|_, _| "?".parse::<bool>(), "B")).states("B"));
    let error = rig.world.tick(SECOND, &mut rig.trace).check().unwrap_err();
    assert_eq!((error.kind(), rig.active()), (ErrorKind::Fault, "A".into()));
}

#[test]
fn an_instance_can_be_dumped() {
    let machine = m().var("n", 1).states("A").build().unwrap();
    assert_eq!(
        format!("{:?}", machine.start(&mut Trace::new()).unwrap()),
        r#"Instance(Some(M#0 { status: Running, active: ["A"], variables: [("n", Int(1))] }))"#
    );
}

#[test]
fn functions_and_transitions_are_added_after_ticking_and_a_later_function_replaces_an_earlier() {
    let mut rig = built(m().states("Start").state("A", |s| s.update(say("old"))));
    assert_eq!(rig.goto("A") + " " + &rig.tick(SECOND), "+Start -Start +A 'old'");
    let edit = rig.machines.get("M").unwrap().edit().states("B");
    let edit = edit.edit_state("A", |s| s.replace_update(say("new")).when(|_, _| true, "B"));
    assert!(rig.world.reload(edit.build().unwrap(), &mut rig.trace).unwrap().is_empty());
    assert_eq!(rig.tick(SECOND), "'new' -A +B");
}
