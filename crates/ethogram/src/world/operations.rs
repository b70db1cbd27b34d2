//! What the host can do to agents between ticks.

use std::sync::Arc;

use super::actor::Actor;
use super::directory::Seat;
use super::engine::Engine;
use super::events::Delivery;
use super::host::{Host, Hosts};
use super::queues::Post;
use super::requests::Ask;
use super::table::Status;
use super::ticket::Ticket;
use crate::error::{Error, ErrorKind};
use crate::limits;
use crate::name::{Key, Message, Name};
use crate::program::Owner;
use crate::trace::{Notes, Operation, Trigger, Why};
use crate::typed::{Destination, ROOT};
use crate::value::{Agent, IntoValues, Symbol, Value, Word};

/// An agent that the host is spawning, once all that could fail has been checked.
pub(crate) struct Newcomer {
    pub table: u32,
    pub name: Option<Arc<str>>,
    pub key: u64,
    pub history: bool,
}

impl Engine {
    pub fn admit(&mut self, newcomer: Newcomer) -> (Agent, Seat) {
        let agent = self.common.directory.allocate();
        let seat = self.give_seat(agent, newcomer.table);
        if newcomer.name.is_some() {
            *self.common.directory.names.entry(agent.slot as usize) = newcomer.name;
        }
        if newcomer.key != 0 {
            *self.actor(seat).rows.keys.entry(seat.row as usize) = newcomer.key;
        }
        if newcomer.history {
            self.keep_history(agent);
        }
        (agent, seat)
    }

    pub fn keep_history(&mut self, agent: Agent) {
        let history = self.common.directory.histories.entry(agent.slot as usize);
        history.get_or_insert_with(|| std::collections::VecDeque::with_capacity(limits::HISTORY));
    }

    /// `values` are pairs of a variable's index and its value.
    pub fn start(&mut self, hosts: &mut dyn Hosts, seat: Seat, values: &[Word]) {
        self.common.visit.payload.clear();
        self.common.visit.payload.extend_from_slice(values);
        self.visit(hosts, seat, |actor, host| {
            actor.start(host, Trigger::Host);
            actor.settle(host);
        });
    }

