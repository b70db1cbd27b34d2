//! Copies agents out of an engine, into the model.

mod agent;

use std::collections::{HashMap, HashSet};
use std::num::NonZeroU32;

use super::describe::{self, Counters};
use super::model::{self, Collection, Crowd, Group, Model, Section, Value};
use crate::program::{Definition, Register, Unit};
use crate::value::{Agent, Holder, Sort, Symbol, SymbolMap, Word};
use crate::world::{Directory, Engine, Location, Slot};

pub(super) struct Capture {
    pub model: Model,
    /// For each of the model's machines, a table that runs it.
    pub tables: Vec<u32>,
    /// Where each of the model's agents is.
    pub locations: Vec<Location>,
}

/// A model that has no machines yet. To describe them costs more than all the rest of a small world.
pub(super) struct Bare {
    pub model: Model,
    pub machines: Vec<Met>,
    locations: Vec<Location>,
}

/// A machine that has been met, and the sites that its agents have been found at.
pub(super) struct Met {
    pub definition: Definition,
    table: u32,
    timers: Vec<u32>,
    counters: Vec<Counters>,
    /// In the order of the description's waits.
    pub sites: Vec<u32>,
    /// By site: its position among those, and the registers of its locals.
    waits: HashMap<u32, (u32, Vec<Register>)>,
}

/// The model's lists of texts and of collections.
struct Texts<'a> {
    source: &'a crate::world::Texts,
    list: Vec<std::sync::Arc<str>>,
    positions: SymbolMap<u32>,
    collections: Vec<Collection>,
    /// Equal collections are written once, whether or not they share their memory.
    by_handle: HashMap<u64, u32>,
    by_bytes: HashMap<Vec<u8>, u32>,
}

struct Writer<'a> {
    engine: &'a Engine,
    capture: Bare,
    texts: Texts<'a>,
    /// Positions in the model, by the engine's own names for things.
    definitions: HashMap<(*const Unit, u32), u32>,
    groups: HashMap<u32, u32>,
    crowds: HashMap<u32, u32>,
    /// The agents whose faults the next tick will report.
    unreported: HashSet<Agent>,
}

pub(super) fn world(engine: &Engine) -> Capture {
    let mut writer = Writer::new(engine);
    (0..engine.groups.len() as u32).for_each(|group| _ = writer.group(group));
    (0..engine.tables.len() as u32).for_each(|table| _ = writer.crowd(table));
    engine.agents().for_each(|view| writer.agent(view.agent()));

    let mut shared: Vec<_> = engine.shared.values().collect();
    shared.sort_unstable_by_key(|(name, _)| name);
    let (common, directory) = (&engine.common, &engine.common.directory);
    let world = model::World {
        clock: engine.clock.into(),
        spawned: directory.spawned,
        tickets: common.tickets,
        epoch: common.epoch,
        generations: directory
            .free
            .iter()
            .map(|&slot| directory.handle(slot).generation.get())
            .collect(),
        free: directory.free.to_vec(),
        shared: shared
            .iter()
            .map(|(name, word)| (name.clone(), writer.texts.value(*word)))
            .collect(),
    };
    writer.capture.model.sections.extend([Section::World(world), Section::Slots(slots(directory))]);
    writer.finish().described()
}

fn slots(directory: &Directory) -> model::Slots {
    let is_last = |it: &Slot| !it.occupied && it.generation == NonZeroU32::MAX;
    let free = directory.free.iter().filter(|&&slot| is_last(&directory.slots[slot as usize]));
    let free: HashSet<_> = free.collect();
    let retired = (0..).zip(&directory.slots).filter(|(at, it)| is_last(it) && !free.contains(at));
    model::Slots {
        count: directory.slots.len() as u32,
        pool: directory.pool.map(|it| it.generation),
        retired: retired.map(|(slot, _)| slot).collect(),
    }
}

/// All of them are alive.
pub(super) fn agents(engine: &Engine, agents: Vec<Agent>) -> Capture {
    bare_agents(engine, agents).described()
}

pub(super) fn bare_agents(engine: &Engine, mut agents: Vec<Agent>) -> Bare {
    agents.sort_unstable_by_key(|agent| engine.common.directory.slots[agent.slot as usize].serial);
    agents.dedup();
    let mut writer = Writer::new(engine);
    agents.into_iter().for_each(|agent| writer.agent(agent));
    writer.finish()
}

impl Bare {
    fn described(self) -> Capture {
        let Self { mut model, machines, locations } = self;
        let (mut libraries, mut declarations) = (HashMap::new(), Vec::new());
        for Met { definition, sites, .. } in &machines {
            let library = *libraries.entry(definition.identity().0).or_insert_with(|| {
                declarations.push(describe::declarations(&definition.unit.module));
                declarations.len() as u32 - 1
            });
            model.machines.push(describe::machine(definition, library, sites));
        }
        model.sections.push(Section::Declarations(declarations));
        Capture { model, tables: machines.iter().map(|it| it.table).collect(), locations }
    }
}

