//! What the closures of a stage's machines are given: the stage's data, and the host's own.
//!
//! The stage's rules are methods of [`Set`], which knows no world. They leave what they want done in
//! its outbox, so they are compiled once, whatever the host's type.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use ethogram::{Agent, Cx, IntoValue, Ticket, Value};

use crate::error::{StageError, unknown};
use crate::input::Input;
use crate::plan::Plan;
use crate::space::{Bodies, Routes, Sense};
use crate::state::{Game, Handle, Order, Run};

/// The context of a stage's machines. `H` is whatever the host's own closures and observer need.
pub struct Host<H = ()> {
    data: H,
    pub(crate) set: Set,
}

#[derive(Default)]
pub(crate) struct Set {
    pub plan: Arc<Plan>,
    pub game: Game,
    pub run: Run,
    /// These are worked out from the rest, so neither a save nor a snapshot holds them.
    pub bodies: Bodies,
    pub routes: Routes,
    /// It is empty whenever the host has control.
    pub outbox: Outbox,
}

#[derive(Default)]
pub(crate) struct Outbox {
    pub letters: Vec<Letter>,
    pub results: Vec<(Ticket, Value)>,
}

pub(crate) struct Letter {
    /// `None` is everyone.
    pub to: Option<Agent>,
    pub event: Cow<'static, str>,
    pub payload: Vec<Value>,
}

/// A payload of values of several types.
macro_rules! payload {
    ($($value:expr),*) => { vec![$(ethogram::IntoValue::into_value($value)),*] };
}
pub(crate) use payload;

impl Outbox {
    pub fn send(&mut self, to: Agent, event: &'static str, payload: Vec<Value>) {
        self.letters.push(Letter { to: Some(to), event: event.into(), payload });
    }

    pub fn broadcast(&mut self, event: &'static str, payload: Vec<Value>) {
        self.letters.push(Letter { to: None, event: event.into(), payload });
    }
}

impl<H> Host<H> {
    pub(crate) fn new(data: H, set: Set) -> Self {
        Self { data, set }
    }

    /// The host's own data.
    pub fn data(&self) -> &H {
        &self.data
    }

    /// The same, to change. Saves and snapshots do not hold it.
    pub fn data_mut(&mut self) -> &mut H {
        &mut self.data
    }

    /// What `seen(machine)` gives the agent.
    pub fn seen(&mut self, cx: &Cx<'_>, machine: &str) -> Result<Option<Agent>, StageError> {
        self.set.nearest(Sense::Sight, cx, machine).map_err(StageError::new)
    }

    /// What `touched(machine)` gives the agent.
    pub fn touched(&mut self, cx: &Cx<'_>, machine: &str) -> Result<Option<Agent>, StageError> {
        self.set.nearest(Sense::Touch, cx, machine).map_err(StageError::new)
    }

    /// Where an agent was as the tick began.
    pub fn position(&self, agent: Agent) -> Option<[f32; 2]> {
        self.set.bodies.get(agent).map(|body| body.position())
    }

    /// Has an action finished as the next tick begins, whatever its machine's `rate`. A rollback keeps
    /// this. A load does not, so call it in [`Phase::Restored`](ethogram::Phase::Restored) too.
    pub fn finish_next_tick(&mut self, ticket: Ticket, result: impl IntoValue) {
        self.set.game.promised.push((ticket, result.into_value()));
    }
}

impl Set {
    /// Queues an input for the next tick, if it can be obeyed.
    pub fn order(&mut self, input: Input, by: Option<Agent>) -> Result<(), String> {
        input.check(&self.plan)?;
        if let Input::Load(slot) = &input {
            self.slot(slot)?;
        }
        self.run.orders.push(Order { input, by: by.map(Handle) });
        Ok(())
    }

    pub fn slot(&self, name: &str) -> Result<Arc<ethogram::Save>, String> {
        let known = || self.run.slots.keys().map(String::as_str);
        self.run.slots.get(name).cloned().ok_or_else(|| unknown("saved game", name, known()))
    }

    pub fn player(&self) -> Option<Agent> {
        self.game.named(self.plan.player.as_ref()?)
    }
}

impl<H: fmt::Debug> fmt::Debug for Host<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Host").field("data", &self.data).finish_non_exhaustive()
    }
}
