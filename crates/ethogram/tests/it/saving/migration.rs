//! Rule 25. Each edit is tried both as a reload and as a load after a patch.

use ethogram::{AdjustmentKind, ErrorKind, Library, Machine, Progress, Status, World};

use super::{library, listed, machines, running};
use crate::rig::{Rig, Trace, observed_world};

#[test]
fn an_unchanged_file_changes_nothing() {
    let body = r#"state A { enter { log "in" }; after 3s -> B; run { log "{await walk(1)}" } }; state B { }"#;
    let mut rig = running(body);
    rig.ticks(1, 1000);
    let (ticket, before) = (rig.ticket(), rig.world.save().unwrap().to_bytes());
    assert_eq!(rig.edit(body), ["", ""]);
    assert!(rig.world.save().unwrap().to_bytes() == before);
    assert!(rig.world.finish(ticket, 5, &mut rig.trace).unwrap());
    assert_eq!(rig.ticks(3, 1000), "@1 [action_finish walk(5)] '5' @2 -A +B");
}

#[test]
fn a_label_whose_numbers_changed_keeps_its_place_its_locals_and_its_deadline() {
    let mut rig = running(
        r#"state A { run { let a = 1; let b = 2; wait 3s; log "{a} {b}"; wait 9s; log "end" } }"#,
    );
    rig.ticks(1, 1000);
    let edited = r#"state New { }; state A { run { let b = 8; let a = 9; wait 50s; log "{a}, {b}"; wait 1s; log "end" } }"#;
    assert_eq!(rig.edit(edited), ["", ""]);
    assert_eq!(rig.ticks(4, 1000), "@2 '1, 2' @3 'end'");
}

