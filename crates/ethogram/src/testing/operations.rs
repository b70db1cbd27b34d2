//! What a test does to the world under test, all through the API that a game has.

use std::sync::Arc;

use super::bench::{Answer, Bench};
use super::probe::Slot;
use crate::limits;
use crate::runtime::World;
use crate::typed::TIME_SCALE;
use crate::value::{Agent, Value};
use crate::world::TimeStep;

/// Ticks in a second.
const RATE: u32 = 60;

impl Bench {
    /// Counts work that grows with the crowd, so that a loop which spawns cannot run for hours.
    pub(super) fn visit_all(&mut self) -> Answer<()> {
        self.visits += self.world.len();
        if self.visits <= limits::TEST_VISITS {
            return Ok(());
        }
        let reason = format_args!("its agents have had {} turns", limits::TEST_VISITS);
        Err(self.stop(reason).into())
    }

    pub(super) fn spawn(
        &mut self,
        machine: u32,
        values: impl Iterator<Item = (u32, Value)>,
        name: &Option<Arc<str>>,
    ) -> Answer {
        let machine = self.machines.at(machine);
        let variables = &machine.definition.program().variables;
        let mut spawn = machine.agent();
        for (variable, value) in values {
            spawn = spawn.set(&*variables[variable as usize].name, value);
        }
        if let Some(name) = name {
            let count = self.names.entry(name.clone()).or_default();
            *count += 1;
            spawn =
                spawn.name(if *count == 1 { name.to_string() } else { format!("{name}#{count}") });
        }
        let agent = self.world.spawn(spawn, &mut self.stand_in);
        Ok(Value::Agent(Some(self.check::<Agent>(agent)?)))
    }

    pub(super) fn force(&mut self, agent: &Value, machine: &str, state: &str) -> Answer<()> {
        let agent = self.agent(agent)?;
        if !agent.is_a(machine) {
            let reason =
                format!("`{}` is a `{}`, not a `{machine}`", agent.name(), agent.machine());
            return Err(self.stop(reason).into());
        }
        let forced = self.world.force(agent.agent(), state, &mut self.stand_in);
        self.check(forced)
    }

    /// A time ends with the first tick that reaches it, as a timer's does.
    pub(super) fn advance(&mut self, amount: Value) -> Answer<()> {
        let clock = self.world.engine.clock;
        let (time, tick) = match amount {
            Value::Duration(time @ 0..) => (clock.now.saturating_add(time), 0),
            Value::Int(ticks @ 0..) => (0, clock.tick.saturating_add(ticks)),
            _ => return Err(self.stop(format_args!("it cannot advance by {amount}")).into()),
        };
        let seconds = limits::TEST_SECONDS;
        if time > seconds * 1_000_000_000 || tick > seconds * i64::from(RATE) {
            return Err(self.stop(format_args!("its clock would pass {seconds} seconds")).into());
        }
        self.stand_in.forget_calls();
        let is_short =
            |world: &World<_>| world.engine.clock.now < time || world.engine.clock.tick < tick;
        while is_short(&self.world) && self.stand_in.fault.is_none() {
            self.visit_all()?;
            self.world.tick(TimeStep::hz(RATE), &mut self.stand_in);
        }
        Ok(())
    }

    pub(super) fn finish(
        &mut self,
        action: &str,
        result: Value,
        only: Option<&Value>,
    ) -> Answer<()> {
        self.visit_all()?;
        let only = only.map(|it| self.agent(it)).transpose()?;
        let agents =
            || self.world.agents().filter(|it| only.is_none_or(|only| only.agent() == it.agent()));
        let pending = || agents().flat_map(|agent| agent.actions());
        let tickets = pending().filter(|(name, _)| *name == action).map(|(_, ticket)| ticket);
        let tickets = Vec::from_iter(tickets);
        if tickets.is_empty() {
            let help = match pending().next() {
                Some((other, _)) => format!("`{other}` is awaited"),
                None => "`advance` until a label awaits it".into(),
            };
            let who = only
                .map_or("no agent awaits".into(), |it| format!("`{}` does not await", it.name()));
            return Err(self.stop(format_args!("{who} `{action}`")).help(help).into());
        }
        for ticket in tickets {
            let finished = self.world.finish(ticket, result.clone(), &mut self.stand_in);
            self.check(finished)?;
        }
        Ok(())
    }

    fn name(&self, slot: Slot) -> Arc<str> {
        let unit = &self.machines.unit;
        match slot {
            Slot::Shared(shared) => unit.module.shared[shared as usize].name.clone(),
            Slot::TimeScale => TIME_SCALE.into(),
            Slot::Variable { machine, variable } => {
                unit.programs[machine as usize].variables[variable as usize].name.clone()
            }
        }
    }

    pub(super) fn read(&self, slot: Slot, owner: &Value) -> Answer {
        self.check(match slot {
            Slot::Shared(_) => self.world.shared(&*self.name(slot)),
            _ => self.agent(owner)?.get(&*self.name(slot)),
        })
    }

    pub(super) fn write(
        &mut self,
        slot: Slot,
        owner: &Value,
        part: Option<u8>,
        mut value: Value,
    ) -> Answer<()> {
        if let Some(component) = part {
            let (vector, texts) = (self.read(slot, owner)?, &mut self.world.engine.common.texts);
            let vector = texts.word(vector).with_component(component, texts.word(value));
            value = texts.value(vector);
        }
        let name = self.name(slot);
        let written = match slot {
            Slot::Shared(_) => self.world.set_shared(&*name, value),
            _ => self.world.set(self.agent(owner)?.agent(), &*name, value),
        };
        self.check(written)
    }
}
