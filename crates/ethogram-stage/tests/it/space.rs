use insta::assert_snapshot;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::play::{STEP, play, started};

const MOVERS: &str = "
machine Mover(by: vec2 = vec2(0, 0), ticks: int = 1) {
    var position: vec2
    var moves = 0
    state S { update { if moves < ticks { position += by; moves += 1 } } }
}
machine Leaver { var position: vec2; state S { after 2 ticks { despawn } } }
machine Jumper { var position: vec2; state S { after 1 tick { teleport(vec2(20, -0.9)) } } }
machine Trigger { state S { } }";

#[test]
fn a_fast_mover_crosses_thin_zones_in_order_and_a_teleport_crosses_none() {
    let scene = "agent = [
        { name = 'fast', machine = 'Mover', parameters = { by = [-100, 0] }, position = [50, 0.5] },
        { name = 'jumper', machine = 'Jumper', position = [0, -0.9] },
        { name = 'bell', machine = 'Trigger' }]
    volume = [{ name = 'wire', trigger = 'bell', from = [5, -1], to = [5, 1] }]
    water = [{ name = 'rill', from = [9, 1], to = [9.01, -1] }]";
    assert_snapshot!(play(MOVERS, scene, 3), @r"
    2 fast ENTER_WATER rill
    2 fast EXIT_WATER rill
    2 fast ENTER_TRIGGER bell wire
    2 fast EXIT_TRIGGER bell wire
    2 bell ENTER_VOLUME fast wire
    2 bell EXIT_VOLUME fast wire
    ");
}

