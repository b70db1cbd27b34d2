//! Which entity an agent has after a restore or a load.

use bevy_ethogram::{Behaviour, Host};
use ethogram::{Machine, Phase, Progress};

use crate::entities::{game, lamp};
use crate::game::{Game, Marked, Plugin, Tools};

#[test]
fn a_restore_keeps_entities_replaces_lost_ones_and_retires_later_ones() {
    let mut game = game();
    let [stays, lost] = ["stays", "lost"].map(|name| game.spawn(name, lamp().name(name)));
    let kept = game.spawn("kept", lamp().keep_entity());
    game.settle();
    let snapshot = game.agents().snapshot().unwrap();
    let checksum = game.agents().world().checksum();

    let later = game.spawn("later", lamp());
    for (entity, event) in [(stays, "flip"), (lost, "smash"), (kept, "smash")] {
        game.agents().send(entity, event).unwrap();
    }
    game.tick();
    assert!(game.has::<Marked>(stays));
    game.system(|agents, ecs| agents.restore(&snapshot, ecs));
    assert_eq!(game.lines(), ["kept is a Lamp", "lost is a new Lamp", "later despawned"]);
    game.frame();
    assert_eq!(game.agents().world().checksum(), checksum);
    assert!(!game.has::<Marked>(stays) && !game.exists(later));
    assert!(game.has::<Behaviour<Tools>>(kept));

    game.agents().broadcast("flip").unwrap();
    let flipped =
        ["stays", "lost", "kept"].map(|it| [format!("{it} exit Off"), format!("{it} enter On")]);
    assert_eq!(game.tick(), flipped.concat());
}

#[test]
fn a_despawn_that_is_undone_in_the_same_system_spares_the_entity() {
    let mut game = game();
    let a = game.spawn("a", lamp());
    game.settle();
    game.system(|agents, ecs| {
        let snapshot = agents.snapshot().unwrap();
        agents.dispatch(a, "smash", ecs).unwrap();
        agents.restore(&snapshot, ecs);
    });
    assert_eq!(game.tick(), ["a exit Off", "a despawned", "a is a Lamp"]);
    assert_eq!(game.agents().agent(a).unwrap().state(), Some("Off"));
}

fn worker() -> Machine<Host<Tools>> {
    Machine::<Host<Tools>>::builder("Worker")
        .var("wage", 0)
        .state("Working", |s| {
            s.run(|l| {
                l.action("work", |ecs, cx| {
                    let entity = ecs.entity(cx);
                    if cx.phase() == Some(Phase::Restored) {
                        ecs.0.entity(entity).insert(Marked);
                    }
                    Progress::<()>::Waiting
                })
            })
            .on("FINISHED", "Done")
        })
        .states("Done")
        .build()
        .unwrap()
}

#[test]
fn a_load_finds_entities_by_key_or_name_and_makes_the_rest() {
    let (mut first, machine) = (Game::new(Plugin::new(), &[]), worker());
    let worker = || Behaviour::from_machine(&machine);
    first.spawn("", worker().key(5).set("wage", 1));
    first.spawn("", worker().name("ann").set("wage", 2));
    first.spawn("", worker().name("cy").set("wage", 3));
    first.tick();
    let save = first.agents().save().unwrap();

    let mut game = Game::new(Plugin::new(), &[]);
    let spare = game.spawn("spare", worker().key(6));
    let running = game.spawn("running", worker().key(5));
    game.settle();
    let waiting = game.spawn("waiting", worker().name("ann"));
    game.system(|agents, ecs| agents.load(&save, &machine, ecs)).unwrap();
    game.frame();
    assert_eq!(game.lines(), ["waiting is a Worker", "cy is a new Worker", "spare despawned"]);
    assert!(!game.exists(spare));
    assert_eq!(game.agents().world().checksum(), first.agents().world().checksum());
    for (entity, wage) in [(running, 1), (waiting, 2)] {
        assert_eq!(game.agents().get::<i32>(entity, "wage").unwrap(), wage);
        assert!(game.has::<Marked>(entity), "its restored action knew its entity");
    }

    let (_, ticket) = game.agents().agent(running).unwrap().actions().next().unwrap();
    assert!(game.system(|agents, ecs| agents.finish(ticket, (), ecs)).unwrap());
    assert_eq!(game.tick(), ["running exit Working", "running enter Done"]);
}

#[test]
fn a_load_that_fails_changes_nothing() {
    let mut game = game();
    let a = game.spawn("a", lamp());
    game.settle();
    let save = game.agents().save().unwrap();
    game.system(|agents, ecs| agents.load(&save, worker(), ecs)).unwrap_err();
    game.agents().send(a, "flip").unwrap();
    assert_eq!(game.tick(), ["a exit Off", "a enter On"]);
}

#[test]
fn a_loaded_agent_never_takes_the_entity_of_another() {
    let (mut game, machine) = (game(), worker());
    let worker = |wage| Behaviour::from_machine(&machine).name("twin").set("wage", wage);
    let [gone, idle, busy] =
        [("gone", 1), ("idle", 2), ("busy", 3)].map(|it| game.spawn(it.0, worker(it.1)));
    game.tick();
    game.system(|agents, ecs| agents.goto(idle, "Done", ecs)).unwrap();
    let save = game.agents().save().unwrap();
    game.app.world_mut().despawn(gone);
    game.frame();
    game.spawn("same slot", lamp());
    game.settle();

    game.system(|agents, ecs| agents.load(&save, &machine, ecs)).unwrap();
    assert_eq!(game.lines(), ["twin is a new Worker", "same slot despawned"]);
    assert_eq!([idle, busy].map(|it| game.agents().get::<i32>(it, "wage").unwrap()), [2, 3]);
}

#[test]
fn an_entity_follows_its_dropped_agent() {
    let mut game = Game::new(Plugin::new(), &[("a.fsm", "machine Chest { }")]);
    let chest = game.spawn("chest", game.behaviour("a.fsm", "Chest"));
    game.settle();
    game.agents().drop_if_removed("Chest");
    game.write("a.fsm", "machine Orc { }");
    assert_eq!(game.settle(), ["chest despawned", "linked"]);
    assert!(!game.exists(chest));
}

#[test]
fn a_load_tells_apart_the_machines_that_two_scripts_give_one_name() {
    let scripts = [
        ("town.fsm", "machine Door { state Wooden { } }"),
        ("keep.fsm", "machine Door { state Iron { } }"),
    ];
    let level = |order: [&'static str; 2]| {
        let mut game = Game::new(Plugin::new(), &scripts);
        let doors = order.map(|script| game.spawn(script, game.behaviour(script, "Door").key(1)));
        game.settle();
        (game, doors)
    };
    let save = level(["town.fsm", "keep.fsm"]).0.agents().save().unwrap();
    let (mut game, mut doors) = level(["keep.fsm", "town.fsm"]);
    for are_waiting in [false, true] {
        if are_waiting {
            doors.into_iter().for_each(|door| _ = game.app.world_mut().despawn(door));
            doors = ["keep.fsm", "town.fsm"]
                .map(|it| game.spawn(it, game.behaviour(it, "Door").key(1)));
        }
        game.system(|agents, ecs| agents.load(&save, agents.all_machines(), ecs)).unwrap();
        let agents = game.agents();
        assert_eq!(
            doors.map(|it| agents.agent(it).unwrap().state()),
            [Some("Iron"), Some("Wooden")]
        );
    }
}
