//! Events from the host.

use super::Engine;
use crate::error::{Error, ErrorKind};
use crate::name::{Key, Message, Name};
use crate::value::{Agent, Symbol, composed};
use crate::world::data::{Location, Post};
use crate::world::rules::{Delivery, Host};

impl Engine {
    /// Leaves the payload in `vm.payload`. An event that no machine here declares has its name
    /// kept, so that the trace can tell what was dropped.
    #[inline]
    pub fn write(&mut self, message: impl Message) -> Symbol {
        let (name, payload) = message.split();
        let (key, common) = (Key::of(&name), &mut self.common);
        common.texts.load(payload, &mut self.scratch.vm.payload);
        if name.id().is_none() || common.observed {
            common.texts.intern(composed(key.text));
        }
        key.symbol
    }

    /// The same for an event that will wait, and so may be saved or traced later.
    pub fn write_letter(&mut self, message: impl Message) -> Symbol {
        let (name, payload) = message.split();
        self.write((name.name(), payload))
    }

    /// Returns whether the table's machine knows the event.
    #[inline]
    fn check_payload(&mut self, table: usize, event: Symbol) -> Result<bool, Error> {
        let definition = &self.tables[table].definition;
        let Some(event) = definition.unit.event(event) else { return Ok(false) };
        self.common
            .texts
            .fit_payload(&definition.unit, event, &mut self.scratch.vm.payload)
            .map(|()| true)
    }

    /// The event has been written.
    pub fn send(&mut self, agent: Agent, event: Symbol) -> Result<(), Error> {
        let location = self.locate(agent)?;
        self.check_payload(location.table as usize, event)?;
        self.actor(location)
            .keep_in_hand(Post::Event(event))
            .map_err(|it| Error::new(ErrorKind::Limit, it))
    }

    /// The event has been written. If its payload is wrong for any agent, none gets it.
    pub fn broadcast(&mut self, event: Symbol) -> Result<(), Error> {
        (*self.scratch.letter).clone_from(&self.scratch.vm.payload);
        // Libraries may differ in an event's types, so each fits the payload as it was given. They may
        // differ in its defaults too, and each receiver adds its own on delivery.
        let fit = |this: &mut Self, table: u32| {
            this.scratch.vm.payload.clone_from(&this.scratch.letter);
            this.check_payload(table as usize, event)?;
            this.scratch.vm.payload.truncate(this.scratch.letter.len());
            Ok::<_, Error>(())
        };
        (0..self.tables.len() as u32).try_for_each(|table| fit(self, table))?;
        for table in 0..self.tables.len() as u32 {
            fit(self, table)?;
            let mut from = 0;
            while let Some(row) = self.tables[table as usize].rows.first_listening(from) {
                let mut actor = self.actor(Location { table, row: row as u32 });
                actor
                    .keep_in_hand(Post::Event(event))
                    .unwrap_or_else(|it| actor.warn_of_loss(event, &it));
                from = row + 1;
            }
        }
        Ok(())
    }

    /// The event has been written.
    pub fn dispatch(
        &mut self,
        host: &mut dyn Host,
        agent: Agent,
        event: Symbol,
    ) -> Result<Delivery, Error> {
        let is_declared = self.check_payload(self.locate(agent)?.table as usize, event)?;
        self.operate(host, agent, |actor, host| {
            let delivery = match is_declared && actor.is_running() {
                true => actor.deliver(host, event),
                false => actor.receive(host, event),
            };
            actor.settle(host);
            delivery
        })
    }
}
