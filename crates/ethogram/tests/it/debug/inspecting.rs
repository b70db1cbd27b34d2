use std::time::Duration;

use ethogram::{Library, Machine, Progress};
use serde_json::{Value, json};

use super::{Game, rows};

const COOK: &str = r#"enum Mood { Calm, Cross }
event order(dish: text, by: agent)
event bell
event fire
extern action stir()
machine Cook {
    var mood = Mood.Calm
    var spot = vec2(1, 2)
    var patience = 2s
    var heat = 0.5
    allow * -> *
    state Kitchen {
        defer order for 3s
        after 10s -> Break
        on bell -> push Break
        state Simmer {
            run {
                let pots = 2
                send bell to self after 9s
                race {
                    wait 1s => { }
                    await stir() => { }
                }
                log "{pots}"
            }
        }
    }
    state Break {
        run { wait 5 ticks }
        on fire -> push Kitchen
    }
}"#;

fn cook() -> Game {
    let library = Library::parse("cook.fsm", COOK).unwrap();
    Game::of(library.action("stir", |_, _, ()| Progress::<()>::Waiting))
}

fn waits(states: &Value) -> Vec<String> {
    let of = |state: &Value| {
        let mut lines = rows(&json!([state]), &["depth", "name", "elapsed"]);
        lines.extend(rows(&state["waits"], &["kind", "place/line", "subject", "left", "locals/0"]));
        lines
    };
    states.as_array().unwrap().iter().flat_map(of).collect()
}

#[test]
fn an_agent_shows_where_it_waits_and_for_how_long() {
    let mut game = cook();
    let mut studio = game.attach();
    let order = json!({ "ask": "send", "event": "order", "payload": ["soup", "a"] });
    assert_eq!(game.ask(&mut studio, order), json!({ "ok": {} }));
    game.tick(3);
    game.ask(&mut studio, json!({ "ask": "send", "event": "bell" }));
    let agent = game.look(&mut studio)["inspected"].take();
    assert_eq!(
        waits(&agent["active"]),
        [
            "0 | Cook | 300ms",
            "1 | Kitchen | 300ms",
            "after | 14 | 9.7s",
            "2 | Simmer | 300ms",
            r#"branches | 20 | ["pots","2"]"#,
            r#"sleep | 21 | 700ms | ["pots","2"]"#,
            r#"action | 22 | stir | ["pots","2"]"#,
        ]
    );
    assert_eq!(
        rows(&agent["mail"], &["kind", "text", "party", "left"]),
        ["mail | bell", "delayed | bell | a | 8.7s", "deferred | order(soup, a) | Kitchen | 2.8s"]
    );

    // Time stands still in a paused state.
    game.tick(3);
    let agent = game.look(&mut studio)["inspected"].take();
    assert_eq!(waits(&agent["active"])[1..], ["1 | Break | 200ms", "sleep | 29 | 3 ticks"]);
    assert_eq!(waits(&agent["paused"][0])[..2], ["1 | Kitchen | 400ms", "after | 14 | 9.6s"]);
}

#[test]
fn the_timeline_tells_why() {
    let mut game = cook();
    let mut studio = game.attach();
    for event in ["fire", "bell", "fire"] {
        game.ask(&mut studio, json!({ "ask": "send", "event": event }));
        game.tick(1);
    }
    assert_eq!(
        rows(&game.look(&mut studio)["timeline"], &["tick", "text", "cause", "place/line"]),
        [
            "1 | event fire",
            "1 | dropped fire: nothing took it",
            "2 | event bell",
            "2 | pause Simmer | on bell -> push Break | 15",
            "2 | pause Kitchen | on bell -> push Break | 15",
            "2 | enter Break | on bell -> push Break | 15",
            "3 | event fire",
            "3 | refused push Kitchen: Kitchen is already on the stack | on fire -> push Kitchen | 30",
            "3 | dropped fire: nothing took it"
        ]
    );
}

