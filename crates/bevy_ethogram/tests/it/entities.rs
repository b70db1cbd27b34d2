//! How entities and agents follow each other.

use bevy_ecs::prelude::*;
use bevy_ethogram::{AgentDespawned, Behaviour, Host, StateChanged};
use ethogram::{Agent, Machine, Target};

use crate::game::{Game, Marked, Plugin, Tools};

pub fn lamp() -> Behaviour<Tools> {
    let lamp = Machine::<Host<Tools>>::builder("Lamp")
        .var("watts", 40)
        .on("smash", Target::stay())
        .then(|_, cx| cx.despawn())
        .state("Off", |s| s.on("flip", "On"))
        .state("On", |s| s.on("flip", "Off").on("dim", Target::push("Dim")))
        .state("Dim", |s| s.on("flip", Target::pop()));
    Behaviour::from_machine(&lamp.build().unwrap())
}

pub fn game() -> Game {
    Game::new(Plugin::new().marker::<Marked>("On"), &[])
}

#[test]
fn the_agent_despawns_with_its_entity_or_its_component() {
    let mut game = game();
    let [a, b] = ["a", "b"].map(|name| game.spawn(name, lamp()));
    assert_eq!(game.settle(), ["a is a Lamp", "a enter Off", "b is a Lamp", "b enter Off"]);
    game.app.world_mut().despawn(a);
    game.app.world_mut().entity_mut(b).remove::<Behaviour<Tools>>();
    assert_eq!(game.settle(), ["(gone) exit Off", "(gone) despawned", "b exit Off", "b despawned"]);
    assert!(game.exists(b) && game.agents().world().is_empty());
    assert!(game.agents().send(b, "flip").unwrap_err().to_string().contains("has no agent"));
}

#[test]
fn a_new_behaviour_replaces_the_agent_and_one_that_never_started_leaves_no_trace() {
    let mut game = game();
    let a = game.spawn("a", lamp());
    game.settle();
    game.app
        .world_mut()
        .entity_mut(a)
        .insert(lamp().set("watts", 1))
        .insert(lamp().set("watts", 2));
    let brief = game.spawn("brief", lamp());
    game.app.world_mut().despawn(brief);
    assert_eq!(game.settle(), ["a exit Off", "a despawned", "a is a Lamp", "a enter Off"]);
    assert_eq!(game.agents().get::<i32>(a, "watts").unwrap(), 2);
    assert_eq!(game.agents().world().len(), 1);
}

#[test]
fn the_entity_despawns_with_its_agent_unless_it_is_kept() {
    let mut game = game();
    let (a, b) = (game.spawn("a", lamp()), game.spawn("b", lamp().keep_entity()));
    game.settle();
    game.agents().broadcast("smash").unwrap();
    assert_eq!(game.tick(), ["a exit Off", "a despawned", "b exit Off", "b despawned"]);
    assert!(!game.exists(a) && !game.has::<Behaviour<Tools>>(b));
    assert_eq!(game.tick(), [""; 0]);
}

#[test]
fn an_entity_that_is_given_a_new_behaviour_as_its_agent_despawns_lives_on() {
    let mut game = game();
    game.app.add_observer(|gone: On<AgentDespawned>, mut commands: Commands| {
        commands.entity(gone.entity()).insert(lamp());
    });
    let a = game.spawn("a", lamp());
    game.settle();
    game.agents().send(a, "smash").unwrap();
    assert_eq!(game.tick(), ["a exit Off", "a despawned"]);
    assert_eq!(game.tick(), ["a is a Lamp", "a enter Off"]);
}

#[test]
fn an_agent_that_a_script_spawns_gets_an_entity_that_closures_can_add_to() {
    let text = "extern fn mark() -> int
        extern fn greet(other: agent)
        event hello(from: agent)
        machine Hen { state Laying { enter { spawn Egg(hen: self) }; on hello(from) { greet(from) } } }
        machine Egg(hen: agent) { var marks = mark(); state Whole { enter { send hello(self) to hen } } }";
    let plugin = Plugin::new().bind(|library| {
        library
            .function("mark", |ecs, cx, ()| {
                let entity = ecs.entity(cx);
                ecs.0.entity(entity).insert(Marked);
                1
            })
            .function("greet", |ecs, _, other: Agent| {
                let entity = ecs.entity_of(other).unwrap();
                ecs.0.entity(entity).insert(Name::new("egg"));
            })
    });
    let mut game = Game::new(plugin, &[("hen.fsm", text)]);
    let hen = game.spawn("hen", game.behaviour("hen.fsm", "Hen"));
    let lines =
        ["linked", "hen is a Hen", "hen enter Laying", "egg is a new Egg", "egg enter Whole"];
    assert_eq!([game.settle(), game.tick()].concat(), lines);

    let egg = game.agents().iter().last().unwrap().0;
    assert!(game.has::<Marked>(egg) && !game.has::<Marked>(hen));
    game.app.world_mut().despawn(egg);
    assert_eq!(game.settle(), ["(gone) exit Whole", "(gone) despawned"]);
}

