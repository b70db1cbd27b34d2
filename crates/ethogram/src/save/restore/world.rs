//! Restores what the agents have in common: clocks, handles, `shared` values and tables.

use std::collections::{HashMap, HashSet};
use std::num::NonZeroU32;
use std::sync::Arc;

use super::{Berth, LARGEST_COUNT, Translation};
use crate::error::Error;
use crate::save::mapping::{Library, Mapping, by_name};
use crate::save::model::{self, Crowd, Model};
use crate::save::report::{AdjustmentKind, Reporter};
use crate::save::{damaged, item};
use crate::value::{Symbol, SymbolMap};
use crate::world::{Clock, Engine, Location, Slot};

pub(super) fn count(count: u64) -> Result<u64, Error> {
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
pub(super) fn set_up(
    model: &Model,
    world: &model::World,
    engine: &mut Engine,
) -> Result<(), Error> {
    engine.clock = clock(world.clock)?;
    let mut names = HashSet::new();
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
        directory.slots.push(Slot {
            generation,
            occupied: false,
            location: Location::AWAITED,
            serial: 0,
        });
    }
    let mut used = vec![false; directory.slots.len()];
    for slot in model.agents.iter().map(|it| it.handle.slot).chain(world.free.iter().copied()) {
        *used.get_mut(slot as usize).filter(|used| !**used).ok_or_else(clash)? = true;
    }
    (directory.spawned, directory.alive) = (count(world.spawned)?, model.agents.len());
    Vec::clone_from(&mut directory.free, &world.free);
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

/// Sets the `shared` values that the host had set, under the names that the libraries now have for
/// them. One that does not fit every declaration of its name is left at its default.
pub(super) fn share(
    world: &model::World,
    engine: &mut Engine,
    translation: &mut Translation<'_>,
    reporter: &mut Reporter,
) -> Result<(), Error> {
    let mut met = HashSet::new();
    let libraries = translation.mappings.iter().flatten().map(|it| &it.library);
    let libraries = Vec::from_iter(
        libraries.filter(|it| met.insert((&raw const *it.saved, &raw const *it.unit))),
    );
    let successors = Vec::from_iter(libraries.iter().map(|it| shared_successors(world, it)));
    let (none, mut refused, mut renamed) = ("".into(), HashSet::new(), Vec::new());
    for (name, value) in &world.shared {
        let word = translation.word(*value, &mut engine.common.texts)?;
        let (mut is_claimed, mut was_declared) = (false, false);
        for (library, successors) in libraries.iter().zip(&successors) {
            let Some(&(ty, now)) = successors.get(name) else { continue };
            was_declared |= ty != model::Type::Unknown;
            let Some(declared) = now.map(|now| &library.unit.module.shared[now as usize]) else {
                continue;
            };
            is_claimed = true;
            match library.convert(word, ty, declared.ty) {
                // It stays an `int`, since another library may declare it as one.
                Some(fitted) if fitted.ty() != word.ty() => renamed.push((&declared.name, word)),
                Some(fitted) => renamed.push((&declared.name, fitted)),
                None => _ = refused.insert(&declared.name),
            }
        }
        if !is_claimed {
            engine.shared.insert(Symbol::of(name), (name.clone(), word));
        }
        if was_declared && !is_claimed {
            reporter.note(AdjustmentKind::VariableLost, &none, (None, name), None);
        }
    }
    engine
        .shared
        .extend(renamed.into_iter().map(|(name, word)| (Symbol::of(name), (name.clone(), word))));
    let declared = libraries
        .iter()
        .flat_map(|it| it.unit.module.shared.iter().map(|shared| (it.unit, shared)));
    for (unit, declared) in declared {
        let symbol = Symbol::of(&declared.name);
        let is_unfit =
            engine.shared.get(&symbol).is_some_and(|it| unit.fit(it.1, declared.ty).is_none());
        if is_unfit || refused.contains(&declared.name) {
            engine.shared.remove(&symbol);
            reporter.note(AdjustmentKind::VariableReset, &none, (None, &declared.name), None);
        }
    }
    Ok(())
}

/// For each name that a library declared or the host had set, its saved type and its successor.
fn shared_successors<'a>(
    world: &'a model::World,
    library: &Library<'a>,
) -> HashMap<&'a Arc<str>, (model::Type, Option<u32>)> {
    let declared = library.saved.shared.iter().map(|it| (&it.name, it.ty));
    let mut saved = Vec::from_iter(declared);
    let known: HashSet<_> = saved.iter().map(|it| it.0).collect();
    let others = world.shared.iter().filter(|it| !known.contains(&it.0));
    saved.extend(others.map(|it| (&it.0, model::Type::Unknown)));
    let present = library.unit.module.shared.iter().map(|it| (&it.name, &it.was));
    let found = by_name(saved.iter().map(|it| it.0), present);
    saved.into_iter().zip(found).map(|((name, ty), now)| (name, (ty, now))).collect()
}

/// One for each crowd, but none if its machine is gone, which matters only if it has agents.
pub(super) fn berths<'a>(
    model: &Model,
    mappings: &'a [Option<Mapping<'a>>],
    engine: &mut Engine,
    bind: &mut dyn FnMut(usize) -> bool,
) -> Result<Vec<Option<Berth<'a>>>, Error> {
    let saved_groups = Vec::from_iter(model.groups.iter().map(|it| (it, Symbol::of(&it.name))));
    let mut groups: SymbolMap<_> =
        engine.groups.iter().map(|it| Symbol::of(&it.name)).zip(0..).collect();
    let berth = |crowd: &Crowd| {
        let &(saved, was) = item(&saved_groups, crowd.group, "group")?;
        let Some(mapping) = item(mappings, crowd.machine, "machine")? else { return Ok(None) };
        // Agents that the host put in a group of its own choosing stay there.
        let (name, symbol) = match saved.name == mapping.saved.machine.group {
            true => (&mapping.group, Symbol::of(&mapping.group)),
            false => (&saved.name, was),
        };
        let group =
            *groups.entry(symbol).or_insert_with(|| engine.add_group(name.clone(), engine.clock));
        let (then, now) = (clock(saved.clock)?, engine.groups[group as usize].clock);
        Ok(Some(Berth {
            mapping,
            table: engine.table_in(mapping.definition, group, || bind(crowd.machine as usize)),
            time: now.now - then.now,
            ticks: now.tick - then.tick,
            regrouped: symbol != was,
        }))
    };
    model.crowds.iter().map(berth).collect()
}
