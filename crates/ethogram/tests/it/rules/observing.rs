//! What an observer, a report and a history tell of each change.

use std::time::Duration;

use ethogram::RecordKind;

use crate::rig::{machine, started};

#[test]
fn each_change_has_its_cause_and_line() {
    let mut rig = machine(
        "state A { on go -> B }
        state B { after 1s -> C }
        state C { when now > 0s -> D }
        state D { always -> E }
        state E { run { push F } }
        state F {}",
    );
    rig.world.set_observer(|trace, record| {
        if let Some(cause) = record.cause().filter(|_| record.kind() == RecordKind::Enter) {
            trace.push(format!("{} {:?} {cause}", record.tick(), cause.trigger()));
        }
    });
    rig.take();
    rig.send("go");
    for _ in 0..2 {
        rig.world.tick(Duration::from_secs(1), &mut rig.trace);
    }
    rig.world.force(rig.agent, "A", &mut rig.trace).unwrap();
    assert_eq!(
        rig.trace,
        [
            "1 Event on go -> B (test.fsm:1)",
            "2 After after 1s -> C (test.fsm:2)",
            "2 When when now > 0s -> D (test.fsm:3)",
            "2 Always always -> E (test.fsm:4)",
            "2 Code push F (test.fsm:5)",
            "2 Host force by the host",
        ]
    );
}

#[test]
fn a_ticks_report_has_its_refusals_with_no_observer() {
    let mut rig = started("state A { blocks B; after 1 tick { goto B } }; state B {}", "+A");
    rig.world.clear_observer();
    let mut refusals = || {
        let report = rig.world.tick(Duration::ZERO, &mut rig.trace);
        Vec::from_iter(report.refusals().iter().map(ToString::to_string))
    };
    assert_eq!([refusals(), refusals()], [vec!["goto B: A blocks it"], vec![]]);
    assert_eq!(rig.take(), "");
}

#[test]
fn a_history_keeps_the_last_hundred_changes_of_those_that_ask() {
    let mut rig = started("state A { after 1 tick -> B }; state B { after 1 tick -> A }", "+A");
    let other = rig.spawn("M", "b");
    rig.world.clear_observer();
    rig.world.keep_history(rig.agent).unwrap();
    rig.ticks(60, 10);
    let history = rig.world.agent(rig.agent).unwrap().history();
    let lap = |tick| if tick % 2 == 1 { ["exit A", "enter B"] } else { ["exit B", "enter A"] };
    assert_eq!(
        Vec::from_iter(history.map(|record| format!("{} {record}", record.tick()))),
        Vec::from_iter(
            (11..=60).flat_map(|tick| lap(tick).map(|change| format!("{tick} {change}")))
        )
    );
    assert_eq!(rig.world.agent(other).unwrap().history().count(), 0);
}

#[test]
fn mail_by_an_id_from_elsewhere_keeps_its_name_with_no_observer() {
    let machine = |name| ethogram::Machine::<Vec<String>>::builder(name);
    let knock = machine("Door").on("knock", "A").states("A").build().unwrap().event_id("knock");
    let (mut world, mut lines) = (ethogram::World::<Vec<String>>::new(0), Vec::new());
    let stone = world.spawn(machine("Stone").build().unwrap(), &mut lines).unwrap();
    world.send(stone, knock.unwrap()).unwrap();
    world.set_observer(|lines, record| lines.push(record.to_string()));
    world.tick(ethogram::TimeStep::hz(60), &mut lines);
    assert_eq!(lines, ["event knock", "dropped knock: the machine has no such event"]);
}
