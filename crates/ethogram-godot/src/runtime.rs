//! The one world, and the order in which things get at it.
//!
//! While the world runs, the externs that it calls may call back. What they ask of it waits as a
//! *job* until the world is free. Signals wait as *notices* until the jobs are done too, so their
//! handlers may do anything. No other cell here is borrowed while a script runs.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use ethogram::{Agent, AgentView};
use godot::init::is_main_thread;
use godot::prelude::*;

use crate::actions::Actions;
use crate::clock::Clock;
use crate::libraries::Libraries;
use crate::report::{self, Result};
use crate::singleton::Ethogram;
use crate::starting::Starting;
use crate::ties::Ties;
use crate::{caller, debugger, observing};

/// What the machines' closures are given.
pub type Host = &'static Runtime;
pub type World = ethogram::World<Host>;

type Job = Box<dyn FnOnce(&mut World, Host) -> Result>;
type Notice = Box<dyn FnOnce()>;

/// How many jobs or notices may follow from those that were waiting. Handlers that answer each
/// change with another would otherwise hang the game.
const CHAIN: usize = 65_536;

const BUSY: &str = "that cannot be done from an extern, in the middle of a tick; \
    use `call_deferred`, or a signal's handler";

pub struct Runtime {
    world: RefCell<World>,
    jobs: RefCell<VecDeque<Job>>,
    notices: RefCell<VecDeque<Notice>>,
    /// Borrowed while notices are being given out.
    announcing: RefCell<()>,
    pub ties: RefCell<Ties>,
    pub actions: Actions,
    pub libraries: RefCell<Libraries>,
    pub starting: RefCell<Starting>,
    pub clock: RefCell<Clock>,
    /// Whether a script listens to every record.
    pub is_traced: Cell<bool>,
}

thread_local! {
    /// It is never dropped, since a thread may end after the engine has.
    static RUNTIME: Cell<Option<Host>> = const { Cell::new(None) };
}

/// The runtime, if this is the main thread and anything has used it.
pub fn existing() -> Option<Host> {
    RUNTIME.get()
}

pub fn get() -> Result<Host> {
    if let Some(runtime) = existing() {
        return Ok(runtime);
    }
    if !is_main_thread() {
        return Err("agents can only be used from the main thread".into());
    }
    let runtime = Box::leak(Box::new(Runtime {
        world: RefCell::new(new_world(godot::global::randi() as u64)),
        jobs: RefCell::default(),
        notices: RefCell::default(),
        announcing: RefCell::default(),
        ties: RefCell::default(),
        actions: Actions::default(),
        libraries: RefCell::default(),
        starting: RefCell::default(),
        clock: RefCell::default(),
        is_traced: Cell::default(),
    }));
    RUNTIME.set(Some(runtime));
    Ok(runtime)
}

/// Does a script's bidding, and reports a failure.
pub fn with<T>(work: impl FnOnce(Host) -> Result<T>) -> Option<T> {
    report::checked(get().and_then(work))
}

fn new_world(seed: u64) -> World {
    let mut world = World::new(seed);
    world.set_observer(|runtime, record| observing::observe(runtime, record));
    world
}

/// Lets go of all that is Godot's, which would otherwise be counted as leaked.
pub fn shut_down() {
    let Some(runtime) = RUNTIME.take() else { return };
    debugger::disconnect();
    runtime.actions.forget_all();
    runtime.world.replace(World::new(0));
    drop((runtime.jobs.take(), runtime.notices.take(), runtime.ties.take()));
    drop((runtime.libraries.take(), runtime.starting.take()));
}

impl Runtime {
    /// For work whose result is needed, and which therefore cannot wait for a world that is running.
    pub fn now<T>(&'static self, work: impl FnOnce(&mut World, Host) -> Result<T>) -> Result<T> {
        let mut world = self.world.try_borrow_mut().map_err(|_| BUSY)?;
        self.is_traced.set(observing::is_traced());
        self.do_jobs(&mut world);
        let result = work(&mut world, self);
        self.do_jobs(&mut world);
        drop(world);
        self.announce();
        result
    }

    /// Does a job now, or if the world is running, as soon as that is over.
    pub fn soon(&'static self, job: impl FnOnce(&mut World, Host) -> Result + 'static) {
        self.later(job);
        _ = self.now(|_, _| Ok(()));
    }

    /// Does a job before the world is next used, for callers from which no script may run.
    pub fn later(&self, job: impl FnOnce(&mut World, Host) -> Result + 'static) {
        self.jobs.borrow_mut().push_back(Box::new(job));
    }

    /// Like [`soon`](Self::soon), for a job that runs no script. It leaves the other jobs waiting, so
    /// its caller may be bound.
    pub fn quietly(&'static self, job: impl FnOnce(&mut World, Host) -> Result + 'static) {
        match self.world.try_borrow_mut() {
            Ok(mut world) => _ = report::checked(job(&mut world, self)),
            Err(_) => self.later(job),
        }
    }

    /// GDScript shuts down before the extension, and a lambda that outlives it corrupts the heap.
    pub fn drop_lambdas(&self) {
        let provider = self.starting.borrow_mut().provider.take();
        drop(provider);
        let recorded = Signal::from_object_signal(&Ethogram::singleton(), "recorded");
        for connection in recorded.connections().iter_shared() {
            recorded.disconnect(&connection.at("callable").to());
        }
    }

    /// Has something done once the world is free.
    pub fn notify(&self, notice: impl FnOnce() + 'static) {
        self.notices.borrow_mut().push_back(Box::new(notice));
    }

    pub fn read<T>(&self, read: impl FnOnce(&World) -> Result<T>) -> Result<T> {
        read(&*self.world.try_borrow().map_err(|_| BUSY)?)
    }

    /// While the world runs, the only agent in sight is the one whose extern has been called.
    pub fn view<T>(&self, agent: Agent, read: impl FnOnce(AgentView) -> Result<T>) -> Result<T> {
        if let Ok(world) = self.world.try_borrow() {
            return read(world.agent(agent)?);
        }
        caller::with(agent, |cx| read(cx.view())).unwrap_or_else(|| {
            Err("an extern cannot read the variables of another agent; \
                have the machine read a `public` one, and pass it as an argument"
                .into())
        })
    }

    fn do_jobs(&'static self, world: &mut World) {
        let is_done = drain(&self.jobs, |job| _ = report::checked(job(world, self)));
        if !is_done {
            report::error("externs keep asking for changes that lead to more of the same");
        }
        self.ties.borrow_mut().note_states(world);
    }

    /// What a handler causes is announced after all that came before it.
    fn announce(&self) {
        let Ok(_announcing) = self.announcing.try_borrow_mut() else { return };
        if !drain(&self.notices, |notice| notice()) {
            self.notices.take();
            report::error(
                "handlers keep causing the signals that they handle; the rest are dropped",
            );
        }
    }
}

/// Whether the queue came to an end.
fn drain<T>(queue: &RefCell<VecDeque<T>>, mut each: impl FnMut(T)) -> bool {
    let limit = queue.borrow().len() + CHAIN;
    std::iter::from_fn(|| queue.borrow_mut().pop_front()).take(limit).for_each(&mut each);
    queue.borrow().is_empty()
}

/// The object with this id, unless it has been freed.
pub fn find<T: GodotClass>(id: InstanceId) -> Option<Gd<T>> {
    Gd::try_from_instance_id(id).ok()
}

pub fn tree() -> Option<Gd<SceneTree>> {
    godot::classes::Engine::singleton().get_main_loop()?.try_cast().ok()
}
