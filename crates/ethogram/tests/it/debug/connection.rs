use std::io::Write;
use std::net::{TcpListener, TcpStream};

use ethogram::{ErrorKind, World};
use serde_json::{Value, json};

use super::{Game, rows};

const BLINKER: &str = "machine Blinker {
    state On { after 100ms -> Off }
    state Off { after 100ms -> On }
}";

#[test]
fn the_address_is_on_loopback_and_each_world_has_its_own_token() {
    let (mut one, other) = (Game::new(BLINKER), Game::new(BLINKER));
    assert!(one.address.starts_with("127.0.0.1:"));
    assert_eq!((one.token().len(), one.token() == other.token()), (32, false));
    assert_eq!(one.world.listen(0).unwrap(), one.address);
}

#[test]
fn a_port_that_is_taken_is_an_error_and_a_dropped_world_frees_its_own() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let error = World::<()>::new(0).listen(taken.local_addr().unwrap().port()).unwrap_err();
    assert_eq!((error.kind(), error.code()), (ErrorKind::Listen, "E1014"));

    let mut game = Game::new(BLINKER);
    let mut studio = game.attach();
    let port = studio.0.get_ref().peer_addr().unwrap().port();
    drop(game);
    assert_eq!(studio.read(), Value::Null);
    World::<()>::new(0).listen(port).unwrap();
}

#[test]
fn only_the_right_token_and_version_get_in() {
    let mut game = Game::new(BLINKER);
    let mut attached = game.attach();
    let refusal = |hello: Value| {
        let mut studio = game.connect();
        studio.write(&hello);
        let reply = studio.read();
        assert_eq!(studio.read(), Value::Null);
        reply["error"].as_str().unwrap_or("no reply").to_owned()
    };
    assert!(refusal(json!({ "ethogram": 1, "token": "" })).starts_with("the token is wrong"));
    assert!(refusal(json!({ "ethogram": 2, "token": "x" })).starts_with("the token is wrong"));
    assert!(refusal(json!({ "ethogram": 2, "token": game.token() })).contains("version 1 of"));
    assert_eq!(refusal(json!({ "ask": "look" })), "no reply");
    assert_eq!(refusal(json!("x".repeat(2000))), "no reply");
    assert_eq!(game.look(&mut attached)["population"], 1);
}

#[test]
fn a_second_studio_takes_the_place_of_the_first() {
    let mut game = Game::new(BLINKER);
    let (mut first, mut second) = (game.attach(), game.attach());
    assert_eq!(first.read(), Value::Null);
    assert_eq!(game.look(&mut second)["population"], 1);
}

#[test]
fn a_bad_request_gets_an_error_and_the_next_one_an_answer() {
    let mut game = Game::new(BLINKER);
    let mut studio = game.attach();
    for request in [
        json!({ "ask": "dance" }),
        json!({ "ask": "look", "dance": 1 }),
        json!({ "ask": "machines", "dance": 1 }),
        json!({ "ask": "send", "event": "e", "dance": 1 }),
        json!({ "ask": "reload", "files": [{ "name": "", "text": "", "dance": 1 }] }),
    ] {
        let reply = game.ask(&mut studio, request);
        let error = reply["error"].as_str().unwrap();
        assert!(error.starts_with("the request is not understood") && error.contains("`dance`"));
    }
    assert_eq!(game.look(&mut studio)["population"], 1);
}

#[test]
fn a_request_that_no_tick_takes_up_is_withdrawn() {
    let mut game = Game::new("event go \n machine M { state A { on go -> B } \n state B { } }");
    let mut studio = game.attach();
    studio.write(&json!({ "ask": "send", "event": "go" }));
    assert_eq!(studio.read(), json!({ "error": "the game is not ticking its world" }));
    game.tick(2);
    assert_eq!(game.world.agents().next().unwrap().state(), Some("A"));
}

#[test]
fn a_studio_that_asks_and_never_reads_neither_stalls_the_game_nor_piles_up() {
    let padding = "// a large source makes each reply large\n".repeat(10_000);
    let mut game = Game::new(&format!("{padding}{BLINKER}"));
    let studio = game.attach();
    let mut stream: &TcpStream = studio.0.get_ref();
    stream.set_nonblocking(true).unwrap();
    // Were the game to queue requests or replies, it would go on reading and this would not end.
    let requests = "{\"ask\":\"machines\"}\n".repeat(1000);
    while stream.write_all(requests.as_bytes()).is_ok() {
        game.tick(1);
    }
    game.tick(8000);

    // Of the 16,000 records, the oldest have made way.
    let mut studio = game.attach();
    game.tick(8000);
    let mut oldest = |until: u64| {
        let view = game.ask(&mut studio, json!({ "ask": "look", "until": until }));
        view["ok"]["timeline"].as_array().unwrap().len()
    };
    assert_eq!((oldest(10_000), oldest(u64::MAX)), (0, 300));
}

#[test]
fn the_games_observer_goes_on_and_nothing_is_recorded_without_a_studio() {
    let mut game = Game::new(BLINKER);
    game.world.set_observer(|said, record| said.push(record.to_string()));
    game.tick(1);
    let mut studio = game.attach();
    game.tick(1);
    assert_eq!(game.said, ["exit On", "enter Off", "exit Off", "enter On"]);
    game.world.clear_observer();
    game.tick(1);
    assert_eq!(
        rows(&game.look(&mut studio)["timeline"], &["tick", "text"]),
        ["2 | exit Off", "2 | enter On", "3 | exit On", "3 | enter Off"]
    );
}

#[test]
fn a_studio_that_vanishes_leaves_the_world_unobserved() {
    /// A `log` is formatted only while someone listens.
    struct Probe<'a>(std::cell::RefCell<&'a mut Vec<String>>);
    impl std::fmt::Display for Probe<'_> {
        fn fmt(&self, _: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            self.0.borrow_mut().push("formatted".into());
            Ok(())
        }
    }
    let text = "extern fn probe() \n machine M { state A { update { probe() } } }";
    let library = ethogram::Library::<Vec<String>>::parse("a.fsm", text).unwrap();
    let mut game = Game::of(library.function("probe", |said, cx, ()| cx.log(Probe(said.into()))));
    let is_observed = |game: &mut Game| {
        game.tick(1);
        game.said.pop().is_some()
    };
    assert!(!is_observed(&mut game));
    let studio = game.attach();
    assert!(is_observed(&mut game));
    drop(studio);
    while is_observed(&mut game) {
        std::thread::yield_now();
    }
}
