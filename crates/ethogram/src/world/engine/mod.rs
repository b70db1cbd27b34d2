//! A world's tables and groups, and all that the host can ask of them.

mod admission;
mod delivery;
mod operations;
mod repairs;
mod rewind;
mod sending;
mod ticking;
mod tidying;
mod variables;
mod view;

use std::sync::Arc;

pub(crate) use self::admission::Newcomer;
use self::ticking::Buffers;
pub use self::view::AgentView;
use crate::error::{Error, ErrorKind};
use crate::program::Definition;
use crate::storage::{Cold, clone_in_place, push_sparingly};
use crate::value::{Agent, Symbol, Type, Value, Word, composed};
use crate::world::data::{Clock, Common, Location, SharedValues, Table};
use crate::world::rules::{Actor, Call, Elsewhere, Host, Scratch};
use crate::world::tick::{Batching, Worker};

/// The group of a machine that names none.
const DEFAULT_GROUP: &str = "default";

pub(crate) fn declared_group(definition: &Definition) -> &str {
    definition.typed().group.as_deref().unwrap_or(DEFAULT_GROUP)
}

#[derive(Debug, Default)]
pub(crate) struct Engine {
    pub tables: Vec<Table>,
    pub groups: Vec<Group>,
    /// Moves when all groups are ticked together. A new group starts with a copy of it.
    pub clock: Clock,
    /// The `shared` values that the host has set.
    pub shared: Cold<SharedValues>,
    /// Those of them that no machine declared when they were set, until the next tick.
    unclaimed: Cold<Vec<Arc<str>>>,
    pub common: Common,
    pub batching: Batching,
    /// The rest is working space, which holds nothing between calls from the host.
    scratch: Scratch,
    buffers: Cold<Buffers>,
    workers: Cold<Vec<Worker>>,
    alarm_nodes: Cold<Vec<u32>>,
}

#[derive(Debug)]
pub(crate) struct Group {
    pub name: Arc<str>,
    pub clock: Clock,
    pub tables: Vec<u32>,
}

clone_in_place!(Group { plain: name, clock; owning: tables; });

impl Engine {
    pub fn new(seed: u64) -> Self {
        Self { common: Common { seed, ..Common::default() }, ..Self::default() }
    }

    pub fn group(&mut self, name: &str) -> u32 {
        let name = composed(name);
        let known = self.groups.iter().position(|group| *group.name == *name);
        known.map_or_else(|| self.add_group(name.into(), self.clock), |known| known as u32)
    }

    pub fn add_group(&mut self, name: Arc<str>, clock: Clock) -> u32 {
        push_sparingly(&mut self.groups, Group { name, clock, tables: Vec::new() });
        self.common.directory.has_released = true;
        self.groups.len() as u32 - 1
    }

    /// The table for a machine's agents in a group, by default the machine's own. If it is new,
    /// `bind` prepares the host for it, and says whether its contexts are to be validated.
    pub fn table(
        &mut self,
        definition: &Definition,
        group: Option<&str>,
        bind: impl FnOnce() -> bool,
    ) -> u32 {
        let group = self.group(group.unwrap_or(declared_group(definition)));
        self.table_in(definition, group, bind)
    }

    pub fn table_in(
        &mut self,
        definition: &Definition,
        group: u32,
        bind: impl FnOnce() -> bool,
    ) -> u32 {
        let mut tables = self.groups[group as usize].tables.iter().copied();
        if let Some(known) = tables.find(|&it| self.tables[it as usize].definition.is(definition)) {
            return known;
        }
        let index = self.tables.len() as u32;
        let shared = definition.unit.module.shared.iter().map(|it| {
            let set = self.shared.get(&Symbol::of(&it.name));
            let mut fit =
                |word| self.common.texts.fit(&definition.unit, word, it.ty, format_args!(""));
            set.and_then(|&(_, word)| fit(word).ok()).unwrap_or(it.default)
        });
        let mut table = Table::new(definition.clone(), index, group, shared.collect());
        table.rows.validated = bind();
        table.rows.group_name = self.groups[group as usize].name.clone();
        push_sparingly(&mut self.tables, table);
        push_sparingly(&mut self.groups[group as usize].tables, index);
        push_sparingly(&mut self.common.machines, definition.program().name().clone());
        self.common.texts.add_unit(&definition.unit);
        index
    }

