//! What the inspected agent was doing after each of its latest ticks.
//!
//! A game cannot be turned back, so this is all of its past that can be looked at.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::answer::clock;
use super::inspect::{Inspection, inspect};
use super::journal::with_journal;
use crate::host::Lent;
use crate::runtime::World;
use crate::value::Agent;

/// Of the states, variables and letters in all that is kept. A small agent has a minute or so.
const ITEMS: usize = 50_000;

#[derive(Debug, Default)]
pub(super) struct Memory {
    agent: Option<Agent>,
    ticks: BTreeMap<u64, Arc<Inspection>>,
    items: usize,
}

/// Notes what the inspected agent is doing now. Call it between ticks.
pub fn remember<H: Lent + ?Sized>(world: &World<H>) {
    with_journal(world, |journal| {
        let (memory, agent) = (&mut journal.memory, journal.inspected);
        if memory.agent != agent {
            *memory = Memory { agent, ..Memory::default() };
        }
        let view = agent.and_then(|it| world.agent(it).ok());
        if let Some(now) = view.and_then(|it| inspect(&world.engine, it)) {
            let tick = journal.tick.unwrap_or(clock(&world.engine).tick as u64);
            memory.items += now.items();
            memory.items -= memory.ticks.insert(tick, Arc::new(now)).map_or(0, |it| it.items());
            while memory.items > ITEMS {
                memory.items -= memory.ticks.pop_first().map_or(0, |it| it.1.items());
            }
        }
    });
}

impl Memory {
    pub fn first(&self) -> Option<u64> {
        self.ticks.keys().next().copied()
    }

    pub fn forget_after(&mut self, tick: u64) {
        let later = self.ticks.split_off(&(tick + 1));
        self.items -= later.values().map(|it| it.items()).sum::<usize>();
    }

    pub fn at(&self, tick: u64) -> Option<Arc<Inspection>> {
        self.ticks.get(&tick).cloned()
    }

    /// For each variable that has changed up to a tick, its name, its value before, and when that ended.
    pub fn changes(&self, shown: &Inspection, tick: u64) -> Vec<(String, String, u64)> {
        let change = |(index, (name, value)): (usize, (&str, &str))| {
            let past = self.ticks.range(..=tick).rev().zip((0..=tick).rev());
            let mut past = past.map_while(|((&at, then), expected)| {
                let (_, old) = then.value(index).filter(|it| at == expected && it.0 == name)?;
                Some((old, at))
            });
            let (old, at) = past.find(|it| it.0 != value)?;
            Some((name.into(), old.into(), tick.min(at + 1)))
        };
        (0..).map_while(|index| Some((index, shown.value(index)?))).filter_map(change).collect()
    }
}
