//! Agents that must not run: those of disabled entities, and all of them while the closures'
//! parameter is missing.

use bevy_app::FixedUpdate;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ethogram::EthogramSystems;

use crate::game::{Game, Lines, Plugin};

const CLOCK: &str = "event ring
machine Clock {
    state Tick { after 300ms -> Tock; on ring -> Ringing }
    state Tock { after 300ms -> Tick }
    state Ringing { }
}";

fn game() -> Game {
    Game::new(Plugin::new(), &[("clock.fsm", CLOCK)])
}

#[derive(Component)]
struct Pooled;

#[test]
fn the_time_and_the_mail_of_a_disabled_entity_wait() {
    fn disabled_by<C: Component>(component: C) {
        let mut game = game();
        game.app.world_mut().register_disabling_component::<Pooled>();
        let [a, b] = ["a", "b"].map(|name| game.spawn(name, game.behaviour("clock.fsm", "Clock")));
        game.settle();
        game.step();
        game.app.world_mut().entity_mut(a).insert(component);
        game.app.world_mut().entity_mut(b).insert(Disabled);
        game.agents().send(b, "ring").unwrap();
        assert_eq!([(); 5].map(|()| game.tick().join(", ")), [""; 5]);

        game.app.world_mut().entity_mut(a).remove::<C>();
        game.app.world_mut().entity_mut(b).remove::<Disabled>();
        assert_eq!(
            [(); 2].map(|()| game.tick().join(", ")),
            ["b exit Tick, b enter Ringing", "a exit Tick, a enter Tock"]
        );
    }
    disabled_by(Disabled);
    disabled_by(Pooled);
}

#[test]
fn an_entity_that_starts_disabled_gets_its_agent_once_it_is_enabled() {
    let mut game = game();
    let [a, _] = ["a", "b"].map(|name| game.spawn(name, game.behaviour("clock.fsm", "Clock")));
    game.app.world_mut().entity_mut(a).insert(Disabled);
    assert_eq!(game.settle(), ["linked", "b is a Clock", "b enter Tick"]);
    game.app.world_mut().entity_mut(a).remove::<Disabled>();
    assert_eq!(game.tick(), ["a is a Clock", "a enter Tick"]);
}

#[test]
fn after_a_load_or_a_restore_the_entity_decides_who_rests() {
    for is_load in [false, true] {
        let mut game = game();
        let [a, b] = ["a", "b"].map(|name| game.spawn(name, game.behaviour("clock.fsm", "Clock")));
        game.settle();
        game.app.world_mut().entity_mut(a).insert(Disabled);
        game.frame();
        let (save, snapshot) = (game.agents().save().unwrap(), game.agents().snapshot().unwrap());
        game.app.world_mut().entity_mut(a).remove::<Disabled>();
        game.app.world_mut().entity_mut(b).insert(Disabled);
        game.frame();
        game.system(|agents, ecs| match is_load {
            true => _ = agents.load(&save, agents.all_machines(), ecs).unwrap(),
            false => agents.restore(&snapshot, ecs),
        });
        assert_eq!([(); 3].map(|()| game.tick().join(", ")), ["", "", "a exit Tick, a enter Tock"]);
    }
}

#[test]
fn scripts_load_and_agents_wait_while_a_resource_is_missing() {
    let mut game = game();
    let has_lines = resource_exists::<Lines>;
    game.app.configure_sets(FixedUpdate, EthogramSystems::Tick.run_if(has_lines));
    game.app.world_mut().remove_resource::<Lines>();
    let a = game.spawn("a", game.behaviour("clock.fsm", "Clock"));
    game.frame();
    for _ in 0..10_000 {
        if game.agents().is_loading() {
            std::thread::sleep(std::time::Duration::from_millis(1));
            game.frame();
        }
    }
    assert_eq!(game.agents().all_machines().len(), 1);
    assert_eq!(game.agents().agent_of(a), None);

    game.app.init_resource::<Lines>();
    assert_eq!(game.tick(), ["a is a Clock", "a enter Tick"]);
}

#[test]
fn no_time_passes_while_a_resource_is_missing() {
    let mut game = game();
    game.spawn("a", game.behaviour("clock.fsm", "Clock"));
    game.settle();
    game.app.world_mut().remove_resource::<Lines>();
    (0..5).for_each(|_| game.step());
    game.app.init_resource::<Lines>();
    assert_eq!([(); 3].map(|()| game.tick().join(", ")), ["", "", "a exit Tick, a enter Tock"]);
}
