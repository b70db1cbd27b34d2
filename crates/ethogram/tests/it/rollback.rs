//! Snapshots, checksums and the sync test.

use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use ethogram::{ErrorKind, Kept, Library, Machine, SyncTest, TimeStep, World};

use crate::generate::{self, Script, seeds};
use crate::rig::{Rig, Trace, library, machine, started, stocked};

const SECOND: Duration = Duration::from_secs(1);

#[test]
fn to_restore_on_every_tick_changes_neither_the_trace_nor_the_checksums() {
    for seed in seeds(25) {
        let machines = Script::new(seed).link();
        let run = |rolls_back: bool| {
            let (mut world, mut trace) = (World::new(seed), Trace::new());
            generate::observe(&mut world);
            generate::populate(&mut world, &machines, 4, &mut trace);
            let mut snapshot = world.snapshot().unwrap();
            for frame in 0..40 {
                if rolls_back {
                    // A future with other inputs, which must leave nothing behind.
                    world.snapshot_into(&mut snapshot).unwrap();
                    for wrong in 0..1 + frame % 3 {
                        generate::play(
                            !seed,
                            frame + wrong,
                            &mut world,
                            &machines,
                            &mut Trace::new(),
                        );
                    }
                    world.restore(&snapshot);
                }
                generate::play(seed, frame, &mut world, &machines, &mut trace);
                trace.push(format!("{:?}", Vec::from_iter(world.agents().map(|it| it.agent()))));
                trace.push(world.checksum().to_string());
            }
            trace
        };
        assert!(run(true) == run(false), "seed {seed}");
    }
}

#[test]
fn a_restore_runs_nothing_and_revives_the_tickets_of_its_moment_alone() {
    let mut rig = started(
        "state A { run { log \"{await walk(1)}\" }; on go -> B }; state B { run { await walk(2) } }",
        "+A [action_start walk(1)]",
    );
    let (snapshot, first) = (rig.world.snapshot().unwrap(), rig.ticket());
    assert_eq!(rig.dispatch("go"), "-A [action_cancel walk] ~walk +B [action_start walk(2)]");
    let abandoned = rig.ticket();

    rig.world.restore(&snapshot);
    assert_eq!((rig.take(), rig.active(), rig.ticket()), (String::new(), "A".into(), first));
    rig.dispatch("go");
    assert!(!rig.world.finish(abandoned, 0, &mut rig.trace).unwrap());

    rig.world.restore(&snapshot);
    assert!(rig.world.finish(first, 7, &mut rig.trace).unwrap());
    assert_eq!(rig.tick(SECOND), "[action_finish walk(7)] '7'");
}

#[test]
fn a_random_attack_restored_in_its_wind_up_lands_as_it_did() {
    let mut rig =
        machine("run { loop { let aim = random(1, 999); wait random(1s, 3s); log \"{aim}\" } }");
    rig.ticks(3, 300);
    let snapshot = rig.world.snapshot().unwrap();
    let first = rig.ticks(30, 300);
    assert_eq!(first.matches('\'').count() / 2, 4, "{first}");
    rig.world.restore(&snapshot);
    assert_eq!(rig.ticks(30, 300), first);
}

#[test]
fn code_can_tell_a_replay_until_the_present_is_reached() {
    let library =
        library("event go; extern fn note(); machine M { update { note() }; on go { note() } }");
    let mut rig = Rig::linked(library.function("note", |trace, cx, ()| {
        trace.push(format!("{}{}", cx.tick(), if cx.is_replay() { " again" } else { "" }));
    }));
    let frame = |rig: &mut Rig| format!("{}, {}", rig.dispatch("go"), rig.tick(SECOND));
    frame(&mut rig);
    let snapshot = rig.world.snapshot().unwrap();
    assert_eq!([(); 2].map(|()| frame(&mut rig)), ["1, 2", "2, 3"]);
    rig.world.restore(&snapshot);
    frame(&mut rig);
    rig.world.restore(&snapshot);
    assert_eq!([(); 3].map(|()| frame(&mut rig)), ["1 again, 2 again", "2 again, 3 again", "3, 4"]);
}

#[test]
fn a_replay_is_still_one_after_a_reload() {
    let linked = || {
        library("extern fn note(); machine M { update { note() } }")
            .function("note", |trace, cx, ()| {
                trace.push(if cx.is_replay() { "again" } else { "new" }.into())
            })
    };
    let mut rig = Rig::linked(linked());
    let snapshot = rig.world.snapshot().unwrap();
    assert_eq!(rig.ticks(2, 10), "@1 new @2 new");
    rig.world.restore(&snapshot);
    rig.world.reload(linked().link().unwrap(), &mut rig.trace).unwrap();
    assert_eq!(rig.ticks(3, 10), "@1 again @2 again @3 new");
}

#[test]
fn the_events_in_a_history_are_no_part_of_the_checksum() {
    let [mut kept, mut plain] = [(); 2].map(|()| machine("state A { on go -> B }; state B { }"));
    kept.world.keep_history(kept.agent).unwrap();
    assert_eq!([kept.dispatch("go"), plain.dispatch("go")], ["+A -A +B"; 2]);
    assert_eq!(kept.world.checksum(), plain.world.checksum());
}

#[test]
fn a_restore_goes_back_across_a_reload() {
    let mut rig = started("state A { after 2s -> B }; state B { }", "+A");
    let snapshot = rig.world.snapshot().unwrap();
    let patched = stocked("machine M { state C { } }").link().unwrap();
    rig.world.reload(&patched, &mut rig.trace).unwrap();
    assert_eq!(rig.take(), "+C");
    rig.world.restore(&snapshot);
    assert_eq!(rig.ticks(2, 1000), "@2 -A +B");
}