#[test]
fn agents_spawn_by_key_and_then_as_inserted_whatever_their_tables() {
    let mut game = game();
    let world = game.app.world_mut();
    let [a, b, c, d, e] = ["a", "b", "c", "d", "e"].map(|name| world.spawn(Name::new(name)).id());
    world.entity_mut(b).insert(ChildOf(a));
    for (entity, key) in [(a, 9), (e, 0), (b, 0), (d, 4), (c, 0)] {
        world.entity_mut(entity).insert(lamp().key(key));
    }
    game.settle();
    assert_eq!(Vec::from_iter(game.agents().iter().map(|it| it.0)), [e, b, c, d, a]);
}

#[test]
fn none_overtakes_an_agent_whose_script_is_loading() {
    let files = [("a.fsm", "import \"b.fsm\""), ("b.fsm", "machine B { state S { } }")];
    let mut game = Game::new(Plugin::new(), &files);
    game.spawn("slow", game.behaviour("a.fsm", "B"));
    game.spawn("quick", lamp());
    let lines = ["linked", "slow is a B", "slow enter S", "quick is a Lamp", "quick enter Off"];
    assert_eq!(game.settle(), lines);
}

#[test]
fn a_wrong_behaviour_or_a_fault_stops_one_entity_only() {
    let mut game = game();
    let bad =
        Machine::<Host<Tools>>::builder("Bad").state("S", |s| s.enter(|_, cx| cx.fault("no")));
    let wrong = game.spawn("wrong", lamp().set("volts", 1));
    game.spawn("bad", Behaviour::from_machine(&bad.build().unwrap()).name("Bob"));
    game.spawn("good", lamp());
    let lines = game.settle();
    let starts = [
        "wrong failed: ",
        "bad is a Bad",
        "bad enter S",
        "bad Bob faulted at ",
        "good is a Lamp",
        "good enter Off",
    ];
    assert_eq!(lines.len(), starts.len(), "{lines:#?}");
    assert!(lines.iter().zip(starts).all(|(line, start)| line.starts_with(start)), "{lines:#?}");
    assert!(lines[0].contains("volts") && lines[3].ends_with(": no"));
    assert_eq!((game.agents().agent_of(wrong), game.tick()), (None, vec![]));
}

#[test]
fn a_marker_is_there_while_its_state_is_active() {
    let mut game = game();
    let a = game.spawn("a", lamp());
    game.settle();
    let marked = ["flip", "dim", "flip", "flip", "flip"].map(|event| {
        game.system(|agents, ecs| agents.dispatch(a, event, ecs)).unwrap();
        game.has::<Marked>(a)
    });
    assert_eq!(marked, [true, false, true, false, true]);
    game.app.world_mut().entity_mut(a).remove::<Behaviour<Tools>>();
    game.frame();
    assert!(!game.has::<Marked>(a));
}

#[test]
fn a_marker_may_have_several_states_and_be_for_one_machine() {
    let plugin = Plugin::new()
        .marker_in::<Marked>("Lamp", "On")
        .marker::<Marked>("Dim")
        .marker_in::<Marked>("Stove", "Off");
    let mut game = Game::new(plugin, &[]);
    let a = game.spawn("a", lamp());
    game.settle();
    let marked = ["On", "Dim", "Off"].map(|state| {
        game.system(|agents, ecs| agents.goto(a, state, ecs)).unwrap();
        game.has::<Marked>(a)
    });
    assert_eq!(marked, [true, true, false]);
}

#[test]
fn changes_are_messages_and_reach_an_entity_s_own_observer() {
    let mut game = game();
    let [a, b] = ["a", "b"].map(|name| game.spawn(name, lamp()));
    game.app.world_mut().entity_mut(b).observe(|it: On<StateChanged>, mut commands: Commands| {
        if it.entered("On") {
            commands.entity(it.entity()).despawn();
        }
    });
    game.settle();
    game.app.world_mut().resource_mut::<Messages<StateChanged>>().clear();
    game.agents().broadcast("flip").unwrap();
    game.tick();
    assert!(game.exists(a) && !game.exists(b));
    let mut messages = game.app.world_mut().resource_mut::<Messages<StateChanged>>();
    let changes = messages.drain().map(|it| (it.entity(), it.exited("Off"), it.entered("On")));
    let expected = [(a, true, false), (a, false, true), (b, true, false), (b, false, true)];
    assert_eq!(Vec::from_iter(changes), expected);
}
