//! Adding all this to an app.

use std::collections::HashMap;
use std::sync::Arc;

use bevy_app::{App, FixedUpdate, Plugin, PreUpdate};
use bevy_asset::{AssetApp, AssetServer, AssetTrackingSystems, Assets};
use bevy_ecs::schedule::{InternedScheduleLabel, IntoScheduleConfigs, ScheduleLabel, SystemSet};
use bevy_ecs::{component::Component, system::SystemParam};
use ethogram::{Library, Name, Record, Source, TimeStep, World};

use crate::agents::Agents;
use crate::behaviour::Notes;
use crate::ecs::{Ecs, Host};
use crate::events;
use crate::markers::Markers;
use crate::roots::Bindings;
use crate::script::{Script, ScriptLoader};
use crate::systems::{synchronise, tick};

/// The plugin's systems, to order yours around or to give a run condition.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EthogramSystems {
    /// Links scripts, and spawns and despawns agents as behaviours come and go. It runs in
    /// `PreUpdate`, and again before each tick.
    Synchronise,
    /// Ticks the agents.
    Tick,
}

type Observer<P> = Arc<dyn Fn(&mut Ecs<P>, &Record<'_>) + Send + Sync>;

/// Runs agents whose closures are given the system parameter `P`.
///
/// It needs Bevy's `TimePlugin`, and for scripts its `AssetPlugin`.
#[must_use = "pass it to `App::add_plugins`"]
pub struct EthogramPlugin<P: SystemParam + 'static = ()> {
    library: Library<Host<P>>,
    modules: HashMap<String, Source>,
    markers: Markers,
    observers: Vec<Observer<P>>,
    schedule: InternedScheduleLabel,
    step: Option<TimeStep>,
    seed: u64,
    #[cfg(feature = "debug")]
    port: Option<u16>,
}

impl<P: SystemParam + 'static> Default for EthogramPlugin<P> {
    fn default() -> Self {
        Self {
            library: Library::new(),
            modules: HashMap::new(),
            markers: Markers::default(),
            observers: Vec::new(),
            schedule: FixedUpdate.intern(),
            step: None,
            seed: 0,
            #[cfg(feature = "debug")]
            port: None,
        }
    }
}

impl<P: SystemParam + 'static> EthogramPlugin<P> {
    /// Ticks in `FixedUpdate`, with the seed 0 and nothing bound.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds functions, actions and built machines to the library that every script is linked with.
    pub fn bind(self, bind: impl FnOnce(Library<Host<P>>) -> Library<Host<P>>) -> Self {
        Self { library: bind(self.library), ..self }
    }

    /// Gives scripts a text to import by name, as in `import game`.
    pub fn module(mut self, name: &str, text: &str) -> Self {
        self.modules.insert(name.to_owned(), Source::new(format!("<{name}>"), text));
        self
    }

    /// Keeps an `M` on each entity whose agent is in a state of that name. A paused state does not
    /// count. One marker may be given several states.
    pub fn marker<M: Component + Default>(mut self, state: impl Name) -> Self {
        self.markers.add::<M>(None, state.name());
        self
    }

    /// The same, for the agents of one machine only.
    pub fn marker_in<M: Component + Default>(
        mut self,
        machine: impl Name,
        state: impl Name,
    ) -> Self {
        self.markers.add::<M>(Some(machine.name()), state.name());
        self
    }

    /// Has everything that happens reported to a closure at once, with its cause and source line.
    pub fn observer(
        mut self,
        observer: impl Fn(&mut Ecs<P>, &Record<'_>) + Send + Sync + 'static,
    ) -> Self {
        self.observers.push(Arc::new(observer));
        self
    }

    /// Ticks in another schedule, by the `Time` that it has.
    pub fn schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), ..self }
    }

    /// Has each tick take this long for the agents, whatever time has passed.
    pub fn step(self, step: impl Into<TimeStep>) -> Self {
        Self { step: Some(step.into()), ..self }
    }

    /// The seed of the agents' random streams.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Lets the studio attach on this port, as [`World::listen`] does, and logs the address. Needs
    /// the `debug` feature.
    #[cfg(feature = "debug")]
    pub fn listen(self, port: u16) -> Self {
        Self { port: Some(port), ..self }
    }
}

impl<P: SystemParam + 'static> Plugin for EthogramPlugin<P> {
    fn build(&self, app: &mut App) {
        let (mut world, observers) = (World::<Host<P>>::new(self.seed), self.observers.clone());
        world.set_observer(move |ecs, record| {
            ecs.relay(record);
            observers.iter().for_each(|observer| observer(ecs, record));
        });
        #[cfg(feature = "debug")]
        match self.port.map(|port| world.listen(port)) {
            Some(Ok(address)) => log::info!("the studio can attach to {address}"),
            Some(Err(error)) => log::error!("{error}"),
            None => {}
        }
        let agents = Agents {
            world,
            ties: Default::default(),
            bindings: Bindings { library: self.library.clone(), modules: self.modules.clone() },
            roots: Vec::new(),
            markers: self.markers.clone(),
            step: self.step,
        };
        app.insert_resource(agents).insert_resource(Notes::<P>::new());
        events::register(app);
        register_scripts(app);

        let synchronise = || synchronise::<P>.in_set(EthogramSystems::Synchronise);
        app.add_systems(PreUpdate, synchronise().after(AssetTrackingSystems));
        if self.schedule != PreUpdate.intern() {
            app.add_systems(self.schedule, synchronise());
        }
        let tick = tick::<P>.in_set(EthogramSystems::Tick).after(EthogramSystems::Synchronise);
        app.add_systems(self.schedule, tick);
    }

    /// The `AssetPlugin` may have been added after this one.
    fn finish(&self, app: &mut App) {
        register_scripts(app);
    }
}

fn register_scripts(app: &mut App) {
    let world = app.world();
    if world.contains_resource::<AssetServer>() && !world.contains_resource::<Assets<Script>>() {
        app.init_asset::<Script>().register_asset_loader(ScriptLoader);
    }
}
