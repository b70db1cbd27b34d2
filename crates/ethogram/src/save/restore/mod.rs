//! Puts a model into an engine, fitting it to the machines as they are now.
//!
//! Nothing in the model is trusted. A reference to nothing is an error; whatever else does not fit
//! is handled as if the machine had changed, so the result is always one that the engine can run.
//! No code runs here: what needs the host is left as [`Repairs`].

mod agent;
mod labels;
mod queues;
mod states;

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::Arc;

use super::mapping::Mapping;
use super::model::{self, Crowd, Handle, Model, Value};
use super::report::{AdjustmentKind, Reporter};
use super::{damaged, item};
use crate::error::Error;
use crate::program::Definition;
use crate::value::{Agent, Symbol, Word};
use crate::world::{Clock, Engine, Repairs, Seat, Slot, Texts, Ticket};

/// No count of ticks, tickets or spawns gets this far, and from here none can overflow.
const LARGEST_COUNT: i64 = 1 << 60;

#[derive(Clone, Copy)]
pub(super) enum Placing<'a> {
    /// Into an empty engine, with the saved clocks, handles and tickets.
    AsSaved(&'a model::World),
    /// Beside the engine's own agents, on its clocks, with new handles and tickets.
    AsNewcomers,
}

#[derive(Default)]
pub(super) struct Restored {
    pub reporter: Reporter,
    /// The agents that need the host before they can go on.
    pub arrivals: Vec<(Agent, Repairs)>,
}

impl Restored {
    /// The pending actions of the labels that do not go on.
    pub fn orphans(&self) -> Vec<Ticket> {
        self.arrivals.iter().flat_map(|(_, it)| &it.orphans).map(|orphan| orphan.ticket).collect()
    }
}

/// Turns the save's values into the engine's.
struct Translation<'a> {
    model: &'a Model,
    /// For each of the model's texts that has been needed.
    symbols: Vec<Option<Symbol>>,
    /// Only for newcomers.
    handles: Option<HashMap<Handle, Agent>>,
}

/// Where the agents of one crowd go.
#[derive(Clone, Copy)]
struct Berth<'a> {
    mapping: &'a Mapping<'a>,
    table: u32,
    /// How far the clock there is ahead of the saved one.
    time: i64,
    ticks: i64,
    regrouped: bool,
}

/// `definitions` has one for each of the model's machines. `bind` is told which of them a new table
/// is for, and says whether its contexts are to be validated.
pub(super) fn restore(
    model: &Model,
    definitions: &[Option<&Definition>],
    placing: Placing<'_>,
    engine: &mut Engine,
    bind: &mut dyn FnMut(usize) -> bool,
) -> Result<Restored, Error> {
    let mappings = model.machines.iter().zip(definitions);
    let mappings = mappings.map(|(saved, now)| now.map(|now| Mapping::new(saved, now)).transpose());
    let mappings = mappings.collect::<Result<Vec<_>, _>>()?;
    let mut translation =
        Translation { model, symbols: vec![None; model.texts.len()], handles: None };
    let mut restored = Restored::default();
    match placing {
        Placing::AsSaved(world) => {
            set_up(model, world, engine)?;
            share(world, definitions, engine, &mut translation, &mut restored.reporter)?;
        }
        Placing::AsNewcomers => {
            let directory = &mut engine.common.directory;
            let handles: HashMap<_, _> =
                model.agents.iter().map(|it| (it.handle, directory.allocate())).collect();
            if handles.len() < model.agents.len() {
                return Err(damaged("two agents have one handle"));
            }
            translation.handles = Some(handles);
        }
    }

    let mut groups = (0..).zip(&engine.groups).map(|(at, it)| (it.name.clone(), at)).collect();
    let berths =
        model.crowds.iter().map(|it| berth(model, it, &mappings, &mut groups, engine, bind));
    let berths = berths.collect::<Result<Vec<_>, _>>()?;
    for saved in &model.agents {
        let Some(berth) = *item(&berths, saved.crowd, "machine")? else {
            let machine = &model.machines[model.crowds[saved.crowd as usize].machine as usize];
            return Err(Error::new(
                crate::ErrorKind::UnknownName,
                crate::diagnostic::printable::message(&format!(
                    "the save has agents of `{0}`, and there is no such machine; if it was renamed, add `was \"{0}\"` after its new name",
                    machine.name
                )),
            ));
        };
        let handle = translation.handle(saved.handle).expect("every agent was given one");
        let seat = engine.give_seat(handle, berth.table);
        let repairs = agent::restore(
            saved,
            engine.actor(seat),
            berth,
            &mut translation,
            &mut restored.reporter,
        )?;
        restored.reporter.migration.agents.push((saved.handle.into(), handle));
        restored.arrivals.extend(repairs.are_needed().then_some((handle, repairs)));
    }
    if let Placing::AsSaved(_) = placing {
        for (crowd, berth) in model.crowds.iter().zip(berths) {
            let joined = count(crowd.joined)?;
            berth.iter().for_each(|it| engine.tables[it.table as usize].rows.added = joined);
        }
    }
    Ok(restored)
}

fn count(count: u64) -> Result<u64, Error> {
    if count <= LARGEST_COUNT as u64 { Ok(count) } else { Err(damaged("a count is too large")) }
}