#[test]
fn kept_contexts_are_rolled_back_or_else_it_is_an_error() {
    let counter =
        Machine::<Kept<u8>>::builder("Counter").update(|count, _| *count += 1).build().unwrap();
    let mut world = World::<()>::new(0);
    let agent = world.spawn(counter.with(5), &mut ()).unwrap();
    let error = world.snapshot().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Context);
    assert_eq!(
        error.to_string(),
        "a snapshot would lose the contexts of `Counter`: call `register_for_snapshots::<u8>()` on the world"
    );

    world.register_for_snapshots::<u8>();
    let snapshot = world.snapshot().unwrap().clone();
    world.tick(SECOND, &mut ());
    assert_eq!(world.context::<u8>(agent).ok(), Some(&6));
    world.despawn(agent, &mut ()).unwrap();
    world.restore(&snapshot);
    assert_eq!(world.context::<u8>(agent).ok(), Some(&5));
}

#[test]
fn an_instance_rolls_back() {
    let machines =
        Library::<()>::parse("m.fsm", "machine M { state A { after 1s -> B }; state B { } }");
    let mut instance = machines.unwrap().link().unwrap().get("M").unwrap().start(&mut ()).unwrap();
    let (snapshot, checksum) = (instance.snapshot().unwrap(), instance.checksum());
    instance.tick(SECOND, &mut ());
    assert!(instance.is_in("B") && instance.checksum() != checksum);
    instance.restore(&snapshot);
    assert!(instance.is_in("A") && instance.checksum() == checksum);
}

#[test]
fn the_checksum_sees_all_that_decides_the_future_and_nothing_of_the_host() {
    let body = "var x = 0.0; defer next; on back { x = random() * 0 }
        state A { run { let n = 0; loop { wait for go; n += 1 } } }; state B { }";
    let after = |change: &dyn Fn(&mut Rig)| {
        let mut rig = machine(body);
        change(&mut rig);
        rig.world.checksum()
    };
    let mut different = [
        after(&|_| ()),
        after(&|rig| rig.set("x", -0.0)),
        after(&|rig| rig.flag(true)),
        after(&|rig| rig.send("go")),
        after(&|rig| _ = rig.dispatch("go")),
        after(&|rig| _ = rig.dispatch("back")),
        after(&|rig| _ = rig.dispatch("next")),
        after(&|rig| _ = rig.goto("B")),
        after(&|rig| _ = rig.push("B")),
        after(&|rig| _ = rig.tick(Duration::ZERO)),
    ];
    different.sort_unstable();
    assert!(different.is_sorted_by(|one, next| one < next), "{different:?}");

    let host = |rig: &mut Rig| {
        rig.world.set_key(rig.agent, 9).unwrap();
        rig.world.keep_history(rig.agent).unwrap();
    };
    assert_eq!(after(&host), after(&|_| ()));
    assert_eq!(after(&|rig| rig.set("x", f32::NAN)), after(&|rig| rig.set("x", -f32::NAN)));
    assert_eq!(machine(&body.replace('\n', " // note\r\n")).world.checksum(), after(&|_| ()));
}

/// Plays six frames in which `roll` is first called in the fourth, and gives the first complaint.
fn sync_test(body: &str, roll: fn(&mut i64) -> i64) -> Result<(), String> {
    let source = format!(
        "extern fn roll() -> int
        machine Archer(eager: bool) {{ var aim = 0; run {{ wait 4 ticks; if eager {{ {body} }} }} }}"
    );
    let library = Library::<i64>::parse("archer.fsm", &source).unwrap();
    let archer = library
        .function("roll", move |game, _, ()| roll(game))
        .link()
        .unwrap()
        .get("Archer")
        .unwrap();
    let (mut world, mut game, mut test) = (World::new(0), 0, SyncTest::new(3));
    for (name, eager) in [("idler", false), ("left", true), ("right", true)] {
        world.spawn(archer.agent().name(name).set("eager", eager), &mut game).unwrap();
    }
    let play =
        |world: &mut World<i64>, game: &mut i64, (): &()| _ = world.tick(TimeStep::hz(60), game);
    let played = (0..6).try_for_each(|_| test.advance(&mut world, &mut game, (), play));
    played.map_err(|error| format!("{:?}: {error}", error.kind()))
}

#[test]
fn the_sync_test_names_the_first_agent_and_variable_that_a_planted_fault_reaches() {
    static OUTSIDE_THE_GAME: AtomicI64 = AtomicI64::new(0);
    let honest = |game: &mut i64| std::mem::replace(game, *game + 1);
    let planted = |_: &mut i64| OUTSIDE_THE_GAME.fetch_add(1, Ordering::Relaxed);
    assert_eq!(sync_test("aim = roll()", honest), Ok(()));
    for (body, difference) in [
        ("aim = roll()", "in `left`, `aim` is 2, and was 0"),
        ("wait 1s + 1s * roll()", "in `left`, a timer, or the place or a local of a label differs"),
        ("if roll() > 1 { aim = random(0, 0) }", "in `left`, its count of random numbers differs"),
        ("if roll() > 1 { despawn }", "`left` is gone, and was not"),
    ] {
        OUTSIDE_THE_GAME.store(0, Ordering::Relaxed);
        let complaint = format!("Desync: a replay of frame 4 went differently: {difference}");
        assert_eq!(sync_test(body, planted), Err(complaint));
    }
}
