//! Rules 21 and 22: names, keys, the start and end of a life, and random streams.

use ethogram::{Agent, ErrorKind, Status, World};

use crate::rig::{Rig, Trace, machine, observed_world, started, stocked};

#[test]
fn the_first_hook_has_the_name_and_the_key() {
    let library = stocked("extern fn who(); machine M { enter { who() }; on go { who() } }")
        .function("who", |trace, cx, ()| trace.push(format!("{} {}", cx.name(), cx.key())));
    let mut rig = Rig::linked(library);
    let spawn = rig.machines.get("M").unwrap().agent().name("guard").key(u64::MAX);
    rig.agent = rig.world.spawn(spawn, &mut rig.trace).unwrap();
    rig.world.set_key(rig.agent, 7).unwrap();
    assert_eq!(rig.dispatch("go"), format!("M#0 0 guard {} guard 7", u64::MAX));
}

#[test]
fn the_host_is_told_before_the_first_enter_and_after_the_last_exit() {
    let library = stocked(
        r#"machine M { on go { spawn N() } }
        machine N { enter { log "first" }; exit { log "last" }; state A { after 1s { despawn } } }"#,
    )
    .on_spawn(|trace, cx| trace.push(format!("(new {})", cx.machine())))
    .on_despawn(|trace, cx| trace.push(format!("(gone {})", cx.name())));
    let mut rig = Rig::linked(library);
    assert_eq!(rig.dispatch("go"), "(new M) (new N) N#1:'first' N#1:+A");
    assert_eq!(rig.ticks(2, 1000), "@1 N#1:-A N#1:'last' N#1:[despawn] (gone N#1)");
}

#[test]
fn a_despawn_exits_each_state_once_and_no_mail_reaches_the_slots_next_agent() {
    let mut rig = started(
        r#"on back { log "no" }
        state A { exit { despawn } }
        state Dead { enter { despawn }; exit { send back to self; raise back } }"#,
        "+A",
    );
    rig.send("back");
    assert_eq!(
        rig.push("Dead"),
        "|A +Dead -Dead -A [dropped back: the agent is not running] [despawn]"
    );
    let new = rig.spawn("M", "new");
    assert_eq!(rig.world.send(rig.agent, "back").unwrap_err().kind(), ErrorKind::StaleAgent);
    assert_eq!(rig.ticks(2, 10), "@1 new:+A");
    assert_eq!(
        [rig.agent, new].map(|it| rig.world.status(it)),
        [Status::Despawned, Status::Running]
    );
}

#[test]
fn a_script_sees_a_handle_go_stale() {
    let mut rig = started(
        r#"var other: agent; on go { log "{alive(other)}"; send back to other }; on back {}"#,
        "",
    );
    let other = rig.spawn("M", "b");
    rig.set("other", other);
    assert_eq!(rig.dispatch("go"), "'true'");
    rig.world.despawn(other, &mut rig.trace).unwrap();
    rig.spawn("M", "c");
    assert_eq!(
        rig.dispatch("go"),
        "b:[despawn] 'false' [dropped back: it was sent to no living agent]"
    );
}

#[test]
fn agents_keep_their_data_and_timers_when_many_others_despawn() {
    let mut rig = machine(r#"var n = 0; run { wait n ticks; log "{n}" }; defer go"#);
    let spawn = |n| rig.machines.get("M").unwrap().agent().name(format!("a{n}")).set("n", n);
    let spawns = Vec::from_iter((1..=100).map(spawn));
    for (n, agent) in (1..).zip(rig.world.spawn_all(spawns, &mut rig.trace).unwrap()) {
        if n % 40 != 0 {
            rig.world.despawn(agent, &mut rig.trace).unwrap();
        }
    }
    rig.take();
    assert_eq!(rig.ticks(100, 10), "@1 '0' @40 a40:'40' @80 a80:'80'");
}

#[test]
fn an_invalid_context_is_despawned_at_the_start_of_its_turn() {
    let library = stocked(r#"machine M { var ok = true; state A { on go { log "no" } } }"#)
        .valid_while(|_, cx| cx.get::<bool>("ok"));
    let mut rig = Rig::linked(library);
    assert_eq!(rig.ticks(1, 10), "@1 +A");
    rig.set("ok", false);
    rig.send("go");
    assert_eq!(rig.ticks(2, 10), "@1 -A [dropped go: the agent is not running] [despawn]");
}

#[test]
fn setting_the_state_runs_no_hook_and_the_new_state_works() {
    let hooks = r#"enter { log "no" }; exit { log "no" }"#;
    let mut rig = machine(&format!(
        r#"allow A -> A
        state A {{ {hooks}; run {{ await walk(1) }} }}
        state P {{ enter {{ log "no" }}; state B {{ after 2s -> C; run {{ log "label" }} }}; state C {{}} }}
        allow B -> C"#
    ));
    rig.take();
    assert_eq!(
        rig.host(|world, agent, trace| world.set_state(agent, "P", trace)),
        "[action_cancel walk] ~walk [set P]"
    );
    assert_eq!(rig.active(), "P B");
    assert_eq!(rig.ticks(2, 1000), "@1 'label' @2 -B +C");
}

#[test]
fn state_data_lasts_until_a_reset() {
    let mut rig = started(
        r#"state A { var n = 0; enter { n += 1 }; on go -> A }; on back { log "{A.n}" }"#,
        "+A",
    );
    assert_eq!(rig.dispatch("go") + " " + &rig.dispatch("back"), "-A +A '2'");
    assert_eq!(rig.host(World::reset) + " " + &rig.dispatch("back"), "-A +A '1'");
}

/// The rolls of three agents, after the first has made some extra ones.
fn rolls(seed: u64, extra: i64) -> Vec<i64> {
    let source = "machine M(extra: int) { var roll = 0; enter { repeat extra + 1 { roll = random(0, 999999) } } }";
    let (machines, mut world) = (stocked(source).link().unwrap(), observed_world(seed));
    let mut roll = |extra| {
        let spawn = machines.get("M").unwrap().agent().set("extra", extra);
        let agent: Agent = world.spawn(spawn, &mut Trace::new()).unwrap();
        world.get(agent, "roll").unwrap()
    };
    vec![roll(extra), roll(0), roll(0)]
}

#[test]
fn each_agent_has_its_own_stream_from_the_seed_and_its_spawn_number() {
    // Replays and lockstep games depend on these very numbers.
    assert_eq!(rolls(1, 0), [147_455, 87_177, 938_636]);
    assert_ne!(rolls(1, 5)[0], rolls(1, 0)[0]);
    assert_eq!(rolls(1, 5)[1..], rolls(1, 0)[1..]);
    assert_ne!(rolls(2, 0), rolls(1, 0));
}

#[test]
fn a_range_of_ints_includes_its_high_end_and_one_of_times_does_not() {
    let rig = machine(
        "var ints = 0; var times = 0
        enter { repeat 200 { ints |= 1 << random(1, 3); times |= 1 << int(random(1ns, 3ns) / 1ns) } }",
    );
    assert_eq!((rig.get("ints"), rig.get("times")), (0b1110, 0b110));
}

#[test]
fn a_reset_keeps_parameters_and_forgets_variables_and_histories() {
    let mut rig = Rig::linked(stocked(
        r#"machine M(size: int = 1) {
            var count: int
            enter { count += size; log "{count}" }
            state P { initial H; history H -> A; state A {}; state B {} }
        }"#,
    ));
    rig.set("size", 5);
    assert_eq!(rig.goto("B"), "'1' +P +A -A -P +P +B");
    assert_eq!(rig.host(World::reset), "-B -P '5' +P +A");
}
