//! The limits of a world stop the agents that pass them, and no one else.

use std::collections::BTreeMap;

use ethogram::{Batching, Limit, Status, TimeStep};

use crate::rig::{Rig, stocked};

/// A world with low limits, and an idle agent called `M#0`.
fn world(source: &str) -> Rig {
    let mut rig =
        Rig::linked(stocked(&format!("machine M {{ var n = 0; on go {{ n += 1 }} }}\n{source}")));
    rig.world.clear_observer();
    let limits = [
        (Limit::Work, 1 << 20),
        (Limit::Agents, 1024),
        (Limit::Letters, 1024),
        (Limit::Memory, 1 << 21),
    ];
    limits.into_iter().for_each(|(limit, to)| rig.world.set_limit(limit, to));
    rig
}

fn add(rig: &mut Rig, machine: &str, count: usize) {
    let machine = rig.machines.get(machine).unwrap();
    let has_boss = machine.variables().any(|(name, _)| name == "boss");
    let spawn = |_| if has_boss { machine.agent().set("boss", rig.agent) } else { machine.agent() };
    rig.world.spawn_all(Vec::from_iter((0..count).map(spawn)), &mut rig.trace).unwrap();
}

/// How many agents of each machine have faulted, and why.
fn faults(rig: &Rig) -> Vec<String> {
    let mut counts = BTreeMap::<_, usize>::new();
    for (machine, fault) in rig.world.agents().filter_map(|it| Some((it.machine(), it.fault()?))) {
        *counts.entry((machine, fault.message())).or_default() += 1;
    }
    counts
        .into_iter()
        .map(|((machine, message), count)| format!("{count} {machine}: {message}"))
        .collect()
}

#[test]
fn a_crowd_that_loops_for_ever_stops_no_one_who_works_hard_after_it() {
    for batching in [Batching::On, Batching::Off] {
        let mut rig = world(
            "machine Looper { var s = 0; update { while s >= 0 { s = (s + 1) % 10 } } }
            machine Worker { var sum = 0; update { repeat 2000 { sum += 1 } } }",
        );
        rig.world.set_batching(batching);
        add(&mut rig, "Looper", 100);
        add(&mut rig, "Worker", 1);
        rig.ticks(2, 10);
        assert_eq!(faults(&rig), ["100 Looper: it used up the work of a tick, by running code"]);
        assert_eq!(rig.world.agents().last().unwrap().get::<i64>("sum").unwrap(), 4000);
    }
}

#[test]
fn a_crowd_of_any_size_has_a_little_work_for_free() {
    let mut rig = world("machine Ant(boss: agent) { update { repeat 10 { send go to boss } } }");
    rig.world.set_limit(Limit::Work, 0);
    add(&mut rig, "Ant", 2000);
    rig.ticks(1, 10);
    assert_eq!((faults(&rig), rig.get("n")), (vec![], 20_000));
}

#[test]
fn a_flood_is_withdrawn_and_other_senders_get_through() {
    for flood in ["send go to boss", "broadcast go"] {
        let mut rig = world(&format!(
            "machine Sender(boss: agent) {{ var floods = false
                update {{ while floods {{ {flood} }}; send go to boss; broadcast go }} }}"
        ));
        add(&mut rig, "Sender", 4);
        let first = rig.world.agents().nth(1).unwrap().agent();
        rig.world.set(first, "floods", true).unwrap();
        rig.ticks(1, 10);
        assert_eq!(faults(&rig), ["1 Sender: it used up the work of a tick, by sending mail"]);
        assert_eq!(rig.get::<i64>("n"), 6);
    }
}

#[test]
fn mail_that_doubles_and_broadcasts_that_echo_fault_their_senders() {
    for storm in ["on next { send next; send next }", "on next { broadcast next; broadcast go }"] {
        let mut rig =
            world(&format!("machine Storm {{ enter {{ send next after 1 tick }}; {storm} }}"));
        add(&mut rig, "Storm", 3);
        rig.ticks(3, 10);
        let faults = faults(&rig);
        assert!(
            matches!(&faults[..], [only] if only.ends_with("Storm: it used up the work of a tick, by sending mail")),
            "{faults:?}"
        );
    }
}

#[test]
fn a_full_world_still_spawns_the_machines_that_did_not_fill_it() {
    let mut rig =
        world("machine Rabbit { update { spawn Rabbit() } }; machine Gun { update { spawn M() } }");
    add(&mut rig, "Rabbit", 1);
    add(&mut rig, "Gun", 1);
    rig.ticks(12, 10);
    assert_eq!(faults(&rig), ["1012 Rabbit: the world has its limit of 1024 agents"]);
    assert_eq!(rig.world.agents().filter(|it| it.machine() == "M").count(), 13);
}

#[test]
fn a_crowd_cannot_gather_mail_without_end() {
    let mut rig = world("machine Hoarder { update { send go after 1000s } }");
    add(&mut rig, "Hoarder", 50);
    rig.ticks(21, 10);
    assert_eq!(
        faults(&rig),
        ["2 Hoarder: too many events are delayed: the mail of its machine is at the limit of 1024"]
    );
}

