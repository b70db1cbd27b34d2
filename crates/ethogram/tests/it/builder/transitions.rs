use ethogram::{RecordKind, Target, Ticks, World};

use super::{SECOND, built, flag, hit, m, play, say, twins};
use crate::rig::Trace;

#[test]
fn events_with_guards_and_actions() {
    let trace = twins(
        r#"state A {
            on hit(n) if n > 1 && n < 4 && n != 2 -> B { log "took {n}"; log "more" }
            on hit { log "other" }
        }
        state B { on go, back -> A }"#,
        m().state("A", |s| {
            s.on("hit", "B")
                .guard(|_, cx| hit(cx) > 1)
                .guard(|_, cx| hit(cx) < 4)
                .guard(|_, cx| hit(cx) != 2)
                .then(|_, cx| cx.log(format!("took {}", hit(cx))))
                .then(say("more"))
                .on("hit", Target::stay())
                .then(say("other"))
        })
        .state("B", |s| s.on(["go", "back"], "A")),
        "hit:1 hit:2 hit:4 hit:3 back",
    );
    assert_eq!(trace, "+A/'other'/'other'/'other'/-A 'took 3' 'more' +B/-B +A");
}

#[test]
fn conditions() {
    let trace = twins(
        r#"var patience = 1s
        when flag { log "rose" }
        state A { when flag -> B }
        state B { when flag for 2s -> C }
        state C { when !flag for patience -> A }"#,
        m().var("patience", SECOND)
            .when(flag, Target::stay())
            .then(say("rose"))
            .state("A", |s| s.when(flag, "B"))
            .state("B", |s| s.when_for(flag, 2 * SECOND, "C"))
            .state("C", |s| {
                s.when_for_with(
                    |trace, cx| !flag(trace, cx),
                    |_, cx| cx.get::<std::time::Duration>("patience"),
                    "A",
                )
            }),
        "* +flag * * * * -flag * *",
    );
    assert_eq!(trace, "+A//'rose' -A +B///-B +C//-C +A");
}

#[test]
fn timers_and_always() {
    let trace = twins(
        "var n = 2
        state A { after 1s if flag -> D; after 2 ticks -> B }
        state B { always if flag -> D; always -> C }
        state C { after n ticks -> D }
        state D { }",
        m().var("n", 2)
            .state("A", |s| s.after(SECOND, "D").guard(flag).after(Ticks(2), "B"))
            .state("B", |s| s.always("D").guard(flag).always("C"))
            .state("C", |s| s.after_with(|_, cx| Ticks(cx.get("n")), "D"))
            .states("D"),
        "* * * *",
    );
    assert_eq!(trace, "+A//-A +B -B +C//-C +D");
}

#[test]
fn urgent_and_observe() {
    let trace = twins(
        r#"urgent on hit(n) if n > 1 -> C; observe hit, go { log "saw" }
        state A { on hit -> B }; state B { on hit -> A }; state C { }"#,
        m().on("hit", "C")
            .guard(|_, cx| hit(cx) > 1)
            .urgent()
            .observe(["hit", "go"], say("saw"))
            .state("A", |s| s.on("hit", "B"))
            .state("B", |s| s.on("hit", "A"))
            .states("C"),
        "hit:1 hit:2",
    );
    assert_eq!(trace, "+A/'saw' -A +B/'saw' -B +C");
}

#[test]
fn several_targets_and_restarts() {
    let trace = twins(
        r#"parallel P {
            state R { state A { }; state B { label l { log "l" } } }
            state S { state C { }; state D { } }
            on go -> B, D; on back -> restart R; on next -> restart R, B at l
        }"#,
        m().parallel("P", |s| {
            s.state("R", |s| s.states("A").state("B", |s| s.label("l", |l| l.log("l"))))
                .state("S", |s| s.states(["C", "D"]))
                .on("go", ["B", "D"])
                .on("back", Target::restart("R"))
                .on("next", Target::restart(["R", "B"]).at("l"))
        }),
        "go back next",
    );
    assert_eq!(trace, "+P +R +A +S +C/-C -A +B +D/-B -R +R +A/-A -R +R +B 'l'");
}

#[test]
fn pushes_pops_and_labels_as_targets() {
    let trace = twins(
        r#"state A { on go -> push B; on next -> push B at l; on hit -> B at l }
        state B { run { log "run" }; label l { log "l" }; on back -> pop }"#,
        m().state("A", |s| {
            s.on("go", Target::push("B")).on("next", Target::push(("B", "l"))).on("hit", ("B", "l"))
        })
        .state("B", |s| {
            s.run(|l| l.log("run")).label("l", |l| l.log("l")).on("back", Target::pop())
        }),
        "go back next back hit:0",
    );
    assert_eq!(trace, "+A/|A +B 'run'/-B >A/|A +B 'l'/-B >A/-A +B 'l'");
}

#[test]
fn a_machine_may_start_by_its_own_transition() {
    let trace = twins(
        "on START -> B; state A { }; state B { }",
        m().on("START", "B").states(["A", "B"]),
        "",
    );
    assert_eq!(trace, "+B");
}

#[test]
fn deferred_events() {
    let trace = twins(
        r#"state A { defer go; defer back for 1s; defer next for 3 ticks; after 2s -> B }
        state B { on go { log "go" }; on back { log "back" }; on next { log "next" } }"#,
        m().state("A", |s| {
            s.defer("go")
                .defer_for("back", SECOND)
                .defer_for_with("next", |_, _| Ticks(3))
                .after(2 * SECOND, "B")
        })
        .state("B", |s| {
            ["go", "back", "next"]
                .into_iter()
                .fold(s, |s, it| s.on(it, Target::stay()).then(say(it)))
        }),
        "go back next * *",
    );
    assert_eq!(
        trace,
        "+A/[deferred go]/[deferred back]/[deferred next]//\
         -A +B 'go' [dropped back: it was deferred for too long] 'next'"
    );
}

#[test]
fn a_declared_payload_is_checked() {
    let mut rig = built(m().event::<(f32, String)>("hurt").state("A", |s| s.on("hurt", "A")));
    let error = rig.world.dispatch(rig.agent, ("hurt", (1.0, 2)), &mut rig.trace).unwrap_err();
    assert_eq!(error.to_string(), "`field 2` of `hurt` must be of type text, not int");
    assert_eq!(rig.dispatch(("hurt", (1.0, "fire"))), "+A -A +A");
}

#[test]
fn an_undeclared_event_still_carries_its_payload() {
    let rig = built(m().observe("hit", |_, cx| cx.log(hit(cx))).on("hit", Target::stay()));
    assert_eq!(play(rig, "hit:7"), "/'7'");
}

#[test]
fn a_cause_has_its_line_of_rust() {
    let line = line!() + 1;
    let machine = m().state("A", |s| s.on("go", "B")).states("B").build().unwrap();
    let (mut world, mut trace) = (World::<Trace>::new(0), Trace::new());
    let agent = world.spawn(&machine, &mut trace).unwrap();
    world.set_observer(|trace, record| {
        if record.kind() == RecordKind::Enter {
            trace.push(record.cause().unwrap().to_string());
        }
    });
    world.dispatch(agent, "go", &mut trace).unwrap();
    assert_eq!(trace, [format!("on go ({}:{line})", file!())]);
}
