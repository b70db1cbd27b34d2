//! Rule 24: with unchanged machines, a loaded world goes on as the saved one does.

use std::time::Duration;

use ethogram::{ErrorKind, Instance, Phase, Progress, Status, TimeStep, World};

use super::{in_machine, library, machines, running, through_bytes};
use crate::rig::{Rig, Trace};

#[test]
fn a_timer_fires_once_with_the_time_that_it_had_left() {
    let mut rig = running("state A { enter { log \"hurt\" }; after 60s -> B }; state B { }");
    assert_eq!(rig.ticks(2, 10_000), "");
    let mut rig = rig.loaded();
    assert_eq!(rig.take(), "");
    assert_eq!(rig.ticks(20, 10_000), "@4 -A +B");
}

#[test]
fn a_history_remembers() {
    let mut rig = running(
        "state P { history H; state A { on next -> B }; state B { }; on go -> Q }
        state Q { on back -> H }",
    );
    assert_eq!(rig.dispatch("next") + " " + &rig.dispatch("go"), "-A +B -B -P +Q");
    assert_eq!(rig.loaded().dispatch("back"), "-Q +P +B");
}

#[test]
fn an_aimed_attack_keeps_its_target_its_tick_and_its_later_rolls() {
    let mut rig = running(
        r#"state Fight { run { loop {
            let target = random(0, 1000000)
            choose {
                1 streak 1 => { log "slash {target}"; wait 3s; log "slashed {target}" }
                1 streak 1 => { log "stab {target}"; wait 3s; log "stabbed {target}" }
            }
        } } }"#,
    );
    rig.ticks(4, 1000);
    let (loaded, unbroken) = (rig.loaded().ticks(30, 1000), rig.ticks(30, 1000));
    assert!(unbroken.starts_with("@2 's") && unbroken.matches('@').count() == 10, "{unbroken}");
    assert_eq!(loaded, unbroken);
}

#[test]
fn the_fraction_of_a_nanosecond_is_kept() {
    let mut rig = running("state A { after 100ms -> B }; state B { }");
    rig.tick(TimeStep::hz(60));
    let mut rig = rig.loaded();
    assert_eq!([(); 5].map(|()| rig.tick(TimeStep::hz(60))), ["", "", "", "", "-A +B"]);
}

#[test]
fn pending_actions_are_offered_with_their_arguments_and_keep_their_tickets() {
    let mut rig = running(
        r#"state A { run { log "{1 + await walk(7)}" } }
        state B { run { log "{await turn(3)}" }; on FINISHED -> pop }"#,
    );
    let ticket = rig.ticket();
    rig.push("B");
    rig.ticks(1, 10);
    let mut rig = rig.loaded();
    assert_eq!(rig.take(), "*turn(3) *walk(7)");
    assert_eq!(
        rig.host(|world, _, trace| world.finish(ticket, 4, trace)),
        "[action_finish walk(4)]"
    );
    assert_eq!(rig.ticks(3, 10), "@2 [action_finish turn(3)] '3' -B >A '5'");
}

