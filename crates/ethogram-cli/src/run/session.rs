//! A run in progress: its stage, and what the command does around each tick.

use std::collections::HashSet;
use std::io;

use ethogram::{Migration, TimeStep};
use ethogram_stage::{Level, Stage};

use super::arguments::Arguments;
use super::json::Json;
use super::saves;
use super::sends::Sends;
use super::timeline::Timeline;
use crate::failure::Failure;
use crate::load::{self, Loaded, Loader};
use crate::trace::Output;
use crate::{save_file, stand_ins, terminal};

pub struct Session {
    pub stage: Stage<Output>,
    pub sends: Sends,
    step: TimeStep,
    /// Whether it must reach its end even if no one reads its output any more.
    is_saved: bool,
    /// What the ticks have warned of. Each is shown once.
    warnings: HashSet<String>,
}

/// What a run's files hold.
fn load_level(
    arguments: &Arguments,
    loader: &mut Loader,
    has_agents: bool,
) -> Result<(Level<Output>, Sends), Failure> {
    let Loaded { library, scene } = loader.load(&arguments.path)?;
    let names_agents = arguments.machine.is_some() || arguments.agents.is_some();
    if scene.is_some() && names_agents && arguments.load.is_none() {
        let message = "a scene names its own agents; leave out --machine and --agents";
        return Err(Failure::Usage(message.into()));
    }
    library.warnings().iter().for_each(terminal::diagnostic);
    let sends = Sends::parse(arguments, &library)?;
    let unbound = stand_ins::warnings(&library);
    let library = stand_ins::bind(library);
    let level = match scene {
        Some(scene) => Level::new(library, &scene)?,
        None => {
            let (level, path) = (Level::empty(library)?, &arguments.path);
            let crowd = load::pick(level.machines(), arguments.machine.as_deref(), path);
            let crowd = crowd.and_then(|machine| {
                let crowd = level.crowd(machine.name(), arguments.agents.unwrap_or(1));
                Ok(crowd.map_err(|error| format!("{}: {error}", path.display()))?)
            });
            // A run that has its agents needs the crowd only if a machine restarts the level.
            if has_agents { crowd.unwrap_or(level) } else { crowd? }
        }
    };
    // Any sooner, they would bury an error.
    unbound.iter().for_each(terminal::warning);
    Ok((level, sends))
}

impl Session {
    /// Loads the machines, and runs tick 0 or takes up a save.
    pub fn start(
        arguments: &Arguments,
        loader: &mut Loader,
        last_tick: u64,
    ) -> Result<Self, Failure> {
        let (level, sends) = load_level(arguments, loader, arguments.load.is_some())?;
        let output: Output = match (arguments.quiet || arguments.view, arguments.json) {
            (true, _) => None,
            (_, true) => Some(Box::new(Json::new())),
            _ => Some(Box::new(Timeline::new(last_tick))),
        };
        let mut stage = Stage::new(level, arguments.seed, output);
        for machine in &arguments.drop_if_removed {
            stage.with_world(|world, _| world.drop_if_removed(machine));
        }
        for &(limit, to) in &arguments.limits {
            stage.with_world(|world, _| world.set_limit(limit, to));
        }
        if stage.data().is_some() {
            stage.with_world(|world, _| {
                world.set_observer(|host, it| {
                    host.data_mut().iter_mut().for_each(|to| to.record(it))
                });
            });
        }
        let (step, is_saved) = (arguments.step(), arguments.save.is_some());
        let mut session = Self { stage, sends, step, is_saved, warnings: HashSet::new() };
        let Some(path) = &arguments.load else {
            let started = session.stage.start();
            session.sends.deliver_at_start(&mut session.stage);
            session.close_tick()?;
            return Ok(started.map(|()| session)?);
        };
        let save = save_file::read(path)?;
        session.begin_tick(save.ticks());
        let migration = session.stage.load(&save).map_err(|it| save_file::cannot_load(path, it))?;
        if !migration.is_empty() {
            let path = path.display();
            saves::report(format_args!("`{path}` was saved with other machines"), &migration);
        }
        // The run that was saved has closed that tick already.
        session.flush().map(|()| session)
    }

    /// Moves the agents to the machines as their files now have them. On an error they stay.
    pub fn reload(
        &mut self,
        arguments: &Arguments,
        loader: &mut Loader,
    ) -> Result<Migration, Failure> {
        let (level, sends) = load_level(arguments, loader, true)?;
        let migration = self.stage.reload(level)?;
        self.sends = sends;
        Ok(migration)
    }

    /// Runs the next tick.
    pub fn advance(&mut self) -> Result<(), Failure> {
        let tick = self.stage.ticks().saturating_add(1);
        self.begin_tick(tick);
        self.sends.post(tick, &mut self.stage)?;
        let ticked = self.stage.tick(self.step);
        self.close_tick()?;
        let report = ticked.map_err(|error| format!("in tick {tick}: {error}"))?;
        for warning in
            report.warnings().iter().filter(|it| self.warnings.insert(it.message().into()))
        {
            terminal::warning(format_args!("in tick {tick}: {warning}"));
        }
        Ok(())
    }

    fn begin_tick(&mut self, tick: u64) {
        self.stage.data_mut().iter_mut().for_each(|trace| trace.begin_tick(tick));
    }

    fn close_tick(&mut self) -> Result<(), Failure> {
        let (output, world) = self.stage.data_and_world();
        let written = output.iter_mut().try_for_each(|trace| trace.close_tick(world));
        self.check(written)
    }

    pub fn flush(&mut self) -> Result<(), Failure> {
        let written = self.stage.data_mut().iter_mut().try_for_each(|trace| trace.flush());
        self.check(written)
    }

    fn check(&mut self, written: io::Result<()>) -> Result<(), Failure> {
        match written.map_err(Failure::from) {
            Err(Failure::ClosedPipe) if self.is_saved => *self.stage.data_mut() = None,
            other => other?,
        }
        Ok(())
    }

    /// Why there is no point in going on, if there is none.
    pub fn natural_end(&self) -> Option<&'static str> {
        if self.stage.has_ended() {
            return Some("the scene ended");
        }
        self.stage.is_idle().then_some("nothing was left to run")
    }
}
