//! What happens on the stage, and the events that come of it.
//!
//! The rules are methods of [`Set`], which knows no world. They leave what they want done in its
//! outbox, so they are compiled once, whatever the host's type.

mod actions;
mod contacts;
mod controls;
mod outbox;
mod playback;
mod senses;
mod shots;
mod visits;
mod walks;

use std::sync::Arc;

use ethogram::Agent;
pub(crate) use outbox::{Letter, Outbox, payload};

use crate::input::Input;
use crate::plan::Plan;
use crate::space::{Bodies, Routes};
use crate::state::{Game, Handle, Order, Run};
use crate::unknown::unknown;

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

impl Set {
    /// Queues an input for the next tick, if it can be obeyed.
    pub fn order(&mut self, input: Input, by: Option<Agent>) -> Result<(), String> {
        self.plan.check(&input)?;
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
