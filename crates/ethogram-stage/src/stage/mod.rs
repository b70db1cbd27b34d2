//! A world and its stage together: the one loop that the command, its viewer and an editor share.

mod game;
mod saving;
mod snapshot;
mod tick;

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;

use ethogram::{Error, ErrorKind, Migration, World};
pub use snapshot::StageSnapshot;

use crate::host::Host;
use crate::input::Input;
use crate::level::Level;
use crate::picture::Picture;
use crate::rules::Set;
use crate::space::Routes;
use crate::state::Run;

/// A level that is being played: its agents' world, and the space and the game around them.
///
/// Make one, give it an observer through [`with_world`](Self::with_world), then
/// [`start`](Self::start) or [`load`](Self::load) it, and [`tick`](Self::tick).
///
/// ```
/// use ethogram::{Library, TimeStep};
/// use ethogram_stage::{Level, Scene, Stage};
///
/// let lamp = "import engine
/// machine Lamp {
///     state Off { on BUTTON_PRESSED -> On }
///     state On { }
/// }";
/// let scene = Scene::parse("scene.toml", "
///     machines = ['lamp.fsm']
///     agent = [{ machine = 'Lamp' }]
///     input = [{ tick = 2, press = 'switch' }]
///     end = [{ state = 'On' }]
/// ")?;
/// let level = Level::new(Library::parse("lamp.fsm", lamp)?, &scene)?;
///
/// let mut stage = Stage::new(level.clone(), 0, ());
/// stage.start()?;
/// stage.tick(TimeStep::hz(60))?.check()?;
///
/// // Another stage goes on from a save as if the run were unbroken.
/// let mut other = Stage::new(level, 0, ());
/// other.load(&stage.save()?)?;
/// other.tick(TimeStep::hz(60))?.check()?;
/// assert_eq!((other.ticks(), other.has_ended()), (2, true));
/// # Ok::<(), ethogram::Error>(())
/// ```
pub struct Stage<H: 'static = ()> {
    world: World<Host<H>>,
    host: Host<H>,
    level: Level<H>,
    is_in_editor: bool,
    /// Whether the level declares each event that has come up so far.
    declared: HashMap<Cow<'static, str>, bool>,
    /// The first thing that went wrong in the call that is running, which goes on to its end.
    trouble: Option<Error>,
}

impl<H: 'static> Stage<H> {
    /// An empty stage, which keeps `data` for your closures. The same level, seed and steps always
    /// give the same run.
    pub fn new(level: Level<H>, seed: u64, data: H) -> Self {
        let set =
            Set { plan: level.plan.clone(), run: Run { seed, ..Run::default() }, ..Set::default() };
        let (world, host) = (World::new(seed), Host::new(data, set));
        Self { world, host, level, is_in_editor: false, declared: HashMap::new(), trouble: None }
    }

    /// Says that an editor hosts it, so that each start of a level raises `IN_EDITOR`.
    #[must_use]
    pub fn in_editor(self) -> Self {
        Self { is_in_editor: true, ..self }
    }

    /// Begins the level, which is tick 0 the first time. Any agents that were there despawn.
    pub fn start(&mut self) -> Result<(), Error> {
        self.begin_level();
        self.conclude(())
    }

    /// Queues an input for the next tick. It is an error if it names what is not there.
    pub fn input(&mut self, input: Input) -> Result<(), Error> {
        self.host.set.order(input, None).map_err(|why| Error::new(ErrorKind::UnknownName, why))
    }

    /// Moves the running agents to a new version of the level, as [`World::reload`] does. Its walls,
    /// volumes, clips and script hold from now on; its agents, from the next start. On an error
    /// nothing has changed.
    pub fn reload(&mut self, level: Level<H>) -> Result<Migration, Error> {
        // States that are entered on the way may already play the new level's clips.
        self.host.set.plan = level.plan.clone();
        let reloaded = self.world.reload(&level.machines, &mut self.host);
        self.host.set.plan = self.level.plan.clone();
        let migration = reloaded?;
        // Machines that have no name in common with the running ones pass for another library.
        let is_left_behind = |name: &&str| level.machines.get(name).is_err();
        if let Some(name) = self.world.agents().map(|it| it.machine()).find(is_left_behind) {
            let help = format!("if it was renamed, add `was \"{name}\"` after its new name");
            let message = format!("`{name}` has agents, and there is no such machine; {help}");
            return Err(Error::new(ErrorKind::UnknownName, message));
        }
        self.set_level(level);
        self.host.set.game.walks.values_mut().for_each(|walk| walk.at = None);
        self.catch_up();
        self.conclude(migration)
    }

    fn set_level(&mut self, level: Level<H>) {
        self.host.set.plan = level.plan.clone();
        self.host.set.routes = Routes::default();
        self.declared.clear();
        self.level = level;
    }

    /// The level that it plays.
    pub fn level(&self) -> &Level<H> {
        &self.level
    }

    /// The agents, to read.
    pub fn world(&self) -> &World<Host<H>> {
        &self.world
    }

    /// Lends the world, to observe it, send events, set variables or spawn. An agent that is moved
    /// in here jumps, as by `teleport`. To tick or load, use the stage's own methods.
    pub fn with_world<R>(
        &mut self,
        work: impl FnOnce(&mut World<Host<H>>, &mut Host<H>) -> R,
    ) -> R {
        let result = work(&mut self.world, &mut self.host);
        self.catch_up();
        result
    }

    /// Your own data.
    pub fn data(&self) -> &H {
        self.host.data()
    }

    /// The same, to change. Saves do not hold it.
    pub fn data_mut(&mut self) -> &mut H {
        self.host.data_mut()
    }

    /// The same, with the world to read beside it.
    pub fn data_and_world(&mut self) -> (&mut H, &World<Host<H>>) {
        (self.host.data_mut(), &self.world)
    }

    /// The number of the last tick. It goes on through pauses, restarts and saved games.
    pub fn ticks(&self) -> u64 {
        self.host.set.run.tick
    }

    /// Whether the game is paused.
    pub fn is_paused(&self) -> bool {
        self.host.set.game.paused
    }

    /// Whether one of the scene's `[[end]]` tables holds.
    pub fn has_ended(&self) -> bool {
        self.level.plan.ending.is_reached(&self.world, &self.host.set.game, self.ticks())
    }

    /// Whether no agent runs, and no input is to come that might change that.
    pub fn is_idle(&self) -> bool {
        let is_scripted = self.level.plan.script.keys().next_back() > Some(&self.ticks());
        !self.world.is_running() && !is_scripted && self.host.set.run.orders.is_empty()
    }

    /// What is on it, to draw. It costs a pass over the agents.
    pub fn picture(&self) -> Picture<'_> {
        Picture { set: &self.host.set, bodies: self.level.plan.bodies(&self.world).collect() }
    }

    fn note<T>(&mut self, result: Result<T, Error>) -> Option<T> {
        result.map_err(|error| _ = self.trouble.get_or_insert(error)).ok()
    }

    fn conclude<T>(&mut self, value: T) -> Result<T, Error> {
        self.trouble.take().map_or(Ok(value), Err)
    }
}

impl<H: 'static> fmt::Debug for Stage<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut stage = f.debug_struct("Stage");
        stage.field("ticks", &self.ticks()).field("world", &self.world).finish_non_exhaustive()
    }
}
