//! Changes that code or the host asks for: judged at once, made when the step is complete.

use super::actor::Actor;
use super::host::Host;
use super::permission::Passes;
use super::scratch::Afterwards;
use crate::program::{Change, Origin, Owner};
use crate::trace::{Operation, Reason, Refusal, Why};
use crate::typed::{Destination, ROOT, StateIndex};
use crate::world::data::{QueuedPush, Ticket, Work};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Ask {
    Goto(Destination),
    Push(Destination),
    Pop,
    ClearStack,
    Force(Destination),
}

impl Ask {
    pub fn operation(self) -> Operation {
        match self {
            Self::Goto(_) => Operation::Goto,
            Self::Push(_) => Operation::Push,
            Self::Pop => Operation::Pop,
            Self::ClearStack => Operation::ClearStack,
            Self::Force(_) => Operation::Force,
        }
    }

    fn target(self) -> StateIndex {
        match self {
            Self::Goto(to) | Self::Push(to) | Self::Force(to) => to.state,
            Self::Pop | Self::ClearStack => ROOT,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Request {
    pub ask: Ask,
    pub source: StateIndex,
    pub why: Why,
}

impl Actor<'_> {
    /// Returns whether it was accepted.
    pub fn request(&mut self, ask: Ask, origin: Origin) -> bool {
        let verdict = self.request_as(ask, origin.owner, self.why(origin, ask.operation()));
        verdict.map_err(|_| self.spend(Work::Refusal, origin)).is_ok()
    }

    pub fn request_as(&mut self, ask: Ask, owner: Owner, why: Why) -> Result<(), Refusal> {
        let request = Request { ask, source: owner.state(), why: Why { to: ask.target(), ..why } };
        let passes = match owner {
            Owner::Urgent(_) => Passes::EveryHold,
            Owner::Label(state, _) => Passes::HoldOf(state),
            _ => Passes::NoHold,
        };
        let verdict = match ask {
            _ if self.scratch.leaving => Err(Reason::Leaving),
            _ if !self.is_running() => Err(Reason::NotRunning),
            _ if self.scratch.todo.asked.request.is_some() => Err(Reason::NotFirst),
            Ask::Force(_) => Ok(()),
            _ => self.judge(&self.plan(ask, owner.state()), passes),
        };
        verdict.map_err(|reason| self.refuse(request.why, reason))?;
        self.scratch.todo.asked.request = Some(request);
        Ok(())
    }

    /// Notes a refusal for the report and the observer.
    #[cold]
    pub fn refuse(&mut self, why: Why, reason: Reason) -> Refusal {
        let refusal =
            Refusal { agent: self.agent(), definition: self.definition.clone(), why, reason };
        if self.common.ticking {
            self.common.notes.refusals.push(refusal.clone());
        }
        if self.common.observed {
            self.scratch.todo.afterwards.push_back(Afterwards::Refused(refusal.clone()));
        }
        refusal
    }

    fn plan(&self, ask: Ask, source: StateIndex) -> Change {
        let program = self.program;
        match ask {
            Ask::Goto(to) => {
                // A transition's action runs after its state was left.
                let mut path = program.path(source);
                let source = path.find(|&state| program.is_active(self.coming_tracks(), state));
                Change::Go(program.route(source.unwrap_or(ROOT), &[to.state], to.label))
            }
            Ask::Push(to) => Change::Push(program.route_from_outside(Some(to))),
            Ask::Pop => Change::Pop(program.route_from_outside(None)),
            Ask::ClearStack => Change::Replace(program.route_from_outside(None)),
            Ask::Force(to) => Change::Replace(program.route_from_outside(Some(to))),
        }
    }

    pub fn grant(&mut self, host: &mut dyn Host, request: Request) {
        let change = self.plan(request.ask, request.source);
        // A transition of the same step may have changed the stack since the request was judged.
        if let Err(reason) = self.judge_stack(&change) {
            self.refuse(request.why, reason);
            return self.catch_up(host);
        }
        self.plan_change(&change, request.why);
        self.change(host, &change);
    }

    pub fn request_despawn(&mut self, why: Why) {
        self.scratch.todo.asked.despawn.get_or_insert(why);
    }

    /// Faults the agent if its queue is full.
    pub fn queue_push_from(&mut self, destination: Destination, origin: Origin) -> Option<Ticket> {
        let ticket = self.queue_push(destination, self.why(origin, Operation::Push));
        ticket.map_err(|problem| self.fault(origin, format_args!("{problem}"))).ok()
    }

    /// Fails if the queue is full.
    pub fn queue_push(&mut self, destination: Destination, why: Why) -> Result<Ticket, String> {
        let row = self.row;
        let queued = self.queues_mut().pushes.len(row);
        self.lack_of_room(queued, "pushes are queued").map_or(Ok(()), Err)?;
        let ticket @ Ticket { number, epoch, .. } = self.new_ticket();
        let why = Why { to: destination.state, ..why };
        self.queues_mut().pushes.push(
            row,
            destination,
            QueuedPush { destination, why, number, epoch },
        );
        Ok(ticket)
    }

    /// Makes the first queued push that is allowed now, and returns whether there was one.
    #[inline]
    pub fn grant_queued_push(&mut self, host: &mut dyn Host) -> bool {
        self.queues().is_some_and(|it| !it.pushes.is_empty(self.row)) && self.grant_first_push(host)
    }

    fn grant_first_push(&mut self, host: &mut dyn Host) -> bool {
        let row = self.row;
        let allowed = |push: &QueuedPush| {
            self.judge(&self.plan(Ask::Push(push.destination), ROOT), Passes::NoHold).is_ok()
        };
        let firsts = self.queues().into_iter().flat_map(|it| it.pushes.firsts(row));
        let Some(found) = firsts.filter(|it| allowed(&it.item)).min_by_key(|it| it.number) else {
            return false;
        };
        self.queues_mut().pushes.remove(row, found);
        let QueuedPush { destination, why, .. } = found.item;
        self.grant(host, Request { ask: Ask::Push(destination), source: ROOT, why });
        true
    }
}
