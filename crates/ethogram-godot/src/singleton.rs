//! The world, as scripts see it.

use ethogram::{Limit, Shape};
use godot::prelude::*;

use crate::agent::EthogramAgent;
use crate::clock::{self, Mode};
use crate::events::{Event, Payload};
use crate::report::{self, Result};
use crate::runtime::{self, Host, World};
use crate::saving::{self, EthogramSnapshot};
use crate::value::{self, Form};
use crate::{debugger, libraries, starting};

/// The world that all agents share.
///
/// It ticks by itself, so a game needs this only to save, to rewind, or to speak to all agents.
#[derive(GodotClass)]
#[class(init, singleton)]
pub struct Ethogram {
    /// When the world ticks: one of the `TICK_` constants.
    #[var(get, set)]
    tick_mode: PhantomVar<i64>,
    /// Makes the node for an agent that has none: one that a machine has spawned, or whose node is
    /// missing after a load. It gets the machine's name and the missing path, which may be empty.
    /// It returns a new `EthogramAgent` that it has added to the tree, or `null`.
    #[var(get, set)]
    node_provider: PhantomVar<Callable>,
    base: Base<Object>,
}

// All of these bind the singleton as shared, since the scripts that they run may call it again.
#[godot_api]
impl Ethogram {
    /// In each physics frame, before any `_physics_process`. This is the default.
    #[constant]
    const TICK_PHYSICS: i64 = Mode::Physics as i64;
    /// In each drawn frame, before any `_process`.
    #[constant]
    const TICK_IDLE: i64 = Mode::Idle as i64;
    /// Only when `tick()` or `tick_group()` is called.
    #[constant]
    const TICK_MANUAL: i64 = Mode::Manual as i64;
    /// The instructions of one tick.
    #[constant]
    const LIMIT_WORK: i64 = 0;
    /// The number of agents at which machines can spawn no more.
    #[constant]
    const LIMIT_AGENTS: i64 = 1;
    /// The events that wait with the agents of one machine.
    #[constant]
    const LIMIT_LETTERS: i64 = 2;
    /// The bytes of the texts and collections that agents hold.
    #[constant]
    const LIMIT_MEMORY: i64 = 3;

    /// One line of the trace, for each thing that any agent does. While this is connected, what
    /// machines `log` is not printed.
    #[signal]
    fn recorded(tick: i64, agent_name: GString, text: GString);

    /// Ticks every group, by a number of seconds.
    #[func]
    fn tick(&self, delta: f64) {
        now(|world, mut runtime| {
            clock::warn(world.tick(clock::step(delta)?, &mut runtime), runtime);
            Ok(())
        });
    }

    /// Ticks one group. A machine that names none is in `"default"`.
    #[func]
    fn tick_group(&self, group: String, delta: f64) {
        now(|world, mut runtime| {
            clock::warn(world.tick_group(group, clock::step(delta)?, &mut runtime), runtime);
            Ok(())
        });
    }

    /// Gives one group a `TICK_` mode in place of the world's.
    #[func]
    fn set_group_tick_mode(&self, group: String, mode: i64) {
        runtime::with(|it| {
            *it.clock.borrow_mut().group(&group) = Some(Mode::from_number(mode)?);
            Ok(())
        });
    }

    /// Queues an event for every running agent.
    #[func]
    fn broadcast(&self, event: StringName, #[opt(default = Payload::default())] payload: Payload) {
        let event = Event::new(&event, &payload);
        soon(move |world, runtime| event.broadcast(world, runtime));
    }

    /// Writes a `shared` value.
    #[func]
    fn set_shared(&self, name: String, value: Variant) {
        // It may have to wait, and the script is free to change its collections meanwhile.
        let value = varray![&value].duplicate_deep().at(0);
        soon(move |world, runtime| libraries::set_shared(world, runtime, name, value));
    }

    /// Reads a `shared` value.
    #[func]
    fn get_shared(&self, name: String) -> Variant {
        let read = |runtime: Host| {
            let value = runtime.read(|world| Ok(world.shared(&name)?))?;
            let shape = runtime.libraries.borrow().shared_shape(&name).unwrap_or(Shape::Any);
            Ok(value::to_godot(&value, &shape, Form::Live))
        };
        runtime::with(read).unwrap_or_default()
    }

