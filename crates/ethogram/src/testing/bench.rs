//! The world under test, and what each probe does to it.

use std::collections::HashMap;
use std::sync::Arc;

use super::probe::{Probe, Slot};
use super::stand_in::StandIn;
use crate::diagnostic::Problem;
use crate::error::Error;
use crate::library::Machines;
use crate::limits;
use crate::runtime::World;
use crate::source::Span;
use crate::trace::Names;
use crate::value::{Agent, Value};
use crate::world::{AgentView, Step};

const RATE: u32 = 60;

pub(super) struct Bench {
    pub world: World<StandIn>,
    pub stand_in: StandIn,
    pub machines: Machines<StandIn>,
    /// What the `expect` that is being evaluated has seen.
    pub notes: Vec<(Span, Seen)>,
    /// Why the test has failed.
    pub problem: Option<Problem>,
    /// The probe that is being answered.
    at: Span,
    /// How many agents each `let` has named.
    names: HashMap<Arc<str>, u32>,
    visits: usize,
}

pub(super) enum Seen {
    Value { value: Value, quoted: bool },
    States(Value),
}

/// Ends the test. The bench keeps the reason.
#[derive(Debug)]
pub(super) struct Stopped;

impl std::fmt::Display for Stopped {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the test has failed")
    }
}

type Answer<T = Value> = Result<T, Box<Problem>>;

impl Bench {
    pub fn new(machines: Machines<StandIn>, seed: u64) -> Self {
        let mut world = World::<StandIn>::new(seed);
        world.observe(StandIn::observe);
        // A test may read a `shared` value or a constant text before it has spawned anything.
        world.engine.common.texts.add_unit(&machines.unit);
        for shared in &machines.unit.module.shared {
            let default = world.engine.common.value(shared.default);
            world.set_shared(&*shared.name, default).expect("an empty world takes any value");
        }
        let (stand_in, at, names) = Default::default();
        Self { world, stand_in, machines, notes: Vec::new(), problem: None, at, names, visits: 0 }
    }

    pub fn answer(
        &mut self,
        probe: &Probe,
        at: Span,
        values: Vec<Value>,
    ) -> Result<Value, Stopped> {
        self.at = at;
        let answer = self.run(probe, values);
        self.problem = match (self.stand_in.fault.take(), answer) {
            (None, Ok(value)) => return Ok(value),
            (None, Err(problem)) => Some(*problem),
            (Some(fault), _) => {
                let state = fault.state().map(|state| format!(" in `{state}`")).unwrap_or_default();
                let message = format!("`{}` faulted{state}: {}", fault.name, fault.message());
                Some(Problem::error("E0611", fault.span, message).related(at, "the test was here"))
            }
        };
        Err(Stopped)
    }

    fn run(&mut self, probe: &Probe, mut values: Vec<Value>) -> Answer {
        let unit = self.machines.unit.clone();
        let module = &unit.module;
        let mut last = || values.pop().unwrap_or_default();
        match *probe {
            Probe::Spawn { machine, ref variables, ref name } => {
                return self.spawn(machine, variables.iter().copied().zip(values), name);
            }
            Probe::Send(event) => {
                let (receiver, event) = (self.agent(&last())?.agent(), event as usize);
                let sent = self.world.send(receiver, (&*module.events[event].name, values));
                self.check(sent)?;
            }
            Probe::Broadcast(event) => {
                self.visit_all()?;
                let sent = self.world.broadcast((&*module.events[event as usize].name, values));
                self.check(sent)?;
            }
            Probe::Force { ref machine, ref state } => self.force(&last(), machine, state)?,
            Probe::Advance => self.advance(last())?,
            Probe::Given(function) => {
                let answer = last();
                self.stand_in.give(function, values, answer);
            }
            Probe::Finish(action) => {
                let action = &module.externs[action as usize];
                let zero = || self.world.engine.common.value(module.zero(action.result));
                self.finish(&action.name, values.pop().unwrap_or_else(zero))?;
            }
            Probe::Read(slot) => return self.read(slot, &last()),
            Probe::Write { slot, component } => {
                let (value, owner) = (last(), last());
                self.write(slot, &owner, component, value)?;
            }
            Probe::Now => return Ok(Value::Duration(self.world.engine.clock.now)),
            Probe::Alive => return Ok(Value::Bool(self.agent(&last()).is_ok())),
            Probe::IsIn { machine, state } => {
                let state = &*unit.programs[machine as usize].state(state).name;
                return Ok(Value::Bool(self.agent(&last()).is_ok_and(|it| it.is_in(state))));
            }
            Probe::NameOf => return Ok(Value::Text(self.show(&last()).into())),
            Probe::Log => {
                let tick = self.world.engine.clock.tick as u64;
                self.stand_in.add(tick, "(test)", format_args!("log {}", last()));
            }
            Probe::Note { quoted } => {
                let value = last();
                self.notes.push((self.at, Seen::Value { value: value.clone(), quoted }));
                return Ok(value);
            }
            Probe::NoteStates => {
                let agent = last();
                self.notes.push((self.at, Seen::States(agent.clone())));
                return Ok(agent);
            }
            Probe::Expect if last() == Value::Bool(true) => self.notes.clear(),
            Probe::Expect => {
                let written = module.sources.excerpt(self.at).unwrap_or_default();
                let written = Vec::from_iter(written.lines().map(str::trim)).join(" ");
                return Err(
                    Problem::error("E0610", self.at, format!("expected `{written}`")).into()
                );
            }
        }
        Ok(Value::Nothing)
    }

