//! Reading an agent from outside.

use std::borrow::Cow;
use std::fmt;
use std::time::Duration;

use super::Engine;
use crate::error::Error;
use crate::name::{Key, Name};
use crate::program::{Definition, SiteKind, State};
use crate::trace::{Detail, Fault, Names, Record};
use crate::typed::{self, ROOT, StateIndex};
use crate::value::{self, Agent, FromValue, Shape, Type, Value};
use crate::world::data::{Clock, Common, Rows, Status, Table, Thread, Ticket, Wait};
use crate::world::rules::{Actor, Cx};

/// One agent, to read. [`World::agent`](crate::World::agent) gives it.
#[derive(Clone, Copy)]
pub struct AgentView<'a> {
    agent: Agent,
    definition: &'a Definition,
    rows: &'a Rows,
    row: usize,
    clock: &'a Clock,
    common: &'a Common,
}

impl Engine {
    #[inline]
    pub fn view(&self, agent: Agent) -> Result<AgentView<'_>, Error> {
        let location = self.locate(agent)?;
        let Table { definition, rows } = &self.tables[location.table as usize];
        let (clock, row) = (&self.groups[rows.group as usize].clock, location.row as usize);
        Ok(AgentView { agent, definition, rows, row, clock, common: &self.common })
    }

    /// The living agents, in spawn order.
    pub fn agents(&self) -> impl Iterator<Item = AgentView<'_>> {
        let directory = &self.common.directory;
        let occupied = (0..).zip(&directory.slots).filter(|(_, it)| it.occupied);
        let mut slots: Vec<u32> = occupied.map(|(slot, _)| slot).collect();
        slots.sort_unstable_by_key(|&slot| directory.slots[slot as usize].serial);
        slots.into_iter().filter_map(|slot| self.view(directory.handle(slot)).ok())
    }
}

impl Cx<'_> {
    /// The agent, to read as its world would. In the middle of a change, it has the states that
    /// have been entered and not yet left.
    pub fn view(&self) -> AgentView<'_> {
        let Actor { definition, rows, row, clock, common, .. } = &self.actor;
        AgentView { agent: self.agent(), definition, rows, row: *row, clock, common }
    }
}

impl<'a> AgentView<'a> {
    /// Its handle.
    pub fn agent(&self) -> Agent {
        self.agent
    }