#[test]
fn texts_are_freed_in_the_middle_of_a_hook_and_those_that_are_kept_have_a_limit() {
    let mut rig = world(
        r#"machine Builder { var s = ""; var first = "{self}"; enter { repeat 1500 { s = "{s}0123456789" } } }
        machine Hoarder { var s = "{self}"; update { repeat 14 { s = "{s}{s}" } } }"#,
    );
    rig.world.set_limit(Limit::Work, 1 << 30);
    add(&mut rig, "Builder", 1);
    let builder = rig.world.agents().last().unwrap();
    assert_eq!(builder.get::<String>("s").unwrap(), "0123456789".repeat(1500));
    assert_eq!(builder.get::<String>("first").unwrap(), "Builder#1");

    add(&mut rig, "Hoarder", 100);
    rig.ticks(1, 10);
    add(&mut rig, "Builder", 1);
    let faults = faults(&rig);
    assert!(
        matches!(&faults[..], [only] if only.ends_with("Hoarder: texts and collections are at their limit of 2097152 bytes")),
        "{faults:?}"
    );
}

#[test]
fn a_group_that_is_never_ticked_loses_its_own_mail_and_no_one_elses() {
    let mut rig = world("");
    let paused = rig.machines.get("M").unwrap().agent().group("paused");
    let paused = rig.world.spawn(paused, &mut rig.trace).unwrap();
    let mut warnings = Vec::new();
    for _ in 0..1025 {
        rig.world.broadcast("go").unwrap();
        let report = rig.world.tick_group("default", TimeStep::hz(60), &mut rig.trace);
        warnings.extend(report.warnings().iter().map(|it| (it.agent(), it.to_string())));
    }
    let lost = "an agent of `M` lost `go`: too many events are undelivered: the mail of its machine is at the limit of 1024";
    assert_eq!(warnings, [(Some(paused), lost.into())]);
    assert_eq!((rig.get("n"), rig.world.status(paused)), (1025, Status::Running));
}

#[test]
fn small_texts_and_collections_are_not_free_for_ever() {
    for (ty, item) in [("text", r#""{self} {len(kept)}""#), ("[int]", "[len(kept)]")] {
        let mut rig = world(&format!(
            "machine Hoarder {{ var kept: [{ty}]; update {{ if len(kept) < 8 {{ kept.add({item}) }} }} }}"
        ));
        add(&mut rig, "Hoarder", 20_000);
        rig.ticks(8, 10);
        assert_eq!(
            faults(&rig),
            ["20000 Hoarder: texts and collections are at their limit of 2097152 bytes"]
        );
    }
}

#[test]
fn a_large_agent_counts_as_several() {
    let variables = String::from_iter((0..250).map(|it| format!("var v{it} = 0; ")));
    let mut rig = world(&format!("machine Whale {{ {variables} update {{ spawn Whale() }} }}"));
    add(&mut rig, "Whale", 1);
    rig.ticks(12, 10);
    assert_eq!(
        faults(&rig),
        ["255 Whale: the world has its limit of 1024 agents, and a `Whale` counts as 4"]
    );
}

#[test]
fn slow_instructions_and_refusals_cost_what_they_take() {
    // As many plain instructions are well within the limit.
    let cases = [
        ("x += 1", None),
        ("log \"lap\"", Some("running code")),
        ("s = \"{x}\"", Some("running code")),
        ("x = sin(cos(tan(x)))", Some("running code")),
        ("goto B", Some("asking for changes that are refused")),
    ];
    for (statement, cause) in cases {
        let mut rig = world(&format!(
            "machine Busy {{ var x = 0.0; var s = \"\"
                state A {{ blocks B; update {{ repeat 30000 {{ {statement} }} }} }}; state B {{ }} }}"
        ));
        add(&mut rig, "Busy", 1);
        rig.ticks(1, 10);
        let fault = cause.map(|it| format!("1 Busy: it used up the work of a tick, by {it}"));
        assert_eq!(faults(&rig), Vec::from_iter(fault), "{statement}");
    }
}

#[test]
fn timers_that_outrun_the_clock_are_charged_and_a_long_tick_is_not() {
    let mut rig = world("machine Hasty { var n = 0; run { loop { wait 0.001ms; n += 1 } } }");
    add(&mut rig, "Hasty", 100);
    let report = rig.world.tick(std::time::Duration::from_secs(2), &mut rig.trace);
    let warnings = Vec::from_iter(report.warnings().iter().map(ToString::to_string));
    let behind =
        "an agent of `Hasty` falls behind: it has more than 1000 deadlines in one tick (100 times)";
    assert_eq!((faults(&rig), warnings), (vec![], vec![behind.into()]));
    rig.ticks(1, 10);
    assert_eq!(faults(&rig), ["63 Hasty: it used up the work of a tick, by taking steps"]);
}
