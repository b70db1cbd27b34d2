use insta::assert_snapshot;

use crate::play::{STEP, level, started};

const MACHINES: &str = "event cue(n: int)
machine M(a: int, b: agent) { state S { } }
machine Post(position: vec2 = vec2(0, 0), friend: agent = none) { state S { } }";

#[test]
fn each_mistake_in_a_scene_has_its_line() {
    let scene = "stage = { player = 'crowd' }
    agent = [{ machine = 'M' },
        { name = 'crowd', machine = 'Post', count = 99999999999 },
        { name = 'bear', machine = 'Post', dormant = true },
        { machine = 'Post', dormant = true, parameters = { friend = 'bear' } },
        { machine = 'Post', scatter = { from = [1, 1], to = [2, 2] } }]
    wall = [{ from = [0, 0], to = [3, 3] },
        { from = [0], to = [1e9, 0] }]
    volume = [{ name = 'v', trigger = 'nobody', from = [0, 0], to = [1, 1] }]
    water = [{ name = 'v', from = [0, 0], to = [1, 1] }]
    clip = [{ name = 'c', length = 2 },
        { name = 'd', length = '1s', events = [{ at = '2s', event = 'cue(true)' }] }]
    cutscene = [{ name = 's', length = '0s' }]
    input = [{ tick = 0, wake = 'bee' },
        { tick = 1 },
        { tick = 1, pause = false }]";
    let error = level(MACHINES, scene).unwrap_err();
    let brief = |it: &ethogram::Diagnostic| {
        format!("{} {} {}\n", it.place().unwrap().line(), it.code(), it.message())
    };
    assert_snapshot!(String::from_iter(error.diagnostics().iter().map(brief)), @r"
    2 E1101 `crowd` is a crowd
    3 E1102 machine `M` needs a value for `a: int`
    3 E1102 machine `M` needs a value for `b: agent`
    4 E1102 a scene can have at most 10000000 agents
    6 E1100 a dormant agent is woken by name
    6 E1102 `bear` is dormant
    7 E1102 walls leave no room to scatter in
    9 E1102 `from` must be of type vec2
    9 E1102 `to` is too far out
    10 E1101 there is no `[[agent]]` called `nobody`
    11 E1102 two volumes or waters are called `v`
    12 E1102 `length` must be of type duration
    13 E1102 this is after the end
    13 E1101 expected `int`, found `bool`
    14 E1102 `length` must be more than zero
    15 E1102 tick 0 takes no input
    15 E1101 there is no dormant agent `bee`
    16 E1100 this input does nothing
    17 E1102 this can only be `true`
    ");
}

#[test]
fn a_script_that_loads_no_game_is_an_error_and_the_stage_goes_on() {
    let mut stage =
        started(MACHINES, "agent = [{ machine = 'Post' }]\ninput = [{ tick = 1, load = 'x' }]");
    let error = stage.tick(STEP).unwrap_err().to_string();
    assert_eq!(error, "there is no saved game `x`, nor any other");
    assert!(stage.tick(STEP).is_ok());
}