    /// Raises or lowers one of the bounds that stop a runaway machine: a `LIMIT_` constant.
    #[func]
    fn set_limit(&self, limit: i64, to: i64) {
        soon(move |world, _| {
            let limit = match limit {
                Self::LIMIT_WORK => Limit::Work,
                Self::LIMIT_AGENTS => Limit::Agents,
                Self::LIMIT_LETTERS => Limit::Letters,
                Self::LIMIT_MEMORY => Limit::Memory,
                _ => return Err("a limit is one of the `LIMIT_` constants".into()),
            };
            world.set_limit(limit, to.try_into().map_err(|_| "a limit cannot be negative")?);
            Ok(())
        });
    }

    /// The `EthogramAgent` whose target a node is, or `null`.
    #[func]
    fn agent_of(&self, target: Option<Gd<Node>>) -> Option<Gd<EthogramAgent>> {
        let ties = runtime::existing()?.ties.borrow();
        runtime::find(ties.body(ties.agent_of(target?.instance_id())?)?.node)
    }

    /// Saves every agent, with the path of its node. On an error the result is empty.
    #[func]
    fn save(&self) -> PackedByteArray {
        now(saving::save).unwrap_or_default()
    }

    /// Replaces every agent with those of a save. Each goes to the node at its saved path, and the
    /// methods of its pending actions are called again. On an error nothing has changed.
    #[func]
    fn load(&self, bytes: PackedByteArray) -> godot::global::Error {
        let load = |world: &mut World, runtime| saving::load(world, runtime, bytes.as_slice());
        report::status(runtime::get().and_then(|runtime| runtime.now(load)))
    }

    /// Copies every agent, for `restore()`.
    #[func]
    fn snapshot(&self) -> Option<Gd<EthogramSnapshot>> {
        now(saving::snapshot)
    }

    /// Goes back to a snapshot. Coroutines that have begun since are stopped, and those that have
    /// ended since begin again.
    #[func]
    fn restore(&self, snapshot: Gd<EthogramSnapshot>) {
        now(|world, runtime| {
            saving::restore(world, runtime, &snapshot.bind());
            Ok(())
        });
    }

    /// Sixteen hexadecimal digits, which are the same for two worlds in the same state.
    #[func]
    fn get_checksum(&self) -> String {
        now(|world, _| Ok(format!("{:016x}", world.checksum()))).unwrap_or_default()
    }

    /// Stops every agent, and begins a new world. The same seed and inputs give the same run.
    /// Without this call, the seed comes from `randi()`.
    #[func]
    fn reset(&self, seed: i64) {
        now(|world, mut runtime| {
            for agent in Vec::from_iter(world.agents().map(|it| it.agent())) {
                starting::despawn(world, runtime, agent)?;
            }
            // To load an empty world keeps what a new one would lose, such as an attached studio.
            let empty = World::new(seed as u64).save()?;
            crate::seating::reseat(world, runtime, &[]);
            Ok(world.load(&empty, runtime.libraries.borrow().machines(), &mut runtime).map(drop)?)
        });
    }

    /// Whether the studio holds the ticks back. The nodes go on, unless they ask this.
    #[func]
    fn is_paused_by_studio(&self) -> bool {
        runtime::existing()
            .is_some_and(|it| it.read(|world| Ok(world.is_paused_by_studio())).unwrap_or(false))
    }

    /// Lets the studio attach, and gives the address for it. It is empty in a release export.
    #[func]
    fn listen(&self) -> String {
        now(|world, _| debugger::listen(world)).unwrap_or_default()
    }

    #[func]
    fn get_tick_mode(&self) -> i64 {
        runtime::existing().map_or(Mode::default(), |it| it.clock.borrow().mode) as i64
    }

    #[func]
    fn set_tick_mode(&self, mode: i64) {
        runtime::with(|runtime| {
            Mode::from_number(mode).map(|it| runtime.clock.borrow_mut().mode = it)
        });
    }

    #[func]
    fn get_node_provider(&self) -> Callable {
        let provider = runtime::existing().and_then(|it| it.starting.borrow().provider.clone());
        provider.unwrap_or_else(Callable::invalid)
    }

    #[func]
    fn set_node_provider(&self, provider: Callable) {
        runtime::with(|runtime| {
            clock::connect(runtime);
            Ok(runtime.starting.borrow_mut().provider.replace(provider))
        });
    }
}

fn now<T>(work: impl FnOnce(&mut World, Host) -> Result<T>) -> Option<T> {
    runtime::with(|runtime| runtime.now(work))
}

fn soon(job: impl FnOnce(&mut World, Host) -> Result + 'static) {
    if let Some(runtime) = report::checked(runtime::get()) {
        runtime.soon(job);
    }
}
