//! A run in progress: its world, and all that goes on around each tick.

use std::io;

use ethogram::{Machines, Migration, Step, World};
use ethogram_stage::{Ending, Scene};

use super::json::Json;
use super::sends::Sends;
use super::timeline::Timeline;
use super::{Arguments, Host, saves};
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
    /// Whether it must reach its end even if no one reads its output any more.
    is_saved: bool,
}

/// What a run's files hold, ready to run.
struct Setting {
    machines: Machines<Host>,
    scene: Option<Scene>,
    sends: Sends,
    senses: bool,
}

impl Setting {
    fn load(arguments: &Arguments, loader: &mut Loader) -> Result<Self, Failure> {
        let Loaded { library, scene } = loader.load(&arguments.path)?;
        let names_agents = arguments.machine.is_some() || arguments.agents.is_some();
        if scene.is_some() && names_agents && arguments.load.is_none() {
            let message = "a scene names its own agents; leave out --machine and --agents";
            return Err(Failure::Usage(message.into()));
        }
        library.warnings().iter().for_each(terminal::diagnostic);
        let sends = Sends::parse(arguments, &library)?;
        let senses = ethogram_stage::is_used(&library);
        Ok(Self { machines: Host::bind_and_warn(library).link()?, scene, sends, senses })
    }

    fn ending(&self, world: &World<Host>) -> Result<Ending, Failure> {
        Ok(self
            .scene
            .as_ref()
            .map(|it| it.ending(&self.machines, world))
            .transpose()?
            .unwrap_or_default())
    }
}

impl Session {
    /// Loads the machines, and runs tick 0 or takes up a save.
    pub fn start(
        arguments: &Arguments,
        loader: &mut Loader,
        last_tick: u64,
    ) -> Result<Self, Failure> {
        let setting = Setting::load(arguments, loader)?;
        let Setting { machines, scene, sends, .. } = &setting;
        let mut world = World::<Host>::new(arguments.seed);
        let mut host = Host::new(machines, scene.as_ref());
        if !arguments.quiet {
            host.trace = Some(match arguments.json {
                true => Box::new(Json::new()),
                false => Box::new(Timeline::new(last_tick)),
            });
            world.observe(|host, record| host.trace.iter_mut().for_each(|it| it.record(record)));
        }
        // A mistake in the ending is to be found before the first agent prints anything.
        setting.ending(&world)?;
        let mut tick = 0;
        if let Some(path) = &arguments.load {
            let save = saves::read(path)?;
            tick = save.ticks();
            host.trace.iter_mut().for_each(|trace| trace.begin_tick(tick));
            let migration = world
                .load(&save, machines, &mut host)
                .map_err(|error| saves::cannot_load(path, error))?;
            if !migration.is_empty() {
                saves::report(
                    format_args!("`{}` was saved with other machines", path.display()),
                    &migration,
                );
            }
        } else {
            match scene {
                Some(scene) => _ = scene.spawn(machines, &mut world, &mut host)?,
                None => spawn_crowd(arguments, machines, &mut world, &mut host)?,
            }
            sends.deliver_at_start(&mut world, &mut host);
        }
        let (ending, Setting { sends, senses, .. }) = (setting.ending(&world)?, setting);
        let (step, is_saved) = (arguments.step(), arguments.save.is_some());
        let mut session = Self { world, tick, sends, host, step, ending, senses, is_saved };
        // The run that was saved has closed that tick already.
        if arguments.load.is_some() { session.flush() } else { session.close_tick() }?;
        Ok(session)
    }

    /// Moves the agents to the machines as their files now have them. On an error they stay.
    pub fn reload(
        &mut self,
        arguments: &Arguments,
        loader: &mut Loader,
    ) -> Result<Migration, Failure> {
        let setting = Setting::load(arguments, loader)?;
        setting.ending(&self.world)?;
        let migration = self.world.reload(&setting.machines, &mut self.host)?;
        // Machines that have no name in common with the running ones pass for another library.
        if let Some(agent) =
            self.world.agents().find(|it| setting.machines.get(it.machine()).is_err())
        {
            let name = agent.machine();
            let help = format!("if it was renamed, add `was \"{name}\"` after its new name");
            return Err(format!("`{name}` has agents, and there is no such machine; {help}").into());
        }
        self.host.stage = Host::new(&setting.machines, setting.scene.as_ref()).stage;
        self.ending = setting.ending(&self.world)?;
        (self.sends, self.senses) = (setting.sends, setting.senses);
        Ok(migration)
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
        let written =
            self.host.trace.iter_mut().try_for_each(|trace| trace.close_tick(&self.world));
        self.check(written)
    }

    pub fn flush(&mut self) -> Result<(), Failure> {
        let written = self.host.trace.iter_mut().try_for_each(|trace| trace.flush());
        self.check(written)
    }

    fn check(&mut self, written: io::Result<()>) -> Result<(), Failure> {
        match written.map_err(Failure::from) {
            Err(Failure::ClosedPipe) if self.is_saved => self.host.trace = None,
            other => other?,
        }
        Ok(())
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
