//! Puts a model into an engine, fitting it to the machines as they are now.
//!
//! Nothing in the model is trusted. A reference to nothing is an error; whatever else does not fit
//! is handled as if the machine had changed, so the result is always one that the engine can run.
//! No code runs here: what needs the host is left as [`Repairs`].

mod agent;
mod labels;
mod queues;
mod shared;
mod states;
mod world;

use std::cell::OnceCell;
use std::collections::HashMap;

use self::world::{berths, count, set_up};
use super::format1::{self, Upgraded};
use super::mapping::{Mapping, Saved};
use super::model::{self, Collection, Handle, Known, Model, Value};
use super::removal::no_such_machine;
use super::report::Reporter;
use super::{damaged, item};
use crate::error::Error;
use crate::limits;
use crate::program::{Definition, Unit};
use crate::value::{Agent, Holder, Sort, Symbol, Word};
use crate::world::{Engine, Repairs, Texts, Ticket};

/// No count of ticks, tickets or spawns gets this far, and from here none can overflow.
const LARGEST_COUNT: i64 = 1 << 60;

#[derive(Clone, Copy)]
pub(super) enum Placing<'a> {
    /// Into an empty engine, with the saved clocks, handles and tickets. It has the libraries that
    /// were given, which may declare `shared` values even if the save has none of their machines.
    AsSaved(&'a model::World, &'a [&'a Unit]),
    /// Beside the engine's own agents, on its clocks, with new handles and tickets.
    AsNewcomers,
}

#[derive(Default)]
pub(super) struct Restored {
    pub reporter: Reporter,
    /// The agents that need the host before they can go on.
    pub arrivals: Vec<(Agent, Repairs)>,
    /// For newcomers: the new ticket of each pending action and queued push, by its saved number
    /// and epoch.
    pub tickets: HashMap<(u64, u32), Ticket>,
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
    collections: &'a [Collection],
    /// For each of those that has been needed: its word, whether it has lost a handle, and its depth.
    made: Vec<Option<(Word, bool, usize)>>,
    /// Only for newcomers.
    handles: Option<HashMap<Handle, Agent>>,
    mappings: &'a [Option<Mapping<'a>>],
    /// The crowd of each agent, once delayed mail has asked for its receiver's.
    crowds: OnceCell<HashMap<Handle, u32>>,
    tickets: HashMap<(u64, u32), Ticket>,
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
    let upgrades = upgrades(model, definitions)?;
    let mappings = mappings(model, definitions, &upgrades)?;
    let mut translation = Translation {
        model,
        symbols: vec![None; model.texts.len()],
        collections: model.collections(),
        made: vec![None; model.collections().len()],
        handles: None,
        mappings: &mappings,
        crowds: OnceCell::new(),
        tickets: HashMap::new(),
    };
    let mut restored = Restored::default();
    match placing {
        Placing::AsSaved(world, given) => {
            set_up(model, world, engine)?;
            shared::restore(world, given, engine, &mut translation, &mut restored.reporter)?;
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

    let berths = berths(model, &mappings, engine, bind)?;
    for saved in &model.agents {
        let Some(berth) = *item(&berths, saved.crowd, "machine")? else {
            let machine = &model.machines[model.crowds[saved.crowd as usize].machine as usize];
            return Err(no_such_machine(&machine.name));
        };
        let handle = translation.handle(saved.handle).expect("every agent was given one");
        let location = engine.give_row(handle, berth.table);
        let repairs = agent::restore(
            saved,
            engine.actor(location),
            berth,
            &mut translation,
            &mut restored.reporter,
        )?;
        restored.reporter.migration.agents.push((saved.handle.into(), handle));
        restored.arrivals.extend(repairs.are_needed().then_some((handle, repairs)));
    }
    if let Placing::AsSaved(..) = placing {
        for (crowd, berth) in model.crowds.iter().zip(berths) {
            let joined = count(crowd.joined)?;
            berth.iter().for_each(|it| engine.tables[it.table as usize].rows.added = joined);
        }
    }
    Ok(Restored { tickets: translation.tickets, ..restored })
}

/// For each machine that is saved in format 1, and is still there.
fn upgrades(
    model: &Model,
    definitions: &[Option<&Definition>],
) -> Result<Vec<Option<Upgraded>>, Error> {
    let machines = model.machines.iter().zip(definitions).enumerate();
    let upgrade = machines.map(|(position, (machine, now))| match (&machine.known, now) {
        (Known::Format1(description), Some(now)) => {
            format1::upgrade(model, position, description, now).map(Some)
        }
        _ => Ok(None),
    });
    upgrade.collect()
}

fn mappings<'a>(
    model: &'a Model,
    definitions: &[Option<&'a Definition>],
    upgrades: &'a [Option<Upgraded>],
) -> Result<Vec<Option<Mapping<'a>>>, Error> {
    let machines = model.machines.iter().zip(definitions).zip(upgrades);
    let map = machines.map(|((machine, now), upgraded)| {
        let (description, declarations, guesses) = match (&machine.known, upgraded) {
            (_, Some(it)) => (&it.description, &it.declarations, it.guesses.as_ref()),
            (Known::Description(it), _) => {
                (it, item(model.declarations(), it.declarations, "library")?, None)
            }
            (Known::Format1(_), None) => return Ok(None),
        };
        now.map(|now| Mapping::new(Saved { machine, description, declarations, guesses }, now))
            .transpose()
    });
    map.collect()
}

impl<'a> Translation<'a> {
    /// How the machine of a saved agent has changed.
    fn mapping(&self, agent: Handle) -> Option<&'a Mapping<'a>> {
        let agents = self.model.agents.iter();
        let crowds = self.crowds.get_or_init(|| agents.map(|it| (it.handle, it.crowd)).collect());
        let crowd = self.model.crowds.get(*crowds.get(&agent)? as usize)?;
        self.mappings.get(crowd.machine as usize)?.as_ref()
    }

    /// Gives nothing for an agent that did not come along.
    fn handle(&self, handle: Handle) -> Option<Agent> {
        self.handles.as_ref().map_or(Some(handle.into()), |handles| handles.get(&handle).copied())
    }

    fn symbol(&mut self, position: u32, texts: &mut Texts) -> Result<Symbol, Error> {
        let text = item(&self.model.texts, position, "text")?;
        Ok(*self.symbols[position as usize]
            .get_or_insert_with(|| texts.intern(text.clone()).symbol()))
    }

    /// Also tells whether it has, or has inside it, a handle of an agent that did not come along.
    fn word(&mut self, value: Value, texts: &mut Texts) -> Result<(Word, bool), Error> {
        self.word_within(value, limits::NESTING, texts)
    }

    fn word_within(
        &mut self,
        value: Value,
        depth: usize,
        texts: &mut Texts,
    ) -> Result<(Word, bool), Error> {
        let word = match value {
            Value::Nothing => Word::Nothing,
            Value::Bool(value) => Word::Bool(value),
            Value::Int(value) => Word::Int(value),
            Value::Float(value) => Word::Float(value),
            Value::Duration(value) => Word::Duration(value),
            Value::Vec2(value) => Word::Vec2(value),
            Value::Vec3(value) => Word::Vec3(value),
            Value::Text(position) => Word::Text(self.symbol(position, texts)?),
            Value::Agent(handle) => Word::Agent(handle.and_then(|it| self.handle(it))),
            Value::Collection(position) => return self.collection(position, depth, texts),
        };
        Ok((word, matches!((value, word), (Value::Agent(Some(_)), Word::Agent(None)))))
    }

    fn collection(
        &mut self,
        position: u32,
        depth: usize,
        texts: &mut Texts,
    ) -> Result<(Word, bool), Error> {
        let (sort, values) = self.parts(position)?;
        let inside = match self.made[position as usize] {
            Some((word, has_lost, own)) if own <= depth => return Ok((word, has_lost)),
            None if depth > 0 => depth - 1,
            _ => return Err(damaged("its collections are nested too deep")),
        };
        let (word, has_lost) = self.collect(sort, values, inside, texts)?;
        let depths = values.iter().filter_map(|it| match *it {
            Value::Collection(inner) => Some((*self.made.get(inner as usize)?)?.2),
            _ => None,
        });
        self.made[position as usize] = Some((word, has_lost, 1 + depths.max().unwrap_or(0)));
        Ok((word, has_lost))
    }

    fn parts(&self, position: u32) -> Result<(Sort, &'a [Value]), Error> {
        Ok(match item(self.collections, position, "collection")? {
            Collection::List(items) => (Sort::List, &items[..]),
            Collection::Map(entries) => (Sort::Map, entries.as_flattened()),
            Collection::Record(fields) => (Sort::Record, fields.as_flattened()),
        })
    }

    fn collect(
        &mut self,
        sort: Sort,
        values: &[Value],
        depth: usize,
        texts: &mut Texts,
    ) -> Result<(Word, bool), Error> {
        let (mut words, mut has_lost) = (Vec::new(), false);
        for entry in values.chunks(sort.width()) {
            let (first, is_lost) = self.word_within(entry[0], depth, texts)?;
            has_lost |= is_lost;
            match entry.get(1) {
                None => words.push(first),
                // What was known of an agent that stayed behind is of no use.
                Some(_) if is_lost => {}
                Some(&value) => {
                    let (value, is_lost) = self.word_within(value, depth, texts)?;
                    has_lost |= is_lost;
                    words.extend([first, value]);
                }
            }
        }
        texts.pending.extend(words);
        let word = texts.collect(sort, 0);
        match texts.contents(word).weight > limits::SAVED_COLLECTION {
            true => Err(damaged("a collection is too large")),
            false => Ok((word, has_lost)),
        }
    }
}
