use std::time::Duration;

use ethogram::{Machine, Target, Ticks};

use super::{SECOND, built, m, play, say, twins};

#[test]
fn every_hook_in_the_order_added() {
    let trace = twins(
        r#"enter { log "begin" }; update { log "own" }
        state A {
            enter { log "in" }; enter { log "too" }; update { log "up" }; exit { log "out" }
            pause { log "hush" }; resume { log "again" }
        }
        state B { }"#,
        m().enter(say("begin"))
            .update(say("own"))
            .state("A", |s| {
                let s = s.enter(say("in")).enter(say("too")).update(say("up")).exit(say("out"));
                s.pause(say("hush")).resume(say("again"))
            })
            .states("B"),
        "* push:B pop goto:B",
    );
    assert_eq!(trace, "'begin' +A 'in' 'too'/'own' 'up'/|A 'hush' +B/-B >A 'again'/-A 'out' +B");
}

#[test]
fn an_accepted_request_ends_the_whole_hook() {
    let trace = twins(
        r#"state A { enter { goto B }; enter { log "never" } }; state B { }"#,
        m().state("A", |s| s.enter(|_, cx| cx.goto("B")).enter(say("never"))).states("B"),
        "",
    );
    assert_eq!(trace, "+A -A +B");
}

#[test]
fn variables_state_data_and_parameters() {
    let trace = twins(
        r#"var n = 2; var twice = n * 2; var word = "hi"; var at = vec2(1, 2)
        state A { var laps = 0; update { laps += twice; log "{word} {laps} {at}" } }"#,
        m().var("n", 2)
            .var_with("twice", |_, cx| cx.get::<i64>("n") * 2)
            .var("word", "hi")
            .var("at", [1.0, 2.0])
            .state("A", |s| {
                s.var("laps", 0).update(|_, cx| {
                    cx.set("A.laps", cx.get::<i64>("A.laps") + cx.get::<i64>("twice"));
                    let (word, [x, y]): (String, [f32; 2]) = (cx.get("word"), cx.get("at"));
                    cx.log(format!("{word} {} ({x}, {y})", cx.get::<i64>("A.laps")));
                })
            }),
        "* *",
    );
    assert_eq!(trace, "+A/'hi 4 (1, 2)'/'hi 8 (1, 2)'");
}

#[test]
fn a_parameter_is_given_or_has_its_default() {
    let machine = Machine::<()>::builder("M")
        .parameter::<f32>("speed")
        .parameter_or("patience", 3 * SECOND)
        .build()
        .unwrap();
    let mut world = ethogram::World::<()>::new(0);
    let error = world.spawn(&machine, &mut ()).unwrap_err();
    assert_eq!(error.to_string(), "machine `M` needs a value for `speed: float`");
    let agent = world.spawn(machine.agent().set("speed", 1.5), &mut ()).unwrap();
    assert_eq!(world.get::<f32>(agent, "speed").unwrap(), 1.5);
    assert_eq!(world.get::<Duration>(agent, "patience").unwrap(), 3 * SECOND);
}

#[test]
fn nested_parallel_and_final_states() {
    let trace = twins(
        "initial B, D
        parallel P {
            state R { state A { }; state B { on go -> X }; final X { } }
            state S { state C { }; state D { on next -> Y }; final Y { } }
            on FINISHED -> Done
        }
        final Done { }",
        m().initial(["B", "D"])
            .parallel("P", |s| {
                s.state("R", |s| {
                    s.states("A").state("B", |s| s.on("go", "X")).final_state("X", |s| s)
                })
                .state("S", |s| {
                    s.states("C").state("D", |s| s.on("next", "Y")).final_state("Y", |s| s)
                })
                .on("FINISHED", "Done")
            })
            .final_state("Done", |s| s),
        "go next",
    );
    assert_eq!(trace, "+P +R +B +S +D/-B +X/-D +Y -Y -S -X -R -P +Done [end]");
}

