use ethogram::TimeStep;
use serde_json::{Value, json};

use super::{Game, Studio, rows};

const WALKER: &str = "extern fn say(line: text)
machine Walker {
    var steps = 0
    update { steps += 1; say(\"{steps}\") }
    state Out { after 200ms -> Home }
    state Home { run { wait 200ms; goto Out } }
}";

fn attached(text: &str) -> (Game, Studio) {
    let mut game = Game::new(text);
    let studio = game.attach();
    (game, studio)
}

#[track_caller]
fn tell(game: &mut Game, studio: &mut Studio, request: Value) {
    assert_eq!(game.ask(studio, request), json!({ "ok": {} }));
}

/// Where the game stops each time that it is resumed, until it has had ten ticks.
fn stops(text: &str, wanted: impl FnOnce(&Value) -> Value) -> Vec<String> {
    let (mut game, mut studio) = attached(text);
    let breaks = wanted(&game.look(&mut studio)["inspected"]["id"]);
    tell(&mut game, &mut studio, json!({ "ask": "breaks", "breaks": [breaks] }));
    let mut found = Vec::new();
    while game.said.len() < 10 {
        game.tick(1);
        if game.world.is_paused_by_studio() {
            game.tick(3);
            let view = game.look(&mut studio);
            assert_eq!(view["tick"], view["stop"]["tick"]);
            found.push(view["stop"].clone());
            tell(&mut game, &mut studio, json!({ "ask": "resume" }));
        }
    }
    rows(&found.into(), &["tick", "text", "cause"])
}

fn on(occasion: Value) -> impl FnOnce(&Value) -> Value {
    move |_| json!({ "machine": "Walker", "on": occasion })
}

#[test]
fn a_paused_game_has_one_tick_for_each_step_and_knows_which() {
    let (mut game, mut studio) = attached(WALKER);
    for request in ["pause", "step", "step", "resume"] {
        tell(&mut game, &mut studio, json!({ "ask": request }));
        for _ in 0..2 {
            game.said.push(if game.world.is_paused_by_studio() { "-" } else { "go" }.into());
            game.tick(1);
        }
    }
    assert_eq!(game.said.join(" "), "- - go 1 - go 2 - go 3 go 4");
}

#[test]
fn a_step_gives_each_group_one_tick() {
    let other = "machine Other { group late; update { say(\"late\") }; state A { } }";
    let (mut game, mut studio) = attached(&format!("{WALKER}\n{other}"));
    game.world.spawn(game.machines.get("Other").unwrap().agent(), &mut game.said).unwrap();
    tell(&mut game, &mut studio, json!({ "ask": "step" }));
    for group in ["default", "late", "default", "late"] {
        game.world.tick_group(group, TimeStep::hz(10), &mut game.said).check().unwrap();
    }
    game.tick(1);
    assert_eq!(game.said, ["1", "late"]);
}

#[test]
fn a_studio_that_vanishes_resumes_the_game_and_takes_its_breaks_along() {
    let (mut game, mut studio) = attached(WALKER);
    let breaks = [on(json!({ "kind": "enter", "state": "Home" }))(&Value::Null)];
    tell(&mut game, &mut studio, json!({ "ask": "breaks", "breaks": breaks }));
    game.tick(5);
    assert_eq!(game.said, ["1", "2"]);
    drop(studio);
    while game.world.is_paused_by_studio() {
        game.world.answer_studio(&mut game.said);
        std::thread::yield_now();
    }
    game.tick(8);
    assert_eq!(game.said.len(), 10);
}

#[test]
fn a_break_is_on_a_state_a_transition_or_a_value() {
    assert_eq!(
        stops(WALKER, on(json!({ "kind": "enter", "state": "Out" }))),
        ["4 | enter Out | goto Out", "8 | enter Out | goto Out"]
    );
    let transition = |state, trigger, target| {
        on(json!({ "kind": "transition", "state": state, "trigger": trigger, "target": target }))
    };
    assert_eq!(
        stops(WALKER, transition("Out", "after 200ms", "Home")),
        [2, 6, 10].map(|tick| format!("{tick} | exit Out | after 200ms -> Home"))
    );
    assert_eq!(
        stops(WALKER, transition("Home", "run", "Out")),
        ["4 | exit Home | goto Out", "8 | exit Home | goto Out"]
    );
    let value = |comparison, value| {
        on(
            json!({ "kind": "value", "variable": "steps", "comparison": comparison, "value": value }),
        )
    };
    assert_eq!(stops(WALKER, value(">", "3")), ["4 | steps = 4 | steps > 3"]);
    assert_eq!(stops(WALKER, value("!=", "3")), ["4 | steps = 4 | steps != 3"]);
    assert_eq!(stops(WALKER, value("==", "3")), ["3 | steps = 3 | steps == 3"]);
    assert_eq!(stops(WALKER, value("<", "3")), [""; 0]);
}

#[test]
fn a_break_for_one_agent_lets_the_others_pass() {
    let (mut game, mut studio) = attached(WALKER);
    game.tick(1);
    let walker = game.machines.get("Walker").unwrap();
    let late = game.world.spawn(walker.agent().name("b"), &mut game.said).unwrap();
    let wanted = json!({
        "machine": "Walker",
        "agent": late.to_bits().to_string(),
        "on": { "kind": "enter", "state": "Home" },
    });
    tell(&mut game, &mut studio, json!({ "ask": "breaks", "breaks": [wanted] }));
    game.tick(9);
    let stop = game.look(&mut studio)["stop"].take();
    assert_eq!(rows(&json!([stop]), &["tick", "name", "text"]), ["3 | b | enter Home"]);
}

#[test]
fn a_break_that_cannot_be_met_says_why_and_a_fault_pauses_nothing() {
    let (mut game, mut studio) = attached(
        "machine Walker { var n = 0; var is_up = true; state A { update { n = 1 / n } } }",
    );
    let breaks = [
        json!({ "kind": "enter", "state": "A" }),
        json!({ "kind": "enter", "state": "B" }),
        json!({ "kind": "transition", "state": "A", "trigger": "always" }),
        json!({ "kind": "value", "variable": "n", "comparison": "<", "value": "few" }),
        json!({ "kind": "value", "variable": "is_up", "comparison": "<", "value": "true" }),
    ];
    let breaks = breaks.map(|it| on(it)(&Value::Null));
    tell(&mut game, &mut studio, json!({ "ask": "breaks", "breaks": breaks }));
    assert_eq!(game.world.tick(TimeStep::hz(10), &mut game.said).faults().len(), 1);
    assert!(!game.world.is_paused_by_studio());
    assert_eq!(
        game.look(&mut studio)["flaws"],
        json!([
            null,
            "what runs has no state `B`",
            "what runs has no such transition",
            "`few` is no int, such as 3",
            "`<` compares numbers and times",
        ])
    );
}

#[test]
fn an_agent_is_forced_and_once_it_is_gone_no_other_takes_its_place() {
    let (mut game, mut studio) = attached(WALKER);
    let id = game.look(&mut studio)["inspected"]["id"].take();
    tell(&mut game, &mut studio, json!({ "ask": "force", "agent": id, "state": "Home" }));
    let first = game.world.agents().next().unwrap().agent();
    game.world.spawn(game.machines.get("Walker").unwrap().agent(), &mut game.said).unwrap();
    game.world.despawn(first, &mut game.said).unwrap();
    let view = game.ask(&mut studio, json!({ "ask": "look", "agent": id, "alone": true }));
    assert_eq!(view["ok"]["inspected"], Value::Null);
    assert_eq!(
        rows(&view["ok"]["timeline"], &["text"]),
        ["exit Out", "enter Home", "exit Home", "despawn"]
    );
}