impl<'a> Writer<'a> {
    fn new(engine: &'a Engine) -> Self {
        let (common, model) = (&engine.common, Model::default());
        Self {
            engine,
            capture: Bare { model, machines: Vec::new(), locations: Vec::new() },
            texts: Texts {
                source: &common.texts,
                list: Vec::new(),
                positions: SymbolMap::default(),
                collections: Vec::new(),
                by_handle: HashMap::new(),
                by_bytes: HashMap::new(),
            },
            definitions: HashMap::new(),
            groups: HashMap::new(),
            crowds: HashMap::new(),
            unreported: common.notes.faults.iter().map(|fault| fault.agent).collect(),
        }
    }

    fn finish(self) -> Bare {
        let Self { engine, mut capture, texts, .. } = self;
        (capture.model.seed, capture.model.texts) = (engine.common.seed, texts.list);
        let collections = Some(texts.collections).filter(|it| !it.is_empty());
        capture.model.sections.extend(collections.map(Section::Collections));
        capture
    }

    fn group(&mut self, index: u32) -> u32 {
        *self.groups.entry(index).or_insert_with(|| {
            let (group, groups) =
                (&self.engine.groups[index as usize], &mut self.capture.model.groups);
            groups.push(Group { name: group.name.clone(), clock: group.clock.into() });
            groups.len() as u32 - 1
        })
    }

    fn machine(&mut self, table: u32) -> u32 {
        let definition = &self.engine.tables[table as usize].definition;
        *self.definitions.entry(definition.identity()).or_insert_with(|| {
            self.capture.machines.push(Met {
                definition: definition.clone(),
                table,
                timers: describe::timed_transitions(definition),
                counters: describe::counters(definition),
                sites: Vec::new(),
                waits: HashMap::new(),
            });
            self.capture.machines.len() as u32 - 1
        })
    }

    fn crowd(&mut self, table: u32) -> u32 {
        if let Some(&known) = self.crowds.get(&table) {
            return known;
        }
        let rows = &self.engine.tables[table as usize].rows;
        let crowd = Crowd {
            machine: self.machine(table),
            group: self.group(rows.group),
            joined: rows.added,
        };
        let position = self.capture.model.crowds.len() as u32;
        self.capture.model.crowds.push(crowd);
        self.crowds.insert(table, position);
        position
    }

    fn agent(&mut self, handle: Agent) {
        let location = self.engine.common.directory.slots[handle.slot as usize].location;
        let (crowd, table) =
            (self.crowd(location.table), &self.engine.tables[location.table as usize]);
        let machine = self.capture.model.crowds[crowd as usize].machine;
        let writer = agent::AgentWriter {
            handle,
            directory: &self.engine.common.directory,
            program: table.definition.program(),
            rows: &table.rows,
            row: location.row as usize,
            reported: !self.unreported.contains(&handle),
            machine: &mut self.capture.machines[machine as usize],
            texts: &mut self.texts,
            parts: Vec::new(),
        };
        self.capture.model.agents.push(writer.write(crowd));
        self.capture.locations.push(location);
    }
}

impl Texts<'_> {
    fn position(&mut self, symbol: Symbol) -> u32 {
        *self.positions.entry(symbol).or_insert_with(|| {
            self.list.push(self.source.get(symbol).into());
            self.list.len() as u32 - 1
        })
    }

    fn value(&mut self, word: Word) -> Value {
        match word {
            Word::Nothing => Value::Nothing,
            Word::Bool(value) => Value::Bool(value),
            Word::Int(value) => Value::Int(value),
            Word::Float(value) => Value::Float(portable(value)),
            Word::Duration(value) => Value::Duration(value),
            Word::Vec2(value) => Value::Vec2(value.map(portable)),
            Word::Vec3(value) => Value::Vec3(value.map(portable)),
            Word::Text(symbol) => Value::Text(self.position(symbol)),
            Word::Agent(agent) => Value::Agent(agent.map(Into::into)),
            Word::Collection(_) => Value::Collection(self.collection(word)),
        }
    }

    fn collection(&mut self, word: Word) -> u32 {
        if let Some(&known) = self.by_handle.get(&word.bits()) {
            return known;
        }
        let values =
            Vec::from_iter(self.source.contents(word).words.iter().map(|&it| self.value(it)));
        let collection = match word.handle().sort() {
            Sort::List => Collection::List(values),
            Sort::Map => Collection::Map(values.as_chunks().0.into()),
            Sort::Record => Collection::Record(values.as_chunks().0.into()),
        };
        let bytes = postcard::to_allocvec(&collection).expect("it has only numbers");
        let position = *self.by_bytes.entry(bytes).or_insert_with(|| {
            self.collections.push(collection);
            self.collections.len() as u32 - 1
        });
        self.by_handle.insert(word.bits(), position);
        position
    }
}

/// Processors differ in the bits of a NaN, which nothing in the language can see.
pub(super) fn portable(number: f32) -> f32 {
    if number.is_nan() { f32::from_bits(0x7fc0_0000) } else { number }
}
