use insta::assert_snapshot;

use crate::play::{STEP, play, started};

const WALKER: &str = "agent = [{ name = 'a', machine = 'M' }]\nstage = { speed = 10 }\n";

#[test]
fn a_walk_tells_its_state_before_its_label_goes_on_at_any_rate() {
    let machine = |rate| {
        format!(
            r#"machine M {{ {rate}; var position: vec2
            state S {{ run {{ let reached = await move_to(vec2(3, 0)); log "{{reached}} {{position}}" }} }} }}"#
        )
    };
    assert_snapshot!(play(&machine("rate 1"), WALKER, 6) + &play(&machine("rate 0"), WALKER, 6), @r"
    1 a PATH_FOUND (3.00, 0.00) 3.00
    4 a TARGET_REACHED (3.00, 0.00)
    4 a log: true (3, 0)
    1 a PATH_FOUND (3.00, 0.00) 3.00
    4 a TARGET_REACHED (3.00, 0.00)
    5 a log: true (3, 0)
    ");
}

#[test]
fn a_cancelled_walk_stops_and_a_second_one_ends_the_first() {
    let machine = r#"machine M { var position: vec2
        state Far { run { await move_to(vec2(50, 0)) }; after 200ms -> Torn }
        state Torn { run {
            wait 200ms; log "{position}"
            all { log "{await move_to(vec2(9, 9))}"; log "{await move_to(vec2(0, 0))}" }
        } } }"#;
    assert_snapshot!(play(machine, WALKER, 8), @r"
    1 a PATH_FOUND (50.00, 0.00) 50.00
    2 a cancel move_to
    2 a +Torn
    4 a log: (1, 0)
    5 a log: false
    5 a PATH_FOUND (0.00, 0.00) 1.00
    5 a TARGET_REACHED (0.00, 0.00)
    5 a log: true
    ");
}

#[test]
fn a_walker_that_is_put_behind_a_wall_is_blocked_by_it() {
    let machine = "machine M { var position: vec2
        state S { run { await move_to(vec2(9, 0)) }; after 200ms { teleport(vec2(2, 5)) } } }";
    let scene = format!("{WALKER}wall = [{{ from = [0, 2], to = [9, 2] }}]");
    assert_snapshot!(play(machine, &scene, 4), @r"
    1 a PATH_FOUND (9.00, 0.00) 9.00
    3 a AGENT_BLOCKED none (9.00, 0.00)
    ");
}

#[test]
fn shots_strike_the_first_solid_body_and_stop_at_walls_and_their_range() {
    let machines = r#"machine Post(position: vec2, solid: bool = true) { state S { } }
    machine Gun { var position: vec2
        state S { after 1 tick {
            for way in [vec2(1, 0), vec2(0, 1), vec2(-1, 0)] {
                log "{cast_ray(way, 20, 1)}"
                launch(way * 50, 20, 2)
            }
            launch(vec2(100000, 0), 20, 3)
        } } }"#;
    let scene = "agent = [{ name = 'gun', machine = 'Gun' },
        { name = 'mist', machine = 'Post', position = [3, 0], parameters = { solid = false } },
        { name = 'second', machine = 'Post', position = [12, 0] },
        { name = 'first', machine = 'Post', position = [9, 0] },
        { name = 'covered', machine = 'Post', position = [0, 9] },
        { name = 'distant', machine = 'Post', position = [-30, 0] }]
    wall = [{ from = [-1, 4], to = [1, 4] }]";
    assert_snapshot!(play(machines, scene, 9), @r"
    1 gun log: first
    1 gun log: none
    1 gun log: none
    1 first HIT 1.00 gun (8.50, 0.00)
    2 first HIT 3.00 gun (8.50, 0.00)
    3 first HIT 2.00 gun (8.50, 0.00)
    ");
    let mut stage = started(machines, scene);
    let flying =
        (0..4).map(|_| stage.tick(STEP).map(|_| stage.picture().projectiles().count()).unwrap());
    assert_eq!(Vec::from_iter(flying), [2, 1, 1, 0]);
}

