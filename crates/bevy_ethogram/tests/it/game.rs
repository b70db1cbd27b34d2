//! An app whose files are in memory, and which writes down all that the plugin tells it.

use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::io::memory::{Dir, MemoryAssetReader};
use bevy_asset::io::{AssetSourceBuilder, AssetSourceEvent, AssetSourceId, AssetWatcher};
use bevy_asset::{AssetApp, AssetPlugin, AssetServer};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;
use bevy_ethogram::*;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};

/// What the tests' closures are given.
pub type Tools = (Commands<'static, 'static>, ResMut<'static, Lines>);
pub type Plugin = EthogramPlugin<Tools>;

#[derive(Resource, Default)]
pub struct Lines(pub Vec<String>);

#[derive(Component, Default)]
pub struct Marked;

struct Watcher;

impl AssetWatcher for Watcher {}

type Notify = Box<dyn Fn(AssetSourceEvent) + Send + Sync>;

pub struct Game {
    pub app: App,
    files: Dir,
    notify: Arc<OnceLock<Notify>>,
}

fn write_down<E: EntityEvent>(app: &mut App, describe: fn(&E) -> String) {
    app.add_observer(
        move |event: On<E>, names: Query<&Name, Allow<Disabled>>, mut lines: ResMut<Lines>| {
            let name = names.get(event.event_target()).map_or("(gone)", Name::as_str);
            lines.0.push(format!("{name} {}", describe(&event)));
        },
    );
}

impl Game {
    pub fn new(plugin: Plugin, texts: &[(&str, &str)]) -> Self {
        let (files, notify) = (Dir::default(), Arc::new(OnceLock::<Notify>::new()));
        texts.iter().for_each(|(path, text)| files.insert_asset_text(Path::new(path), text));
        let (root, slot) = (files.clone(), notify.clone());
        let source =
            AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }))
                .with_watcher(move |sender| {
                    slot.get_or_init(|| Box::new(move |event| sender.try_send(event).unwrap()));
                    Some(Box::new(Watcher))
                });
        let assets = AssetPlugin { watch_for_changes_override: Some(true), ..Default::default() };

        let mut app = App::new();
        app.register_asset_source(AssetSourceId::Default, source)
            .add_plugins((TaskPoolPlugin::default(), TimePlugin, plugin, assets))
            .insert_resource(Time::<Fixed>::from_duration(Duration::from_millis(100)))
            .init_resource::<Lines>()
            .add_observer(|_: On<ScriptLinked>, mut lines: If<ResMut<Lines>>| {
                lines.0.0.push("linked".into());
            })
            .add_observer(|failed: On<ScriptFailed>, mut lines: ResMut<Lines>| {
                lines.0.push(failed.message().to_owned());
            });
        write_down::<StateChanged>(&mut app, |it| format!("{} {}", it.kind().as_str(), it.state()));
        write_down::<AgentSpawned>(&mut app, |it| {
            format!("{} {}", if it.is_new_entity() { "is a new" } else { "is a" }, it.machine())
        });
        write_down::<AgentDespawned>(&mut app, |_| "despawned".into());
        write_down::<AgentFaulted>(&mut app, |it| it.message().to_owned());
        write_down::<SpawnFailed>(&mut app, |it| format!("failed: {}", it.message()));
        app.finish();
        let mut game = Self { app, files, notify };
        game.frame();
        game
    }

    pub fn behaviour(&self, path: &'static str, machine: &str) -> Behaviour<Tools> {
        Behaviour::new(self.app.world().resource::<AssetServer>().load(path), machine)
    }

    pub fn spawn(&mut self, name: &'static str, behaviour: Behaviour<Tools>) -> Entity {
        self.app.world_mut().spawn((Name::new(name), behaviour)).id()
    }

    pub fn agents(&mut self) -> Mut<'_, Agents<Tools>> {
        self.app.world_mut().resource_mut()
    }

    /// Does what a system would, and applies its commands.
    pub fn system<R>(&mut self, work: impl FnOnce(&mut Agents<Tools>, &mut Ecs<Tools>) -> R) -> R {
        let world = self.app.world_mut();
        let mut state = SystemState::<(ResMut<Agents<Tools>>, Ecs<Tools>)>::new(world);
        let (mut agents, mut ecs) = state.get_mut(world).unwrap();
        let result = work(&mut agents, &mut ecs);
        state.apply(world);
        result
    }

    pub fn exists(&self, entity: Entity) -> bool {
        self.app.world().get_entity(entity).is_ok()
    }

    pub fn has<C: Component>(&self, entity: Entity) -> bool {
        self.app.world().entity(entity).contains::<C>()
    }

    pub fn lines(&mut self) -> Vec<String> {
        std::mem::take(&mut self.app.world_mut().resource_mut::<Lines>().0)
    }

    /// No time passes in it.
    pub fn frame(&mut self) {
        self.app.insert_resource(TimeUpdateStrategy::FixedTimesteps(0)).update();
    }

    pub fn step(&mut self) {
        self.app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1)).update();
    }

    pub fn tick(&mut self) -> Vec<String> {
        self.step();
        self.lines()
    }

    /// Runs frames until the plugin has said something, and nothing is loading.
    pub fn settle(&mut self) -> Vec<String> {
        for _ in 0..10_000 {
            self.frame();
            if !self.app.world().resource::<Lines>().0.is_empty() && !self.agents().is_loading() {
                return self.lines();
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        panic!("the plugin said nothing");
    }

    pub fn write(&mut self, path: &str, bytes: impl Into<Vec<u8>>) {
        self.files.insert_asset(Path::new(path), bytes.into());
        self.notify.get().unwrap()(AssetSourceEvent::ModifiedAsset(path.into()));
    }
}
