//! The studio's socket.

use std::io::Write;
use std::net::TcpStream;
use std::time::Duration;

use crate::game::{Game, Marked, Plugin};

#[test]
fn a_pushed_rename_moves_the_marker_while_no_time_passes() {
    let plugin = Plugin::new().listen(0).marker::<Marked>("New");
    let mut game = Game::new(plugin, &[("m.fsm", "machine M { state Old { } }")]);
    let entity = game.spawn("m", game.behaviour("m.fsm", "M"));
    game.settle();
    let address = game.system(|agents, ecs| agents.run(ecs, |world, _| world.listen(0))).unwrap();
    let (place, token) = address.split_once('/').unwrap();

    let mut studio = TcpStream::connect(place).unwrap();
    let file = r#"{"name":"m.fsm","text":"machine M { state New was \"Old\" { } }"}"#;
    writeln!(studio, r#"{{"ethogram":1,"token":"{token}"}}"#).unwrap();
    writeln!(studio, r#"{{"ask":"reload","files":[{file}]}}"#).unwrap();
    for _ in 0..10_000 {
        game.frame();
        if game.has::<Marked>(entity) {
            break;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    assert!(game.has::<Marked>(entity));
    assert_eq!(game.agents().agent(entity).unwrap().state(), Some("New"));
}