#[test]
fn a_clip_raises_its_keyframes_on_each_lap_until_it_is_cancelled() {
    let machine = r#"event step(foot: text)
    machine M { state Running { run { await play("run") }; after 500ms -> Still }; state Still { } }"#;
    let scene = r#"agent = [{ name = 'a', machine = 'M' }]
    clip = [{ name = 'run', length = '250ms', loop = true, events = [
        { at = '250ms', event = 'step("right")' }, { at = '0s', event = 'step("left")' }] }]"#;
    assert_snapshot!(play(machine, scene, 8), @r"
    1 a step left
    3 a step right
    3 a ANIMATION_FINISHED run
    3 a step left
    5 a step right
    5 a ANIMATION_FINISHED run
    5 a step left
    5 a cancel play
    5 a +Still
    ");
}

#[test]
fn a_cutscene_plays_pauses_goes_on_and_is_stopped_for_its_cast() {
    let machines = r#"event cue
    machine M { state S { } }
    machine Director { state S { on cue { stop_cutscene("c"); play_cutscene("c") } } }"#;
    let scene = "agent = [{ name = 'a', machine = 'M' }, { name = 'out', machine = 'Director' }]
    cutscene = [{ name = 'c', length = '1s', cast = ['a'], events = [
        { at = '100ms', event = 'cue' }, { at = '300ms', event = 'cue', to = 'out' }] }]
    input = [{ tick = 2, play_cutscene = 'c' }, { tick = 3, play_cutscene = 'c' },
        { tick = 4, pause_cutscene = 'c' }, { tick = 7, play_cutscene = 'c' }]";
    assert_snapshot!(play(machines, scene, 10), @r"
    2 a PLAY_CUTSCENE c
    3 a cue
    4 a PAUSE_CUTSCENE c
    7 a PLAY_CUTSCENE c
    8 out cue
    9 a STOP_CUTSCENE c
    9 a PLAY_CUTSCENE c
    10 a cue
    ");
}

#[test]
fn a_dormant_agent_does_nothing_until_it_is_woken_once() {
    let machines = r#"machine M(other: agent) { state S { enter { log "knows {other}" } } }
    machine Waker { state S { update { log "{agent_named("bear")}"; wake_agent("bear") } } }"#;
    let scene =
        "agent = [{ name = 'bear', machine = 'M', dormant = true, parameters = { other = 'bee' } },
        { name = 'bee', machine = 'Waker' }]";
    assert_snapshot!(play(machines, scene, 3), @r"
    1 bee log: none
    2 bear +S
    2 bear log: knows bee
    2 bee log: bear
    2 bear AWAKE bee
    3 bee log: bear
    ");
}

#[test]
fn a_call_that_makes_no_sense_faults_its_agent() {
    let calls = [
        r#"await play("jig")"#,
        "await move_to(vec2(1.0 / 0.0, 0))",
        "launch(vec2(0, 0), 1, 1)",
        "cast_ray(vec2(1, 0), -1, 1)",
        r#"wake_agent("a")"#,
        r#"play_cutscene("x")"#,
        r#"load_game("x")"#,
    ];
    let machine = |call| {
        format!("machine M {{ var position: vec2; state S {{ run {{ wait 1 tick; {call} }} }} }}")
    };
    assert_snapshot!(calls.map(|call| play(&machine(call), WALKER, 1)).concat(), @r"
    1 a fault: there is no clip `jig`, nor any other
    1 a fault: the target is infinite or NaN
    1 a fault: a shot needs a direction, and this vector has none
    1 a fault: a shot needs a range of 0 or more, and a finite damage
    1 a fault: there is no dormant agent `a`, nor any other
    1 a fault: there is no cutscene `x`, nor any other
    1 a fault: there is no saved game `x`, nor any other
    ");
}
