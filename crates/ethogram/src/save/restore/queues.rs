//! Restores what is waiting for an agent: mail, deferred events and queued pushes.

use std::sync::Arc;

use super::agent::Restorer;
use crate::error::Error;
use crate::save::mapping::Mapping;
use crate::save::model::{self, Message, Part};
use crate::save::report::AdjustmentKind;
use crate::save::{damaged, item};
use crate::typed::{Destination, ROOT};
use crate::value::{Symbol, Word};
use crate::world::{Deadline, Deferred, Delayed, Post, QueuedPush};

impl<'m> Restorer<'_, 'm> {
    pub(super) fn queues(&mut self, parts: &[Part]) -> Result<(), Error> {
        let mut latest = None;
        for part in parts {
            match *part {
                Part::Mail(ref message) => {
                    if let Some((event, payload)) = self.message(message, self.mapping)? {
                        self.actor.keep_letter(Post::Event(event), &payload);
                    }
                }
                Part::Force { machine, state } => self.force(machine, state)?,
                Part::Start(ref given) => self.start(given)?,
                _ if !self.actor.is_running() => {}
                Part::Delayed { ref message, to, deadline } => {
                    let deadline = self.deadline(deadline);
                    if latest.replace(deadline) > Some(deadline) {
                        return Err(damaged("its delayed mail is out of order"));
                    }
                    self.delayed(message, to, deadline)?;
                }
                Part::Deferred { ref message, keeper, expiry } => {
                    self.deferred(message, keeper, expiry)?
                }
                Part::QueuedPush { state, label, ticket, why } => {
                    self.push(state, label, ticket, why)?
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn text(&self, position: u32) -> Result<&'m Arc<str>, Error> {
        item(&self.translation.model.texts, position, "text")
    }

    /// A payload means what its `receiver` declares. Gives nothing if it is dropped.
    fn message(
        &mut self,
        message: &Message,
        receiver: &Mapping<'_>,
    ) -> Result<Option<(Symbol, Vec<Word>)>, Error> {
        let name = self.text(message.event)?;
        let event = self.translation.symbol(message.event, &mut self.actor.common.texts)?;
        let payload = message.payload.iter().map(|&value| self.word(value, (None, name)));
        let (payload, mut notes) = (payload.collect::<Result<_, _>>()?, Vec::new());
        let fitted =
            receiver.message((name, event), payload, &mut self.actor.common.texts, &mut notes);
        notes.iter().for_each(|note| self.report(note));
        Ok(fitted)
    }

    /// A `force` names its machine and state, so it must follow them across a rename.
    fn force(&mut self, machine: u32, state: u32) -> Result<(), Error> {
        let target = self.text(state)?;
        let (program, texts) = (self.actor.program, &mut self.actor.common.texts);
        let machine = self.translation.symbol(machine, texts)?;
        let state = self.translation.symbol(state, texts)?;
        let mut name = |state| texts.intern(program.state(state).name.clone());
        let is_for_it =
            [Symbol::EMPTY, Symbol::of(&self.mapping.saved.machine.name)].contains(&machine);
        let names = match self.mapping.successors.get(&state).filter(|_| is_for_it) {
            Some(&Some(state)) if machine == Symbol::EMPTY => [Word::Text(machine), name(state)],
            Some(&Some(state)) => [name(ROOT), name(state)],
            Some(None) => {
                self.note(AdjustmentKind::ForceLost, (None, target));
                return Ok(());
            }
            None => [machine, state].map(Word::Text),
        };
        self.actor.keep_letter(Post::Force, &names);
        Ok(())
    }

    fn start(&mut self, given: &[(u32, model::Value)]) -> Result<(), Error> {
        let mut pairs = Vec::new();
        for &(variable, value) in given {
            if let Some((index, word)) = self.variable(variable, value)? {
                pairs.extend([Word::Int(index.into()), word]);
            } else if let Some(index) = self.mapping.names.variables[variable as usize] {
                self.report(&self.mapping.reset_variable(index as usize));
            }
        }
        self.actor.keep_letter(Post::Start, &pairs);
        Ok(())
    }

    fn delayed(
        &mut self,
        message: &Message,
        to: model::Handle,
        deadline: Deadline,
    ) -> Result<(), Error> {
        let receiver = self.translation.mapping(to).unwrap_or(self.mapping);
        let Some(to) = self.translation.handle(to) else {
            self.note(AdjustmentKind::EventLost, (None, self.text(message.event)?));
            return Ok(());
        };
        let Some((event, payload)) = self.message(message, receiver)? else { return Ok(()) };
        let row = self.actor.row;
        self.actor.queues_mut().delay(row, Delayed { event, to, deadline }, &payload);
        Ok(())
    }

    fn deferred(
        &mut self,
        message: &Message,
        keeper: u32,
        expiry: Option<model::Deadline>,
    ) -> Result<(), Error> {
        let Some((event, mut payload)) = self.message(message, self.mapping)? else {
            return Ok(());
        };
        let definition = self.actor.definition;
        if definition.unit.event(event).is_none_or(|it| {
            self.actor.common.texts.fit_payload(&definition.unit, it, &mut payload).is_err()
        }) {
            self.note(AdjustmentKind::EventLost, (None, self.text(message.event)?));
            return Ok(());
        }
        // If its keeper is lost, the states change, and so it is offered again.
        let (keeper, row) = (self.state(keeper)?.0.unwrap_or(ROOT), self.actor.row);
        let deferred = Deferred { event, keeper, expiry: expiry.map(|it| self.deadline(it)) };
        self.actor.queues_mut().defer(row, deferred, &payload);
        Ok(())
    }

    fn push(
        &mut self,
        state: u32,
        label: Option<u32>,
        ticket: model::Ticket,
        why: model::Why,
    ) -> Result<(), Error> {
        let (now, saved) = self.state(state)?;
        let labels = &self.mapping.names.labels[state as usize];
        let label = label.map(|it| item(labels, it, "label")).transpose()?;
        let destination = now.filter(|&state| state != ROOT).and_then(|state| {
            Some(Destination { state, label: label.map_or(Some(None), |it| it.map(Some))? })
        });
        let Some(destination) = destination else {
            self.note(AdjustmentKind::PushLost, (None, &saved.name));
            return Ok(());
        };
        let ((number, epoch), why, row) = (self.ticket(ticket), self.why(why)?, self.actor.row);
        self.actor.queues_mut().pushes.push(
            row,
            destination,
            QueuedPush { destination, why, number, epoch },
        );
        Ok(())
    }
}
