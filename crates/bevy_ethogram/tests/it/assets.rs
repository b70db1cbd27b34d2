//! Scripts, their imports, and hot reload.

use bevy_asset::Assets;
use bevy_ethogram::{Behaviour, Script};

use crate::game::{Game, Marked, Plugin};

const DOOR: &str = r#"import "../shared/limits.fsm"
machine Door {
    var knocks = 0
    state Shut { update { knocks += 1 }; when knocks >= PATIENCE -> Open }
    state Open { }
}"#;
const STARTED: [&str; 3] = ["linked", "door is a Door", "door enter Shut"];
const OPENED: [&str; 2] = ["door exit Shut", "door enter Open"];

fn door(limits: Option<&str>) -> (Game, bevy_ecs::entity::Entity) {
    let mut files = vec![("doors/door.fsm", DOOR)];
    files.extend(limits.map(|text| ("shared/limits.fsm", text)));
    let mut game = Game::new(Plugin::new().marker::<Marked>("Shut"), &files);
    let door = game.spawn("door", game.behaviour("doors/door.fsm", "Door"));
    (game, door)
}

#[track_caller]
fn assert_one_error(lines: Vec<String>, parts: &[&str]) {
    assert!(lines.len() == 1 && parts.iter().all(|part| lines[0].contains(part)), "{lines:#?}");
}

#[test]
fn an_edit_of_an_import_reloads_and_keeps_the_variables() {
    let (mut game, door) = door(Some("const PATIENCE = 100"));
    assert_eq!(game.settle(), STARTED);
    assert_eq!([game.tick(), game.tick()].concat(), [""; 0]);
    game.write("shared/limits.fsm", "const PATIENCE = 3");
    assert_eq!(game.settle(), ["linked"]);
    assert_eq!(game.agents().get::<i32>(door, "knocks").unwrap(), 2);
    assert_eq!([game.tick(), game.tick()].concat(), OPENED);
}

#[test]
fn a_broken_edit_is_reported_once_and_the_old_machine_runs_on() {
    let (mut game, _) = door(Some("const PATIENCE = 1"));
    game.settle();
    game.write("doors/door.fsm", DOOR.replace("-> Open", "-> Opem"));
    assert_one_error(game.settle(), &["doors/door.fsm:4", "Opem"]);
    game.write("shared/limits.fsm", b"const PATIENCE = 1 // caf\xe9".as_slice());
    assert_one_error(game.settle(), &["shared/limits.fsm", "save it as UTF-8"]);
    assert_eq!([game.tick(), game.tick()].concat(), OPENED);

    game.spawn("door", game.behaviour("doors/door.fsm", "Door"));
    assert_eq!(game.settle(), STARTED[1..]);
}

#[test]
fn an_entity_waits_for_a_missing_import_to_be_written() {
    let (mut game, _) = door(None);
    assert_one_error(game.settle(), &["doors/door.fsm:1", "cannot import"]);
    game.write("shared/limits.fsm", "const PATIENCE = 3");
    assert_eq!(game.settle(), STARTED);
}

#[test]
fn a_missing_script_holds_up_no_other() {
    let mut game = Game::new(Plugin::new(), &[("a.fsm", "machine A { state S { } }")]);
    game.spawn("lost", game.behaviour("lost.fsm", "A"));
    assert_one_error(game.settle(), &["lost.fsm"]);
    game.spawn("a", game.behaviour("a.fsm", "A"));
    assert_eq!(game.settle(), ["linked", "a is a A", "a enter S"]);
}

#[test]
fn an_import_may_not_leave_the_asset_folder() {
    let mut game = Game::new(Plugin::new(), &[("a.fsm", "import \"../b.fsm\"")]);
    game.spawn("a", game.behaviour("a.fsm", "A"));
    assert_one_error(game.settle(), &["outside the asset folder"]);
}

