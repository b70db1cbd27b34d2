//! Matches what a library declares with what it declared when it was saved.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::names::{alias, by_name};
use super::values::Conversions;
use crate::program::Unit;
use crate::save::describe::{Aliases, Named};
use crate::save::model::Declarations;
use crate::typed;
use crate::value::{Symbol, SymbolMap};

pub(in crate::save) struct Library<'a> {
    pub saved: &'a Declarations,
    pub unit: &'a Unit,
    /// Whether all payloads mean what they did.
    pub has_same_events: bool,
    /// By position in the saved declarations.
    pub(super) enums: Vec<Option<u32>>,
    pub shared: Vec<Option<u32>>,
    pub events: Vec<Option<EventMatch>>,
    /// The position of each saved event.
    positions: SymbolMap<u32>,
    /// For each saved enum, what its variants have become in its successor.
    pub(super) variants: Vec<SymbolMap<Symbol>>,
    /// For each present enum, its variants by their earlier names and their own.
    pub(super) meanings: Vec<SymbolMap<Symbol>>,
    /// The present events, likewise.
    event_meanings: SymbolMap<u32>,
    pub(super) conversions: RefCell<Conversions>,
}

pub(in crate::save) struct EventMatch {
    pub index: u32,
    /// For each saved field.
    pub fields: Vec<Option<u32>>,
}

/// A thing by each of its names. Its own come last, and so win.
fn meanings<'n, T: Copy>(
    things: impl Iterator<Item = (Symbol, &'n Vec<Arc<str>>, T)> + Clone,
) -> SymbolMap<T> {
    let earlier =
        things.clone().flat_map(|(_, was, it)| was.iter().map(move |was| (Symbol::of(was), it)));
    earlier.chain(things.map(|(symbol, _, it)| (symbol, it))).collect()
}

impl<'a> Library<'a> {
    /// Adds to `aliases` the saved name of each thing that goes on.
    pub fn new(saved: &'a Declarations, unit: &'a Unit, aliases: &mut Aliases) -> Self {
        let module = &unit.module;
        let shared_names = || saved.shared.iter().map(|it| &it.name);
        let shared = by_name(shared_names(), module.shared.iter().map(|it| (&it.name, &it.was)));
        alias(aliases, &shared, shared_names(), Named::Shared);
        alias_callables(saved, module, aliases);

        let variants = |it: &'a typed::Enum| {
            meanings(it.variants.iter().zip(&it.variants_were).map(|(&it, was)| (it, was, it)))
        };
        let events = module.events.iter().zip(0..).map(|(it, index)| (it.symbol, &it.was, index));
        let now = crate::save::describe::declarations(module);
        let mut library = Self {
            saved,
            unit,
            has_same_events: (&now.events, &now.enums, &now.shapes)
                == (&saved.events, &saved.enums, &saved.shapes),
            enums: by_name(
                saved.enums.iter().map(|it| &it.name),
                module.enums.iter().map(|it| (&it.name, &it.was)),
            ),
            shared,
            events: Vec::new(),
            positions: saved.events.iter().map(|it| Symbol::of(&it.name)).zip(0..).collect(),
            variants: Vec::new(),
            meanings: module.enums.iter().map(variants).collect(),
            event_meanings: meanings(events),
            conversions: RefCell::default(),
        };
        library.match_variants(aliases);
        library.match_events(aliases);
        library
    }

    fn match_variants(&mut self, aliases: &mut Aliases) {
        for (saved, &index) in self.saved.enums.iter().zip(&self.enums) {
            let mut pairs = SymbolMap::default();
            if let Some(index) = index {
                let now = &self.unit.module.enums[index as usize];
                let earlier =
                    now.variants_were.iter().map(|was| was.iter().map(|it| Symbol::of(it)));
                let names = || saved.variants.iter().map(|it| Symbol::of(it));
                let found = by_name(names(), now.variants.iter().copied().zip(earlier));
                let symbol = |variant: u32| now.variants[variant as usize];
                alias(aliases, &found, &saved.variants, |it| Named::Variant(index, symbol(it)));
                pairs.extend(names().zip(found).filter_map(|(old, now)| Some((old, symbol(now?)))));
            }
            self.variants.push(pairs);
        }
    }

    fn match_events(&mut self, aliases: &mut Aliases) {
        let (saved, events) = (&self.saved.events, &self.unit.module.events);
        let names = || saved.iter().map(|it| &it.name);
        let found = by_name(names(), events.iter().map(|it| (&it.name, &it.was)));
        alias(aliases, &found, names(), Named::Event);
        for (saved, found) in saved.iter().zip(found) {
            // Unlike two states, two events can become one.
            let index = found.or_else(|| self.event_by_name(Symbol::of(&saved.name)));
            self.events.push(index.map(|index| {
                let names = || saved.fields.iter().map(|it| &it.name);
                let written = events[index as usize].fields.iter().map(|it| (&it.name, &it.was));
                let fields = by_name(names(), written);
                if found.is_some() {
                    alias(aliases, &fields, names(), |field| Named::Field(index, field));
                }
                EventMatch { index, fields }
            }));
        }
    }

    /// The position of an event among the saved declarations.
    pub fn saved_event(&self, name: Symbol) -> Option<usize> {
        self.positions.get(&name).map(|&position| position as usize)
    }

    /// The present event that has this name, or had it.
    pub fn event_by_name(&self, name: Symbol) -> Option<u32> {
        self.event_meanings.get(&name).copied()
    }
}

/// These hold no data, and matter only to the wording of the code that calls them.
fn alias_callables(saved: &Declarations, module: &typed::Module, aliases: &mut Aliases) {
    let mut add = |known: &HashSet<&Arc<str>>, named, name, was: &[Arc<str>]| {
        let earlier = was.iter().find(|it| known.contains(it) && !known.contains(name));
        aliases.extend(earlier.map(|it| (named, it.clone())));
    };
    let (callables, machines) = (saved.callables.iter().collect(), saved.machines.iter().collect());
    for (index, it) in (0..).zip(&module.functions) {
        add(&callables, Named::Function(index), &it.name, &it.was);
    }
    for (index, it) in (0..).zip(&module.externs) {
        add(&callables, Named::Extern(index), &it.name, &it.was);
    }
    for (index, it) in (0..).zip(&module.machines) {
        add(&machines, Named::Machine(index), &it.states[0].name, &it.states[0].was);
    }
}

/// The present actions, by the names that a save has for them. Closures of the builder may share a
/// name, and then there is no telling which was meant.
pub(super) fn actions(module: &typed::Module, aliases: &Aliases) -> HashMap<Arc<str>, Option<u32>> {
    let mut actions = HashMap::new();
    for (index, it) in (0..).zip(&module.externs) {
        if it.kind == crate::chart::ExternKind::Action {
            let name = aliases.get(&Named::Extern(index)).unwrap_or(&it.name).clone();
            actions.entry(name).and_modify(|it| *it = None).or_insert(Some(index));
        }
    }
    actions
}