    /// Runs an agent until it and its mail have settled. If it faults, that is the error.
    #[inline]
    pub fn operate<T>(
        &mut self,
        hosts: &mut dyn Hosts,
        agent: Agent,
        work: impl FnOnce(&mut Actor<'_>, &mut dyn Host) -> T,
    ) -> Result<T, Error> {
        let earlier_faults = self.common.notes.faults.len();
        let result = self.visit(hosts, self.seat(agent)?, work);
        self.conclude(hosts);
        self.claim_fault(agent, earlier_faults).map(|()| result)
    }

    /// Takes a fault of this agent out of the next report, from those after the first `skip`.
    #[inline]
    pub fn claim_fault(&mut self, agent: Agent, skip: usize) -> Result<(), Error> {
        let Some(Notes { faults, .. }) = self.common.notes.in_use() else { return Ok(()) };
        match faults[skip..].iter().position(|fault| fault.agent == agent) {
            Some(at) => Err(Error::new(ErrorKind::Fault, faults.remove(skip + at))),
            None => Ok(()),
        }
    }

    /// Leaves the payload in `visit.payload`. An event that no machine here declares has its name
    /// kept, so that the trace can tell what was dropped.
    #[inline]
    pub fn write(&mut self, message: impl Message) -> Symbol {
        let (name, payload) = message.split();
        let (key, common) = (Key::of(&name), &mut self.common);
        common.texts.load(payload, &mut common.visit.payload);
        if name.id().is_none() || common.observed {
            common.texts.intern(key.text);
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
        definition.fit_payload(event, &mut self.common.visit.payload).map(|()| true)
    }

    fn check_room(&self, slot: u32) -> Result<(), Error> {
        if (self.common.directory.undelivered.value(slot as usize) as usize) < limits::MAIL {
            return Ok(());
        }
        let message = format_args!("an agent already has {} undelivered events", limits::MAIL);
        Err(Error::new(ErrorKind::Limit, message))
    }

    fn queue(&mut self, seat: Seat, event: Symbol) {
        let payload = std::mem::take(&mut self.common.visit.payload);
        self.actor(seat).keep_letter(Post::Event(event), &payload);
        self.common.visit.payload = payload;
    }

    /// The event has been written.
    pub fn send(&mut self, agent: Agent, event: Symbol) -> Result<(), Error> {
        let seat = self.seat(agent)?;
        self.check_payload(seat.table as usize, event)?;
        self.check_room(agent.slot)?;
        self.queue(seat, event);
        Ok(())
    }

    /// The event has been written. Either every agent gets it or none does.
    pub fn broadcast(&mut self, event: Symbol) -> Result<(), Error> {
        for table in 0..self.tables.len() {
            self.check_payload(table, event)?;
        }
        (0..self.common.directory.slots.len() as u32).try_for_each(|slot| self.check_room(slot))?;
        for table in 0..self.tables.len() as u32 {
            let mut from = 0;
            while let Some(row) = self.tables[table as usize].rows.first_listening(from) {
                self.queue(Seat { table, row: row as u32 }, event);
                from = row + 1;
            }
        }
        Ok(())
    }

    /// The event has been written.
    pub fn dispatch(
        &mut self,
        hosts: &mut dyn Hosts,
        agent: Agent,
        event: Symbol,
    ) -> Result<Delivery, Error> {
        let is_declared = self.check_payload(self.seat(agent)?.table as usize, event)?;
        self.operate(hosts, agent, |actor, host| {
            let delivery = match is_declared && actor.is_running() {
                true => actor.deliver(host, event),
                false => actor.receive(host, event),
            };
            actor.settle(host);
            delivery
        })
    }

    pub fn ask(&mut self, hosts: &mut dyn Hosts, agent: Agent, ask: Ask) -> Result<(), Error> {
        let verdict = self.operate(hosts, agent, |actor, host| {
            let verdict =
                actor.request_as(ask, Owner::state(ROOT), Why::new(Trigger::Host, ask.operation()));
            actor.catch_up(host);
            verdict
        })?;
        verdict.map_err(|refusal| Error::new(ErrorKind::Refused, format_args!("refused {refusal}")))
    }

    /// As `operate`, for what only a running agent can do.
    fn operate_running<T>(
        &mut self,
        hosts: &mut dyn Hosts,
        agent: Agent,
        work: impl FnOnce(&mut Actor<'_>, &mut dyn Host) -> T,
    ) -> Result<T, Error> {
        if self.view(agent)?.status() != Status::Running {
            return Err(Error::new(ErrorKind::Refused, "refused: the agent is not running"));
        }
        self.operate(hosts, agent, work)
    }

    pub fn set_state(
        &mut self,
        hosts: &mut dyn Hosts,
        agent: Agent,
        to: Destination,
    ) -> Result<(), Error> {
        self.operate_running(hosts, agent, |actor, host| actor.set_state(host, to))
    }

    pub fn queue_push(
        &mut self,
        hosts: &mut dyn Hosts,
        agent: Agent,
        to: Destination,
    ) -> Result<Ticket, Error> {
        let ticket = self.operate_running(hosts, agent, |actor, host| {
            let ticket = actor.queue_push(to, Why::new(Trigger::Host, Operation::Push));
            actor.settle(host);
            ticket
        })?;
        let full = || {
            Error::new(ErrorKind::Limit, format_args!("{} pushes are queued already", limits::MAIL))
        };
        ticket.ok_or_else(full)
    }

    pub fn cancel_push(&mut self, ticket: Ticket) -> bool {
        let Ok(Seat { table, row }) = self.seat(ticket.agent) else { return false };
        let Some(queues) = &mut self.tables[table as usize].rows.queues else { return false };
        let mut queued = queues.pushes.iter(row as usize);
        let found = queued.find(|(_, it)| (it.number, it.epoch) == (ticket.number, ticket.epoch));
        let node = found.map(|(node, _)| node);
        drop(queued);
        node.map(|node| queues.pushes.remove(row as usize, node)).is_some()
    }

    /// Returns whether the action was still pending.
    pub fn finish(
        &mut self,
        hosts: &mut dyn Hosts,
        ticket: Ticket,
        result: impl IntoValues,
    ) -> Result<bool, Error> {
        let Ok(seat) = self.seat(ticket.agent) else { return Ok(false) };
        let Some(index) = self.actor(seat).pending_action(ticket) else { return Ok(false) };
        let common = &mut self.common;
        common.texts.load(result, &mut common.visit.arguments);
        let word = common.visit.arguments.first().copied().unwrap_or_default();
        let definition = self.definition(seat);
        let action = &definition.unit.module.externs[index as usize];
        let word = definition.expect(
            word,
            action.result,
            format_args!("the result of `{}`", action.name),
        )?;
        self.operate(hosts, ticket.agent, |actor, host| actor.finish_action(host, ticket, word))?;
        Ok(true)
    }

    pub fn cancel_waits(&mut self, hosts: &mut dyn Hosts, agent: Agent) -> Result<(), Error> {
        self.operate(hosts, agent, |actor, host| {
            actor.cancel_waits(host);
            actor.settle(host);
        })
    }

    pub fn stop_labels(&mut self, hosts: &mut dyn Hosts, agent: Agent) -> Result<(), Error> {
        self.operate(hosts, agent, |actor, host| {
            actor.stop_labels(host);
            actor.settle(host);
        })
    }

    pub fn despawn(&mut self, hosts: &mut dyn Hosts, agent: Agent) -> Result<(), Error> {
        let why = Why::new(Trigger::Host, Operation::Despawn);
        self.operate(hosts, agent, |actor, host| actor.despawn(host, why))
    }

    pub fn reset(&mut self, hosts: &mut dyn Hosts, agent: Agent) -> Result<(), Error> {
        self.operate(hosts, agent, |actor, host| actor.reset(host))
    }

    #[inline]
    pub fn set(&mut self, agent: Agent, key: Key<'_>, value: Value) -> Result<(), Error> {
        let is_text = matches!(value, Value::Text(_));
        self.actor(self.seat(agent)?).set_variable(key, value)?;
        if is_text {
            self.tidy_texts();
        }
        Ok(())
    }
}

impl Actor<'_> {
    #[inline]
    pub fn set_variable(&mut self, key: Key<'_>, value: Value) -> Result<(), Error> {
        let (_, variable) = self.definition.find_variable(key)?;
        let word = self.common.texts.word(value);
        let word =
            self.definition.expect(word, variable.ty, format_args!("`{}`", variable.name))?;
        self.rows.variables.set(variable, self.row, word);
        Ok(())
    }
}