#[test]
fn labels_come_and_go() {
    let mut rig = running("state A { run { jump other }; label other { await walk(1) } }");
    assert_eq!(
        rig.edit(r#"state A { run { log "run"; wait 9s } }"#),
        ["LabelLost A.other, LabelStarted A.run", "[action_cancel walk] ~walk 'run'"]
    );
    assert_eq!(rig.edit("state A { on FINISHED -> B }; state B { }"), ["LabelLost A.run", "-A +B"]);
    assert_eq!(rig.edit(r#"state B { run { log "b" } }"#), ["LabelStarted B.run", "'b'"]);
    assert_eq!(
        rig.edit(r#"state B { run { log "b" }; on FINISHED -> C }; state C { }"#),
        ["", "-B +C"]
    );
}

#[test]
fn an_action_that_is_no_longer_declared_is_cancelled_by_the_machine_that_started_it() {
    let old = crate::rig::library(
        "extern action fly()\nmachine M { var n = 0; state A { run { await fly() } } }",
    )
    .action("fly", |_, _, ()| Progress::<()>::Waiting)
    .on_cancel("fly", |_, cx| cx.set("n", 7));
    let mut rig = Rig::linked(old);
    rig.take();
    rig.world.reload(machines("machine M { var n = 0; state A { } }"), &mut rig.trace).unwrap();
    assert_eq!((rig.take(), rig.get::<i64>("n")), ("[action_cancel fly]".into(), 7));
}

#[test]
fn a_new_or_retyped_variable_gets_its_default() {
    let mut rig = Rig::linked(library(
        "enum E { X, Y, Z }\nmachine M { var kept = 1; var retyped = 2; var gone = 3; var e = E.Z; var f = E.Y; state A { var own = 4 } }",
    ));
    rig.set("kept", 10);
    let edited = "enum E { Y, X }
        machine M(given: int) { var kept = 0; var retyped = true; var new = kept + 1; var e = E.X; var f = E.X; state A { } }";
    assert_eq!(
        rig.edit_file(edited)[0],
        "VariableLost gone, VariableLost A.own, VariableReset given, VariableReset retyped, VariableReset new, VariableReset e"
    );
    let values =
        rig.world.agent(rig.agent).unwrap().variables().map(|(name, it)| format!("{name}={it}"));
    assert_eq!(Vec::from_iter(values).join(" "), "given=0 kept=10 retyped=true new=11 e=X f=Y");
}

#[test]
fn a_lost_state_falls_back_to_the_initial_state_of_its_nearest_ancestor() {
    let mut rig = running(
        "state O { }; state P { after 3s -> O; state A { }; state B { state C { run { await walk(1) } } } }",
    );
    rig.goto("C");
    rig.ticks(1, 1000);
    let edited = r#"state O { }; state P { after 3s -> O
        state A { enter { log "in" }; run { log "run" }; after 1s { log "timer" } } }"#;
    assert_eq!(
        rig.edit(edited),
        ["StateLost C, StateLost B, StateEntered A", "[action_cancel walk] ~walk +A 'in' 'run'"]
    );
    assert_eq!(rig.ticks(3, 1000), "@1 'timer' @2 -A -P +O");
    assert_eq!(
        rig.edit("state X { }; state Y { }; on START -> Y"),
        ["StateLost O, StateEntered Y", "+Y"]
    );
}

#[test]
fn a_state_goes_on_inside_new_parents_and_beside_new_regions() {
    let mut rig = running("state Old { state A { after 2s -> B }; state B { } }");
    rig.ticks(1, 1000);
    let edited = "state Old { }; parallel P { state L { state B { }; state A { after 2s -> B } }; state R { state C { } } }";
    assert_eq!(
        rig.edit(edited),
        [
            "StateLost Old, StateEntered P, StateEntered L, StateEntered R, StateEntered C",
            "+P +L +R +C"
        ]
    );
    assert_eq!(rig.ticks(2, 1000), "@1 -A +B");
    assert_eq!(
        rig.edit("state P { state L { state B { } }; state R { state C { } } }")[0],
        "StateLost B, StateLost L"
    );
    assert_eq!(rig.active(), "P R C");
}

#[test]
fn a_state_that_has_become_final_ends_the_agent() {
    let mut rig = running("state A { }");
    assert_eq!(rig.edit("final A { }"), ["StateLost A, StateEntered A", "+A [end]"]);
    assert_eq!(
        rig.edit("var n = 3; state B { enter { log \"in\" } }"),
        ["VariableReset n, StateLost A, StateEntered B", "+B"]
    );
    assert_eq!((rig.world.status(rig.agent), rig.get::<i64>("n")), (Status::Ended, 3));
}

#[test]
fn the_stack_is_mended_level_by_level() {
    let mut rig = running(
        "state A { state X { } }; state B { run { await walk(1) } }; state C { }; state D { }",
    );
    _ = ["B", "C", "D"].map(|state| rig.push(state));
    let a = r#"state A { state Y { pause { log "pause" }; resume { log "resume" }; run { log "run" } } }"#;
    assert_eq!(
        rig.edit(&format!("{a}; state C {{ on go -> push D }}; state D {{ }}")),
        ["StateLost B, StateLost X, StateEntered Y", "[action_cancel walk] ~walk +Y |Y 'pause'"]
    );
    assert_eq!(
        rig.edit(&format!("{a}; state D {{ state C {{ }} }}")),
        ["StateLost C, StateEntered C", "+C"]
    );
    assert_eq!(rig.edit(a), ["StateLost C, StateLost D, StateResumed A", ">A >Y 'resume' 'run'"]);
}

#[test]
fn was_carries_a_machine_a_state_and_a_variable_across_a_rename() {
    let mut rig = running(
        r#"var hp = 1; state A { var laps = 2; after 3s -> B; run { wait 2s; log "{hp} {laps}" } }; state B { }"#,
    );
    rig.set("hp", 10);
    rig.set("A.laps", 20);
    rig.ticks(1, 1000);
    let edited = r#"machine N was "M" { var health was "hp" = 0
        state A { }
        state B was "A" { var rounds was "laps" = 0; after 3s -> C; run { wait 2s; log "{health} {rounds}" } }
        state C was "B" { } }"#;
    assert_eq!(rig.edit_file(edited), ["", ""]);
    assert_eq!(rig.edit_file(edited), ["", ""]);
    assert_eq!(rig.ticks(3, 1000), "@1 '10 20' @2 -B +C");
    assert_eq!(rig.world.agent(rig.agent).unwrap().machine(), "N");
}

#[test]
fn a_force_that_is_on_its_way_follows_a_rename() {
    let boss =
        "machine Boss { group \"apart\"; var who: agent = none; on go { force who -> NAMES } }";
    let mut rig = Rig::linked(library(&format!(
        "machine M {{ state A {{ }}; state B {{ }} }}\n{}",
        boss.replace("NAMES", "M.B")
    )));
    let sender = rig.spawn("Boss", "boss");
    rig.world.set(sender, "who", rig.agent).unwrap();
    rig.world.dispatch(sender, "go", &mut rig.trace).unwrap();
    let renamed = r#"machine N was "M" { state A { }; state C was "B" { } }"#;
    assert_eq!(rig.edit_file(&format!("{renamed}\n{}", boss.replace("NAMES", "N.C"))), ["", ""]);
    assert_eq!(rig.ticks(1, 10), "@1 -A +C");
}

#[test]
fn what_a_history_remembers_is_migrated_too() {
    let file = |inside: &str| {
        format!("state Q {{ on back -> H }}; state P {{ deep history H; state A {{ }}; {inside} }}")
    };
    let mut rig = running(&file("state B { state X { }; state Y { } }"));
    _ = ["Y", "Q"].map(|state| rig.goto(state));
    assert_eq!(rig.edit(&file("state B { state X { } }")), ["", ""]);
    assert_eq!(rig.loaded().dispatch("back"), "-Q +P +B +X");
    assert_eq!(rig.edit(&file("")), ["HistoryLost H", ""]);
    assert_eq!(rig.dispatch("back"), "-Q +P +A");
}

#[test]
fn what_is_queued_and_no_longer_fits_is_reported() {
    let mut rig = Rig::linked(library(
        "event odd(n: int)\nshared level = 1
        machine M { state A { defer odd; defer go; blocks B; enter { choose { 1 streak 2 => { } } } }; state B { } }",
    ));
    rig.world.set_shared("level", 2).unwrap();
    rig.world.queue_push(rig.agent, "B", &mut rig.trace).unwrap();
    rig.dispatch(("odd", 1));
    rig.dispatch("go");
    let edited = "event odd(n: text)\nshared level = true
        machine M { state C { on go -> D; on odd(n) { log \"{n}\" } }; state D { } }";
    assert_eq!(
        rig.edit_file(edited),
        [
            "VariableReset level, CountersLost A, StateLost A, StateEntered C, EventLost odd, PushLost B",
            "+C -C +D"
        ]
    );
    assert!(rig.world.shared::<bool>("level").unwrap());
}

#[test]
fn agents_follow_their_machine_to_another_group_with_the_time_that_they_had_left() {
    let mut rig = running("state A { after 3s -> B }; state B { }");
    rig.world.tick_group("default", std::time::Duration::from_secs(1), &mut rig.trace);
    assert_eq!(
        rig.edit("group \"slow\"; state A { after 3s -> B }; state B { }"),
        ["GroupChanged slow", ""]
    );
    assert_eq!(rig.world.agent(rig.agent).unwrap().group(), "slow");
    assert_eq!(rig.ticks(3, 1000), "@2 -A +B");
}

#[test]
fn a_reload_or_a_load_that_fails_changes_nothing() {
    let mut rig =
        Rig::linked(library("machine M { state A { run { await walk(1) } } }\nmachine N { }"));
    rig.spawn("N", "n");
    rig.take();
    let (save, without_n) = (rig.world.save().unwrap(), machines("machine M { state B { } }"));
    assert!(Library::<Trace>::parse("test.fsm", "machine M { state }").is_err());
    let errors = [
        rig.world.reload(&without_n, &mut rig.trace),
        rig.world.load(&save, &without_n, &mut rig.trace),
        rig.world.load_agents(&save, &without_n, &mut rig.trace),
    ];
    for error in errors.map(Result::unwrap_err) {
        assert_eq!(error.kind(), ErrorKind::UnknownName);
        assert!(error.to_string().contains("add `was \"N\"`"), "{error}");
    }
    assert_eq!(rig.take(), "");
    assert!(rig.world.save().unwrap().to_bytes() == save.to_bytes());
}

#[test]
fn a_reload_leaves_other_libraries_alone_and_lists_each_agent() {
    let mut rig = running("state A { }");
    let other = rig
        .world
        .spawn(machines("machine N { state A { } }").get("N").unwrap(), &mut rig.trace)
        .unwrap();
    let second = rig.spawn("M", "second");
    let migration =
        rig.world.reload(machines("machine M { state B { } }"), &mut rig.trace).unwrap();
    assert_eq!(
        migration.to_string(),
        "M: state `A` is lost (2 agents)\nM: state `B` is entered (2 agents)"
    );
    let first = &migration.adjustments()[0];
    assert_eq!(
        (first.kind(), first.machine(), first.agents()),
        (AdjustmentKind::StateLost, "M", &[rig.agent, second][..])
    );
    assert_eq!(rig.world.agent(other).unwrap().state(), Some("A"));
}

#[test]
fn an_edit_from_rust_is_the_same_migration() {
    let door = Machine::<Trace>::builder("Door")
        .state("Shut", |s| s.on("open", "Open"))
        .state("Open", |s| s.after(std::time::Duration::from_secs(2), "Shut"))
        .build()
        .unwrap();
    let (mut world, mut trace): (World<Trace>, _) = (observed_world(0), Trace::new());
    let agent = world.spawn(&door, &mut trace).unwrap();
    world.dispatch(agent, "open", &mut trace).unwrap();
    let door = door
        .edit()
        .state("Jammed", |s| s)
        .edit_state("Open", |s| s.on("kick", "Jammed"))
        .build()
        .unwrap();
    assert_eq!(listed(&world.reload(&door, &mut trace).unwrap()), "");
    world.dispatch(agent, "kick", &mut trace).unwrap();
    let door = door.edit().remove_state("Jammed").build().unwrap();
    assert_eq!(
        listed(&world.reload(&door, &mut trace).unwrap()),
        "StateLost Jammed, StateEntered Shut"
    );
    assert_eq!(trace.join(" "), "+Shut -Shut +Open -Open +Jammed +Shut");
}

#[test]
fn one_library_reloads_without_another_of_the_same_names() {
    let link = |source| ethogram::Library::<()>::parse("m.fsm", source).unwrap().link().unwrap();
    let [old, other] = ["machine M { state A { } }"; 2].map(link);
    let mut world = ethogram::World::<()>::new(0);
    world.spawn_all([&old, &other].map(|it| it.get("M").unwrap()), &mut ()).unwrap();

    world.reload_only(&old, link("machine N { state A { } }"), &mut ()).unwrap_err();
    world.reload_only(&old, link("machine M { state B { } }"), &mut ()).unwrap();
    assert_eq!(Vec::from_iter(world.agents().map(|it| it.state())), [Some("B"), Some("A")]);
}
