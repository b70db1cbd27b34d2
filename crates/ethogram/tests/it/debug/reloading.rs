use ethogram::{Library, Machine, Source};
use serde_json::{Value, json};

use super::{Game, Studio};

fn talker(line: &str) -> String {
    format!("extern fn say(line: text) \n machine M {{ state A {{ update {{ say({line}) }} }} }}")
}

fn push(game: &mut Game, studio: &mut Studio, files: &[(&str, &str)]) -> Value {
    let files = files.iter().map(|(name, text)| json!({ "name": name, "text": text }));
    game.ask(studio, json!({ "ask": "reload", "files": Vec::from_iter(files) }))
}

#[test]
fn a_pushed_text_keeps_the_games_closures_and_serves_later_spawns() {
    let mut game = Game::new(&talker("\"one\""));
    let mut studio = game.attach();
    push(&mut game, &mut studio, &[("ai/a.fsm", &talker("\"two\""))]);
    let third = talker("\"three\"").replace("state A", "var n = 1 \n state A");
    assert_eq!(
        push(&mut game, &mut studio, &[("ai/a.fsm", &third)]),
        json!({ "ok": { "adjustments": ["M: the new variable `n` gets its default (1 agent)"] } })
    );
    game.world.spawn(game.machines.get("M").unwrap(), &mut game.said).unwrap();
    game.tick(1);
    assert_eq!(game.said, ["three", "three"]);

    // The game still knows the library by its first version.
    let fourth = Game::new(&talker("\"four\"")).machines;
    game.world.reload_only(&game.machines, fourth, &mut game.said).unwrap();
    game.tick(1);
    assert_eq!(game.said[2..], ["four", "four"]);
}

#[test]
fn a_text_that_cannot_run_changes_nothing() {
    let mut game = Game::new(&talker("\"one\""));
    let mut studio = game.attach();
    let unbound = format!("extern fn word() -> text \n {}", talker("word()"));
    let renamed = talker("\"two\"").replace("machine M", "machine N");
    for (text, reason) in [
        (&*talker("1 +"), "ai/a.fsm:2"),
        (&unbound, "`word` is not bound"),
        (&renamed, "`M`"),
        ("import \"b.fsm\"", "the game has not loaded it"),
    ] {
        let reply = push(&mut game, &mut studio, &[("ai/a.fsm", text)]);
        assert!(reply["error"].as_str().unwrap().contains(reason), "{reply}");
    }
    game.tick(1);
    assert_eq!(game.said, ["one"]);
}

#[test]
fn imports_are_found_again_and_new_ones_beside_their_importer() {
    let root = Source::new("ai/a.fsm", format!("import \"words.fsm\" \n {}", talker("WORD")));
    let words = |_: &ethogram::Import<'_>| Ok(Source::new("pak:7", "const WORD = \"one\""));
    let mut game = Game::of(Library::load([root], words).unwrap());
    let mut studio = game.attach();
    push(&mut game, &mut studio, &[("pak:7", "const WORD = \"two\"")]);
    game.tick(1);
    let root = format!("import \"../more.fsm\" \n {}", talker("MORE"));
    push(&mut game, &mut studio, &[("ai/a.fsm", &root), ("more.fsm", "const MORE = \"three\"")]);
    game.tick(1);
    assert_eq!(game.said, ["two", "three"]);
}

#[test]
fn a_library_with_a_machine_from_the_builder_is_only_viewed() {
    let library = Library::parse("a.fsm", &talker("\"one\"")).unwrap();
    let mut game = Game::of(library.machine(Machine::builder("Rock").state("Still", |s| s)));
    let mut studio = game.attach();
    let reply = push(&mut game, &mut studio, &[("a.fsm", &talker("\"two\""))]);
    assert!(reply["error"].as_str().unwrap().ends_with("only the game can reload it"));
}
