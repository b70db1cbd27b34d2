//! What a closure can ask for: changes of state and of label, and mail.

use super::Cx;
use crate::name::{Destination, Key, Message, Name};
use crate::time::Time;
use crate::trace::{Operation, Reason};
use crate::typed;
use crate::value::{Agent, Symbol, Value, Word, composed};
use crate::world::outbox::Receiver;
use crate::world::queues::Post;
use crate::world::visit::Afterwards;
use crate::world::{Ask, Ticket};

/// Changes and mail. None takes effect before the closure has returned.
impl Cx<'_> {
    /// Asks for a change to a state when this step is complete. Returns whether that is accepted.
    pub fn goto(&mut self, to: impl Destination) -> bool {
        self.ask(&to, Ask::Goto)
    }

    /// Asks to pause the top of the stack and enter a state above it. Returns whether that is
    /// accepted. A step of a label that does this is followed by a wait until it is resumed.
    pub fn push(&mut self, to: impl Destination) -> bool {
        self.ask(&to, Ask::Push)
    }

    /// Asks to exit the top of the stack and resume the next. Returns whether that is accepted.
    pub fn pop(&mut self) -> bool {
        self.actor.request(Ask::Pop, *self.origin)
    }

    /// Asks to exit the whole stack. Returns whether that is accepted.
    pub fn clear_stack(&mut self) -> bool {
        self.actor.request(Ask::ClearStack, *self.origin)
    }

    /// Pushes a state as soon as that is allowed.
    pub fn queue_push(&mut self, to: impl Destination) -> Option<Ticket> {
        let to = self.checked(self.actor.definition.find_destination(&to))?;
        self.actor.common.visit.meddled = true;
        self.actor.queue_push_from(to, *self.origin)
    }

    /// Starts another label of this code's state in place of the one that runs.
    pub fn jump(&mut self, label: impl Name) {
        let state = self.origin.owner.state();
        let Some(label) = self.checked(self.actor.definition.find_label(state, label.name()))
        else {
            return;
        };
        if self.actor.common.visit.leaving {
            self.actor.refuse(self.actor.why(*self.origin, Operation::Goto), Reason::Leaving);
        } else {
            self.actor.common.visit.jumped = true;
            self.meddle(Afterwards::Jump(state, label));
        }
    }

    /// Ends every wait and host action of the states on the stack. Their labels go on.
    pub fn cancel_waits(&mut self) {
        self.meddle(Afterwards::CancelWaits);
    }

    /// Ends the labels of the states on the stack, without `FINISHED`.
    pub fn stop_labels(&mut self) {
        self.meddle(Afterwards::StopLabels);
    }

    /// Despawns the agent when this step is complete.
    pub fn despawn(&mut self) {
        self.actor.request_despawn(self.actor.why(*self.origin, Operation::Despawn));
    }

    /// Delivers an event to this agent before it settles.
    pub fn raise(&mut self, message: impl Message) {
        let (name, payload) = message.split();
        if self.checked(self.actor.definition.find_event(Key::of(&name))).is_some()
            && let Some(event) = self.write((name, payload))
        {
            self.actor.raise(event, *self.origin);
        }
    }

    /// Mails an event.
    pub fn send(&mut self, to: Agent, message: impl Message) {
        if let Some(event) = self.write(message) {
            self.actor.send(Some(to), Post::Event(event), *self.origin);
        }
    }

    /// Mails an event after a delay. It is sent even if this state is left.
    pub fn send_after<T: Time>(&mut self, delay: T, to: Agent, message: impl Message) {
        if let Some(event) = self.write(message) {
            let deadline = self.actor.deadline(delay.amount(), T::UNIT);
            self.actor.send_later(Some(to), event, deadline, *self.origin);
        }
    }

    /// Mails an event to the other agents of this group.
    pub fn broadcast(&mut self, message: impl Message) {
        if let Some(event) = self.write(message) {
            self.actor.post(Receiver::AllBut(self.agent()), Post::Event(event), *self.origin);
        }
    }

    /// Mails an order to change to a state, whatever the receiver's guards and tables say.
    pub fn force(&mut self, agent: Agent, state: impl Name) {
        let common = &mut *self.actor.common;
        let state = common.texts.intern(composed(state.name()));
        common.visit.arguments.clear();
        common.visit.arguments.extend([Word::Text(Symbol::EMPTY), state]);
        self.actor.send(Some(agent), Post::Force, *self.origin);
    }

    /// Spawns an agent of a machine in the same library, with values for its parameters. It starts
    /// with the next round of mail.
    pub fn spawn(&mut self, machine: impl Name, values: &[(&str, Value)]) -> Option<Agent> {
        let machine = self.checked(self.actor.definition.unit.find_machine(machine.name()))?;
        let (definition, common) =
            (self.actor.definition.sibling(machine), &mut *self.actor.common);
        common.visit.arguments.clear();
        let values = values.iter().map(|(name, value)| (*name, value.clone()));
        let loaded = common.texts.load_arguments(&definition, values, &mut common.visit.arguments);
        self.checked(loaded)?;
        self.actor.spawn(machine, *self.origin)
    }

    fn meddle(&mut self, with_labels: Afterwards) {
        self.actor.common.visit.meddled = true;
        self.afterwards(with_labels);
    }

    /// Leaves the payload in `visit.arguments`.
    fn write(&mut self, message: impl Message) -> Option<Symbol> {
        let (name, payload) = message.split();
        let (key, common) = (Key::of(&name), &mut *self.actor.common);
        common.texts.load(payload, &mut common.visit.arguments);
        let Some(event) = self.actor.definition.unit.event(key.symbol) else {
            common.texts.intern(composed(key.text));
            return Some(key.symbol);
        };
        let fitted = self.actor.definition.fit_payload(event, &mut common.visit.arguments);
        self.checked(fitted).map(|()| key.symbol)
    }

    fn ask(&mut self, to: &impl Destination, ask: fn(typed::Destination) -> Ask) -> bool {
        let found = self.checked(self.actor.definition.find_destination(to));
        found.is_some_and(|to| self.actor.request(ask(to), *self.origin))
    }
}
