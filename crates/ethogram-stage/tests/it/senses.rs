use ethogram::{Agent, Library, Machines, Source, Spawn, TimeStep};
use ethogram_stage::{Host, Level, Stage};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Each looks and then moves, so a later agent would notice if the stage did not sense beforehand.
const MACHINES: &str = r#"import stage
machine Cat(sight: float, radius: float, solid: bool) {
    var position: vec2
    var saw = none; var felt = none; var place: vec2
    state S { update {
        saw = seen(ANYONE); felt = touched("Rat"); place = position_of(saw); position.x += 100
    } }
}
machine Rat(sight: float, radius: float, solid: bool) {
    var position: vec2
    var saw = none; var felt = none; var place: vec2
    state S { update {
        saw = seen(ANYONE); felt = touched("Rat"); place = position_of(saw); position.y += 100
    } }
}
machine Nowhere { state S { update { sees(ANYONE) } } }
machine Flat(position: float = 0) { state S { update { sees(ANYONE) } } }
machine Asks(whom: text, position: vec2 = vec2(0, 0)) { state S { update { sees(whom) } } }
"#;

fn empty_stage() -> Stage {
    let library = Library::load([Source::new("a.fsm", MACHINES)], |_| Ok(ethogram_stage::module()));
    let level = Level::empty(library.unwrap());
    Stage::new(level.unwrap(), 0, ())
}

/// Spawns agents, and runs one tick.
fn tick(stage: &mut Stage, spawns: Vec<Spawn<Host>>) -> Vec<Agent> {
    let agents = stage.with_world(|world, host| world.spawn_all(spawns, host)).unwrap();
    stage.tick(TimeStep::hz(60)).unwrap();
    agents
}

/// On a small grid, so that ties, shared spots and exact distances are common.
#[derive(Clone, Copy, Debug)]
struct Animal {
    is_rat: bool,
    position: [i8; 2],
    sight: i8,
    radius: i8,
    solid: bool,
}

impl Animal {
    fn spawn(self, machines: &Machines<Host>) -> Spawn<Host> {
        let machine = machines.get(if self.is_rat { "Rat" } else { "Cat" }).unwrap();
        let spawn = machine.agent().set("position", self.position.map(f32::from));
        let spawn = spawn.set("sight", f32::from(self.sight)).set("radius", f32::from(self.radius));
        spawn.set("solid", self.solid)
    }

    fn squared_distance(self, other: Self) -> i32 {
        (0..2).map(|axis| i32::from(self.position[axis] - other.position[axis]).pow(2)).sum()
    }
}

prop_compose! {
    fn animal()(is_rat: bool, position in [-3..4_i8, -3..4_i8], sight in 0..6_i8, radius in 0..3_i8, solid: bool) -> Animal {
        Animal { is_rat, position, sight, radius, solid }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_senses_agree_with_comparing_every_pair(animals in prop::collection::vec(animal(), 1..80)) {
        let mut stage = empty_stage();
    let machines = stage.level().machines().clone();
        let agents = tick(&mut stage, animals.iter().map(|it| it.spawn(&machines)).collect());
        let world = stage.world();
        for (index, &me) in animals.iter().enumerate() {
            let nearest = |reach: &dyn Fn(Animal) -> Option<i8>| {
                let others = (0..animals.len()).filter(|&other| other != index);
                let distance = |other: &usize| me.squared_distance(animals[*other]);
                let is_near = |other: &usize| {
                    reach(animals[*other]).is_some_and(|it| distance(other) <= i32::from(it).pow(2))
                };
                others.filter(is_near).min_by_key(distance)
            };
            let saw = nearest(&|_| Some(me.sight));
            let felt = nearest(&|it| (it.is_rat && it.solid && me.solid).then_some(me.radius + it.radius));
            let read = |name| world.get::<Option<Agent>>(agents[index], name).unwrap();
            prop_assert_eq!([read("saw"), read("felt")], [saw, felt].map(|it| Some(agents[it?])));
            let place = saw.map_or([0.0; 2], |other| animals[other].position.map(f32::from));
            prop_assert_eq!(world.get::<[f32; 2]>(agents[index], "place").unwrap(), place);
        }
    }
}

#[test]
fn an_agent_at_no_finite_place_senses_nothing_and_is_not_sensed() {
    let mut stage = empty_stage();
    let machines = stage.level().machines().clone();
    let cat = Animal { is_rat: false, position: [0, 0], sight: 0, radius: 0, solid: true };
    let at = |x: f32| cat.spawn(&machines).set("position", [x, 0.0]).set("sight", f32::INFINITY);
    let agents = tick(&mut stage, [f32::NAN, f32::INFINITY, f32::MAX, f32::MIN].map(at).into());
    let world = stage.world();
    let saw = agents.iter().map(|&agent| world.get::<Option<Agent>>(agent, "saw").unwrap());
    assert_eq!(Vec::from_iter(saw), [None, None, Some(agents[3]), Some(agents[2])]);
}

#[test]
fn a_question_that_can_have_no_answer_is_a_fault() {
    let mut stage = empty_stage();
    let machines = stage.level().machines().clone();
    let agent = |name: &str| machines.get(name).unwrap().agent();
    let asks = |whom: &str| agent("Asks").set("whom", whom);
    let spawns = vec![agent("Nowhere"), agent("Flat"), asks("Nowhere"), asks("Dog"), asks("Cat")];
    let _ = tick(&mut stage, spawns);
    let world = stage.world();
    let faults = Vec::from_iter(world.agents().map(|it| it.fault().map(|fault| fault.message())));
    let placeless = Some("`Nowhere` has no place on the stage without `position: vec2`");
    let flat = Some("the stage needs `position` of `Flat` to be vec2, not float");
    let unknown = Some("there is no machine `Dog`; there are: Asks, Cat, Flat, Nowhere, Rat");
    assert_eq!(faults, [placeless, flat, placeless, unknown, None]);
}

#[test]
fn the_lists_have_all_that_is_sensed_with_the_nearest_first() {
    let machines = r#"machine Post(position: vec2, sight = 5.0, radius = 1.0) { state S { } }
        machine Eye(position = vec2(0, 0), sight = 5.0, radius = 1.0) {
            run { wait 1 tick; log "{all_seen("Post")} {all_touched(ANYONE)} {all_seen("Eye")}" }
        }"#;
    let scene = "agent = [{ name = 'eye', machine = 'Eye' },
        { name = 'far', machine = 'Post', position = [0, 5] }, { name = 'gone', machine = 'Post', position = [6, 0] },
        { name = 'near', machine = 'Post', position = [2, 0] }, { name = 'twin', machine = 'Post', position = [0, -2] },
        { name = 'hidden', machine = 'Post', position = [-4, 0] }]
        wall = [{ from = [-3, -1], to = [-2, 1] }]";
    let trace = crate::play::play(machines, scene, 1);
    assert_eq!(
        Vec::from_iter(trace.lines().filter(|it| !it.contains("COLLIDED"))),
        ["1 eye log: [near, twin, far] [near, twin] []"]
    );
}
