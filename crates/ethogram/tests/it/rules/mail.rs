//! Rule 12: mail, `force` and `spawn` between agents.

use std::time::Duration;

use ethogram::{Agent, Status, Value};

use crate::rig::{Rig, library, started, stocked};

/// Agents `M`, `b` and `c`, each of which has the next as its `other`. `b` is in `group`.
fn ring(body: &str, group: &str) -> (Rig, [Agent; 3]) {
    let mut rig = Rig::linked(stocked(&format!("machine M {{ var other: agent; {body} }}")));
    let b = rig.machines.get("M").unwrap().agent().name("b").group(group);
    let agents = [rig.agent, rig.world.spawn(b, &mut rig.trace).unwrap(), rig.spawn("M", "c")];
    for (at, &agent) in agents.iter().enumerate() {
        rig.world.set(agent, "other", agents[(at + 1) % 3]).unwrap();
    }
    rig.take();
    (rig, agents)
}

#[test]
fn mail_comes_after_every_turn_in_rounds_ordered_by_sender() {
    let (mut rig, _) = ring(
        r#"update { log "turn"; send hit(1) to other }
        on hit(round) { log "{round}"; if round == 1 { send hit(2) to other } }"#,
        "default",
    );
    assert_eq!(rig.ticks(1, 10), "@1 'turn' b:'turn' c:'turn' b:'1' c:'1' '1' b:'2' c:'2' '2'");
}

#[test]
fn mail_past_sixty_four_rounds_waits_for_the_next_tick() {
    let mut rig = started("var n = 0; on go { n += 1; send go }", "");
    rig.send("go");
    assert_eq!([(); 2].map(|()| (rig.ticks(1, 10), rig.get::<i64>("n")).1), [65, 130]);
}

#[test]
fn mail_to_another_group_waits_for_that_groups_tick() {
    let (mut rig, _) = ring(r#"on go { send back to other }; on back { log "back" }"#, "Other");
    rig.send("go");
    let mut tick = |group: &str| {
        rig.world.tick_group(group, Duration::ZERO, &mut rig.trace);
        rig.take()
    };
    assert_eq!([tick("default"), tick("default"), tick("Other")], ["", "", "b:'back'"]);
}

#[test]
fn a_broadcast_reaches_the_others_in_the_senders_group() {
    let body = r#"on go { broadcast back }; on back { log "back" }"#;
    assert_eq!(ring(body, "default").0.dispatch("go"), "b:'back' c:'back'");
    let (mut rig, _) = ring(body, "Other");
    assert_eq!(rig.dispatch("go") + &rig.ticks(2, 10), "c:'back'");
    rig.world.broadcast("back").unwrap();
    assert_eq!(rig.ticks(1, 10), "@1 'back' c:'back' b:'back'");
}

#[test]
fn force_lands_after_the_receivers_own_turn() {
    let (mut rig, _) = ring(
        r#"on go { force other -> M.B }
        state A { blocks B; update { log "A" }; run { hold { wait 9s } } }; state B {}"#,
        "default",
    );
    rig.send("go");
    assert_eq!(rig.ticks(1, 10), "@1 'A' b:'A' c:'A' b:-A b:+B");
}

#[test]
fn force_is_refused_by_an_agent_of_another_machine() {
    let mut rig = Rig::linked(stocked(
        "machine M { on go { force self -> N.A }; state A {} }; machine N { state A {} }",
    ));
    assert_eq!(rig.dispatch("go"), "+A [refused force: the agent is a M, not a N]");
}

const SPAWNER: &str = r#"machine M {
    group "Mine"
    on go { let child = spawn N(n: 7); log "{alive(child)}"; send back to child }
    update { log "turn" }
}"#;
const CHILD: &str = r#"enter { log "born {n}" }; on back { log "mail" }; update { log "turn" }"#;

#[test]
fn spawn_gives_its_handle_at_once_and_starts_the_agent_with_the_mail() {
    let mut rig = Rig::linked(stocked(&format!("{SPAWNER}; machine N(n: int) {{ {CHILD} }}")));
    rig.send("go");
    assert_eq!(rig.ticks(2, 10), "@1 'true' 'turn' N#1:'born 7' N#1:'mail' @2 'turn' N#1:'turn'");
    assert_eq!(rig.world.agents().last().unwrap().group(), "Mine");
}