    /// As `log` writes it.
    pub fn show(&self, value: &Value) -> String {
        self.world.engine.common.show(value)
    }

    fn stop(&self, reason: impl std::fmt::Display) -> Problem {
        Problem::error("E0612", self.at, format!("the test stopped: {reason}"))
    }

    fn check<T>(&self, result: Result<T, Error>) -> Answer<T> {
        result.map_err(|error| self.stop(error).into())
    }

    pub fn agent(&self, value: &Value) -> Answer<AgentView<'_>> {
        match *value {
            Value::Agent(Some(agent)) => self.check(self.world.agent(agent)),
            _ => Err(self.stop("the agent is `none`").into()),
        }
    }

    /// Counts work that grows with the crowd, so that a loop which spawns cannot run for hours.
    fn visit_all(&mut self) -> Answer<()> {
        self.visits += self.world.len();
        if self.visits <= limits::TEST_VISITS {
            return Ok(());
        }
        let reason = format_args!("its agents have had {} turns", limits::TEST_VISITS);
        Err(self.stop(reason).into())
    }

    fn spawn(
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

    fn force(&mut self, agent: &Value, machine: &str, state: &str) -> Answer<()> {
        let agent = self.agent(agent)?;
        if agent.machine() != machine {
            let reason =
                format!("`{}` is a `{}`, not a `{machine}`", agent.name(), agent.machine());
            return Err(self.stop(reason).into());
        }
        let forced = self.world.force(agent.agent(), state, &mut self.stand_in);
        self.check(forced)
    }

    /// A time ends with the first tick that reaches it, as a timer's does.
    fn advance(&mut self, amount: Value) -> Answer<()> {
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
        let is_short =
            |world: &World<_>| world.engine.clock.now < time || world.engine.clock.tick < tick;
        while is_short(&self.world) && self.stand_in.fault.is_none() {
            self.visit_all()?;
            self.world.tick(Step::hz(RATE), &mut self.stand_in);
        }
        Ok(())
    }

    fn finish(&mut self, action: &str, result: Value) -> Answer<()> {
        self.visit_all()?;
        let pending = || self.world.agents().flat_map(|agent| agent.actions());
        let tickets = pending().filter(|(name, _)| *name == action).map(|(_, ticket)| ticket);
        let tickets = Vec::from_iter(tickets);
        if tickets.is_empty() {
            let help = match pending().next() {
                Some((other, _)) => format!("`{other}` is awaited"),
                None => "`advance` until a label awaits it".into(),
            };
            return Err(self.stop(format_args!("no agent awaits `{action}`")).help(help).into());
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
            Slot::Variable { machine, variable } => {
                unit.programs[machine as usize].variables[variable as usize].name.clone()
            }
        }
    }

    fn read(&self, slot: Slot, owner: &Value) -> Answer {
        self.check(match slot {
            Slot::Shared(_) => self.world.shared(&*self.name(slot)),
            Slot::Variable { .. } => self.agent(owner)?.get(&*self.name(slot)),
        })
    }

    fn write(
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
            Slot::Variable { .. } => self.world.set(self.agent(owner)?.agent(), &*name, value),
        };
        self.check(written)
    }

    /// What an agent is doing, in words that follow its name.
    pub fn states(&self, agent: &Value) -> String {
        let Ok(agent) = self.agent(agent) else { return "has despawned".into() };
        let mut text = match Vec::from_iter(agent.active()).join(", ") {
            active if active.is_empty() => "is in no state".into(),
            active => format!("is in {active}"),
        };
        let paused = Vec::from_iter(agent.stack().skip(1));
        if !paused.is_empty() {
            text += &format!(", and has paused {}", paused.join(", "));
        }
        text
    }
}
