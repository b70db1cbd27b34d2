//! The meadow on the stage, at one density and several sizes.
//!
//! Machines call the stage's senses in the middle of their turns, so no timer can part the two.
//! Instead the stage's answers are recorded, and the same machines are run again on those alone.

use std::sync::Arc;

use ethogram::{Agent, Cx, Library, Source, TimeStep, World};
use ethogram_stage::{Host, Level, Scene, Stage};

use crate::race::{Course, Runner, compare, race};
use crate::report::row;

const MEADOW: &str = include_str!("../../examples/meadow/meadow.fsm");
/// The ground for each agent, as in the example.
const AREA: f64 = 24.0;
const STEP: TimeStep = TimeStep::hz(30);
const FRAME: f64 = 1e9 / 30.0;
/// By the end of the warm-up, every state has its agents.
const COURSE: Course = Course { warm_up: 45, laps: 5, steps_in_a_lap: 3 };

/// All that the stage said, in order.
#[derive(Clone, Default)]
struct Answers {
    agents: Vec<Option<Agent>>,
    places: Vec<[f32; 2]>,
}

struct Replay {
    agents: std::vec::IntoIter<Option<Agent>>,
    places: std::vec::IntoIter<[f32; 2]>,
}

fn library<H: 'static>() -> Library<H> {
    Library::load([Source::new("meadow.fsm", MEADOW)], |_| Ok(ethogram_stage::module())).unwrap()
}

/// There is no fence, which would be the stage's doing and so could not be replayed.
fn stage<H: Default>(library: Library<Host<H>>, agents: usize) -> Stage<H> {
    let side = (agents as f64 * AREA).sqrt();
    let crowd = |machine, count| {
        let scatter = format!("{{ from = [0, 0], to = [{side}, {side}] }}");
        format!("[[agent]]\nmachine = '{machine}'\ncount = {count}\nscatter = {scatter}\n")
    };
    let text =
        format!("machines = []\n{}{}", crowd("Fox", agents * 3 / 5), crowd("Dog", agents * 2 / 5));
    let level = Level::new(library, &Scene::parse("meadow.toml", &text).unwrap()).unwrap();
    let mut stage = Stage::new(level, 0, H::default());
    stage.start().unwrap();
    stage
}

fn record(agents: usize) -> Answers {
    fn noted(host: &mut Host<Answers>, found: Option<Agent>) -> Option<Agent> {
        host.data_mut().agents.push(found);
        found
    }
    let touched = |host: &mut Host<Answers>, cx: &mut Cx<'_>, machine: Arc<str>| {
        host.touched(cx, &machine).map(|found| noted(host, found))
    };
    let library = library::<Host<Answers>>()
        .function("seen", |host, cx, machine: Arc<str>| {
            host.seen(cx, &machine).map(|found| noted(host, found))
        })
        .function("touched", touched)
        .function("touches", move |host, cx, it| touched(host, cx, it).map(|it| it.is_some()))
        .function("position_of", |host, _, other: Agent| {
            let place = host.position(other).unwrap();
            host.data_mut().places.push(place);
            place
        });
    let mut stage = stage(library, agents);
    (0..COURSE.warm_up + COURSE.laps * COURSE.steps_in_a_lap).for_each(|step| stage.step(step));
    stage.data().clone()
}

fn replay(agents: usize, answers: Answers) -> (World<Replay>, Replay) {
    let next = |replay: &mut Replay, _: &mut Cx<'_>, _: Arc<str>| replay.agents.next().unwrap();
    let library = library::<Replay>()
        .function("seen", next)
        .function("touched", next)
        .function("touches", move |replay, cx, it| next(replay, cx, it).is_some())
        .function("position_of", |replay, _, _: Agent| replay.places.next().unwrap());
    let mut replay =
        Replay { agents: answers.agents.into_iter(), places: answers.places.into_iter() };
    let (mut world, start) = (World::new(0), stage::<()>(self::library(), agents).save().unwrap());
    world.load(&start, library.link().unwrap(), &mut replay).unwrap();
    (world, replay)
}

impl<H> Runner for Stage<H> {
    fn step(&mut self, _: u32) {
        self.tick(STEP).unwrap().check().unwrap();
    }

    fn result(&mut self) -> String {
        self.world().checksum().to_string()
    }
}

impl Runner for (World<Replay>, Replay) {
    fn step(&mut self, _: u32) {
        self.0.tick(STEP, &mut self.1).check().unwrap();
    }

    fn result(&mut self) -> String {
        self.0.checksum().to_string()
    }
}

pub fn run() {
    let whole = |agents| Box::new(stage::<()>(library(), agents)) as Box<dyn Runner>;
    let ([large, small], _) = compare(COURSE, [&|| whole(100_000), &|| whole(10_000)]);
    row("a tick of a meadow of 100,000", large, "10,000", small);

    // The size that would fill a frame if the cost followed a power law through those two.
    let fits = 10_000.0 * (FRAME / small).powf(1.0 / (large / small).log10());
    let fits = (fits / 1000.0).max(1.0) as usize * 1000;
    let answers = record(fits);
    let machines = || Box::new(replay(fits, answers.clone())) as Box<dyn Runner>;
    let ([all, machines], _) = race(COURSE, [&|| whole(fits), &machines]);
    let workload = format!("a tick of a meadow of {},000", fits / 1000);
    row(&workload, all, "1/30 s", FRAME);
    row("its machines alone", machines, "the whole tick", all);
    row("its stage, which is the rest", all - machines, "the whole tick", all);
}
