//! What a closure can ask for: changes of state and of label, and mail.

use super::Cx;
use crate::name::{Destination, Key, Message, Name};
use crate::time::Time;
use crate::trace::{Operation, Reason};
use crate::typed;
use crate::value::{Agent, Symbol, Value, Word, composed};
use crate::world::data::{Post, Ticket};
use crate::world::rules::requests::Ask;
use crate::world::rules::scratch::Afterwards;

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
        self.act(|actor, origin| actor.request(Ask::Pop, origin))
    }

    /// Asks to exit the whole stack. Returns whether that is accepted.
    pub fn clear_stack(&mut self) -> bool {
        self.act(|actor, origin| actor.request(Ask::ClearStack, origin))
    }

    /// Pushes a state as soon as that is allowed.
    pub fn queue_push(&mut self, to: impl Destination) -> Option<Ticket> {
        let to = self.checked(self.actor.definition.find_destination(&to))?;
        self.actor.scratch.todo.labels_changed = true;
        self.act(|actor, origin| actor.queue_push_from(to, origin))
    }

    /// Starts another label of this code's state in place of the one that runs.
    pub fn jump(&mut self, label: impl Name) {
        let state = self.actor.call.origin.owner.state();
        let Some(label) = self.checked(self.actor.definition.find_label(state, label.name()))
        else {
            return;
        };
        if self.actor.scratch.leaving {
            self.act(|actor, origin| {
                actor.refuse(actor.why(origin, Operation::Goto), Reason::Leaving)
            });
        } else {
            self.actor.scratch.todo.jumped = true;
            self.change_labels(Afterwards::Jump(state, label));
        }
    }

    /// Withdraws the agent's delayed mail of an event.
    pub fn cancel(&mut self, event: impl Name) {
        let origin = self.actor.call.origin;
        self.actor.cancel_mail(Key::of(&event).symbol, origin);
    }

    /// Ends every wait and host action of the states on the stack. Their labels go on.
    pub fn cancel_waits(&mut self) {
        self.change_labels(Afterwards::CancelWaits);
    }

    /// Ends the labels of the states on the stack, without `FINISHED`.
    pub fn stop_labels(&mut self) {
        self.change_labels(Afterwards::StopLabels);
    }

    /// Despawns the agent when this step is complete.
    pub fn despawn(&mut self) {
        self.act(|actor, origin| actor.request_despawn(actor.why(origin, Operation::Despawn)));
    }

    /// Delivers an event to this agent before it settles.
    pub fn raise(&mut self, message: impl Message) {
        let (name, payload) = message.split();
        if self.checked(self.actor.definition.find_event(Key::of(&name))).is_some()
            && let Some(event) = self.write((name, payload))
        {
            self.act(|actor, origin| actor.raise(event, origin));
        }
    }

    /// Mails an event.
    pub fn send(&mut self, to: Agent, message: impl Message) {
        if let Some(event) = self.write(message) {
            self.act(|actor, origin| actor.send(Some(to), Post::Event(event), origin));
        }
    }

    /// Mails an event after a delay. It is sent even if this state is left.
    pub fn send_after<T: Time>(&mut self, delay: T, to: Agent, message: impl Message) {
        if let Some(event) = self.write(message) {
            let deadline = self.actor.deadline(delay.amount(), T::UNIT);
            self.act(|actor, origin| actor.send_later(Some(to), event, deadline, origin));
        }
    }

    /// Mails an event to the other agents of this group.
    pub fn broadcast(&mut self, message: impl Message) {
        if let Some(event) = self.write(message) {
            self.act(|actor, origin| _ = actor.post(None, Post::Event(event), origin));
        }
    }

    /// Mails an order to change to a state, whatever the receiver's guards and tables say.
    pub fn force(&mut self, agent: Agent, state: impl Name) {
        let state = self.actor.common.texts.intern(composed(state.name()));
        self.actor.scratch.letter.clear();
        self.actor.scratch.letter.extend([Word::Text(Symbol::EMPTY), state]);
        self.act(|actor, origin| actor.send(Some(agent), Post::Force, origin));
    }

    /// Spawns an agent of a machine in the same library, with values for its parameters. It starts
    /// with the next round of mail.
    pub fn spawn(&mut self, machine: impl Name, values: &[(&str, Value)]) -> Option<Agent> {
        let machine = self.checked(self.actor.definition.unit.find_machine(machine.name()))?;
        let (definition, common) =
            (self.actor.definition.sibling(machine), &mut *self.actor.common);
        self.actor.scratch.letter.clear();
        let values = values.iter().map(|(name, value)| (*name, value.clone()));
        let loaded =
            common.texts.load_arguments(&definition, values, &mut self.actor.scratch.letter);
        self.checked(loaded)?;
        self.act(|actor, origin| actor.spawn(machine, origin))
    }

    fn change_labels(&mut self, work: Afterwards) {
        self.actor.scratch.todo.labels_changed = true;
        self.afterwards(work);
    }

    /// Leaves the payload in `scratch.letter`.
    fn write(&mut self, message: impl Message) -> Option<Symbol> {
        let (name, payload) = message.split();
        let (key, common) = (Key::of(&name), &mut *self.actor.common);
        common.texts.load(payload, &mut self.actor.scratch.letter);
        let Some(event) = self.actor.definition.unit.event(key.symbol) else {
            common.texts.intern(composed(key.text));
            return Some(key.symbol);
        };
        let fitted = common.texts.fit_payload(
            &self.actor.definition.unit,
            event,
            &mut self.actor.scratch.letter,
        );
        self.checked(fitted).map(|()| key.symbol)
    }

    fn ask(&mut self, to: &impl Destination, ask: fn(typed::Destination) -> Ask) -> bool {
        let found = self.checked(self.actor.definition.find_destination(to));
        found.is_some_and(|to| self.act(|actor, origin| actor.request(ask(to), origin)))
    }
}
