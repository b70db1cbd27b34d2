//! One agent, with no world to manage.

use std::fmt;

use super::World;
use crate::error::Error;
use crate::host::Lent;
use crate::library::{Machine, Spawn};
use crate::name::{Destination, Message, Name};
use crate::trace::Report;
use crate::value::{Agent, FromValue, IntoValue, IntoValues};
use crate::world::{AgentView, Delivery, Status, Ticket, TimeStep};

/// A [`World`] with one agent, whose handle it supplies.
pub struct Instance<C: Lent + ?Sized = ()> {
    pub(crate) world: World<C>,
    pub(crate) agent: Agent,
}

impl<C: Lent + ?Sized> Machine<C> {
    /// Starts one agent of this machine, with the seed 0.
    pub fn start(&self, host: &mut C::Data<'_, '_>) -> Result<Instance<C>, Error> {
        Instance::new(World::new(0), self, host)
    }
}

macro_rules! forward {
    ($(fn $method:ident($($argument:ident: $ty:ty),*) -> $result:ty;)*) => {$(
        #[doc = concat!("[`World::", stringify!($method), "`], for this agent.")]
        #[inline]
        pub fn $method(&mut self, $($argument: $ty),*) -> Result<$result, Error> {
            self.world.$method(self.agent, $($argument),*)
        }
    )*};
}

impl<C: Lent + ?Sized> Instance<C> {
    /// Starts an agent in a world that already has its seed, observer or `shared` values. If the
    /// agent faults as it starts, that is the error.
    pub fn new(
        mut world: World<C>,
        spawn: impl Into<Spawn<C>>,
        host: &mut C::Data<'_, '_>,
    ) -> Result<Self, Error> {
        let agent = world.spawn::<C>(spawn, host)?;
        world.engine.claim_fault(agent, 0)?;
        Ok(Self { world, agent })
    }

    /// Its world, for what this type does not repeat.
    pub fn world(&self) -> &World<C> {
        &self.world
    }

    /// Its world, to change.
    pub fn world_mut(&mut self) -> &mut World<C> {
        &mut self.world
    }

    /// Its handle in that world.
    pub fn agent(&self) -> Agent {
        self.agent
    }

    /// The agent, to read. It is an error if it has despawned.
    pub fn view(&self) -> Result<AgentView<'_>, Error> {
        self.world.agent(self.agent)
    }

    /// Where it is in its life.
    pub fn status(&self) -> Status {
        self.world.status(self.agent)
    }

    /// Its innermost active state; with parallel regions, that of the first.
    pub fn state(&self) -> Option<&str> {
        self.view().ok()?.state()
    }

    /// Whether a state is active.
    pub fn is_in(&self, state: impl Name) -> bool {
        self.view().is_ok_and(|view| view.is_in(state))
    }

    /// Reads a variable or a parameter.
    pub fn get<T: FromValue>(&self, variable: impl Name) -> Result<T, Error> {
        self.world.get(self.agent, variable)
    }

    /// [`World::tick`].
    #[inline]
    pub fn tick(&mut self, step: impl Into<TimeStep>, host: &mut C::Data<'_, '_>) -> Report {
        self.world.tick(step, host)
    }

    /// [`World::finish`].
    pub fn finish(
        &mut self,
        ticket: Ticket,
        result: impl IntoValues,
        host: &mut C::Data<'_, '_>,
    ) -> Result<bool, Error> {
        self.world.finish(ticket, result, host)
    }

    forward! {
        fn set(variable: impl Name, value: impl IntoValue) -> ();
        fn send(message: impl Message) -> ();
        fn dispatch(message: impl Message, host: &mut C::Data<'_, '_>) -> Delivery;
        fn goto(to: impl Destination, host: &mut C::Data<'_, '_>) -> ();
        fn push(to: impl Destination, host: &mut C::Data<'_, '_>) -> ();
        fn pop(host: &mut C::Data<'_, '_>) -> ();
        fn clear_stack(host: &mut C::Data<'_, '_>) -> ();
        fn force(to: impl Destination, host: &mut C::Data<'_, '_>) -> ();
        fn set_state(to: impl Destination, host: &mut C::Data<'_, '_>) -> ();
        fn queue_push(to: impl Destination, host: &mut C::Data<'_, '_>) -> Ticket;
        fn cancel_waits(host: &mut C::Data<'_, '_>) -> ();
        fn stop_labels(host: &mut C::Data<'_, '_>) -> ();
        fn reset(host: &mut C::Data<'_, '_>) -> ();
        fn despawn(host: &mut C::Data<'_, '_>) -> ();
    }
}

impl<C: Lent + ?Sized> fmt::Debug for Instance<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Instance").field(&self.view().ok()).finish()
    }
}