fn clock(model::Clock { now, tick, dt, carry, parts }: model::Clock) -> Result<Clock, Error> {
    let is_possible =
        now >= 0 && (0..=LARGEST_COUNT).contains(&tick) && dt >= 0.0 && carry < parts.max(1);
    is_possible
        .then_some(Clock { now, tick, dt, carry, parts, replays_until: 0 })
        .ok_or_else(|| damaged("a clock is impossible"))
}

/// Gives an empty engine the saved counts, clocks and handles.
fn set_up(model: &Model, world: &model::World, engine: &mut Engine) -> Result<(), Error> {
    engine.clock = clock(world.clock)?;
    let mut names = std::collections::HashSet::new();
    for group in &model.groups {
        if !names.insert(&group.name) {
            return Err(damaged("two groups have one name"));
        }
        engine.add_group(group.name.clone(), clock(group.clock)?);
    }
    let common = &mut engine.common;
    (common.seed, common.tickets, common.epoch) = (model.seed, count(world.tickets)?, world.epoch);

    let (directory, clash) = (&mut common.directory, || damaged("its handles do not agree"));
    for &generation in &world.generations {
        let generation = NonZeroU32::new(generation).ok_or_else(clash)?;
        directory.slots.push(Slot { generation, occupied: false, seat: Seat::AWAITED, serial: 0 });
    }
    let mut used = vec![false; directory.slots.len()];
    for slot in model.agents.iter().map(|it| it.handle.slot).chain(world.free.iter().copied()) {
        *used.get_mut(slot as usize).filter(|used| !**used).ok_or_else(clash)? = true;
    }
    (directory.spawned, directory.alive) = (count(world.spawned)?, model.agents.len());
    directory.free.clone_from(&world.free);
    let mut unused = 0..world.spawned;
    for agent in &model.agents {
        let slot = &mut directory.slots[agent.handle.slot as usize];
        if slot.generation != agent.handle.generation || !unused.contains(&agent.spawn_number) {
            return Err(clash());
        }
        (slot.occupied, slot.serial, unused.start) =
            (true, agent.spawn_number, agent.spawn_number + 1);
    }
    Ok(())
}

/// Sets the `shared` values that still fit every declaration of their names.
fn share(
    world: &model::World,
    definitions: &[Option<&Definition>],
    engine: &mut Engine,
    translation: &mut Translation<'_>,
    reporter: &mut Reporter,
) -> Result<(), Error> {
    for (name, value) in &world.shared {
        let word = translation.word(*value, &mut engine.common.texts)?;
        let fits = |unit: &crate::program::Unit| {
            let mut declared = unit.module.shared.iter().filter(|it| it.name == *name);
            declared.all(|it| unit.fit(word, it.ty).is_some())
        };
        if definitions.iter().flatten().all(|it| fits(&it.unit)) {
            engine.shared.insert(Symbol::of(name), (name.clone(), word));
        } else {
            reporter.note(AdjustmentKind::VariableReset, &"".into(), (None, name), None);
        }
    }
    Ok(())
}

/// Gives nothing for a crowd whose machine is gone, which matters only if it has agents.
fn berth<'a>(
    model: &Model,
    crowd: &Crowd,
    mappings: &'a [Option<Mapping<'a>>],
    groups: &mut HashMap<Arc<str>, u32>,
    engine: &mut Engine,
    bind: &mut dyn FnMut(usize) -> bool,
) -> Result<Option<Berth<'a>>, Error> {
    let saved = item(&model.groups, crowd.group, "group")?;
    let Some(mapping) = item(mappings, crowd.machine, "machine")? else { return Ok(None) };
    // Agents that the host put in a group of its own choosing stay there.
    let name = if saved.name == mapping.saved.group { &mapping.now.group } else { &saved.name };
    let group =
        *groups.entry(name.clone()).or_insert_with(|| engine.add_group(name.clone(), engine.clock));
    let (then, now) = (clock(saved.clock)?, engine.groups[group as usize].clock);
    Ok(Some(Berth {
        mapping,
        table: engine.table_in(mapping.definition, group, || bind(crowd.machine as usize)),
        time: now.now - then.now,
        ticks: now.tick - then.tick,
        regrouped: *name != saved.name,
    }))
}

impl Translation<'_> {
    /// Gives nothing for an agent that did not come along.
    fn handle(&self, handle: Handle) -> Option<Agent> {
        self.handles.as_ref().map_or(Some(handle.into()), |handles| handles.get(&handle).copied())
    }

    fn symbol(&mut self, position: u32, texts: &mut Texts) -> Result<Symbol, Error> {
        let text = item(&self.model.texts, position, "text")?;
        Ok(*self.symbols[position as usize]
            .get_or_insert_with(|| texts.intern(text.clone()).symbol()))
    }

    fn word(&mut self, value: Value, texts: &mut Texts) -> Result<Word, Error> {
        Ok(match value {
            Value::Nothing => Word::Nothing,
            Value::Bool(value) => Word::Bool(value),
            Value::Int(value) => Word::Int(value),
            Value::Float(value) => Word::Float(value),
            Value::Duration(value) => Word::Duration(value),
            Value::Vec2(value) => Word::Vec2(value),
            Value::Vec3(value) => Word::Vec3(value),
            Value::Text(position) => Word::Text(self.symbol(position, texts)?),
            Value::Agent(handle) => Word::Agent(handle.and_then(|it| self.handle(it))),
        })
    }
}