#[test]
fn shallow_and_deep_histories() {
    let trace = twins(
        "state Out { on go -> H; on next -> Deep }
        state P {
            history H -> Q; deep history Deep
            state A { }; state Q { state B { on hit -> C }; state C { } }
            on back -> Out
        }",
        m().state("Out", |s| s.on("go", "H").on("next", "Deep")).state("P", |s| {
            s.history("H", |h| h.initial("Q"))
                .deep_history("Deep", |h| h)
                .states("A")
                .state("Q", |s| s.state("B", |s| s.on("hit", "C")).states("C"))
                .on("back", "Out")
        }),
        "go hit:1 back next back go",
    );
    let (away, back) = ("-C -Q -P +Out", "-Out +P +Q");
    assert_eq!(trace, format!("+Out/{back} +B/-B +C/{away}/{back} +C/{away}/{back} +B"));
}

#[test]
fn the_allow_table() {
    let trace = twins(
        "allow A, B -> B; allow * -> A; allow B -> *; state A { }; state B { }; state C { }",
        m().allow(["A", "B"], "B").allow_from_any("A").allow_to_any("B").states(["A", "B", "C"]),
        "goto:C goto:B goto:C goto:B goto:A",
    );
    assert_eq!(
        trace,
        "+A/[refused goto C: from A the `allow` table leads to A, B]/-A +B/-B +C/\
         [refused goto B: from C the `allow` table leads to A]/-C +A"
    );
}

#[test]
fn blocks() {
    let trace = twins(
        "state A { blocks C }; state B { blocks all except C }; state C { blocks all }",
        m().state("A", |s| s.blocks("C"))
            .state("B", |s| s.blocks_all_except("C"))
            .state("C", |s| s.blocks_all()),
        "goto:C goto:B goto:A goto:C goto:B",
    );
    assert_eq!(
        trace,
        "+A/[refused goto C: A blocks it]/-A +B/[refused goto A: B blocks it]/-B +C/\
         [refused goto B: C blocks it]"
    );
}

#[test]
fn keep_time() {
    let trace = twins(
        "state A { keep_time; after 2s -> C }; state B { after 3s -> pop }; state C { }",
        m().state("A", |s| s.keep_time().after(2 * SECOND, "C"))
            .state("B", |s| s.after(3 * SECOND, Target::pop()))
            .states("C"),
        "push:B * * *",
    );
    assert_eq!(trace, "+A/|A +B///-B >A -A +C");
}

#[test]
fn a_rate_spaces_out_updates_but_not_timers() {
    let trace = twins(
        r#"rate 3; state A { update { log "up" }; after 2 ticks { log "due" } }"#,
        m().rate(3)
            .state("A", |s| s.update(say("up")).after(Ticks(2), Target::stay()).then(say("due"))),
        "* * * * * *",
    );
    assert_eq!(trace, "+A//'due'/'up'///'up'");
}

#[test]
fn names_may_be_enums() {
    ethogram::names! {
        enum Door { Shut, Open }
        enum Input { Pull, Kick }
    }
    let door = m()
        .state(Door::Shut, |s| s.on([Input::Pull, Input::Kick], Door::Open))
        .state(Door::Open, |s| s.after(SECOND, Door::Shut));
    let mut rig = built(door);
    assert_eq!(rig.dispatch(Input::Kick), "+Shut -Shut +Open");
    assert_eq!(Door::from_name(&rig.active()), Some(Door::Open));
    assert_eq!(play(rig, "* Pull"), "/-Open +Shut/-Shut +Open");
}

#[test]
fn a_ring_of_ten_thousand_states() {
    const STATES: usize = 10_000;
    let name = |index: usize| format!("S{}", index % STATES);
    let ring = (0..STATES).fold(Machine::<usize>::builder("Ring"), |ring, index| {
        ring.state(name(index), |s| {
            s.enter(move |last, _| *last = index).on(format!("leave{index}"), name(index + 1))
        })
    });
    let mut last = 0;
    let mut instance = ring.build().unwrap().start(&mut last).unwrap();
    for index in 0..STATES {
        assert_eq!(last, index);
        instance.dispatch(format!("leave{index}"), &mut last).unwrap();
    }
    assert_eq!(instance.state(), Some("S0"));
}
