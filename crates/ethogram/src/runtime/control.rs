//! What the host can tell an agent to do.

use super::World;
use crate::error::Error;
use crate::host::Lent;
use crate::name::{Destination, Message};
use crate::typed;
use crate::value::{Agent, IntoValues};
use crate::world::{Ask, Delivery, Ticket};

/// A call that runs an agent returns once it has settled and the mail that it sent has been
/// delivered. If the agent faults on the way, that is the call's error.
impl<H: Lent + ?Sized> World<H> {
    /// Queues an event for an agent's next turn.
    pub fn send(&mut self, agent: Agent, message: impl Message) -> Result<(), Error> {
        let event = self.engine.write_letter(message);
        self.engine.send(agent, event)
    }

    /// Queues an event for the next turn of every agent that is running.
    pub fn broadcast(&mut self, message: impl Message) -> Result<(), Error> {
        let event = self.engine.write_letter(message);
        self.engine.broadcast(event)
    }

    /// Delivers an event now.
    #[inline]
    pub fn dispatch(
        &mut self,
        agent: Agent,
        message: impl Message,
        host: &mut H::Data<'_, '_>,
    ) -> Result<Delivery, Error> {
        let (engine, mut host) = self.lend(host);
        let event = engine.write(message);
        engine.dispatch(&mut host, agent, event)
    }

    fn destination(
        &self,
        agent: Agent,
        to: &impl Destination,
    ) -> Result<typed::Destination, Error> {
        self.engine.definition(self.engine.locate(agent)?).find_destination(to)
    }

    fn ask(&mut self, agent: Agent, ask: Ask, host: &mut H::Data<'_, '_>) -> Result<(), Error> {
        let (engine, mut host) = self.lend(host);
        engine.ask(&mut host, agent, ask)
    }

    /// Replaces the top of an agent's stack, if its machine permits that.
    pub fn goto(
        &mut self,
        agent: Agent,
        to: impl Destination,
        host: &mut H::Data<'_, '_>,
    ) -> Result<(), Error> {
        self.ask(agent, Ask::Goto(self.destination(agent, &to)?), host)
    }

    /// Pauses the top of an agent's stack and enters a state above it, if its machine permits that.
    pub fn push(
        &mut self,
        agent: Agent,
        to: impl Destination,
        host: &mut H::Data<'_, '_>,
    ) -> Result<(), Error> {
        self.ask(agent, Ask::Push(self.destination(agent, &to)?), host)
    }

    /// Exits the top of an agent's stack and resumes the next.
    pub fn pop(&mut self, agent: Agent, host: &mut H::Data<'_, '_>) -> Result<(), Error> {
        self.ask(agent, Ask::Pop, host)
    }

    /// Exits an agent's whole stack, top first, and resumes nothing.
    pub fn clear_stack(&mut self, agent: Agent, host: &mut H::Data<'_, '_>) -> Result<(), Error> {
        self.ask(agent, Ask::ClearStack, host)
    }

    /// Exits an agent's whole stack and enters a state, in spite of holds, `allow` and `blocks`.
    pub fn force(
        &mut self,
        agent: Agent,
        to: impl Destination,
        host: &mut H::Data<'_, '_>,
    ) -> Result<(), Error> {
        self.ask(agent, Ask::Force(self.destination(agent, &to)?), host)
    }

    /// Makes a state all that is on an agent's stack, and runs no hook. Pending actions are
    /// cancelled. The new state's timers start now, and its label in the agent's next turn.
    pub fn set_state(
        &mut self,
        agent: Agent,
        to: impl Destination,
        host: &mut H::Data<'_, '_>,
    ) -> Result<(), Error> {
        let to = self.destination(agent, &to)?;
        let (engine, mut host) = self.lend(host);
        engine.set_state(&mut host, agent, to)
    }

    /// Pushes a state as soon as that is permitted, which may be now.
    pub fn queue_push(
        &mut self,
        agent: Agent,
        to: impl Destination,
        host: &mut H::Data<'_, '_>,
    ) -> Result<Ticket, Error> {
        let to = self.destination(agent, &to)?;
        let (engine, mut host) = self.lend(host);
        engine.queue_push(&mut host, agent, to)
    }

    /// Withdraws a queued push. Returns whether it was still queued.
    pub fn cancel_push(&mut self, ticket: Ticket) -> bool {
        self.engine.cancel_push(ticket)
    }

    /// Ends a host action with its result, or with `()` if it has none. The label goes on in the
    /// agent's next turn. Returns false, and does nothing, if the action is no longer pending.
    pub fn finish(
        &mut self,
        ticket: Ticket,
        result: impl IntoValues,
        host: &mut H::Data<'_, '_>,
    ) -> Result<bool, Error> {
        let (engine, mut host) = self.lend(host);
        engine.finish(&mut host, ticket, result)
    }

    /// Ends every wait and host action of the states on an agent's stack. Their labels go on.
    pub fn cancel_waits(&mut self, agent: Agent, host: &mut H::Data<'_, '_>) -> Result<(), Error> {
        let (engine, mut host) = self.lend(host);
        engine.cancel_waits(&mut host, agent)
    }

    /// Ends the labels of the states on an agent's stack, without `FINISHED`.
    pub fn stop_labels(&mut self, agent: Agent, host: &mut H::Data<'_, '_>) -> Result<(), Error> {
        let (engine, mut host) = self.lend(host);
        engine.stop_labels(&mut host, agent)
    }

    /// Exits all of an agent's states and starts it again, also if it has ended or faulted. Its
    /// variables get their initial values, and its mail is dropped. It keeps its handle, name, key,
    /// parameters and kept context.
    pub fn reset(&mut self, agent: Agent, host: &mut H::Data<'_, '_>) -> Result<(), Error> {
        let (engine, mut host) = self.lend(host);
        engine.reset(&mut host, agent)
    }

    /// Exits all of an agent's states and removes it. It is gone even if an `exit` hook faults.
    pub fn despawn(&mut self, agent: Agent, host: &mut H::Data<'_, '_>) -> Result<(), Error> {
        let (engine, mut host) = self.lend(host);
        engine.despawn(&mut host, agent)
    }
}
