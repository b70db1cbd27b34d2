//! Chosen agents, moved to a world with another clock, seed and handles.

use std::time::Duration;

use ethogram::{Agent, ErrorKind};

use super::{library, listed, running, through_bytes};
use crate::rig::{Rig, observed_world};

/// The agents of `rig` in a world that has run for a while. The first is the new rig's.
fn moved(rig: &Rig, agents: &[Agent], ticks: u32) -> (Rig, ethogram::Migration) {
    let (mut world, mut trace) = (observed_world(5), Vec::new());
    (0..ticks).for_each(|_| _ = world.tick(Duration::from_millis(777), &mut trace));
    let save = through_bytes(rig.world.save_agents(agents.iter().copied()).unwrap());
    let migration = world.load_agents(&save, &rig.machines, &mut trace).unwrap();
    let agent = migration.agents().next().unwrap().1;
    (Rig { world, machines: rig.machines.clone(), agent, trace }, migration)
}

#[test]
fn an_agent_keeps_its_own_time_its_rhythm_and_its_rolls_on_any_clock() {
    let mut rig = running(
        r#"rate 3
        update { log "{now} {dt} {random(0, 999)}" }
        state A { after 6s -> B; run { send go after 5s; wait 4 ticks; log "{elapsed}" } }
        state B { }
        state Over { after 3s -> pop }
        observe go { log "go" }"#,
    );
    rig.ticks(1, 1000);
    rig.push("Over");
    rig.ticks(1, 1000);
    let traces = [0, 1, 50].map(|ticks| moved(&rig, &[rig.agent], ticks).0.ticks(9, 1000));
    let unbroken = rig.ticks(9, 1000);
    assert!(
        ["-Over >A", "'go'", "'4s'", "-A +B", "'9s 3 "].iter().all(|it| unbroken.contains(it)),
        "{unbroken}"
    );
    assert_eq!(traces, [&*unbroken; 3]);
}

#[test]
fn handles_inside_the_set_are_translated_and_the_others_become_none() {
    let mut rig = Rig::linked(library(
        "machine M { var friend: agent = none; var foe: agent = none
            on go { send back to foe after 1s; send next to friend after 1s } }",
    ));
    let [foe, friend] = ["foe", "friend"].map(|name| rig.spawn("M", name));
    rig.set("friend", friend);
    rig.set("foe", foe);
    rig.dispatch("go");
    let (mut there, migration) = moved(&rig, &[friend, rig.agent, friend], 0);
    assert_eq!(listed(&migration), "HandleLost foe, EventLost back");
    let [(first, _), (second, new_friend)] = Vec::from_iter(migration.agents())[..] else {
        panic!()
    };
    assert_eq!([first, second], [rig.agent, friend]);
    assert_eq!([there.get::<Option<Agent>>("friend"), there.get("foe")], [Some(new_friend), None]);
    assert_eq!(there.world.agent(new_friend).unwrap().name(), "friend");
    assert_eq!(there.ticks(1, 1000), "@1 [dropped next: nothing took it]");
}

#[test]
fn a_pending_action_is_offered_with_a_ticket_of_its_new_world() {
    let mut rig = running(r#"state A { run { log "{await walk(4)}" } }"#);
    let save = rig.world.save_agents([rig.agent]).unwrap();
    let migration = rig.world.load_agents(&save, &rig.machines, &mut rig.trace).unwrap();
    assert_eq!(rig.take(), "*walk(4)");
    let twin = rig.world.agent(migration.agents().next().unwrap().1).unwrap();
    let ticket = twin.actions().next().unwrap().1;
    assert!(rig.world.finish(ticket, 9, &mut rig.trace).unwrap());
    assert_eq!(rig.ticks(1, 10), "@1 M#1:[action_finish walk(9)] M#1:'9'");
}

#[test]
fn chosen_agents_are_no_world_and_a_stale_one_cannot_be_chosen() {
    let mut rig = running("");
    let save = rig.world.save_agents([rig.agent]).unwrap();
    assert_eq!(
        rig.world.load(&save, &rig.machines, &mut rig.trace).unwrap_err().kind(),
        ErrorKind::BadSave
    );
    rig.world.despawn(rig.agent, &mut rig.trace).unwrap();
    assert_eq!(rig.world.save_agents([rig.agent]).unwrap_err().kind(), ErrorKind::StaleAgent);
}