#[test]
fn a_restored_action_that_cannot_go_on_may_end() {
    let source = in_machine(r#"state A { run { log "{await walk(7)}" } }"#);
    let giving_up = library(&source).action("walk", |_, cx, _: i64| match cx.phase() {
        Some(Phase::Restored) => Progress::Done(-1),
        _ => Progress::Waiting,
    });
    let mut rig = Rig::linked(giving_up).loaded();
    assert_eq!(rig.take(), "[action_finish walk(-1)]");
    assert_eq!(rig.ticks(2, 10), "@1 '-1'");
}

#[test]
fn a_load_replaces_the_agents_in_silence_and_later_tickets_match_nothing() {
    let mut rig =
        running(r#"state A { on go -> B }; state B { exit { log "bye" }; run { await walk(1) } }"#);
    let save = rig.world.save().unwrap();
    rig.dispatch("go");
    let (abandoned, stranger) = (rig.ticket(), rig.spawn("M", "stranger"));
    rig.take();
    rig.world.load(&save, &rig.machines, &mut rig.trace).unwrap();
    assert_eq!((rig.take(), rig.world.status(stranger)), (String::new(), Status::Despawned));
    assert_eq!(rig.dispatch("go"), "-A +B [action_start walk(1)]");
    assert!(!rig.world.finish(abandoned, 1, &mut rig.trace).unwrap());
}

#[test]
fn the_same_handles_and_names_are_given_out_afterwards() {
    let mut rig = running("state A { }");
    let gone = ["a", "b", "c"].map(|name| rig.spawn("M", name));
    [1, 0].iter().for_each(|&at| rig.world.despawn(gone[at], &mut rig.trace).unwrap());
    let next = |mut rig: Rig| {
        assert_eq!(rig.world.status(gone[0]), Status::Despawned);
        [(); 3].map(|()| {
            let agent = rig.world.spawn(rig.machines.get("M").unwrap(), &mut rig.trace).unwrap();
            (agent, rig.world.agent(agent).unwrap().name().into_owned())
        })
    };
    assert_eq!(next(rig.loaded()), next(rig));
}

#[test]
fn a_fault_keeps_its_place_and_is_reported_once() {
    let mut rig = running("state A { }\nstate B {\n enter { fail() } }");
    let faulty = rig.machines.get("M").unwrap().edit().initial("B").build().unwrap();
    rig.world.despawn(rig.agent, &mut rig.trace).unwrap();
    let agent = rig.world.spawn(&faulty, &mut rig.trace).unwrap();
    rig.machines = faulty.machines();
    let expected = "M#1 faulted in M.B at test.fsm:3:10: it broke";
    let mut rig = rig.loaded();
    assert_eq!(rig.world.agent(agent).unwrap().fault().unwrap().to_string(), expected);
    let reported = |rig: &mut Rig| rig.world.tick(Duration::ZERO, &mut rig.trace).faults().len();
    assert_eq!([reported(&mut rig), reported(&mut rig.loaded())], [1, 0]);
}

#[test]
fn attachments_come_back_by_name() {
    let mut save = running("").world.save().unwrap();
    save.attach("level", *b"old");
    save.attach("weather", []);
    save.attach("level", *b"new");
    let save = through_bytes(save);
    let found = ["level", "weather", "other"].map(|name| save.attachment(name));
    assert_eq!(found, [Some(&b"new"[..]), Some(&[]), None]);
}

#[test]
fn an_instance_saves_loads_and_reloads() {
    let (old, trace) =
        (machines("machine M { state A { after 2s -> B }; state B { } }"), &mut Trace::new());
    let mut instance = old.get("M").unwrap().start(trace).unwrap();
    instance.tick(Duration::from_secs(1), trace);
    let save = through_bytes(instance.save().unwrap());
    let (mut instance, _) = old.get("M").unwrap().load(&save, trace).unwrap();
    let new = machines("machine M { state A { after 2s -> C }; state C was \"B\" { } }");
    assert!(instance.reload(new.get("M").unwrap(), trace).unwrap().is_empty());
    instance.tick(Duration::from_secs(1), trace);
    assert_eq!(instance.state(), Some("C"));

    let of_a_world = instance.world().save().unwrap();
    let error = Instance::load(World::new(0), &of_a_world, &new, trace).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::BadSave);
}

#[test]
fn names_are_written_once_however_many_agents_there_are() {
    let long = "n".repeat(200);
    let mut rig = running(&format!(
        "var v{long} = \"t{long}\"; state S{long} {{ run {{ let l{long} = 1; wait 1s }} }}"
    ));
    let one = rig.world.save().unwrap().to_bytes().len();
    rig.world
        .spawn_all(std::iter::repeat_n(rig.machines.get("M").unwrap(), 100), &mut rig.trace)
        .unwrap();
    let each = (rig.world.save().unwrap().to_bytes().len() - one) / 100;
    assert!(each <= 36, "{each} bytes for each agent");
}
