//! What the host can tell an agent to do between ticks.

use super::Engine;
use crate::error::{Error, ErrorKind};
use crate::program::Owner;
use crate::trace::{Notes, Operation, Trigger, Why};
use crate::typed::{Destination, ROOT};
use crate::value::{Agent, IntoValues};
use crate::world::data::{Location, Status, Tempo, Ticket};
use crate::world::rules::{Actor, Ask, Host};

impl Engine {
    /// Runs an agent until it and its mail have settled. If it faults, that is the error.
    #[inline]
    pub fn operate<T>(
        &mut self,
        host: &mut dyn Host,
        agent: Agent,
        work: impl FnOnce(&mut Actor<'_>, &mut dyn Host) -> T,
    ) -> Result<T, Error> {
        let earlier_faults = self.common.notes.faults.len();
        let result = self.visit(host, self.locate(agent)?, work);
        self.conclude(host);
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

    pub fn ask(&mut self, host: &mut dyn Host, agent: Agent, ask: Ask) -> Result<(), Error> {
        let verdict = self.operate(host, agent, |actor, host| {
            let verdict =
                actor.request_as(ask, Owner::State(ROOT), Why::new(Trigger::Host, ask.operation()));
            actor.catch_up(host);
            verdict
        })?;
        verdict.map_err(|refusal| Error::new(ErrorKind::Refused, format_args!("refused {refusal}")))
    }

    /// As `operate`, for what only a running agent can do.
    fn operate_running<T>(
        &mut self,
        host: &mut dyn Host,
        agent: Agent,
        work: impl FnOnce(&mut Actor<'_>, &mut dyn Host) -> T,
    ) -> Result<T, Error> {
        if self.view(agent)?.status() != Status::Running {
            return Err(Error::new(ErrorKind::Refused, "refused: the agent is not running"));
        }
        self.operate(host, agent, work)
    }

    pub fn set_state(
        &mut self,
        host: &mut dyn Host,
        agent: Agent,
        to: Destination,
    ) -> Result<(), Error> {
        self.operate_running(host, agent, |actor, host| actor.set_state(host, to))
    }

    pub fn queue_push(
        &mut self,
        host: &mut dyn Host,
        agent: Agent,
        to: Destination,
    ) -> Result<Ticket, Error> {
        let ticket = self.operate_running(host, agent, |actor, host| {
            let ticket = actor.queue_push(to, Why::new(Trigger::Host, Operation::Push));
            actor.settle(host);
            ticket
        })?;
        ticket.map_err(|it| Error::new(ErrorKind::Limit, it))
    }

    pub fn cancel_push(&mut self, ticket: Ticket) -> bool {
        let Ok(Location { table, row }) = self.locate(ticket.agent) else { return false };
        let Some(queues) = &mut self.tables[table as usize].rows.queues else { return false };
        let mut queued = queues.pushes.in_order(row as usize).into_iter();
        let found =
            queued.find(|it| (it.item.number, it.item.epoch) == (ticket.number, ticket.epoch));
        found.map(|found| queues.pushes.remove(row as usize, found)).is_some()
    }

    pub fn set_suspended(&mut self, agent: Agent, is_suspended: bool) -> Result<(), Error> {
        let mut actor = self.actor(self.locate(agent)?);
        let (rows, row) = (&mut *actor.rows, actor.row);
        // It may have been passed over while it had mail, or something to settle.
        if rows.is_suspended(row) && !is_suspended && actor.has_work_waiting() {
            actor.rows.due.insert(row);
        }
        actor.rows.set_tempo(row, Tempo { is_suspended, ..actor.rows.tempos.value(row) });
        actor.schedule();
        Ok(())
    }

    /// Returns whether the action was still pending.
    pub fn finish(
        &mut self,
        host: &mut dyn Host,
        ticket: Ticket,
        result: impl IntoValues,
    ) -> Result<bool, Error> {
        let Ok(location) = self.locate(ticket.agent) else { return Ok(false) };
        let Some(index) = self.actor(location).pending_action(ticket) else { return Ok(false) };
        let common = &mut self.common;
        common.texts.load(result, &mut self.scratch.letter);
        let word = self.scratch.letter.first().copied().unwrap_or_default();
        let unit = &self.tables[location.table as usize].definition.unit;
        let action = &unit.module.externs[index as usize];
        let word = common.texts.fit(
            unit,
            word,
            action.result,
            format_args!("the result of `{}`", action.name),
        )?;
        self.operate(host, ticket.agent, |actor, host| actor.finish_action(host, ticket, word))?;
        Ok(true)
    }

    pub fn cancel_waits(&mut self, host: &mut dyn Host, agent: Agent) -> Result<(), Error> {
        self.operate(host, agent, |actor, host| {
            actor.cancel_waits(host);
            actor.settle(host);
        })
    }

    pub fn stop_labels(&mut self, host: &mut dyn Host, agent: Agent) -> Result<(), Error> {
        self.operate(host, agent, |actor, host| {
            actor.stop_labels(host);
            actor.settle(host);
        })
    }

    pub fn despawn(&mut self, host: &mut dyn Host, agent: Agent) -> Result<(), Error> {
        let why = Why::new(Trigger::Host, Operation::Despawn);
        self.operate(host, agent, |actor, host| actor.despawn(host, why))
    }

    pub fn reset(&mut self, host: &mut dyn Host, agent: Agent) -> Result<(), Error> {
        self.operate(host, agent, |actor, host| actor.reset(host))
    }
}