#[test]
fn an_agent_that_despawns_inside_a_volume_exits_it() {
    let scene =
        "agent = [{ name = 'a', machine = 'Leaver' }, { name = 'bell', machine = 'Trigger' }]
    volume = [{ name = 'room', trigger = 'bell', from = [-1, -1], to = [1, 1] }]";
    assert_snapshot!(play(MOVERS, scene, 4), @r"
    1 a ENTER_TRIGGER bell room
    1 bell ENTER_VOLUME a room
    2 a INSIDE_TRIGGER bell room
    2 bell INSIDE_VOLUME gone room
    3 bell EXIT_VOLUME gone room
    ");
}

#[test]
fn a_wall_stops_a_fast_mover_which_slides_into_the_corner_and_rests_there() {
    let scene = "agent = [{ name = 'a', machine = 'Mover', parameters = { by = [100, 50] } }]
    wall = [{ from = [4.5, -9], to = [4.5, 9] }, { from = [-9, 6], to = [9, 7] }]";
    assert_snapshot!(play(MOVERS, scene, 3), @r"
    2 a COLLIDED (-1.00, 0.00) (4.50, 2.00)
    2 a COLLIDED (0.00, -1.00) (4.00, 6.00)
    3 a CONTACT none (-1.00, 0.00)
    3 a CONTACT none (0.00, -1.00)
    ");
    let mut stage = started(MOVERS, scene);
    stage.tick(STEP).unwrap();
    assert_eq!(stage.picture().bodies()[0].position(), [4.0, 5.5]);
}

#[test]
fn agents_collide_once_stay_in_contact_and_cannot_pass_unnoticed() {
    let scene = "agent = [
        { name = 'a', machine = 'Mover', parameters = { by = [2, 0] } },
        { name = 'b', machine = 'Mover', position = [3, 0] },
        { name = 'c', machine = 'Mover', position = [0, 9], parameters = { by = [50, 0] } },
        { name = 'd', machine = 'Mover', position = [50, 9], parameters = { by = [-50, 0] } }]";
    assert_snapshot!(play(MOVERS, scene, 3), @r"
    2 a CHARACTER_COLLIDED b (-1.00, 0.00)
    2 b CHARACTER_COLLIDED a (1.00, 0.00)
    2 c CHARACTER_COLLIDED d (-1.00, 0.00)
    2 d CHARACTER_COLLIDED c (1.00, 0.00)
    3 a CONTACT b (-1.00, 0.00)
    3 b CONTACT a (1.00, 0.00)
    ");
}

#[test]
fn sight_is_stopped_by_walls_and_kept_to_its_cone() {
    let machines = r#"machine Post(position: vec2) { state S { } }
    machine Eye(position: vec2 = vec2(0, 0), field_of_view: float = 1.5) {
        var facing = vec2(1, 0)
        state S { update { log "{seen(ANYONE)} {nearest(ANYONE)}"; facing = -facing } }
    }"#;
    let scene = "agent = [{ name = 'eye', machine = 'Eye' },
        { name = 'hidden', machine = 'Post', position = [3, 0] },
        { name = 'open', machine = 'Post', position = [6, 3] },
        { name = 'behind', machine = 'Post', position = [-4, 0] }]
    wall = [{ from = [2, -0.5], to = [2, 0.5] }]";
    assert_eq!(play(machines, scene, 2), "1 eye log: open hidden\n2 eye log: behind hidden\n");
}

#[test]
fn a_heap_of_solid_agents_is_refused() {
    let level = crate::play::level(MOVERS, "agent = [{ machine = 'Mover', count = 1000 }]");
    let error = crate::play::observed(level.unwrap()).start().unwrap_err().to_string();
    assert!(error.starts_with("too many solid agents overlap around (0, 0)"), "{error}");
}

/// On a grid of halves, so that faces, corners and exact fits are common.
fn walls() -> impl Strategy<Value = Vec<[i8; 4]>> {
    prop::collection::vec([-8..8_i8, -8..8_i8, 0..7_i8, 0..7_i8], 1..10)
}

fn scene_of(walls: &[[i8; 4]], agent: &str) -> String {
    let wall =
        |&[x, y, w, h]: &[i8; 4]| format!("{{ from = [{x}, {y}], to = [{}, {}] }}", x + w, y + h);
    format!("agent = [{agent}]\nwall = [{}]", Vec::from_iter(walls.iter().map(wall)).join(", "))
}

/// Whether a body of radius 0.5 there is farther than rounding into a wall.
fn is_in_a_wall(walls: &[[i8; 4]], [x, y]: [f32; 2]) -> bool {
    let within = |at: f32, low: i8, size: i8| {
        at > f32::from(low) - 0.499 && at < f32::from(low + size) + 0.499
    };
    walls.iter().any(|&[left, bottom, w, h]| within(x, left, w) && within(y, bottom, h))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_move_ends_in_a_wall(walls in walls()) {
        let machine = "machine M { var position = vec2(-9, -9)
            state S { update { position += vec2(float(random(-6, 6)), random(-6, 6)) - position / 4 } } }";
        let mut stage = started(machine, &scene_of(&walls, "{ machine = 'M' }"));
        for _ in 0..60 {
            stage.tick(STEP).unwrap();
            prop_assert!(!is_in_a_wall(&walls, stage.picture().bodies()[0].position()));
        }
    }

    /// Gaps between these walls are whole numbers, so a body of 0.4 fits wherever a grid's flood goes.
    #[test]
    fn a_walk_arrives_exactly_when_a_flood_does(walls in walls(), x in -8..12_i8, y in -8..12_i8) {
        let target = [x, y].map(|it| f32::from(it) + 0.5);
        let (mut seen, mut open) = (std::collections::BTreeSet::new(), vec![[-19, -19]]);
        while let Some(cell @ [x, y]) = open.pop() {
            let is_free = !is_in_a_wall(&walls, cell.map(|it: i32| it as f32 / 2.0));
            if is_free && cell.iter().all(|it| (-20..32).contains(it)) && seen.insert(cell) {
                open.extend([[x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1]]);
            }
        }
        let machine = "machine M(to: vec2, radius: float = 0.4, speed: float = 7) {
            var position = vec2(-9.5, -9.5)
            state S { run { await move_to(to) }; on FINISHED -> Done }; final Done { } }";
        let agent = format!("{{ machine = 'M', parameters = {{ to = {target:?} }} }}");
        let mut stage = started(machine, &scene_of(&walls, &agent));
        while !stage.is_idle() {
            stage.tick(STEP).unwrap();
        }
        let has_arrived = stage.picture().bodies()[0].position() == target;
        prop_assert_eq!(has_arrived, seen.contains(&target.map(|it| (it * 2.0) as i32)));
    }
}