    /// The name that it was given, or else its machine's and its spawn number, as in `Guard#3`.
    pub fn name(&self) -> Cow<'a, str> {
        self.common.agent_name(self.agent).unwrap_or_default()
    }

    /// The number that ties it to the game's own object. It is 0 unless the host set it.
    pub fn key(&self) -> u64 {
        self.rows.keys.value(self.row)
    }

    /// The name of its machine.
    pub fn machine(&self) -> &'a str {
        self.definition.program().name()
    }

    /// Whether its machine is the one of that name, or extends it.
    pub fn is_a(&self, machine: &str) -> bool {
        self.definition.is_a(&crate::value::composed(machine))
    }

    /// The name of the file that declares its machine.
    pub fn file(&self) -> &'a str {
        self.definition.file()
    }

    /// The name of its group.
    pub fn group(&self) -> &'a str {
        &self.rows.group_name
    }

    /// Where it is in its life.
    pub fn status(&self) -> Status {
        self.rows.status[self.row]
    }

    /// Whether the host has [suspended](crate::World::set_suspended) it.
    pub fn is_suspended(&self) -> bool {
        self.rows.is_suspended(self.row)
    }

    /// What stopped it, if it has faulted.
    pub fn fault(&self) -> Option<&'a Fault> {
        self.common.directory.faults.get(self.agent.slot as usize)?.as_deref()
    }

    /// The time on its clock.
    pub fn now(&self) -> Duration {
        value::duration(self.rows.now(self.row, self.clock))
    }

    fn tracks(&self) -> &'a [StateIndex] {
        &self.rows.frames.tracks[self.row]
    }

    fn states(&self) -> impl Iterator<Item = &'a State> + use<'a> {
        let program = self.definition.program();
        self.tracks().iter().filter(|&&state| state != ROOT).map(|&state| program.state(state))
    }

    /// Its innermost active state; with parallel regions, that of the first. `None` if its stack is
    /// empty.
    pub fn state(&self) -> Option<&'a str> {
        self.leaves().next()
    }

    /// Its active states that have no children, in source order.
    pub fn leaves(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.states().filter(|state| state.children.is_empty()).map(|state| &*state.name)
    }

    /// All its active states, in source order.
    pub fn active(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.states().map(|state| &*state.name)
    }

    /// The top-level states on its stack, from the top down.
    pub fn stack(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let (program, row) = (self.definition.program(), self.row);
        let paused = self.rows.queues.iter().flat_map(move |queues| queues.stack.iter(row));
        self.active().take(1).chain(paused.map(|(_, it)| &*program.state(it.top).name))
    }

    /// Whether a state is active. A paused state is not, nor is one that the machine lacks.
    #[inline]
    pub fn is_in(&self, state: impl Name) -> bool {
        let found = self.definition.state_index(Key::of(&state));
        found.is_some_and(|state| self.definition.program().is_active(self.tracks(), state))
    }

    /// How long an active state has run.
    pub fn elapsed(&self, state: impl Name) -> Option<Duration> {
        let index = self.definition.state_index(Key::of(&state)).filter(|_| self.is_in(&state))?;
        Some(value::duration(self.rows.elapsed(
            self.row,
            self.definition.program(),
            index,
            self.clock,
        )))
    }

    /// Reads a variable or a parameter. A state's data is named like `Patrol.laps`.
    #[inline]
    pub fn get<T: FromValue>(&self, variable: impl Name) -> Result<T, Error> {
        self.rows.read(self.definition, self.row, Key::of(&variable), &self.common.texts)
    }

    /// The public variable or state with this key, if it has it.
    #[cfg(feature = "lang")]
    pub(crate) fn public(&self, key: crate::value::Symbol) -> Option<Value> {
        Some(self.common.value(self.rows.find_public(self.definition.program(), self.row, key)?))
    }

    /// Its parameters, its machine's variables and its states' data, with their names.
    pub fn variables(&self) -> impl Iterator<Item = (&'a str, Value)> + use<'a> {
        let Self { rows, row, common, .. } = *self;
        let variables = self.definition.program().variables.iter();
        variables.map(move |it| (&*it.name, common.value(rows.variables.get(it, row))))
    }

    fn threads(&self) -> impl Iterator<Item = &'a Thread> + use<'a> {
        let Self { rows, row, .. } = *self;
        let paused = rows.queues.iter().flat_map(move |queues| {
            queues.stack.iter(row).flat_map(|(_, it)| &queues.paused.threads[it.frame as usize])
        });
        rows.frames.threads[row].iter().chain(paused)
    }

    /// The host actions that it awaits, paused states' included, with the name of each.
    pub fn actions(&self) -> impl Iterator<Item = (&'a str, Ticket)> + use<'a> {
        self.pending().map(|(action, ticket)| (&*action.name, ticket))
    }

    /// The type of the result that a pending action is to be [finished](crate::World::finish) with.
    pub fn result_type(&self, ticket: Ticket) -> Option<Type> {
        self.pending().find(|(_, it)| *it == ticket).map(|(action, _)| action.result)
    }

    /// The types of an event's payload, if its library knows the event. They are for a host whose
    /// numbers do not say whether they are an `int`, a `float` or a `duration`.
    pub fn payload_types(&self, event: &str) -> Option<impl Iterator<Item = Type> + use<'a>> {
        let event = self.definition.unit.event(Key::of(event).symbol)?;
        Some(event.fields.iter().map(|field| field.ty))
    }

    /// The type of what [`get`](Self::get) reads.
    pub fn variable_type(&self, variable: impl Name) -> Result<Type, Error> {
        let declared = self.definition.find_variable(Key::of(&variable));
        declared.map(|(_, it)| it.ty).or_else(|_| self.get::<Value>(variable).map(|it| it.ty()))
    }

    /// What is inside one of those types.
    pub fn shape(&self, ty: Type) -> Shape {
        self.definition.unit.module.shape(ty)
    }

    fn pending(&self) -> impl Iterator<Item = (&'a typed::Extern, Ticket)> + use<'a> {
        let Self { agent, definition, .. } = *self;
        self.threads().filter_map(move |thread| {
            let Wait::Action(pending) = thread.wait else { return None };
            let SiteKind::Action { index, .. } = definition.program().site(thread.site).kind else {
                return None;
            };
            let ticket = Ticket { agent, number: pending.number, epoch: pending.epoch };
            Some((&definition.unit.module.externs[index as usize], ticket))
        })
    }

    /// Its last 100 changes of state, oldest first, if it was asked to keep them.
    pub fn history(&self) -> impl Iterator<Item = Record<'a>> + use<'a> {
        let (Self { agent, definition, common, .. }, key) = (*self, self.key());
        let history = common.directory.histories.get(agent.slot as usize);
        history.into_iter().flatten().flatten().map(move |past| Record {
            kind: past.kind,
            detail: Detail::Change(past.state, past.why),
            agent,
            key,
            tick: past.tick,
            time: past.time,
            is_replay: false,
            definition,
            names: common,
        })
    }
}

impl fmt::Debug for AgentView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(&self.name())
            .field("status", &self.status())
            .field("active", &Vec::from_iter(self.active()))
            .field("variables", &Vec::from_iter(self.variables()))
            .finish()
    }
}