    /// Checks the `shared` values that were set before this machine came against its declarations.
    pub fn check_shared(&mut self, definition: &Definition) -> Result<(), Error> {
        for declared in definition.unit.module.shared.iter().filter(|_| !self.shared.is_empty()) {
            if let Some((name, word)) = self.shared.get(&Symbol::of(&declared.name)) {
                self.common.texts.fit(
                    &definition.unit,
                    *word,
                    declared.ty,
                    format_args!("shared `{name}`"),
                )?;
            }
        }
        Ok(())
    }

    pub fn set_shared(&mut self, name: &str, value: Value) -> Result<(), Error> {
        let (name, word) = (&*composed(name), self.common.texts.word(value));
        let declaration = |table: &Table| -> Option<(usize, Type)> {
            let mut declared = table.definition.unit.module.shared.iter().enumerate();
            declared.find(|(_, it)| &*it.name == name).map(|(index, it)| (index, it.ty))
        };
        // No table gets it unless all can take it.
        for is_checked in [false, true] {
            for table in &mut self.tables {
                let Some((index, ty)) = declaration(table) else { continue };
                let fitted = self.common.texts.fit(
                    &table.definition.unit,
                    word,
                    ty,
                    format_args!("shared `{name}`"),
                )?;
                if is_checked {
                    table.rows.shared[index] = fitted;
                }
            }
        }
        let is_claimed = self.tables.iter().any(|table| declaration(table).is_some());
        if !is_claimed && !self.unclaimed.iter().any(|it| **it == *name) {
            self.unclaimed.push(name.into());
        }
        self.shared.entry(Symbol::of(name)).or_insert_with(|| (name.into(), word)).1 = word;
        self.tidy_texts();
        Ok(())
    }

    /// What the host has set, or else a machine's default.
    pub fn get_shared(&self, name: &str) -> Result<Word, Error> {
        let name = &*composed(name);
        let declared = || {
            let tables = self.tables.iter();
            tables.flat_map(|it| it.definition.unit.module.shared.iter().zip(&*it.rows.shared))
        };
        let found = declared().find(|(it, _)| &*it.name == name).map(|(_, &word)| word);
        found.or_else(|| Some(self.shared.get(&Symbol::of(name))?.1)).ok_or_else(|| {
            Error::unknown("the world", "shared value", name, declared().map(|(it, _)| &*it.name))
        })
    }

    #[inline]
    pub fn locate(&self, agent: Agent) -> Result<Location, Error> {
        let slot = self.common.directory.get(agent);
        slot.map(|it| it.location)
            .ok_or_else(|| Error::new(ErrorKind::StaleAgent, "the agent has despawned"))
    }

    #[inline]
    pub fn definition(&self, location: Location) -> &Definition {
        &self.tables[location.table as usize].definition
    }

    #[inline]
    pub fn actor(&mut self, location: Location) -> Actor<'_> {
        let (before, rest) = self.tables.split_at_mut(location.table as usize);
        let (Table { definition, rows }, after) = rest.split_first_mut().expect("it has a table");
        let elsewhere = Elsewhere { before, after, shared: &self.shared };
        let clock = &self.groups[rows.group as usize].clock;
        let (program, row) = (definition.program(), location.row as usize);
        Actor {
            definition,
            program,
            clock,
            rows,
            common: &mut self.common,
            scratch: &mut self.scratch,
            elsewhere,
            row,
            call: Call::default(),
        }
    }

    /// Runs one agent. What it posts stays in the outbox.
    #[inline]
    pub fn visit<T>(
        &mut self,
        host: &mut dyn Host,
        location: Location,
        work: impl FnOnce(&mut Actor<'_>, &mut dyn Host) -> T,
    ) -> T {
        self.actor(location).visit(host, work)
    }
}