#[test]
fn variables_are_set_in_the_notation_that_shows_them() {
    let mut game = cook();
    let mut studio = game.attach();
    let id = game.look(&mut studio)["inspected"]["id"].take();
    let mut set = |variable: &str, value: &str| {
        let request = json!({ "ask": "set", "agent": id, "variable": variable, "value": value });
        game.ask(&mut studio, request)["error"].as_str().map(String::from)
    };
    let good = [("mood", "Cross"), ("spot", " (3, -4.5)"), ("patience", "1s / 4"), ("heat", "2")];
    assert_eq!(good.map(|(variable, value)| set(variable, value)), [None, None, None, None]);
    assert_eq!(set("spot", "1, 2, 3").unwrap(), "`1, 2, 3` is no vec2, such as (1, 2)");
    assert_eq!(set("patience", "3").unwrap(), "`3` is no duration, such as 250ms");
    assert!(set("mood", "Glad").unwrap().contains("Mood"));
    assert!(set("hat", "1").unwrap().contains("no variable `hat`"));
    assert_eq!(
        rows(&game.look(&mut studio)["inspected"]["variables"], &["type", "value", "variants/1"]),
        ["Mood | Cross | Cross", "vec2 | (3, -4.5)", "duration | 250ms", "float | 2"]
    );
}

#[test]
fn a_machine_from_the_builder_is_shown_with_the_lines_of_its_rust() {
    let mut game = cook();
    let line = line!() + 2;
    let torch = Machine::<Vec<String>>::builder("Torch")
        .state("Lit", |s| s.after(Duration::from_secs(3), "Out").on("douse", "Out"))
        .state("Out", |s| s)
        .build();
    game.world.spawn(torch.unwrap().agent().name("torch"), &mut game.said).unwrap();
    let mut studio = game.attach();
    let machines = game.ask(&mut studio, json!({ "ask": "machines" }))["ok"].take();
    assert_eq!(rows(&machines["machines"], &["name"]), ["Cook", "Torch"]);
    assert_eq!(rows(&machines["files"], &["name"]), ["cook.fsm"]);
    assert_eq!(rows(&machines["events"], &["name"]), ["order", "bell", "fire", "douse"]);
    let view = game.ask(&mut studio, json!({ "ask": "look", "search": "LIT" }))["ok"].take();
    assert_eq!(waits(&view["inspected"]["active"])[2], format!("after | {line} | 3s"));
}

#[test]
fn in_a_crowd_only_the_inspected_agent_is_recorded() {
    let mut game = Game::new("machine M { state A { after 100ms -> B } \n state B { } }");
    let machine = game.machines.get("M").unwrap();
    game.world.spawn_all(vec![&machine; 999], &mut game.said).unwrap();
    let mut studio = game.attach();
    game.tick(1);
    let view = game.look(&mut studio);
    assert_eq!(rows(&view["timeline"], &["name", "text"]), ["a | exit A", "a | enter B"]);
    assert_eq!((&view["matches"], view["agents"].as_array().unwrap().len()), (&json!(1000), 100));
    assert_eq!(view["census"], json!([["M", "B", 1000]]));
}

#[test]
fn a_sent_event_may_leave_out_the_fields_that_have_defaults() {
    let mut game = Game::new(
        r#"extern fn say(line: text); event order(job: int, worth: int = 10)
        machine M { on order(job, worth) { say("{job} {worth}") } }"#,
    );
    let mut studio = game.attach();
    let replies = [&["1"][..], &[], &["1", "2", "3"]].map(|payload| {
        game.ask(&mut studio, json!({ "ask": "send", "event": "order", "payload": payload }))
    });
    let expected = [
        json!({ "ok": {} }),
        json!({ "error": "event `order` needs a value for `job: int`" }),
        json!({ "error": "`order` has 2 in its payload, and was given 3" }),
    ];
    assert_eq!(replies, expected);
    game.tick(1);
    assert_eq!(game.said, ["1 10"]);
}
