//! The herd in Ethogram: from the file, and from closures.

use ethogram::{Agent, Batching, Id, Instance, Kept, Machine, Spawn, TimeStep, World};

use super::{Body, RATE, STATES, frightened, tally};
use crate::race::Runner;

const GRAZER: &str = include_str!("../../machines/grazer.fsm");

fn scripted() -> Machine {
    crate::machine(GRAZER)
}

fn built() -> Machine<Kept<Body>> {
    Machine::<Kept<Body>>::builder("Grazer")
        .state("Graze", |s| {
            s.update(|body, cx| body.graze(cx.dt()))
                .when(|body, _| body.threat > 0.75, "Flee")
                .when(|body, _| body.energy > 10.0, "Wander")
        })
        .state("Wander", |s| {
            s.update(|body, cx| body.wander(cx.dt()))
                .when(|body, _| body.threat > 0.75, "Flee")
                .when(|body, _| body.energy < 4.0, "Graze")
        })
        .state("Flee", |s| {
            s.update(|body, cx| body.flee(cx.dt()))
                .when(|body, _| body.energy <= 0.0, "Rest")
                .when(|body, _| body.threat < 0.25, "Wander")
        })
        .state("Rest", |s| {
            s.update(|body, cx| body.rest(cx.dt())).when(|body, _| body.energy > 2.0, "Graze")
        })
        .build()
        .unwrap()
}

fn grazer(machine: &Machine, agent: usize) -> Spawn {
    let body = Body::of(agent);
    machine.agent().set("energy", body.energy).set("speed", body.speed)
}

fn standing(world: &World, agent: Agent) -> (usize, f32) {
    let view = world.agent(agent).unwrap();
    let x = world.context::<Body>(agent).map_or_else(|_| view.get("x").unwrap(), |body| body.x);
    (STATES.iter().position(|state| view.is_in(state)).unwrap(), x)
}

pub struct Herd {
    world: World,
    agents: Vec<Agent>,
    /// The variable, unless the threat is in each agent's context.
    threat: Option<Id>,
    result: fn(&Self) -> String,
}

impl Herd {
    /// With `idlers` agents that wait for an event spawned after each grazer.
    fn new(grazers: usize, idlers: usize, batching: Batching) -> Self {
        let idler = crate::machine(
            "event open; machine Door { state Shut { on open -> Open }; state Open { } }",
        );
        let (machine, mut world) = (scripted(), World::new(0));
        world.set_batching(batching);
        let spawn = |agent| {
            let grazer = world.spawn(grazer(&machine, agent), &mut ()).unwrap();
            (0..idlers).for_each(|_| _ = world.spawn(&idler, &mut ()).unwrap());
            grazer
        };
        let agents = (0..grazers).map(spawn).collect();
        Self { world, agents, threat: machine.variable_id("threat").ok(), result: Self::tally }
    }

    pub fn scripted(agents: usize, batching: Batching) -> Box<dyn Runner> {
        Box::new(Self::new(agents, 0, batching))
    }

    pub fn scripted_with_checksum(agents: usize, batching: Batching) -> Box<dyn Runner> {
        let result = |herd: &Self| herd.world.checksum().to_string();
        Box::new(Self { result, ..Self::new(agents, 0, batching) })
    }

    pub fn among_idlers(agents: usize, idlers_for_each: usize) -> Box<dyn Runner> {
        Box::new(Self::new(agents, idlers_for_each, Batching::On))
    }

    /// With `asleep` more of the same machine, which wait for an event, spawned after every `run` grazers.
    pub fn among_its_own(grazers: usize, run: usize, asleep: usize) -> Box<dyn Runner> {
        let (states, _) = GRAZER.rsplit_once('}').unwrap();
        let source = format!("event wake\n{states} state Asleep {{ on wake -> Graze }} }}");
        let (machine, mut world) = (crate::machine(&source), World::new(0));
        let spawn = |agent| {
            let grazer = world.spawn(grazer(&machine, agent), &mut ()).unwrap();
            let asleep = if (agent + 1) % run == 0 { asleep } else { 0 };
            for sleeper in world.spawn_all((0..asleep).map(|_| &machine), &mut ()).unwrap() {
                world.goto(sleeper, "Asleep", &mut ()).unwrap();
            }
            grazer
        };
        let (agents, threat) =
            ((0..grazers).map(spawn).collect(), machine.variable_id("threat").ok());
        Box::new(Self { world, agents, threat, result: Self::tally })
    }

    pub fn built(agents: usize) -> Box<dyn Runner> {
        let (machine, mut world) = (built(), World::new(0));
        let spawns = (0..agents).map(|agent| machine.with(Body::of(agent)));
        let agents = world.spawn_all(spawns, &mut ()).unwrap();
        Box::new(Self { world, agents, threat: None, result: Self::tally })
    }

    fn tally(&self) -> String {
        tally(self.agents.iter().map(|&agent| standing(&self.world, agent)))
    }
}

impl Runner for Herd {
    fn step(&mut self, step: u32) {
        let frightened = frightened(step, self.agents.len()).map(|agent| self.agents[agent]);
        match &self.threat {
            Some(threat) => {
                self.world.set_each(threat, frightened.map(|it| (it, 1.0_f32))).unwrap()
            }
            None => {
                frightened.for_each(|it| self.world.context_mut::<Body>(it).unwrap().threat = 1.0)
            }
        }
        self.world.tick(TimeStep::hz(RATE), &mut ());
    }

    fn result(&mut self) -> String {
        (self.result)(self)
    }
}

/// Too few to be frightened.
pub struct Alone(Instance);

impl Alone {
    pub fn grazer(batching: Batching) -> Box<dyn Runner> {
        let mut world = World::new(0);
        world.set_batching(batching);
        Box::new(Self(Instance::new(world, grazer(&scripted(), 0), &mut ()).unwrap()))
    }
}

impl Runner for Alone {
    fn step(&mut self, _: u32) {
        self.0.tick(TimeStep::hz(RATE), &mut ());
    }

    fn result(&mut self) -> String {
        tally([standing(self.0.world(), self.0.agent())].into_iter())
    }
}
