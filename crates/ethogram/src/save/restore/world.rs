//! Restores what the agents have in common: clocks, handles and tables.

use std::collections::HashSet;
use std::num::NonZeroU32;

use super::{Berth, LARGEST_COUNT};
use crate::error::Error;
use crate::limits;
use crate::save::mapping::Mapping;
use crate::save::model::{self, Crowd, Handle, Model};
use crate::save::{damaged, item};
use crate::value::{Symbol, SymbolMap};
use crate::world::{Clock, Directory, Engine, Pool, Slot};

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
    common.directory.spawned = count(world.spawned)?;
    handles(model, world, &mut common.directory).ok_or_else(|| damaged("its handles do not agree"))
}

fn handles(model: &Model, world: &model::World, directory: &mut Directory) -> Option<()> {
    let &model::Slots { count, pool, ref retired } = model.slots()?;
    let listed = model.agents.len() + world.free.len() + retired.len();
    let most = pool.map_or(listed, |_| listed + limits::POOLED_SLOTS);
    if count as usize > most || world.generations.len() != world.free.len() {
        return None;
    }
    directory.slots = vec![Slot::POOLED; count as usize];
    // Each is taken out of the pool, and only once.
    let mut claim = |at: u32, slot: Slot| {
        *directory.slots.get_mut(at as usize).filter(|it| it.is_pooled())? = slot;
        (!slot.is_pooled()).then_some(())
    };
    let mut unused = 0..world.spawned;
    for agent in &model.agents {
        let (Handle { slot, generation }, serial) = (agent.handle, agent.spawn_number);
        unused.start = unused.contains(&serial).then(|| serial + 1)?;
        claim(slot, Slot { generation, occupied: true, serial, ..Slot::POOLED })?;
    }
    let free = world.free.iter().zip(world.generations.iter().copied());
    for (&slot, generation) in free.chain(retired.iter().map(|slot| (slot, u32::MAX))) {
        claim(slot, Slot { generation: NonZeroU32::new(generation)?, ..Slot::POOLED })?;
    }
    Vec::clone_from(&mut directory.free, &world.free);
    directory.pool = pool.map(|generation| Pool { generation, start: 0 });
    directory.alive = model.agents.len();
    Some(())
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
