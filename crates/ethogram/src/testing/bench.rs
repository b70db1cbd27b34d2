//! The world under test, and the answer to each probe.

use std::collections::HashMap;
use std::sync::Arc;

use super::probe::Probe;
use super::stand_in::StandIn;
use crate::diagnostic::Problem;
use crate::error::Error;
use crate::library::Machines;
use crate::limits;
use crate::runtime::World;
use crate::source::Span;
use crate::trace::{Fault, Names};
use crate::value::Value;
use crate::world::AgentView;

pub(super) struct Bench {
    pub world: World<StandIn>,
    pub stand_in: StandIn,
    pub machines: Machines<StandIn>,
    /// What the `expect` that is being evaluated has seen.
    pub notes: Vec<(Span, Seen)>,
    /// Why the test has failed.
    problem: Option<Problem>,
    /// The probe that is being answered.
    at: Span,
    /// How many agents each `let` has named.
    pub names: HashMap<Arc<str>, u32>,
    pub visits: usize,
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

pub(super) type Answer<T = Value> = Result<T, Box<Problem>>;

impl Bench {
    pub fn new(machines: Machines<StandIn>, seed: u64) -> Self {
        let mut world = World::<StandIn>::new(seed);
        world.set_observer(StandIn::observe);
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

    /// Why the driver faulted: a probe stopped it, or else its own code went wrong.
    pub fn verdict(&mut self, fault: &Fault) -> Problem {
        self.at = fault.span;
        self.problem.take().unwrap_or_else(|| {
            // The engine's own words advise a wait, which a test cannot have.
            let limit = format!("{} instructions", limits::INSTRUCTIONS_WITHOUT_A_WAIT);
            match fault.message().starts_with(&limit) {
                true => self.stop(format_args!("it has run {limit}")),
                false => self.stop(fault.message()),
            }
        })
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
            Probe::Given(ref pattern) => {
                let answer = last();
                self.stand_in.give(pattern, values, answer);
            }
            Probe::Called(ref pattern) => {
                return Ok(Value::Bool(self.stand_in.was_called(pattern, &values)));
            }
            Probe::Finish(action) => self.finish(
                &module.externs[action as usize].name,
                values[0].clone(),
                values.get(1),
            )?,
            Probe::Public(key, zero) => {
                let found = self.agent(&last()).ok().and_then(|it| it.public(key));
                return Ok(found.unwrap_or_else(|| Value::of(zero, module)));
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

    pub fn stop(&self, reason: impl std::fmt::Display) -> Problem {
        Problem::error("E0612", self.at, format!("the test stopped: {reason}"))
    }

    pub fn check<T>(&self, result: Result<T, Error>) -> Answer<T> {
        result.map_err(|error| self.stop(error).into())
    }

    pub fn agent(&self, value: &Value) -> Answer<AgentView<'_>> {
        match *value {
            Value::Agent(Some(agent)) => self.check(self.world.agent(agent)),
            _ => Err(self.stop("the agent is `none`").into()),
        }
    }
}
