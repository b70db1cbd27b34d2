//! Rule 20: a fault stops one agent.

use std::time::Duration;

use ethogram::{Library, Status, World};

use crate::rig::{Rig, library, machine, started};

#[test]
fn each_kind_names_the_agent_the_state_and_the_line() {
    for (code, message) in [
        ("fail()", "it broke"),
        ("zero = 1 / zero", "division by zero"),
        ("zero = 1 % zero", "division by zero"),
        ("zero = [1, 2][zero - 1]", "index -1 is outside a list of 2"),
        ("while zero == 0 { zero *= 2 }", "4000000 instructions ran without a wait"),
    ] {
        let mut rig = started(&format!("var zero = 0\nstate A {{\nupdate {{ {code} }} }}"), "+A");
        let report = rig.world.tick(Duration::ZERO, &mut rig.trace);
        assert_eq!(rig.take(), format!("[fault {message}]"));
        let [fault] = report.faults() else { panic!("{report:?}") };
        assert_eq!((fault.agent(), fault.state(), fault.place().line()), (rig.agent, Some("A"), 3));
        assert!(fault.to_string().starts_with("M#0 faulted in M.A at test.fsm:3"), "{fault}");
    }
}

#[test]
fn a_faulted_agent_keeps_its_data_and_does_nothing_while_the_others_go_on() {
    let mut rig = started(
        r#"var n = 0
        run { await walk(1) }
        state A { update { n += 1; log "{n}" }; after 2s {}; on go { n = 50; fail(); n = 60 }; exit { log "exit" } }"#,
        "+A [action_start walk(1)]",
    );
    rig.spawn("M", "b");
    rig.take();
    assert_eq!(rig.dispatch("go"), "[fault it broke] [action_cancel walk] ~walk");
    assert_eq!(rig.ticks(2, 1000), "@1 b:'1' @2 b:'2'");
    assert_eq!(rig.dispatch("go"), "[dropped go: the agent is not running]");
    assert_eq!((rig.world.status(rig.agent), rig.get("n")), (Status::Faulted, 50));
    assert_eq!(rig.host(World::despawn), "-A 'exit' [despawn]");
}

#[test]
fn a_failed_enter_leaves_legal_states_and_a_reset_forgets_what_it_raised() {
    let mut rig = started(
        r#"var n = 1
        on back { log "no" }
        state X { on go -> P }
        state P {
            enter { n = 2; raise back; fail() }
            exit { log "exit P" }
            state A { enter { log "no" }; exit { log "no" } }
        }"#,
        "+X",
    );
    assert_eq!(rig.dispatch("go"), "-X +P [fault it broke] +A");
    assert_eq!(rig.active(), "P A");
    assert_eq!(rig.host(World::reset) + &rig.ticks(2, 10), "-A -P 'exit P' +X");
    assert_eq!((rig.world.status(rig.agent), rig.get("n")), (Status::Running, 1));
}

#[test]
fn a_change_that_faults_on_the_way_out_still_runs_the_other_exit_hooks() {
    let mut rig = started(
        r#"state P { exit { log "P" }; state A { exit { fail() }; on go -> B { log "no" } } }
        state B { enter { log "no" } }"#,
        "+P +A",
    );
    assert_eq!(rig.dispatch("go"), "-A [fault it broke] -P 'P' +B");
}

#[test]
fn a_guard_that_faults_lets_nothing_through() {
    let mut rig = started(
        "var zero = 0; state A { when 1 / zero == 0 -> B; when true -> B }; state B {}",
        "+A",
    );
    assert_eq!(rig.ticks(2, 10), "@1 [fault division by zero]");
    let mut rig = started(
        "var zero = 0; state A { on go if 1 / zero == 0 -> B; defer go }; state B {}",
        "+A",
    );
    assert_eq!(rig.dispatch("go"), "[fault division by zero]");
}

#[test]
fn a_cycle_is_a_build_error_or_a_fault_that_names_it() {
    let certain = "machine M { state A { always -> B }; state B { always -> A } }";
    let error = Library::<()>::parse("test.fsm", certain).err().unwrap().to_string();
    assert!(error.contains("E0406") && error.contains("`A` -> `B` -> `A`"), "{error}");

    for link in ["always if !flag", "enter { raise go }; on go"] {
        let rig = machine(&format!("state A {{ {link} -> B }}; state B {{ {link} -> A }}"));
        let fault = rig.world.agent(rig.agent).unwrap().fault().unwrap();
        assert_eq!(fault.message(), "1000 steps without settling: A -> B -> A");
        assert_eq!(rig.active().len(), 1);
    }
}

#[test]
fn a_long_run_that_does_settle_is_no_fault() {
    let rig = machine("var n = 0; always if n < 990 { n += 1 }");
    assert_eq!((rig.world.status(rig.agent), rig.get("n")), (Status::Running, 990));
}

#[test]
fn a_cycle_on_an_empty_stack_names_the_machine() {
    let mut rig = started("on go { raise go }; state A {}", "+A");
    assert_eq!(rig.pop(), "-A");
    assert_eq!(rig.dispatch("go"), "[fault 1000 steps without settling: M -> M]");
}

#[test]
fn a_panic_faults_its_agent_and_goes_on_once_the_tick_is_over() {
    let source = "extern fn risk(); machine M { run { wait 1 tick; risk(); log \"past\" } }
        machine Other { update { log \"on\" } }";
    let risky = library(source).function("risk", |_, _, ()| -> () { panic!("oops") });
    let mut rig = Rig::linked(risky);
    rig.spawn("Other", "other");
    let tick = std::panic::AssertUnwindSafe(|| rig.ticks(1, 10));
    assert_eq!(std::panic::catch_unwind(tick).unwrap_err().downcast_ref(), Some(&"oops"));
    assert_eq!(rig.take(), "[fault the host panicked: oops] other:'on'");
    assert_eq!(rig.world.status(rig.agent), ethogram::Status::Faulted);

    let save = rig.world.save().unwrap();
    assert!(rig.world.load(&save, &rig.machines, &mut rig.trace).unwrap().is_empty());
    assert_eq!(rig.tick(std::time::Duration::ZERO), "other:'on'");
}

#[test]
fn a_panic_in_a_chain_of_closures_spares_the_other_agents() {
    let machine = ethogram::Machine::<Vec<u64>>::builder("M").update(|seen, cx| {
        assert!(cx.key() != 1, "oops");
        seen.push(cx.key());
    });
    let (machine, mut world, mut seen) =
        (machine.build().unwrap(), ethogram::World::new(0), vec![]);
    let agents = world.spawn_all((0..3).map(|key| machine.agent().key(key)), &mut seen).unwrap();
    let mut tick = || _ = world.tick(ethogram::TimeStep::hz(60), &mut seen);
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(&mut tick)).is_err());
    tick();
    assert_eq!(seen, [0, 2, 0, 2]);
    assert_eq!(
        world.agent(agents[1]).unwrap().fault().unwrap().message(),
        "the host panicked: oops"
    );
}