#[test]
fn an_agent_spawned_into_another_group_starts_in_that_groups_tick() {
    let source = format!(r#"{SPAWNER}; machine N(n: int) {{ group "Theirs"; {CHILD} }}"#);
    let mut rig = Rig::linked(stocked(&source));
    assert_eq!(rig.dispatch("go"), "'true'");
    assert_eq!(rig.world.agents().last().unwrap().status(), Status::Starting);
    assert_eq!(rig.ticks(1, 10), "@1 'turn' N#1:'born 7' N#1:'mail' N#1:'turn'");
}

#[test]
fn a_broadcast_reaches_only_the_agents_that_were_spawned_before_it() {
    let mut rig = started(
        r#"on go { broadcast hit(1); spawn M(); broadcast hit(2) }; on hit(n) { log "{n}" }"#,
        "",
    );
    assert_eq!(rig.dispatch("go") + &rig.ticks(2, 10), "M#1:'2'");
}

#[test]
fn delayed_mail_outlives_its_state_and_ignores_a_pause() {
    let mut rig = started(
        r#"on hit(n) { log "{n}" }
        state A { enter { send hit(3) after 3s; send hit(2) after 2 ticks; send hit(1) after 1s } }
        state B { after 1s { log "timer" } }"#,
        "+A",
    );
    assert_eq!(rig.push("B"), "|A +B");
    assert_eq!(rig.ticks(1, 1000), "@1 '1' 'timer'");
    assert_eq!(rig.force("B"), "-B -A +B");
    assert_eq!(rig.ticks(3, 1000), "@1 'timer' '2' @2 '3'");
}

#[test]
fn delayed_mail_to_another_ends_with_its_sender() {
    let (mut rig, _) =
        ring(r#"on go { send back to other after 1s }; on back { log "back" }"#, "default");
    assert_eq!(rig.dispatch("go") + &rig.ticks(2, 500), "@2 b:'back'");
    assert_eq!(
        rig.dispatch("go") + &rig.host(ethogram::World::despawn),
        "[dropped back: its sender stopped before it was due] [despawn]"
    );
    assert_eq!(rig.ticks(3, 500), "");
}

#[test]
fn the_hosts_send_queues_and_its_dispatch_delivers_now() {
    let mut rig = started(r#"on hit(n) { log "{n}" }"#, "");
    rig.send(("hit", 1));
    rig.send(("hit", 2));
    assert_eq!(rig.dispatch(("hit", 3)), "'3'");
    assert_eq!(rig.ticks(2, 10), "@1 '1' '2'");
}

const ORDER: &str = r#"enum Size { Small, Large }
    event order(job: int, size: Size = Large, note: text = "rush")
    machine M {
        on order(job, size, note) { log "{job} {size} {note}" }
        on go { raise order(1); send order(2, Small); send order(3) after 1 tick }
    }"#;

#[test]
fn any_sender_may_leave_out_the_fields_that_have_defaults() {
    let mut rig = Rig::linked(stocked(ORDER));
    assert_eq!(rig.dispatch("go"), "'1 Large rush' '2 Small rush'");
    assert_eq!(rig.ticks(2, 10), "@1 '3 Large rush'");
    assert_eq!(rig.dispatch(("order", 4)), "'4 Large rush'");
    rig.send(("order", (5, "Small")));
    rig.world.broadcast(("order", 6)).unwrap();
    assert_eq!(rig.ticks(1, 10), "@1 '5 Small rush' '6 Large rush'");
    let refused = rig.world.send(rig.agent, "order").unwrap_err();
    assert_eq!(refused.to_string(), "event `order` needs a value for `job: int`");

    let typed = stocked(ORDER).parse_event("order(7)").unwrap();
    assert_eq!(typed, ("order".into(), vec![Value::Int(7), "Large".into(), "rush".into()]));
}

#[test]
fn each_library_adds_its_own_defaults() {
    let mut rig = Rig::linked(stocked(ORDER));
    let shorter = "event order(job: int); machine Short { enter { broadcast order(1) } }";
    let other = r#"event order(job: int, worth: text = "Small")
        machine Other { on order(job, worth) { log "{job} {worth}" } }"#;
    for (source, name) in [(other, "Other"), (shorter, "Short")] {
        let machines = library(source).link().unwrap();
        let spawn = machines.get(name).unwrap().agent().name(name);
        rig.world.spawn(spawn, &mut rig.trace).unwrap();
    }
    assert_eq!(rig.ticks(1, 10), "@1 '1 Large rush' Other:'1 Small'");
    rig.world.broadcast(("order", 2)).unwrap();
    assert_eq!(
        rig.ticks(1, 10),
        "@1 '2 Large rush' Other:'2 Small' Short:[dropped order(2): nothing took it]"
    );
}

#[test]
fn a_closure_may_leave_out_the_fields_that_have_defaults() {
    let source = r#"event order(job: int = 1, worth: float = 2.5); extern fn ask()
        machine M { enter { ask() }; on order(job, worth) { log "{job} {worth}" } }"#;
    let library = library(source).function("ask", |_, cx, ()| cx.raise("order"));
    assert_eq!(Rig::linked(library).take(), "'1 2.5'");
}
