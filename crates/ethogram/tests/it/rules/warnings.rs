//! What comes to nothing is pointed out.

use ethogram::{Report, TimeStep};

use crate::rig::{Rig, library, machine, started};

fn warnings(report: Report) -> Vec<String> {
    report.warnings().iter().map(ToString::to_string).collect()
}

fn tick(rig: &mut Rig) -> Vec<String> {
    warnings(rig.world.tick(TimeStep::hz(60), &mut rig.trace))
}

#[test]
fn names_that_no_machine_has_are_in_the_next_report() {
    let mut rig = machine("group enemies");
    (0..2).for_each(|_| rig.send("hti"));
    rig.world.set_shared("falg", true).unwrap();
    rig.world.set_shared("flag", true).unwrap();
    assert_eq!(
        tick(&mut rig),
        [
            "no machine in the world has the event `hti`; did you mean `hit`? (2 times)",
            "no machine in the world has the shared value `falg`; did you mean `flag`?",
        ]
    );
    assert_eq!(tick(&mut rig), [""; 0]);
    assert_eq!(
        warnings(rig.world.tick_group("enemis", TimeStep::hz(60), &mut rig.trace)),
        ["no machine in the world has the group `enemis`; did you mean `enemies`?"]
    );
}

#[test]
fn a_name_that_another_library_has_is_no_mistake_but_a_payload_that_it_cannot_take_is() {
    let mut rig = machine("");
    rig.world.set_shared("volume", 1).unwrap();
    let other = "event hit; event shout; shared volume = 0; machine Other { update { broadcast shout; broadcast hit } }";
    rig.world.spawn(library(other).link().unwrap().get("Other").unwrap(), &mut rig.trace).unwrap();
    assert_eq!(
        tick(&mut rig),
        ["an agent of `M` lost `hit`: event `hit` needs a value for `n: int`"]
    );
}

#[test]
fn a_dropped_event_names_the_guard_that_stopped_it() {
    let mut rig = started("state A { on hit(n) if n >  3 -> A\n on hit(n) if flag -> A }", "+A");
    assert_eq!(
        rig.dispatch(("hit", 1)),
        "[dropped hit(1): the guard `n > 3` is false (test.fsm:1)]"
    );
    assert_eq!(rig.dispatch("go"), "[dropped go: nothing took it]");
}

#[test]
fn an_event_that_was_observed_is_not_lost() {
    assert_eq!(machine(r#"observe go { log "seen" }"#).dispatch("go"), "'seen'");
}

#[test]
fn delayed_mail_is_traced_when_its_sender_ends() {
    let mut rig =
        started("state A { enter { send hit(2) after 1s }; on go -> End }; final End { }", "+A");
    assert_eq!(
        rig.dispatch("go"),
        "-A +End [end] [dropped hit(2): its sender stopped before it was due]"
    );
}
