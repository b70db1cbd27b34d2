//! Agents that must not run: those of disabled entities, and all of them while the closures'
//! parameter is missing.

use bevy_app::FixedUpdate;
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
