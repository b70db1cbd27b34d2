//! A run in progress: its world, and all that goes on around each tick.

use ethogram::{Machines, Step, World};
use ethogram_stage::Ending;

use super::json::Json;
use super::sends::Sends;
use super::timeline::Timeline;
use super::{Arguments, Host};
use crate::failure::Failure;
use crate::load::{self, Loaded, Loader};
use crate::terminal;

pub struct Session {
    pub world: World<Host>,
    /// The last one that ran.
    pub tick: u64,
    pub sends: Sends,
    host: Host,
    step: Step,
    ending: Ending,
    /// To sense costs a pass over the agents, which is spared if no machine asks the stage.
    senses: bool,
}

impl Session {
    /// Loads the machines, and runs tick 0.
    pub fn start(arguments: &Arguments, last_tick: u64) -> Result<Self, Failure> {
        let Loaded { library, scene } = Loader::sending(&arguments.sends).load(&arguments.path)?;
        if scene.is_some() && (arguments.machine.is_some() || arguments.agents.is_some()) {
            let message = "a scene names its own agents; leave out --machine and --agents";
            return Err(Failure::Usage(message.into()));
        }
        library.warnings().iter().for_each(terminal::diagnostic);
        let sends = Sends::parse(arguments, &library)?;
        let senses = ethogram_stage::is_used(&library);
        let machines = Host::bind_and_warn(library).link()?;

        let mut world = World::<Host>::new(arguments.seed);
        let mut host = Host::new(&machines, scene.as_ref());
        if !arguments.quiet {
            host.trace = Some(match arguments.json {
                true => Box::new(Json::new()),
                false => Box::new(Timeline::new(last_tick)),
            });
            world.observe(|host, record| host.trace.iter_mut().for_each(|it| it.record(record)));
        }
        let ending = match &scene {
            Some(scene) => {
                // A mistake in the ending is to be found before the first agent prints anything.
                scene.ending(&machines, &world)?;
                scene.spawn(&machines, &mut world, &mut host)?;
                scene.ending(&machines, &world)?
            }
            None => {
                spawn_crowd(arguments, &machines, &mut world, &mut host)?;
                Ending::default()
            }
        };
        sends.deliver_at_start(&mut world, &mut host);
        let step = arguments.step();
        let mut session = Self { world, tick: 0, sends, host, step, ending, senses };
        session.close_tick()?;
        Ok(session)
    }

    /// Runs the next tick.
    pub fn advance(&mut self) -> Result<(), Failure> {
        self.tick += 1;
        if let Some(trace) = &mut self.host.trace {
            trace.begin_tick(self.tick);
        }
        if self.senses {
            self.host.stage.sense(&self.world);
        }
        self.sends.post(self.tick, &mut self.world)?;
        self.world.tick(self.step, &mut self.host);
        self.close_tick()
    }

    fn close_tick(&mut self) -> Result<(), Failure> {
        Ok(self.host.trace.iter_mut().try_for_each(|trace| trace.close_tick(&self.world))?)
    }

    pub fn flush(&mut self) -> Result<(), Failure> {
        Ok(self.host.trace.iter_mut().try_for_each(|trace| trace.flush())?)
    }

    /// Why there is no point in going on, if there is none.
    pub fn natural_end(&self) -> Option<&'static str> {
        if self.ending.is_reached(&self.world, self.tick) {
            return Some("the scene ended");
        }
        (!self.world.is_running()).then_some("nothing was left to run")
    }
}

fn spawn_crowd(
    arguments: &Arguments,
    machines: &Machines<Host>,
    world: &mut World<Host>,
    host: &mut Host,
) -> Result<(), Failure> {
    let path = arguments.path.display();
    let machine = load::pick(machines, arguments.machine.as_deref(), &arguments.path)?;
    let crowd = std::iter::repeat_n(&machine, arguments.agents.unwrap_or(1));
    let advice = "give it a default, or a value in a scene";
    world.spawn_all(crowd, host).map_err(|error| format!("{path}: {error}; {advice}"))?;
    Ok(())
}
