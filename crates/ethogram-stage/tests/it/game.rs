use ethogram::TimeStep;
use ethogram_stage::Input;
use insta::assert_snapshot;

use crate::play::{level, observed, play, run, started};

const POST: &str = "machine Post(position: vec2 = vec2(0, 0)) { state S { } }";
const ONE: &str = "agent = [{ name = 'a', machine = 'Post' }]\n";

#[test]
fn only_a_short_press_is_a_click() {
    let script =
        "input = [{ tick = 2, click = 'x' }, { tick = 3, press = 'y' }, { tick = 4, press = 'y' },
        { tick = 7, release = 'y' }, { tick = 8, release = 'y' }]";
    assert_snapshot!(play(POST, &format!("{ONE}{script}"), 9), @r"
    2 a BUTTON_PRESSED x
    2 a BUTTON_RELEASED x
    2 a BUTTON_CLICKED x
    3 a BUTTON_PRESSED y
    7 a BUTTON_RELEASED y
    ");
}

#[test]
fn the_player_points_at_and_uses_what_is_in_the_open_and_in_reach() {
    let scene = "agent = [{ name = 'me', machine = 'Post' },
        { name = 'lever', machine = 'Post', position = [0, 1.5] },
        { name = 'door', machine = 'Post', position = [2, 0] },
        { name = 'far', machine = 'Post', position = [-8, 0] },
        { name = 'walled', machine = 'Post', position = [0, -1.2] }]
    stage = { player = 'me' }
    wall = [{ from = [-1, -0.6], to = [1, -0.6] }]
    input = [{ tick = 2, aim = [9, 0], action = true }, { tick = 3, aim = [-9, 0], action = true },
        { tick = 4, aim = [0, -2] }, { tick = 5, cursor = [0, -1] }, { tick = 6, cursor = [0, -1.1] }]";
    assert_snapshot!(play(POST, scene, 7), @r"
    2 door AIMED me
    2 door ACTION me
    3 lever ACTION me
    3 far AIMED me
    5 walled CURSOR_OVER (0.00, -1.00)
    ");
}

#[test]
fn a_pause_stops_timers_walks_and_clips_but_not_input() {
    let machine = r#"machine M { var position: vec2
        on BUTTON_PRESSED { resume_game() }
        state S { run { all { await move_to(vec2(0.9, 0)); await play("c") } }; after 300ms { log "due" } } }"#;
    let scene = "agent = [{ name = 'a', machine = 'M' }]\nclip = [{ name = 'c', length = '300ms' }]
    input = [{ tick = 1, pause = true }, { tick = 10, press = 'x' }]";
    assert_snapshot!(play(machine, scene, 15), @r"
    1 a PATH_FOUND (0.90, 0.00) 0.90
    1 a GAME_PAUSED
    10 a BUTTON_PRESSED x
    11 a GAME_RESUMED
    13 a ANIMATION_FINISHED c
    13 a log: due
    14 a TARGET_REACHED (0.90, 0.00)
    ");
}

#[test]
fn a_saved_game_is_taken_after_the_agents_get_ready_and_found_by_a_new_start() {
    let machine = r#"machine M { var position: vec2; var saves = 0
        on START_SAVE_GAME { saves += 1 }
        on GAME_LOADED { log "{saves} {position}" }
        on GAME_STATE_EXISTS(slot) { load_game(slot) }
        state S { run { await move_to(vec2(5, 0)) } } }"#;
    let scene = "agent = [{ name = 'a', machine = 'M' }]\nstage = { speed = 10, level = 'one' }";
    let mut stage = started(machine, scene);
    assert!(stage.input(Input::Load("x".into())).is_err());
    run(&mut stage, 1);
    stage.input(Input::Save("x".into())).unwrap();
    let first = run(&mut stage, 2);

    let mut editor = observed(stage.level().clone()).in_editor();
    editor.load(&stage.save().unwrap()).unwrap();
    editor.start().unwrap();
    assert_snapshot!(first + &run(&mut editor, 6), @r"
    2 a START_SAVE_GAME x
    3 a GAME_SAVED x
    3 a cancel move_to
    3 a +S
    4 a IN_EDITOR
    4 a LEVEL_LOADED one
    4 a GAME_STATE_EXISTS x
    4 a PATH_FOUND (5.00, 0.00) 5.00
    5 a GAME_LOADED x
    5 a log: 1 (2, 0)
    8 a TARGET_REACHED (5.00, 0.00)
    ");
}

#[test]
fn a_reload_and_a_rollback_change_the_walls_under_a_walk() {
    let machine =
        "machine M { var position: vec2; state S { run { await move_to(vec2(0.9, 0)) } } }";
    let scene = "agent = [{ name = 'a', machine = 'M' }]\n";
    let mut stage = started(machine, scene);
    run(&mut stage, 1);
    let before = stage.snapshot().unwrap();
    let walled = level(machine, &format!("{scene}wall = [{{ from = [1, -1], to = [1, 1] }}]"));
    assert!(stage.reload(walled.unwrap()).unwrap().is_empty());
    let blocked = run(&mut stage, 3);
    stage.restore(&before);
    assert_snapshot!(blocked + &run(&mut stage, 3), @r"
    3 a AGENT_BLOCKED none (0.90, 0.00)
    4 a TARGET_REACHED (0.90, 0.00)
    ");
}

#[test]
fn a_scatter_comes_from_the_seed_and_keeps_out_of_walls() {
    let scene =
        "agent = [{ machine = 'Post', count = 40, scatter = { from = [0, 0], to = [40, 40] } }]
    wall = [{ from = [-1, -1], to = [30, 41] }]";
    let places = |seed| {
        let mut stage = ethogram_stage::Stage::new(level(POST, scene).unwrap(), seed, Vec::new());
        stage.start().unwrap();
        stage.tick(TimeStep::hz(60)).unwrap();
        Vec::from_iter(stage.picture().bodies().iter().map(|it| it.position()))
    };
    assert!(places(1) == places(1) && places(1) != places(2) && places(1).len() == 40);
    assert!(places(1).iter().all(|[x, y]| (30.5..40.0).contains(x) && (0.0..40.0).contains(y)));
    assert_snapshot!(format!("{:?}", &places(1)[..2]), @r"[[34.893913, 35.521523], [38.547794, 8.048172]]");
}

#[test]
fn agents_can_be_given_each_other_before_they_start() {
    let machine =
        r#"machine M(other: agent) { var copy = other; state S { enter { log "{copy}" } } }"#;
    let scene = "agent = [{ name = 'a', machine = 'M', parameters = { other = 'b' } },
        { name = 'twin', count = 2, machine = 'M', parameters = { other = 'a' } },
        { name = 'b', machine = 'M', parameters = { other = 'a' } }]";
    assert_snapshot!(run(&mut started(machine, scene), 0), @r"
    0 a +S
    0 a log: b
    0 twin#1 +S
    0 twin#1 log: a
    0 twin#2 +S
    0 twin#2 log: a
    0 b +S
    0 b log: a
    ");
}