#[test]
fn files_are_read_as_editors_save_them() {
    let text = "\u{feff}// Tür\r\nmachine A {\r\n\tvar word = \"größe\"\r\n\tstate S { }\r\n}\r\n";
    let utf16 = |order: fn(u16) -> [u8; 2]| Vec::from_iter(text.encode_utf16().flat_map(order));
    for bytes in [text.into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        let mut game = Game::new(Plugin::new(), &[]);
        game.write("a.fsm", bytes);
        game.frame();
        let a = game.spawn("a", game.behaviour("a.fsm", "A"));
        assert_eq!(game.settle(), ["linked", "a is a A", "a enter S"]);
        assert_eq!(game.agents().get::<String>(a, "word").unwrap(), "größe");

        game.write("a.fsm", b"m\0a\0".as_slice());
        assert_one_error(game.settle(), &["byte-order mark"]);
    }
}

#[test]
fn scripts_that_import_each_other_both_reload() {
    let a = "import \"b.fsm\"\nmachine A { state S { } }";
    let b = "import \"a.fsm\"\nmachine B { state S { } }";
    let mut game = Game::new(Plugin::new(), &[("a.fsm", a), ("b.fsm", b)]);
    game.spawn("a", game.behaviour("a.fsm", "A"));
    game.spawn("b", game.behaviour("b.fsm", "B"));
    game.settle();
    game.write("b.fsm", b.replace("state S", "state T"));
    assert_eq!(game.settle(), ["linked", "b enter T", "linked"]);
}

#[test]
fn an_edit_leaves_another_script_with_the_same_names_alone() {
    let text = "machine M { state S { } }";
    let other = "machine M { state Other { } }";
    let mut game = Game::new(Plugin::new(), &[("a.fsm", text), ("b.fsm", other)]);
    game.spawn("a", game.behaviour("a.fsm", "M"));
    game.spawn("b", game.behaviour("b.fsm", "M"));
    game.settle();
    game.write("a.fsm", text.replace("state S", "state T"));
    assert_eq!(game.settle(), ["a enter T", "linked"]);
}

#[test]
fn an_edit_reaches_agents_that_a_restore_took_back_to_an_older_version() {
    let mut game = Game::new(Plugin::new(), &[("a.fsm", "machine M { state S { } }")]);
    game.spawn("a", game.behaviour("a.fsm", "M"));
    game.settle();
    let snapshot = game.agents().snapshot().unwrap();
    game.write("a.fsm", "machine M { state T { } }");
    assert_eq!(game.settle(), ["a enter T", "linked"]);
    game.system(|agents, ecs| agents.restore(&snapshot, ecs));
    game.write("a.fsm", "machine M { state U { } }");
    assert_eq!(game.settle(), ["a enter U", "linked"]);
}

#[test]
fn markers_follow_a_reload_and_a_machine_in_use_cannot_be_lost() {
    let (mut game, door) = door(Some("const PATIENCE = 100"));
    game.settle();
    assert!(game.has::<Marked>(door));
    game.write("doors/door.fsm", "machine Door { state Closed was \"Shut\" { } }");
    assert_eq!(game.settle(), ["linked"]);
    assert!(!game.has::<Marked>(door));

    game.write("doors/door.fsm", "machine Gate { state Shut { } }");
    assert_one_error(game.settle(), &["`Door`"]);
    assert_eq!(game.agents().agent(door).unwrap().state(), Some("Closed"));
}

#[test]
fn a_script_from_memory_imports_a_module_and_waits_for_its_binding() {
    let mut game = Game::new(Plugin::new().module("game", "extern fn luck() -> int"), &[]);
    let text = "import game\nmachine A { var coins = luck(); state S { } }";
    let mut scripts = game.app.world_mut().resource_mut::<Assets<Script>>();
    let behaviour = Behaviour::new(scripts.add(Script::new("a.fsm", text)), "A");
    let a = game.spawn("a", behaviour);
    assert_one_error(game.settle(), &["`luck` is not bound"]);
    game.agents().bind(|library| library.function("luck", |_, _, ()| 7));
    assert_eq!(game.settle(), ["linked", "a is a A", "a enter S"]);
    assert_eq!(game.agents().get::<i32>(a, "coins").unwrap(), 7);
}
