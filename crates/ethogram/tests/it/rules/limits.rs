//! The limits of a running agent. Those of a file are tested with the parser and the checker.

use ethogram::{ErrorKind, Status};

use crate::rig::{Rig, machine};

fn fault(rig: &Rig) -> Option<String> {
    Some(rig.world.agent(rig.agent).unwrap().fault()?.message().into())
}

#[test]
fn the_host_is_told_when_an_agents_mail_is_full_and_none_is_lost() {
    let mut rig = machine("var n = 0; on go { n += 1 }");
    (0..65_536).for_each(|_| rig.send("go"));
    let error = rig.world.send(rig.agent, "go").unwrap_err();
    assert!(error.kind() == ErrorKind::Limit && error.to_string().contains("65536"), "{error}");
    rig.ticks(1, 10);
    assert_eq!((rig.world.status(rig.agent), rig.get("n")), (Status::Running, 65_536));
    rig.send("go");
}

#[test]
fn a_script_that_passes_a_limit_faults() {
    for (code, message) in [
        ("repeat 65537 { send go after 1s }", "more than 65536 events are delayed"),
        ("repeat 65537 { raise go }", "more than 65536 events are raised"),
        ("repeat 65537 { queue push A }", "more than 65536 pushes are queued"),
        (r#"let t = "ab"; repeat 30 { t = "{t}{t}" }"#, "a text is longer than 1048576 bytes"),
        ("deeper()", "calls go more than 1000 deep"),
    ] {
        let rig = machine(&format!("fn deeper() {{ deeper() }}; state A {{ enter {{ {code} }} }}"));
        assert_eq!(fault(&rig).as_deref(), Some(message));
    }
}

#[test]
fn deferred_events_have_a_limit_and_up_to_it_are_no_cycle() {
    for (count, expected) in [(65_536, None), (65_537, Some("more than 65536 events are deferred"))]
    {
        let mut rig = machine("var n = 0; state A { defer go }; state B { on go { n += 1 } }");
        rig.world.clear_observer();
        (0..count).for_each(|_| _ = rig.dispatch("go"));
        rig.goto("B");
        assert_eq!(fault(&rig).as_deref(), expected);
        assert_eq!(rig.get::<i64>("n"), if expected.is_none() { count } else { 0 });
    }
}

#[test]
fn states_nested_to_the_limit_are_entered_and_left() {
    let open = String::from_iter((0..64).map(|depth| format!("state S{depth} {{ ")));
    let mut rig = machine(&format!("{open} on go -> X {}; state X {{}}", "}".repeat(64)));
    let path = |sign| Vec::from_iter((0..64).map(|depth| format!("{sign}S{depth}")));
    assert_eq!(rig.take(), path('+').join(" "));
    assert_eq!(rig.dispatch("go"), Vec::from_iter(path('-').into_iter().rev()).join(" ") + " +X");
}
