//! What a closure can see and do. Its requests and its mail to itself are with the labels.

use std::time::Duration;

use ethogram::{Agent, Cx, Kept, Library, Machine, Progress, StateBuilder, Target, Value, World};

use super::{SECOND, built, m, play, twins};
use crate::rig::{Rig, Trace};

type Hook = fn(&mut Trace, &mut Cx);

/// The trace of a closure that an event runs, after a tick of a second.
fn on_go(code: Hook) -> String {
    let machine = m().var("n", 1).shared("flag", true);
    let machine = machine.state("A", |s| s.on("go", Target::stay()).then(code)).states("B");
    play(built(machine), "* go").strip_prefix("+A//").unwrap().into()
}

#[test]
fn who_and_where_the_agent_is() {
    let trace = on_go(|trace, cx| {
        trace.push(format!("{} {} {} {:?}", cx.name(), cx.key(), cx.machine(), cx.state()));
        cx.set_name("bob");
        cx.set_key(7);
        let states = ["A", "B", "Unknown"].map(|state| cx.is_in(state));
        trace.push(format!(
            "{} {} {states:?} {}",
            cx.name_of(cx.agent()).unwrap(),
            cx.key(),
            cx.is_alive(cx.agent())
        ));
    });
    assert_eq!(trace, r#"M#0 0 M Some("A") bob 7 [true, false, false] true"#);
}

#[test]
fn time() {
    let report = |trace: &mut Trace, cx: &mut Cx| {
        trace.push(format!("{} {:?} {} {:?}", cx.dt(), cx.now(), cx.tick(), cx.elapsed()));
    };
    let rig = built(m().states("A").state("B", |s| s.update(report)));
    assert_eq!(play(rig, "* goto:B * *"), "+A//-A +B/1 2s 2 1s/1 3s 3 2s");
}

#[test]
fn the_event_and_its_payload() {
    let report = |trace: &mut Trace, cx: &mut Cx| {
        let (fits, misfit) = (cx.payload::<i64>(), cx.payload::<(i64, i64)>());
        trace.push(format!("{:?} {fits:?} {misfit:?}", cx.event()));
    };
    let machine =
        m().state("A", |s| s.on("hit", "B")).state("B", |s| s.enter(report).update(report));
    assert_eq!(
        play(built(machine), "hit:3 *"),
        r#"+A/-A +B Some("hit") Some(3) None/None None None"#
    );
}

#[test]
fn to_read_a_payload_as_another_type_is_a_mistake() {
    let machine = m().on("hit", Target::stay()).then(|_, cx| _ = cx.payload::<f32>());
    assert_eq!(play(built(machine), "hit:3"), "/[fault `hit` gives int where float is read]");
}

#[test]
fn hooks_know_the_cause_and_the_other_state() {
    fn report(trace: &mut Trace, cx: &mut Cx) {
        let cause = cx.cause().unwrap();
        let [from, to] = [cause.from(), cause.to()].map(|state| state.unwrap_or("_"));
        trace.push(format!("({:?} {} {from}>{to})", cause.trigger(), cause.operation()));
    }
    let hooks = |s: StateBuilder<Trace>| s.enter(report).exit(report).pause(report).resume(report);
    let machine = m()
        .state("A", |s| hooks(s).on("go", Target::push("B")).after(SECOND, "B"))
        .state("B", |s| hooks(s).update(|_, cx| assert!(cx.cause().is_none())));
    let expected = [
        "+A (Host start _>A)",
        "|A (Event push A>B) +B (Event push A>B)",
        "-B (Host pop B>A) >A (Host pop B>A)",
        "-A (After goto A>B) +B (After goto A>B)",
        "",
    ];
    assert_eq!(play(built(machine), "go pop * *"), expected.join("/"));
}

#[test]
fn random_numbers_are_those_of_the_language() {
    let trace = twins(
        r#"update { log "{random(1.0, 2.0)} {random(1, 6)} {random(1s, 2s)} {chance(0.5)}" }"#,
        m().update(|_, cx| {
            let (float, int) = (cx.random(1.0..2.0), cx.random_int(1..=6));
            let time = Value::Duration(cx.random_duration(SECOND..2 * SECOND).as_nanos() as i64);
            let chance = cx.chance(0.5);
            cx.log(format!("{float} {int} {time} {chance}"));
        }),
        &"* ".repeat(12),
    );
    assert!(trace.contains("true") && trace.contains("false"), "{trace}");
}

#[test]
fn a_request_says_whether_it_was_accepted() {
    let trace = on_go(|trace, cx| trace.push(format!("{}", cx.goto("B") && !cx.pop())));
    assert_eq!(trace, "true [refused pop: another change was asked for first in this step] -A +B");
}

#[test]
fn a_mistake_faults_the_agent_and_its_requests_lapse() {
    let cases: [(Hook, &str); 11] = [
        (|_, cx| cx.fault("no"), "no"),
        (|_, cx| _ = cx.goto("Z"), "machine `M` has no state `Z`"),
        (|_, cx| _ = cx.push(("B", "l")), "state `B` has no label `l`"),
        (|_, cx| cx.jump("l"), "state `A` has no label `l`"),
        (|_, cx| cx.raise("unheard"), "machine `M` has no event `unheard`"),
        (|_, cx| cx.set("n", true), "`n` must be of type int, not bool"),
        (|_, cx| cx.set("n", cx.get::<bool>("lost")), "machine `M` has no variable `lost`"),
        (|_, cx| _ = cx.shared::<bool>("lost"), "the library has no shared value `lost`"),
        (|_, cx| _ = cx.get::<bool>("lost") || cx.goto("B"), "machine `M` has no variable `lost`"),
        (|_, cx| _ = cx.spawn("Lost", &[]), "the library has no machine `Lost`"),
        (|_, cx| cx.set_memo(1), "`set_memo` is only for an action"),
    ];
    for (code, message) in cases {
        let trace = on_go(code);
        assert!(trace.starts_with(&format!("[fault {message}")), "{trace}");
        assert_eq!(trace.find(']'), Some(trace.len() - 1), "{trace}");
    }
}

#[test]
fn an_error_faults_the_agent_at_its_line_of_rust() {
    let (line, machine) = (line!(), m().state("A", |s| s.update(|_, _| "x".parse::<i64>())));
    let mut rig = built(machine);
    let error = rig.world.tick(SECOND, &mut rig.trace).check().unwrap_err();
    let start = format!("M#0 faulted in M.A at {}:{line}:", file!());
    assert!(error.to_string().starts_with(&start), "{error}");
    assert!(error.to_string().ends_with(": invalid digit found in string"), "{error}");
}

#[test]
fn mail_to_other_agents() {
    let boss = m().state("A", |s| {
        s.on("go", Target::stay()).then(|_, cx| {
            let minion = cx.spawn("Minion", &[("rank", Value::Int(2))]).unwrap();
            cx.send(minion, ("order", cx.agent()));
            cx.broadcast("rally");
            cx.send_after(2 * SECOND, minion, "rally");
            cx.force(minion, "Cowed");
        })
    });
    let minion = Machine::<Trace>::builder("Minion")
        .parameter::<i64>("rank")
        .on("order", Target::stay())
        .then(|_, cx| cx.send(cx.payload::<Agent>().unwrap(), ("report", cx.get::<i64>("rank"))))
        .on("rally", Target::stay())
        .then(|_, cx| cx.log("rallied"))
        .states(["Idle", "Cowed"]);
    let rig = Rig::linked(Library::new().machine(boss).machine(minion));
    assert_eq!(
        play(rig, "go * *").replace("Minion#1:", ""),
        "+A/+Idle 'rallied' -Idle +Cowed [dropped report(2): the machine has no such event]//'rallied'"
    );
}

#[test]
fn an_action_knows_its_phase_ticket_and_memo() {
    fn step(trace: &mut Trace, cx: &mut Cx) {
        trace.push(format!("{:?} {:?}", cx.phase().unwrap(), cx.memo::<Duration>()));
        cx.set_memo(cx.now());
    }
    let machine = m().enter(|_, cx| assert!(cx.phase().is_none()));
    let machine = machine.state("A", |s| {
        s.run(|l| {
            l.action("act", |trace, cx| {
                step(trace, cx);
                trace.push(format!("{:?}", cx.ticket()));
                Progress::<()>::Running
            })
            .on_cancel(step)
        })
    });
    let rig = built(machine.states("B"));
    let ticket = format!("{:?}", rig.ticket());
    assert_eq!(
        play(rig, "* goto:B").replace(&ticket, "T"),
        "+A [action_start act] Start None T/Poll Some(0ns) T/-A [action_cancel act] Cancel Some(1s) +B"
    );
}

#[test]
fn only_an_action_has_a_ticket() {
    let machine = m().state("A", |s| s.update(|_, cx| _ = cx.ticket()));
    assert_eq!(play(built(machine), "*"), "+A/[fault `ticket` is only for an action]");
}

#[test]
fn a_queued_push_gives_a_ticket_that_withdraws_it() {
    let machine = Machine::<Option<ethogram::Ticket>>::builder("M")
        .state("A", |s| s.blocks("B").enter(|ticket, cx| *ticket = cx.queue_push("B")))
        .states(["B", "C"]);
    let mut ticket = None;
    let mut instance = machine.build().unwrap().start(&mut ticket).unwrap();
    assert!(instance.world_mut().cancel_push(ticket.unwrap()));
    instance.goto("C", &mut ticket).unwrap();
    assert_eq!(instance.state(), Some("C"));
}

#[test]
fn a_history_keeps_the_last_hundred_changes_if_asked() {
    let machine = Machine::<()>::builder("M").state("A", |s| s.after(SECOND, "A")).build().unwrap();
    let mut world = World::<()>::new(0);
    let agents =
        world.spawn_all([machine.agent().keep_history(), machine.agent()], &mut ()).unwrap();
    (0..60).for_each(|_| world.tick(SECOND, &mut ()).check().unwrap());
    let history =
        |agent| world.agent(agent).unwrap().history().map(|it| format!("{} {it}", it.tick()));
    let expected = (11..=60).flat_map(|tick| [format!("{tick} exit A"), format!("{tick} enter A")]);
    assert_eq!(Vec::from_iter(history(agents[0])), Vec::from_iter(expected));
    assert_eq!(history(agents[1]).count(), 0);
}

#[test]
fn a_kept_context_is_given_or_made() {
    let cell = || {
        Machine::<Kept<u32>>::builder("Cell")
            .enter(|age, _| *age += 1)
            .on("split", Target::stay())
            .then(|_, cx| cx.spawn("Cell", &[]))
    };
    let mut world = World::<()>::new(0);
    assert_eq!(world.spawn(cell().build().unwrap(), &mut ()).unwrap_err().code(), "E1002");
    let first = world.spawn(cell().new_context(|| 100).build().unwrap().with(5), &mut ()).unwrap();
    world.dispatch(first, "split", &mut ()).unwrap();
    let ages = world.agents().map(|it| world.context::<u32>(it.agent()).unwrap());
    assert_eq!(Vec::from_iter(ages), [&6, &101]);
    assert_eq!(world.context::<u8>(first).unwrap_err().kind(), ethogram::ErrorKind::Context);
}

#[test]
fn what_a_false_guard_does_to_labels_and_the_stack_takes_effect_in_that_turn() {
    let cases: [(Hook, &str); 3] = [
        (|_, cx| cx.cancel_waits(), "'woken'"),
        (|_, cx| cx.jump("other"), "'jumped'"),
        (|_, cx| _ = cx.queue_push("B"), "|A +B"),
    ];
    for (deed, expected) in cases {
        let guard = move |trace: &mut Trace, cx: &mut Cx| {
            if cx.tick() == 2 && trace.is_empty() {
                deed(trace, cx);
            }
            false
        };
        let labels = |s: StateBuilder<Trace>| {
            s.run(|l| l.wait(9 * SECOND).log("woken")).label("other", |l| l.log("jumped"))
        };
        let when = m().state("A", |s| labels(s).when(guard, "B"));
        let always = m().state("A", |s| labels(s).always("B").guard(guard));
        for machine in [when, always] {
            assert_eq!(play(built(machine.states("B")), "* * *"), format!("+A//{expected}/"));
        }
    }
}
